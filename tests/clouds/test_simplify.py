import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import cKDTree

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.clouds.simplify import curvature_pca
from eigenscope.clouds.simplify.greedy import Greedy
from eigenscope.clouds.simplify.selection import METHODS
from eigenscope.clouds.simplify.surface import find_surface

TORUS = synthetic.torus(4000, noise=0.002).points


def distances(points, kept, k=20):
    """Surface errors and gaps, by SciPy and LAPACK."""
    around = points[cKDTree(points).query(points[kept], k)[1]]
    around -= around.mean(axis=1, keepdims=True)
    normals = np.linalg.eigh(around.mT @ around)[1][:, :, 0]
    gaps, nearest = cKDTree(points[kept]).query(points)
    return np.abs(np.vecdot(points - points[kept][nearest], normals[nearest])), gaps


def voxel_grid(points, count):
    """The points nearest the centroids of the coarsest grid found that has `count` cells."""
    fine, coarse = np.ptp(points) / 1000, np.ptp(points)
    for _ in range(12):
        size = np.sqrt(fine * coarse)
        keys = ((points - points.min(axis=0)) // size) @ [1e8, 1e4, 1]
        labels = np.unique(keys, return_inverse=True)[1]
        if labels.max() + 1 >= count:
            fine, best = size, labels
        else:
            coarse = size
    means = np.column_stack([np.bincount(best, axis) / np.bincount(best) for axis in points.T])
    return cKDTree(points).query(means)[1]


def against_voxels(points):
    kept = es.simplify_cloud(points).indices
    return distances(points, kept), distances(points, voxel_grid(points, len(kept)))


def test_fandisk_has_half_the_rms_of_a_voxel_grid(data):
    points = es.read_cloud(data / "scans/fandisk.obj", sample=60_000).points
    (error, gap), (voxel_error, voxel_gap) = against_voxels(points)
    assert np.linalg.norm(error) <= 0.5 * np.linalg.norm(voxel_error)
    assert gap.max() <= 2 * voxel_gap.max()


def test_bunny_has_a_smaller_99th_percentile_than_a_voxel_grid(data):
    points = es.read_cloud(data / "scans/bunny_range_bun000.ply").points
    (error, gap), (voxel_error, voxel_gap) = against_voxels(points)
    assert np.quantile(error, 0.99) <= 0.7 * np.quantile(voxel_error, 0.99)
    assert gap.max() <= 2 * voxel_gap.max()


def test_noise_does_not_draw_the_picks():
    (error, _), (voxel_error, _) = against_voxels(synthetic.tunnel(20_000, length=3).points)
    assert np.linalg.norm(error) < np.linalg.norm(voxel_error)


@pytest.mark.parametrize("shape", [{"seed": 5}, {"length": 60, "curve_radius": 150, "floor": True}])
def test_under_one_per_cent_of_strays_survive_and_the_wall_stays(shape):
    tunnel = synthetic.tunnel(strays=0.02, pipe=True, bulge=0.04, origin=synthetic.UTM, **shape)
    stray, result = tunnel.part == synthetic.STRAY, es.simplify_cloud(tunnel.points)
    assert stray[result.indices].sum() < 0.01 * stray.sum()
    assert (~stray[result.strays]).sum() < 0.0005 * len(stray)


def test_a_sparse_surface_beside_a_dense_one_is_not_strays():
    rng = np.random.default_rng(0)
    dense, sparse = rng.random((8000, 3)) * [1, 1, 0], rng.random((300, 3)) * [0, 9, 9] + [4, 0, 0]
    assert len(es.simplify_cloud(np.vstack([dense, sparse])).strays) == 0


def test_clutter_as_dense_as_the_floor_is_not_strays(data):
    points = es.read_cloud(data / "scans/room_scan1.pcd").points
    assert len(es.simplify_cloud(points).strays) < 0.007 * len(points)


def test_treetops_are_data_and_a_bird_is_not(data):
    points = es.read_cloud(data / "real/scans/pine_plot.laz").points
    bird = points[points[:, 2].argmax()] + [0, 0, 30]
    result = es.simplify_cloud(np.vstack([points, bird]))
    assert len(points) in result.strays
    assert 69.367 - points[result.indices, 2].max() < 0.3


def test_loss_is_measured_at_the_strays_too():
    points = synthetic.tunnel(8000, length=3, strays=0.02).points
    result = es.simplify_cloud(points)
    assert len(result.strays) > 100
    assert result.gap == pytest.approx(cKDTree(points[result.indices]).query(points)[0], rel=1e-4)


@given(st.floats(0.01, 20), st.integers(6, 2000))
def test_a_least_spacing_separates_and_covers(spacing, count):
    points = TORUS[:count]
    kept = cKDTree(points[es.simplify_cloud(points, spacing=spacing, drop_strays=False).indices])
    assert kept.query(kept.data, 2)[0][:, 1].min() >= spacing
    assert kept.query(points)[0].max() < spacing


def test_a_profile_scan_has_true_errors_and_loses_its_strays():
    rng = np.random.default_rng(0)
    turns = np.arange(45_000) / 1500.3
    normals = np.column_stack([np.cos(2 * np.pi * turns), 0 * turns, np.sin(2 * np.pi * turns)])
    wall = normals * rng.normal(2.75, 0.002, (len(turns), 1)) + np.outer(turns, [0, 0.15, 0])
    strays = rng.uniform([-1.9, 0, -1.9], [1.9, 4.5, 1.9], (450, 3))
    result = es.simplify_cloud(np.vstack([wall, strays]), keep=0.03)
    assert (result.indices >= len(wall)).sum() < 0.01 * len(strays)
    assert (result.strays >= len(wall)).all()
    kept = result.indices[result.indices < len(wall)]
    nearest = kept[cKDTree(wall[kept]).query(wall)[1]]
    true = np.abs(np.vecdot(wall - wall[nearest], normals[nearest]))
    assert np.nanmean(result.error[: len(wall)]) == pytest.approx(true.mean(), rel=0.1)


@pytest.mark.parametrize("method", METHODS)
def test_one_far_point_is_dropped_unless_strays_are_wanted(method):
    points = np.vstack([TORUS, [1e7, 0, 0]])
    result = es.simplify_cloud(points, method=method)
    assert len(TORUS) in result.strays
    assert len(TORUS) not in result.indices
    assert len(es.simplify_cloud(points, method=method, drop_strays=False).strays) == 0


@given(st.sampled_from(METHODS), st.floats(1e-5, 1), st.integers(6, 900), st.integers(0, 3))
def test_the_count_is_exact_whatever_the_input(method, keep, count, kind):
    points = [
        TORUS[:count],
        np.vstack([TORUS[:count]] * 2),
        np.arange(count)[:, None] * [1, 2, 3],
        np.random.default_rng(count).normal(size=(count, 3)),
    ][kind]
    result = es.simplify_cloud(np.vstack([points, [np.nan, 0, 0]]), keep, method)
    assert len(np.unique(result.indices)) == max(1, round(keep * len(points)))
    assert result.indices.max() < len(points)
    assert (result.error[result.surface.rows] <= result.gap[result.surface.rows]).all()


@pytest.mark.parametrize("method", ["auto", "curvature-pca", "random"])
def test_a_smaller_share_is_a_subset(method):
    few, many = (es.simplify_cloud(TORUS, keep, method).indices for keep in (0.03, 0.3))
    assert np.isin(few, many).all()


def test_an_order_resumed_is_the_order_made_at_once():
    surface = find_surface(TORUS)
    resumed = Greedy(surface)
    resumed.first(37)
    whole = resumed.first(len(surface.rows))
    assert (whole == Greedy(surface).first(len(whole))).all()
    assert len(np.unique(whole)) == len(whole)


def test_repeats_are_kept_last():
    result = es.simplify_cloud(np.vstack([TORUS] * 3), keep=0.3)
    assert len(np.unique(result.indices % len(TORUS))) == len(result.indices)


def test_errors_agree_with_scipy():
    result = es.simplify_cloud(TORUS, drop_strays=False)
    error, gap = distances(TORUS, result.indices)
    assert np.mean(np.isclose(result.error, error, atol=1e-7)) > 0.999
    assert result.gap == pytest.approx(gap, rel=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_a_tolerance_is_met_without_keeping_everything(method):
    result = es.simplify_cloud(TORUS, method=method, tolerance=0.2, drop_strays=False)
    assert distances(TORUS, result.indices)[0].max() <= 0.2
    assert len(result.indices) < len(TORUS) / 2


def test_a_plane_within_tolerance_needs_one_point():
    plane = np.random.default_rng(0).random((500, 3)) * [1, 1, 0]
    assert len(es.simplify_cloud(plane, tolerance=1e-9).indices) == 1


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e5, 0), (1, synthetic.UTM)])
def test_scale_and_place_do_not_matter(scale, shift):
    moved = np.nanmean(es.simplify_cloud(TORUS * scale + shift).error) / scale
    assert moved == pytest.approx(np.nanmean(es.simplify_cloud(TORUS).error), rel=0.03)


@pytest.mark.parametrize("method", METHODS)
def test_threads_do_not_matter(method, set_threads):
    points = synthetic.tunnel(15_000, length=3, strays=0.01).points
    points.flags.writeable = False
    results = []
    for threads in 1, 3:
        set_threads(threads)
        results.append(es.simplify_cloud(points, method=method).indices)
    assert np.array_equal(*results)


def test_scores_are_energies_in_the_components_that_pass():
    rng = np.random.default_rng(0)
    vectors, labels = rng.normal(size=(4, 200)) * [[3], [1], [0.1], [0.01]], np.arange(200) % 2
    scores, spectrum = curvature_pca._energies(vectors.T.copy(), labels, np.arange(200), 2, 0.5)
    centred = vectors[:, ::2] - vectors[:, ::2].mean(axis=1, keepdims=True)
    _, singular, rows = np.linalg.svd(centred, full_matrices=False)
    assert spectrum[0] == pytest.approx(singular**2 / 100)
    assert scores[::2] == pytest.approx(singular[:2] ** 2 @ rows[:2] ** 2)


def test_curvature_pca_favours_a_bump_and_its_floor_covers_the_plain():
    x, y = np.random.default_rng(0).uniform(-4, 4, (2, 8000))
    points = np.column_stack([x, y, np.exp(-(x * x + y * y))])
    bare, covered = (es.simplify_cloud(points, 0.1, "curvature-pca", floor=f) for f in (0, 2))
    assert np.mean(np.hypot(x, y)[bare.indices] < 2) > 0.7
    assert np.nanmax(covered.gap) < 0.6 * np.nanmax(bare.gap)


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ({"keep": 0}, "keep"),
        ({"keep": 1.5}, "keep"),
        ({"count": 2.5}, "count"),
        ({"tolerance": -1}, "tolerance"),
        ({"count": 5, "tolerance": 1}, "only one"),
        ({"spacing": 0}, "spacing"),
        ({"method": "best"}, "method"),
        ({"method": "curvature-pca", "features": "mean"}, "features"),
        ({"xyz": np.zeros((50, 3))}, "distinct"),
        ({"xyz": np.zeros((50, 2))}, "shape"),
    ],
)
def test_bad_input_names_its_cause(options, word):
    with pytest.raises(es.InputError, match=word):
        es.simplify_cloud(**{"xyz": TORUS[:200]} | options)
