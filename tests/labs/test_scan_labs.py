"""The shapes and tunnel labs, without a window."""

from dataclasses import replace

import numpy as np
import pytest
from ezdxf.filemanagement import readfile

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
    assert table["kind"] == ["Cylinder", "Plane", "Plane"]  # the gap cuts the floor in two
    assert table["radius"] == [pytest.approx(2.75, abs=0.001), None, None]
    assert table["rms"] == pytest.approx([0.002] * 3, rel=0.1)
    middles = TRUTH.alignment.place([5, 7.55, 1.95], up=[0, -1.65, -1.65])
    assert np.transpose([table[axis] for axis in "xyz"]) == pytest.approx(middles, abs=0.1)


def test_inliers_and_remainder_share_out_the_cloud(scan, tmp_path):
    result = run(ESTIMATORS, scan, kind="plane")
    inliers, rest = (exported(result, key, tmp_path) for key in ("inliers", "remainder"))
    serials = inliers.fields["serial"]
    assert np.array_equal(inliers.points, TRUTH.points[serials])
    assert np.mean(TRUTH.part[serials] == synthetic.FLOOR) > 0.98
    assert inliers.fields["distance"] == pytest.approx(inliers.points[:, 2] - 308.35, abs=0.001)
    assert sorted([*serials, *rest.fields["serial"]]) == np.flatnonzero(SEEN).tolist()


def test_an_inspected_floor_shows_its_dip_and_hump(tmp_path):
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 8, (2, 50_000))
    dip, hump = (np.exp(-((x - a) ** 2 + (y - b) ** 2) / 0.32) for a, b in [(2, 3), (6, 5)])
    z = 0.012 * hump - 0.015 * dip + 0.002 * x + rng.normal(0, 0.001, len(x))
    es.write_cloud(tmp_path / "floor.ply", np.column_stack([x, y, z]) + synthetic.UTM)
    floor = Input(files=(File.at(tmp_path / "floor.ply"),))
    result = run(ESTIMATORS, floor, inspect=1, tolerance=0.005)
    values, defects = result.values, result.listings[1].by_column()
    assert (values["shapes"], values["tilt"]) == (1, pytest.approx(2, abs=0.05))
    assert defects["peak"] == pytest.approx([-0.015, 0.012], abs=0.0015)
    assert np.subtract(defects["x"], synthetic.UTM[0]) == pytest.approx([2, 6], abs=0.2)
    assert result.inspected.defects[0].on_map.tolist() in [
        pytest.approx(place, abs=0.2)
        for place in ([2, 3], [3, 6])  # upright, or turned a quarter
    ]
    assert values["within"] == pytest.approx(100 * np.mean(abs(z - 0.002 * x) <= 0.005), abs=0.2)
    # Its ends lie 1 from the middle of the dip, where that is 0.015 exp(−1 / 0.32) deep.
    assert values["gap"] == pytest.approx(0.0143, abs=0.0015)
    next(each for each in result.exports() if each.key == "drawing").write(tmp_path / "a.dxf")
    drawn = readfile(tmp_path / "a.dxf").modelspace()
    assert [each.dxftype() for each in drawn] == ["POLYLINE", "POINT", "POINT"]


def test_a_kind_that_is_not_there_is_no_model(scan):
    result = run(ESTIMATORS, scan, kind="sphere")
    assert result.no_model and result.values["shapes"] == 0
    assert "rejected" in result.listings[0].title


def test_the_building_is_planes_and_no_tunnel():
    setup = ESTIMATORS.start("building")
    result = ESTIMATORS.run(setup)
    assert set(result.listings[0].by_column()["kind"][:6]) == {"Plane"}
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
