import numpy as np
import pytest

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.labs.simplify import METHODS, stages
from eigenscope.runtime import tasks
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.setup import File, Input, Setup

LAB = get_lab("simplify")


@pytest.fixture(scope="module")
def setup(tmp_path_factory):
    points = synthetic.tunnel(6000, length=3, strays=0.01, origin=synthetic.UTM).points
    fields = {"serial": np.arange(6000, dtype="i4"), "heat": np.linspace(0, 1, 6000)}
    path = tmp_path_factory.mktemp("simplify") / "scan.ply"
    es.write_cloud(path, es.Cloud(points, fields))
    return Setup("simplify", Input(files=(File.at(path),)), LAB.params())


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("amount", [{"keep": 0.07}, {"tolerance": 0.05}, {"spacing": 0.2}])
def test_the_lab_keeps_what_the_library_keeps(setup, method, amount):
    result = LAB.run(setup.with_params(method=method, **amount))
    expected = es.simplify_cloud(result.cloud.points, method=method, **amount)
    assert np.array_equal(result.indices, expected.indices)
    assert result.values["rms"] == pytest.approx(np.sqrt(np.nanmean(expected.error**2)))
    assert (result.spectrum is not None) == (method == "curvature-pca" and "spacing" not in amount)


def test_a_smaller_share_repeats_no_search_and_no_ranking(setup):
    LAB.run(setup.with_params(keep=0.5))
    labels = set()
    task = tasks.Task(on_progress=lambda label, _: labels.add(label))
    task.run(lambda: LAB.run(setup.with_params(keep=0.123)))
    assert labels == {"Measuring the error"}


def test_after_ranking_ahead_no_share_needs_ranking(setup):
    stages.rank_ahead(setup)
    labels = set()
    task = tasks.Task(on_progress=lambda label, _: labels.add(label))
    task.run(lambda: LAB.run(setup.with_params(keep=0.97)))
    assert labels == {"Measuring the error"}


def test_a_preview_has_the_true_errors_of_a_prefix(setup, monkeypatch):
    monkeypatch.setattr(stages, "_PROBE", 500)
    monkeypatch.setattr(stages, "_WORTH_A_PREVIEW", 1000)
    loose = setup.with_params(drop_strays=False)
    quick, full = tasks.Task(dragging=True).run(lambda: LAB.run(loose)), LAB.run(loose)
    assert (quick.preview, full.preview) == (True, False)
    assert quick.error == pytest.approx(full.error[detail_order(6000, 500)])


def test_exports_keep_every_attribute_and_digit(setup, tmp_path):
    result = LAB.run(setup)
    for export in result.exports():
        export.write(tmp_path / f"{export.key}.ply")
    small, whole = (es.read_cloud(tmp_path / f"{key}.ply") for key in ("simplified", "error"))
    assert np.array_equal(small.points, result.cloud.points[result.indices])
    assert np.array_equal(small.fields["serial"], result.indices)
    assert np.array_equal(small.fields["heat"], result.cloud.fields["heat"][result.indices])
    assert np.array_equal(np.flatnonzero(whole.fields["kept"]), result.indices)


def test_the_study_agrees_with_single_runs(setup):
    rows = LAB.study("methods", setup).listings[0].rows
    at_a_tenth = {row[0]: row[2] for row in rows if row[1] == 600}
    for method in METHODS:
        single = LAB.run(setup.with_params(method=method)).values["surface_rms"]
        assert at_a_tenth[method] == pytest.approx(single)
    assert min(at_a_tenth, key=at_a_tenth.get) == "auto"
