import numpy as np
import pytest

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.labs.curvature import probes
from eigenscope.runtime.tasks import Task
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.setup import File, Input, Setup

LAB = get_lab("curvature")


def setup_for(path, **params):
    return Setup("curvature", Input(files=(File.at(path),)), LAB.params(**params))


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    path = tmp_path_factory.mktemp("scan") / "tunnel.ply"
    points = synthetic.tunnel(20_000, length=6, strays=0.01, heading=0, origin=synthetic.UTM).points
    es.write_cloud(path, es.Cloud(points, {"intensity": np.arange(20_000, dtype=np.uint16)}))
    return path


def test_figures_are_the_librarys(scan):
    result = LAB.run(setup_for(scan))
    expected = es.estimate_curvature(es.read_cloud(scan).points)
    assert result.values["mean"] == np.nanmedian(expected.mean) == pytest.approx(1 / 5.5, rel=0.02)
    assert result.values["missing"] == np.isnan(expected.mean).sum() > 100
    assert result.spans["radius"][0] < result.chosen["radius"] < result.spans["radius"][1]
    assert result.listings[0].rows[0][0] == "Ridge"


def test_too_small_a_radius_is_no_model(scan):
    result = LAB.run(setup_for(scan, radius=1e-4))
    assert result.no_model
    assert result.values["missing"] == 20_000


def test_export_keeps_coordinates_and_fields(scan, tmp_path):
    result = LAB.run(setup_for(scan, radius=0.5))
    result.exports()[0].write(tmp_path / "out.ply")
    written = es.read_cloud(tmp_path / "out.ply")
    np.testing.assert_array_equal(written.points, result.cloud.points)
    np.testing.assert_array_equal(written.fields["intensity"], np.arange(20_000))
    np.testing.assert_array_equal(written.fields["mean_curvature"], result.curvature.mean)
    np.testing.assert_array_equal(written.normals, result.curvature.normals)


def test_a_large_cloud_shows_true_values_at_a_subset_first():
    previews = []
    setup = LAB.start("tunnel").with_params(radius=0.4321)
    result = Task(on_preview=previews.append).run(lambda: LAB.run(setup))
    (first,) = previews
    assert first.preview
    assert not result.preview
    agree = np.isclose(
        first.curvature.mean, result.curvature.mean[first.rows], 1e-3, equal_nan=True
    )
    assert agree.mean() > 0.97  # so few points cannot orient the pipe


def test_a_patch_lies_on_the_wall(scan):
    result = LAB.run(setup_for(scan, radius=0.6))
    row = int(np.flatnonzero(result.curvature.valid)[0])
    spot = probes.probe_point(result, row)
    assert spot.count == (np.linalg.norm(result.cloud.points - spot.point, axis=1) <= 0.6).sum()
    from_axis = np.linalg.norm((spot.patch - synthetic.UTM)[..., ::2], axis=-1)
    np.testing.assert_allclose(from_axis, 2.75, atol=0.005)


def test_a_gaussian_ignores_far_values():
    values = np.append(np.random.default_rng(0).normal(3, 0.5, 20_000), [1e3] * 500)
    fit = probes.Gaussian.fit(values)
    assert (fit.mean, fit.deviation) == pytest.approx((3, 0.5), abs=0.01)
