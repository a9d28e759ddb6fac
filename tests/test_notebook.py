"""The library as a notebook uses it: DataFrames in, and short views out."""

from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import eigenscope as es
from eigenscope.arrays import as_rows
from eigenscope.clouds import synthetic
from eigenscope.workflow.lab import NAMES, get_lab

RANDOM = np.random.default_rng(0)
ROWS = RANDOM.normal(size=(80, 3)) @ RANDOM.normal(size=(3, 3))
LINE = np.c_[np.arange(80), 2 * np.arange(80) + RANDOM.normal(0, 0.1, 80)]
TORUS = synthetic.torus(3000).points
PHOTO = np.kron(RANDOM.integers(0, 255, (30, 30)), np.ones((6, 6))).astype(np.uint8)
FACES = es.Faces.from_arrays(PHOTO.reshape(36, 30, 30), np.arange(36) // 4)
MARKUP = "<script>alert('&')</script>"
SCAN_LABS = [name for name in NAMES if get_lab(name).reads == "cloud"]


class Page(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(result._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts.append(text)


def frame():
    return pd.DataFrame(
        {
            "site": ["north", "south"] * 40,
            "a": ROWS[:, 0],
            "day": pd.date_range("2024-01-01", periods=80),
            "b": pd.array(ROWS[:, 1], "Float64"),
            "patient_id": RANDOM.permutation(80),
            "c": ROWS[:, 2].astype(object),
            "batch": pd.Categorical([1, 2, 3, 4] * 20),
        }
    )


RESULTS = {
    "inliers=<80 of 80>": lambda: es.fit_line(LINE, threshold=1),
    "explained=": lambda: es.fit_pca(RANDOM.normal(size=(300, 400))),
    "(3000, 3)": lambda: es.Cloud(TORUS, {f"field{n}": TORUS[:, 0] for n in range(200)}),
    "names=": lambda: es.Table(np.ones((900, 900)), [f"column {n}" for n in range(900)]),
    "k1=": lambda: es.estimate_curvature(TORUS),
    "(300,)": lambda: es.simplify_cloud(TORUS),
    "'plane'": lambda: es.find_shapes(TORUS * (1, 1, 1e-4)),
    "design_radius=": lambda: es.inspect_tunnel(synthetic.tunnel(20_000, length=10.0).points),
    "psnr=": lambda: es.compress_image(PHOTO),
    "(36, 30, 30)": lambda: FACES,
    "accuracy=": lambda: es.evaluate_faces(FACES),
    "pairs=": lambda: es.match_descriptors(PHOTO, PHOTO),
    "Homography(": lambda: es.match_images(PHOTO, np.roll(PHOTO, 7, 0)),
    "seeds=1": lambda: es.sweep("pca", vary={"angle": range(180)}),
    "slope=": lambda: es.run_lab("lines"),
    "variance_kept=": lambda: es.run_lab("pca", sample="wine"),
    "points=": lambda: es.run_lab("simplify", TORUS),
}


@pytest.mark.parametrize("shown", RESULTS)
def test_every_result_has_a_short_repr_and_an_html_view(shown):
    result = RESULTS[shown]()
    assert shown in repr(result) and len(repr(result)) < 800
    page = Page(result)
    assert page.texts[0] == type(result).__name__ and len(page.texts) < 500


def test_users_text_stays_text_in_html():
    table = pd.DataFrame({MARKUP: ROWS[:, 0] * 1e3, "b": ROWS[:, 1], "c": ROWS[:, 2], "d": MARKUP})
    read = es.parse_table(table.to_csv(index=False))
    for result in read, es.fit_pca(table), es.run_lab("pca", table), es.Cloud(ROWS, read.by_name()):
        page = Page(result)
        assert page.tags <= {"div", "table", "caption", "tr", "th", "td"}
        assert any(MARKUP in text for text in page.texts)


def test_pca_of_a_dataframe_takes_its_measurements_and_goes_by_name():
    table, plain = frame(), es.fit_pca(ROWS)
    pca = es.fit_pca(table)
    assert pca.names == ("a", "b", "c")
    assert pca.columns_left_out == ("site", "day", "patient_id", "batch")
    assert_allclose(pca.variances, plain.variances)
    shuffled = table[table.columns[::-1]]
    for rows in shuffled, ROWS, pa.table(shuffled), shuffled.to_records(), dict(shuffled.items()):
        assert_allclose(pca.transform(rows), plain.transform(ROWS))
    with pytest.raises(es.InputError, match="missing: b"):
        pca.transform(table.rename(columns={"b": "B2"}))


def test_nullable_cells_are_gaps_and_a_slip_is_named():
    table = pd.DataFrame({"n": pd.array([1, None, 3], "Int64"), "on": [True, None, False]})
    for each in table, table.convert_dtypes(), table.convert_dtypes(dtype_backend="pyarrow"):
        assert_array_equal(as_rows(each, "rows"), [[1, 1], [np.nan, np.nan], [3, 0]])
    table = frame()
    table.loc[6, "c"] = "1,5"
    for call in es.fit_pca, lambda data: es.run_lab("pca", data):
        with pytest.raises(es.InputError, match="Row 7, column c: “1,5”"):
            call(table)


def test_coordinates_among_other_columns_are_found_by_name():
    table = pd.DataFrame({"i": 1.0, "Z": ROWS[:, 2], "X": ROWS[:, 0], "Y": ROWS[:, 1]})
    assert_array_equal(as_rows(table, "xyz", 3), ROWS)
    assert_array_equal(as_rows(table[["Y", "X"]], "xy", 2), ROWS[:, 1::-1])
    with pytest.raises(es.InputError, match=r"2 columns.*a, day, b"):
        es.fit_line(frame())


def test_a_dataframe_is_written_as_it_would_be_read(tmp_path):
    table = frame()
    table.loc[3, ["b", "day", "site"]] = None
    es.write_table(tmp_path / "out.csv", table)
    read = es.read_table(tmp_path / "out.csv")
    assert_array_equal(read.by_name()["b"], table["b"].to_numpy(float))
    assert_array_equal(read.times["day"], table["day"])
    assert read.labels["site"][3] == ""


def test_opencvs_points_and_objects_with_points():
    import open3d
    import pyvista

    src = RANDOM.uniform(0, 500, (30, 1, 2)).astype(np.float32)
    assert_allclose(es.fit_homography(src, src + 5).model.matrix[:2, 2], 5, atol=1e-2)
    scan = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(TORUS))
    kept = es.run_lab("simplify", TORUS).values
    for cloud in es.Cloud(TORUS), pyvista.PolyData(TORUS), scan:
        assert_array_equal(es.simplify_cloud(cloud).indices, es.simplify_cloud(TORUS).indices)
        assert es.run_lab("simplify", cloud).values == kept


def test_a_lab_gives_a_dataframe_the_result_of_its_file(tmp_path):
    table = frame().drop(columns="batch").set_index(pd.Index([f"r{n}" for n in range(80)]))
    table.loc["r5", "b"] = None
    table.to_csv(tmp_path / "table.csv", index_label="index")
    held, read = es.run_lab("pca", table), es.run_lab("pca", tmp_path / "table.csv")
    assert held.values == read.values and held.data.names == ("a", "b", "c")
    assert held.describe_row(5) == read.describe_row(5) != ""
    assert es.run_lab("pca", table, reading={"columns": "c,a"}).data.names == ("c", "a")
    for data in LINE, LINE.tolist(), pd.DataFrame(LINE), LINE[:, None]:
        assert es.run_lab("lines", data).values["slope"] == pytest.approx(2, abs=0.01)


def test_a_dataframes_dates_and_durations_reach_the_labs():
    from eigenscope.workflow.inputs.memory import snapshot

    moments = pd.Series(pd.to_datetime(["2024-01-05 00:00:00.25", None, "1969-01-01 00:00:00.0"]))
    table = pd.DataFrame({"at": moments, "day": moments.dt.floor("D"), "level": 1.0})
    table["since"] = moments - pd.Timestamp("2000-01-01")
    times = snapshot(table).times
    for name in "at", "day", "since":
        assert_array_equal(times[name], table[name])


def test_data_changed_in_place_are_read_again():
    rows = ROWS.copy()
    before = es.run_lab("pca", rows)
    rows *= 2
    after = es.run_lab("pca", rows).values["total_variance"]
    assert after == pytest.approx(4 * before.values["total_variance"])
    assert_array_equal(before.data.values, ROWS)


@pytest.mark.parametrize("lab", SCAN_LABS)
def test_a_scan_lab_gives_text_and_a_dataframe_the_result_of_their_file(lab, tmp_path):
    points = synthetic.tunnel(6000, length=8.0).points
    table = pd.DataFrame({"intensity": 7.5, **dict(zip("zyx", points.T[::-1], strict=True))})
    table.loc[0, "x"] = None
    table.to_csv(tmp_path / "scan.csv", index=False)
    expected = es.run_lab(lab, tmp_path / "scan.csv").values
    assert es.run_lab(lab, text=(tmp_path / "scan.csv").read_text()).values == expected
    assert es.run_lab(lab, table).values == expected


@pytest.mark.parametrize(
    ("lab", "inputs", "options", "cause"),
    [
        *((lab, (), {"text": "1,2\n3,4"}, "image files") for lab in ("image", "faces", "match")),
        ("image", (PHOTO,), {}, "image files"),
        ("curvature", (), {"text": "1,2\n3,4"}, "3 numeric columns"),
        ("curvature", (), {"text": ""}, "no rows"),
        ("pca", (ROWS, ROWS), {}, "one input"),
        ("pca", (ROWS,), {"text": "1,2"}, "one input"),
        ("pca", (), {"text": ROWS}, "string"),
        ("pca", (None,), {}, "shape"),
        ("pca", (pd.DataFrame(),), {}, "no rows"),
        ("pca", (ROWS,), {"reading": {"colums": "a"}}, "colums"),
    ],
)
def test_input_that_a_lab_cannot_take_is_refused(lab, inputs, options, cause):
    with pytest.raises(es.InputError, match=cause):
        es.run_lab(lab, *inputs, **options)


def test_a_sweep_holds_what_each_run_gives():
    found = es.sweep("pca", vary={"points": np.array([20, 50]), "components": (1, 2)}, seeds=3)
    runs = [es.run_lab("pca", points=50, seed=seed).values["error"] for seed in range(3)]
    assert found.values["error"][:, 1, 0].tolist() == runs
    table = pd.DataFrame(found.by_column()).set_index(["points", "components"])
    assert table.loc[(50, 1), "error_mean"] == pytest.approx(np.mean(runs))
    own = es.sweep("pca", frame(), vary={"components": [0.5, 0.9999]}, standardize=True)
    assert own.values["components"][0, 1] == 3
    for vary in {"points": 5}, {"points": []}, {"pints": [5]}, {}, "points":
        with pytest.raises(es.InputError):
            es.sweep("pca", vary=vary)
