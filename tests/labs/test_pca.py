from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import eigenscope as es
from eigenscope.files.tables.table import table_text
from eigenscope.labs.pca import METHODS, NO_LABEL
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.setup import File, Input, Setup

LAB = get_lab("pca")


def run_text(text, **params):
    return LAB.run(Setup("pca", Input(text=text), LAB.params(**params)))


def test_usarrests_is_named_by_state_and_gives_the_published_deviations(data):
    source = Input(files=(File.at(data / "tables/USArrests.csv"),))
    result = LAB.run(Setup("pca", source, LAB.params(standardize=True)))
    deviations = result.listings[0].by_column()["deviation"]
    assert_allclose(deviations, [1.5748783, 0.9948694, 0.5971291, 0.4164494], atol=1e-7)
    assert (result.data.labels[0], result.data.groups.names) == ("Alabama", ())


def test_the_label_column_colours_the_rows_and_stays_out_of_the_fit():
    wine = LAB.start("wine")
    data = LAB.run(wine).data
    assert (data.label, len(data.names)) == ("class", 13)
    assert np.bincount(data.groups.index).tolist() == [59, 71, 48]
    assert len(LAB.run(wine.with_params(label=NO_LABEL)).data.names) == 14
    bands = LAB.run(wine.with_params(label="alcohol")).data.groups
    assert bands.ordered
    assert_allclose(np.bincount(bands.index), 178 / 5, atol=2)
    with pytest.raises(es.InputError, match="colour"):
        LAB.run(wine.with_params(label="colour"))


def as_text(**columns):
    return table_text(columns)


def exported(result, key, folder):
    next(each for each in result.exports() if each.key == key).write(folder / "out.csv")
    return es.read_table(folder / "out.csv")


RANDOM = np.random.default_rng(0)
MEASURED = dict(zip("abc", RANDOM.normal(size=(3, 3)) @ RANDOM.normal(size=(3, 60)), strict=True))


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("id", np.arange(60) // 3),
        ("PassengerId", np.arange(60) ** 3),
        ("No.", 7 * np.arange(60)),
        ("wine", np.arange(1, 61)),
        ("tag", np.delete(np.arange(5001, 5071), np.s_[::7])),
    ],
)
def test_an_identifier_is_no_measurement_but_is_exported(name, cells, shuffled, tmp_path):
    cells = np.random.default_rng(1).permutation(cells) if shuffled else cells
    result = run_text(as_text(**MEASURED, **{name: cells}))
    assert result.values == run_text(as_text(**MEASURED)).values
    assert name in result.notes[0].text and result.describe_row(4) == f"Row 5\n{name}: {cells[4]}"
    assert exported(result, "scores", tmp_path).by_name()[name].tolist() == cells.tolist()
    assert (tmp_path / "out.csv").read_text().splitlines()[1].endswith(f",{cells[0]}")


def test_whole_numbers_that_measure_stay():
    rng = np.random.default_rng(2)
    for more in (
        {"income": rng.integers(10**4, 10**5, 60), "NO": rng.integers(0, 40, 60)},
        {"acid": rng.permutation(900)[:60]},
        {"judge1": rng.permutation(60), "judge2": rng.permutation(60)},
    ):
        assert run_text(as_text(**more, **MEASURED)).data.names == (*more, *MEASURED)
    assert run_text(as_text(x=np.arange(60), y=MEASURED["a"])).data.names == ("x", "y")
    text, chosen = as_text(dose=np.arange(60), **MEASURED), ("dose", "a", "b")
    assert es.run_lab("pca", text=text, reading={"columns": chosen}).data.names == chosen


@pytest.mark.parametrize("method", METHODS)
def test_every_method_scores_incomplete_rows_from_their_known_cells(method, tmp_path):
    rng = np.random.default_rng(0)
    whole = rng.normal(size=(200, 2)) * (3, 1) @ rng.normal(size=(2, 10))
    whole += rng.normal(0, 0.05, whole.shape)
    gappy = np.where(rng.random(whole.shape) < 0.2, np.nan, whole)
    truth, result = (
        run_text(as_text(**dict(zip("abcdefghij", rows.T, strict=True))), method=method)
        for rows in (whole, gappy)
    )
    assert result.values["first_variance"] == pytest.approx(truth.values["first_variance"], 0.03)
    assert np.std(result.scores[:, 0] - truth.scores[:, 0]) < 0.03 * truth.scores[:, 0].std()
    gaps = np.isnan(gappy).sum(axis=1)
    assert f": {np.count_nonzero(gaps)}." in result.notes[0].text
    assert exported(result, "scores", tmp_path).by_name()["missing_cells"].tolist() == gaps.tolist()


@pytest.mark.parametrize("method", ["pca", "sanger"])
def test_a_share_of_the_variance_sets_the_count(method):
    result = es.run_lab("pca", sample="wine", components=0.8, method=method)
    assert result.values["components"] == result.chosen["components"] == 5  # four hold 73.6%
    with pytest.raises(es.InputError, match="share"):
        es.run_lab("pca", components=1.5)


def test_a_constant_column_is_named():
    result = run_text(as_text(**MEASURED, total=[0.3, 0.1 + 0.2] * 30), standardize=True)
    assert result.values["total_variance"] == pytest.approx(3)
    assert result.notes[0].text.endswith(": total.")


@pytest.mark.parametrize("method", ["pca", "sanger", "nonlinear"])
def test_exports_agree_with_each_other_and_with_the_error_shown(tmp_path, method):
    result = LAB.run(LAB.start("wine").with_params(method=method, components=4))
    tables = {}
    for export in result.exports():
        export.write(tmp_path / "out.csv")
        tables[export.key] = es.read_table(tmp_path / "out.csv").values
    mean, scale, *axes = tables["loadings"].T
    rebuilt = tables["reconstruction"][:, 1:]
    assert_allclose(tables["scores"][:, 1:5] @ axes * scale + mean, rebuilt)
    errors = np.linalg.norm((rebuilt - result.data.values) / scale, axis=1)
    assert_allclose(tables["scores"][:, 5], errors)
    assert result.values["error"] == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_the_hand_turned_line_has_the_variance_of_its_projections():
    result = LAB.run(LAB.start().with_params(angle=70))
    along = result.data.values @ [np.cos(np.radians(70)), np.sin(np.radians(70))]
    assert result.values["line_variance"] == pytest.approx(along.var(ddof=1))


@pytest.mark.parametrize("method", ["pca", "sanger", "kernel"])
def test_edits_act_as_if_the_table_had_been_so(method):
    setup = LAB.start().with_params(method=method)
    points = LAB.run(setup).data.points
    edits = (points.delete(range(40)), points.add([9, -3]), points.move(50, 0, 0))
    edited = LAB.run(replace(setup, input=replace(setup.input, edits=edits)))
    rows = np.vstack([points.xy[40:50], [0, 0], points.xy[51:], [9, -3]])
    typed = run_text("\n".join(f"{x},{y}" for x, y in rows), method=method)
    assert np.isnan(edited.scores[:40]).all()
    assert_allclose(edited.scores[40:], typed.scores, atol=1e-6)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", ["1,1\n1,1\n1,1", "1\n2\n4", "1,2,3,4,5\n2,1,3,9,4"])
def test_flat_narrow_and_wide_tables_give_finite_results(text, method):
    result = run_text(text, method=method, components=9, standardize=True, epochs=200)
    assert np.isfinite(result.scores).all()
    assert np.isfinite(list(result.values.values())).all()


def test_a_diverging_rate_gives_a_verdict_and_no_figures():
    result = LAB.run(LAB.start().with_params(method="sanger", rate=5))
    assert "diverged" in result.no_model
    assert set(result.values.values()) == {None}
