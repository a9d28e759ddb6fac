"""No row of numbers, column or digit is lost."""

import datetime
import decimal
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import eigenscope as es
from eigenscope.files.reading import LONG_TEXT_BYTES
from eigenscope.workflow.setup import File
from files.specimens import rows, write_ods


@given(
    body=st.integers(2, 12).flatmap(
        lambda width: st.lists(st.tuples(*[st.integers(0, 30)] * width), min_size=3, max_size=12)
    ),
    step=st.sampled_from([0, 1, 5]),
    labelled=st.booleans(),
)
def test_a_rising_first_row_and_a_last_row_of_sums_are_data(body, step, labelled):
    first = np.cumsum(np.full(len(body[0]), step) if step else np.add(body[0], 1))
    values = np.vstack([first, body, first + np.sum(body, axis=0)])
    labels = [["P", *"abcdefghijklm"][: len(values)]] * labelled
    assert np.array_equal(es.parse_table(rows(*labels, values, separator=",")).values, values)


def test_years_in_every_row_are_data():
    assert (
        len(es.parse_table("Ann,1990,2000,2010\nBo,1985,1999,2015\nLi,1970,1971,1999").values) == 3
    )


@pytest.mark.parametrize(
    "text", ["sample,400.5,402,407\na,5,1,2\nb,4,4,1", "t,400.5,402,407\n0,5,1,2\n1,4,4,1"]
)
def test_a_word_in_the_corner_makes_a_header(text):
    assert es.parse_table(text).names[-3:] == ["400.5", "402", "407"]


def test_header_and_skip_rows_settle_what_the_file_leaves_open(tmp_path):
    text = "3 7\n\n400 410 420\n5 1 2\n4 4 1\n"
    with pytest.raises(es.InputError, match=r"Line 1 has 2 values.*skip the rows"):
        es.parse_table(text)
    unaided = es.parse_table(text, skip_rows=1)
    assert len(unaided.values) == 3 and "Header" in unaided.notes[0]
    workbook = openpyxl.Workbook()
    for line in text.splitlines():
        workbook.active.append([int(word) for word in line.split()])
    workbook.save(tmp_path / "a.xlsx")
    (tmp_path / "a.txt").write_text(text)
    for path in tmp_path / "a.txt", tmp_path / "a.xlsx":
        table = es.read_table(path, header=True, skip_rows=2)
        assert (table.names, table.values.tolist()) == (
            ["400", "410", "420"],
            [[5, 1, 2], [4, 4, 1]],
        )
        assert es.read_cloud(path, skip_rows=3).points.tolist() == [[5, 1, 2], [4, 4, 1]]
    assert len(es.parse_table("name,2019,2020,2021\na,5,1,2\nb,4,4,1", header=False).values) == 3
    assert es.parse_table("x,y\n1,2\n3,4", header=True).names == ["x", "y"]
    with pytest.raises(es.InputError, match="Line 5, column y"):
        es.parse_table("junk\nx,y\n1,2\n3,4\n5,6O\n", skip_rows=1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"header": 0}, "true or false"),
        ({"skip_rows": -1}, "skip_rows"),
        ({"skip_rows": 10**30}, "no rows"),
        ({"skip_rows": 1, "header": True}, "no rows"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(es.InputError, match=cause):
        es.parse_table("1,2\n3,4\n", **options)


@pytest.mark.parametrize("count", [3, LONG_TEXT_BYTES // 20])
@pytest.mark.parametrize("separator", [",", "  "])
@pytest.mark.parametrize("first", [2**53 - 1, 2**63 + 1, 10**25 + 1])
def test_long_identifiers_keep_every_digit(tmp_path, count, separator, first):
    ids = [first + 2 * row for row in range(count)]
    lines = [["id", *"xyz"], *([str(each), "1.5", "2.5", "3.5"] for each in ids)]
    (tmp_path / "a.txt").write_text("".join(separator.join(line) + "\n" for line in lines))
    assert list(map(int, es.read_cloud(tmp_path / "a.txt").fields["id"])) == ids
    assert list(map(int, es.read_table(tmp_path / "a.txt").labels["id"])) == ids


def test_an_identifier_keeps_its_leading_zeros():
    assert es.parse_table("id,v\n007,1.5\n010,2.5\n").labels["id"].tolist() == ["007", "010"]


def test_text_cut_inside_its_last_number_is_refused():
    text = "".join(f"{row / 7:.3f} {row / 3:.3f}\n" for row in range(20))
    assert len(es.parse_table(text[:-1]).values) == 20
    assert len(es.parse_table(text + "1.5 2.5").values) == 21  # typed by hand
    for lost in 2, 4, 5:
        with pytest.raises(es.InputError, match="inside its last number, on line 20"):
            es.parse_table(text[:-lost])


def test_a_formula_with_no_stored_value_is_refused_unless_it_is_not_needed(tmp_path):
    cells = [
        ["x", "y", "sum"],
        [1, 2, "=A2+B2"],
        [3, 5, "=A3+B3"],
        ["Total", "=SUM(B2:B3)", "=C2+C3"],
    ]
    workbook = openpyxl.Workbook()
    for row in cells:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    write_ods(tmp_path / "a.ods", cells)
    with (
        zipfile.ZipFile(tmp_path / "a.xlsx") as old,
        zipfile.ZipFile(tmp_path / "zeros.xlsx", "w") as new,
    ):
        for name in old.namelist():  # as XlsxWriter stores them
            new.writestr(
                name, old.read(name).replace(b"<v />", b"<v>0</v>").replace(b"<v></v>", b"<v>0</v>")
            )
    for name in "a.xlsx", "a.ods", "zeros.xlsx":
        with pytest.raises(
            es.InputError, match="Line 2, column sum: the formula has no stored value"
        ):
            es.read_table(tmp_path / name)
        assert es.read_table(tmp_path / name, columns="x,y").values.tolist() == [[1, 2], [3, 5]]


def test_parquet_keeps_its_types(tmp_path):
    noon = datetime.datetime(2024, 3, 1, 12)
    columns = {
        "id": [2**60 + 1, 2**60 + 2],
        "pose": [{"x": 1.5, "y": 2.0, "z": 3.0}, {"x": 4.0, "y": 5.0, "z": 6.0}],
        "pair": [[1, 2], None],
        "price": [decimal.Decimal("0.30"), None],
        "when": pa.array([noon, None], pa.timestamp("ns", "UTC")),
        "day": [noon.date(), None],
        "kind": pa.array(["oak", "ash"]).dictionary_encode(),
    }
    parquet.write_table(pa.table(columns), tmp_path / "a.parquet")
    table = es.read_table(tmp_path / "a.parquet")
    assert table.names == ["pose.x", "pose.y", "pose.z", "pair_0", "pair_1", "price"]
    assert (
        table.values[0].tolist() == [1.5, 2, 3, 1, 2, 0.3] and np.isnan(table.values[1, 3:]).all()
    )
    assert [texts[0] for texts in table.labels.values()] == [
        str(2**60 + 1),
        "2024-03-01 12:00:00Z",
        "2024-03-01",
        "oak",
    ]
    cloud = es.read_cloud(tmp_path / "a.parquet")
    assert cloud.points[1].tolist() == [4, 5, 6] and cloud.fields["id"].tolist() == columns["id"]


@pytest.mark.parametrize("name", ["a.rcp", "a.csv"])
def test_an_unknown_format_is_called_that(tmp_path, name):
    (tmp_path / name).write_bytes(np.random.default_rng(0).bytes(5000))
    with pytest.raises(es.InputError, match="unknown format"):
        es.read_cloud(tmp_path / name)


def test_a_name_may_begin_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(es.InputError, match=r"Cannot open ~x\.csv"):
        File.at("~x.csv")
    (tmp_path / "~x.csv").write_text("1,2")
    assert File.at("~x.csv").size == 3


def test_rows_that_are_left_out_are_named():
    assert "Total, Mean" in es.parse_table("n,v\na,1\nb,3\nTotal,4\nMean,2").notes[1]
    assert es.parse_table("2024\n1,2\n3,4").layout.skipped == 1
