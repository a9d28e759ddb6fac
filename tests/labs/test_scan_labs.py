"""The shapes and tunnel labs, without a window."""

from dataclasses import replace

import numpy as np
import pytest

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.labs.shapes import stages as shapes_stages
from eigenscope.labs.tunnel import stages as tunnel_stages
from eigenscope.runtime import tasks
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.setup import File, Input

ESTIMATORS, TUNNEL = get_lab("shapes"), get_lab("tunnel")
TRUTH = synthetic.tunnel(20_000, length=10, floor=True, strays=0.02, origin=synthetic.UTM)
SEEN = np.abs(TRUTH.chainage - 4.5) > 0.6


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    path = tmp_path_factory.mktemp("scan") / "scan.ply"
    cloud = es.Cloud(TRUTH.points, {"serial": np.arange(20_000, dtype="i4")})
    es.write_cloud(path, cloud.select(SEEN))
    return Input(files=(File.at(path),))


def run(lab, scan, **params):
    return lab.run(replace(lab.start(), input=scan).with_params(**params))


def exported(result, key, folder):
    next(each for each in result.exports() if each.key == key).write(folder / "out.ply")
    return es.read_cloud(folder / "out.ply")


def test_shapes_are_listed_in_world_coordinates(scan):
    table = run(ESTIMATORS, scan).listings[0].by_column()
    assert table["kind"] == ["Cylinder", "Plane"]
    assert table["radius"] == [pytest.approx(2.75, abs=0.001), None]
    assert table["rms"] == pytest.approx([0.002, 0.002], rel=0.1)
    middles = TRUTH.alignment.place([5, 5], up=[0, -1.65])
    assert np.transpose([table[axis] for axis in "xyz"]) == pytest.approx(middles, abs=0.1)


def test_inliers_and_remainder_share_out_the_cloud(scan, tmp_path):
    result = run(ESTIMATORS, scan, kind="plane")
    inliers, rest = (exported(result, key, tmp_path) for key in ("inliers", "remainder"))
    serials = inliers.fields["serial"]
    assert np.array_equal(inliers.points, TRUTH.points[serials])
    assert np.mean(TRUTH.part[serials] == synthetic.FLOOR) > 0.98
    assert inliers.fields["distance"] == pytest.approx(inliers.points[:, 2] - 308.35, abs=0.001)
    assert sorted([*serials, *rest.fields["serial"]]) == np.flatnonzero(SEEN).tolist()


def test_a_kind_that_is_not_there_is_no_model(scan):
    result = run(ESTIMATORS, scan, kind="sphere")
    assert result.no_model and result.values["shapes"] == 0


def test_the_building_is_planes_and_no_tunnel():
    setup = ESTIMATORS.start("building")
    result = ESTIMATORS.run(setup)
    assert set(result.listings[0].by_column()["kind"]) == {"Plane"}
    assert result.values["explained"] > 60
    refused = run(TUNNEL, setup.input)
    assert refused.no_model and not refused.exports()


def test_a_section_without_data_says_so(scan):
    table = run(TUNNEL, scan).listings[-1].by_column()
    assert table["status"] == ["ok"] * 4 + ["too little data"] + ["ok"] * 5
    assert table["radius"][4] is None and table["ovality"][4] is None


def test_the_exported_cloud_has_deviations_from_the_design(scan, tmp_path):
    cloud = exported(run(TUNNEL, scan, design_radius=2.7), "deviations", tmp_path)
    assert np.array_equal(cloud.points, TRUTH.points[SEEN])
    lining = TRUTH.part[cloud.fields["serial"]] == synthetic.LINING
    assert cloud.fields["deviation"][lining] == pytest.approx(0.05, abs=0.011)


def test_sliders_repeat_no_search(scan):
    first = run(TUNNEL, scan).inspection
    moved = run(TUNNEL, scan, clearance=2.0, design_radius=2.8, tolerance=0.02).inspection
    assert moved.sections.offsets is first.sections.offsets and moved.unrolled is first.unrolled
    assert run(TUNNEL, scan, spacing=0.5).inspection.bore is first.bore
    assert (
        run(ESTIMATORS, scan, count=1).shapes.surfaces[0]
        is run(ESTIMATORS, scan).shapes.surfaces[0]
    )


@pytest.mark.parametrize(("lab", "stages"), [(ESTIMATORS, shapes_stages), (TUNNEL, tunnel_stages)])
def test_a_large_cloud_is_previewed_at_first_and_while_dragging(scan, lab, stages, monkeypatch):
    monkeypatch.setattr(stages, "_PREVIEW", 1700)
    previews = []
    result = tasks.Task(on_preview=previews.append).run(lambda: run(lab, scan, seed=7))
    dragged = tasks.Task(dragging=True).run(lambda: run(lab, scan, seed=7))
    assert [each.preview for each in (*previews, dragged, result)] == [True, True, False]
    for each in previews[0], dragged, result:
        assert each.values["radius"] == pytest.approx(2.75, abs=0.002)
