import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.clouds.curvature.estimate import SurfaceType
from eigenscope.clouds.spatial.grid import cell_labels, centroids

TURN = Rotation.from_rotvec([0.4, -1.1, 0.7]).as_matrix()
WAYS = [{}, {"radius": 0.25}, {"neighbors": 20}, {"neighbors": 150}, {"method": "biquadratic"}]


def sphere(count, noise=0.0, seed=0):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(count, 3))
    return points / np.linalg.norm(points, axis=1)[:, None] + rng.normal(0, noise, (count, 3))


def sheet(height, count=5000):
    x, y = np.random.default_rng(0).uniform(-1, 1, (2, count))
    return np.column_stack([x, y, height(x, y)])


def rings(around, along):
    angle, y = np.meshgrid(np.arange(around) * 2 * np.pi / around, np.linspace(0, 3, along))
    return np.column_stack([np.cos(angle).ravel(), y.ravel(), np.sin(angle).ravel()])


def error(found, truth, share=0.5):
    """A point with no answer counts as wrong."""
    return np.quantile(np.nan_to_num(abs(found / truth - 1), nan=9), share)


@pytest.mark.parametrize(("noise", "bound"), [(0, 0.003), (0.005, 0.02)])
@pytest.mark.parametrize("moved", [False, True])
def test_torus_with_all_defaults(noise, bound, moved):
    torus = synthetic.torus(200_000, noise=noise, seed=3)
    scale, turn, shift = (0.37, TURN, synthetic.UTM) if moved else (1, np.eye(3), 0)
    found = es.estimate_curvature(scale * torus.points @ turn + shift)
    assert error(found.mean * scale, torus.mean) <= bound
    assert np.nanmin(np.vecdot(found.normals, torus.normals @ turn)) > 0.99


def test_tunnel_wall_among_strays():
    tunnel = synthetic.tunnel(60_000, length=9, strays=0.02, pipe=True, origin=synthetic.UTM)
    found = es.estimate_curvature(tunnel.points)
    lining, strays = tunnel.part == synthetic.LINING, tunnel.part == synthetic.STRAY
    assert error(found.mean[lining], 1 / 5.5) < 0.02
    assert error(found.mean[lining], 1 / 5.5, 0.99) < 0.2  # the wall behind the pipe too
    assert error(found.mean[tunnel.part == synthetic.PIPE], 1 / 0.3025, 0.9) < 0.3
    assert found.valid[lining].mean() > 0.999
    assert found.valid[strays].mean() < 0.08


def test_clean_tunnel_wall():
    points = synthetic.tunnel(30_000, length=9, noise=0, grade=0.1, origin=synthetic.UTM).points
    assert error(es.estimate_curvature(points).mean, 1 / 5.5, 0.999) < 0.02


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize(
    ("points", "k1", "k2", "kind"),
    [
        (sphere(6000), 1, 1, SurfaceType.PEAK),
        (synthetic.tunnel(6000, length=2, radius=1, noise=0).points, 1, 0, SurfaceType.RIDGE),
        (sheet(lambda x, y: (x * x + y * y) / 20), -0.1, -0.1, SurfaceType.PIT),
        (sheet(lambda x, y: x * x / 20), 0, -0.1, SurfaceType.VALLEY),
        (sheet(lambda x, y: (x * x - y * y) / 20), 0.1, -0.1, SurfaceType.MINIMAL),
        (sheet(lambda x, y: (x * x - 2 * y * y) / 20), 0.2, -0.1, SurfaceType.SADDLE_RIDGE),
        (sheet(lambda x, y: (2 * x * x - y * y) / 20), 0.1, -0.2, SurfaceType.SADDLE_VALLEY),
        (sheet(lambda x, y: x / 3), 0, 0, SurfaceType.FLAT),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_signs_and_types(points, k1, k2, kind, way):
    found = es.estimate_curvature(points, **way)
    assert np.nanmedian(found.k1) == pytest.approx(k1, rel=0.04, abs=0.003)
    assert np.nanmedian(found.k2) == pytest.approx(k2, rel=0.04, abs=0.003)
    assert (found.surface_type == kind).mean() > 0.95
    assert not (found.k1 < found.k2).any()


def test_principal_directions_of_a_cylinder():
    found = es.estimate_curvature(rings(120, 60) @ TURN)
    assert abs(found.direction2 @ TURN[1]).min() > 0.9999
    np.testing.assert_allclose(np.vecdot(found.direction1, found.normals), 0, atol=1e-6)
    np.testing.assert_allclose(found.shape_index, 0.5, atol=0.01)


def test_biquadratic_follows_the_published_steps():
    points = synthetic.torus(3000, noise=0.003).points
    found = es.estimate_curvature(points, method="biquadratic")
    for row in range(0, 3000, 100):
        near = points[KDTree(points).query(points[row], 11)[1]]
        plane = np.linalg.svd(near - near.mean(axis=0))[2][:2]
        flat = (near - near[0]) @ plane.T
        a, b = flat[np.linalg.norm(flat, axis=1).argmax()]
        uv = flat @ [[a, -b], [b, a]]
        u, v = ((uv - uv.min(axis=0)) / np.ptp(uv, axis=0)).T
        poly = np.polynomial.polynomial
        c = np.linalg.lstsq(poly.polyvander2d(u, v, (2, 2)), near)[0].reshape(3, 3, 3)
        ru, rv, ruu, ruv, rvv = (
            poly.polyval2d(u[0], v[0], poly.polyder(poly.polyder(c, i), j, axis=1))
            for i, j in [(1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]
        )
        e, f, g = ru @ ru, ru @ rv, rv @ rv
        el, m, n = -np.array([ruu, ruv, rvv]) @ found.normals[row]
        mean = (e * n + g * el - 2 * f * m) / (2 * (e * g - f * f))
        assert found.mean[row] == pytest.approx(mean, rel=1e-3)
        assert found.gaussian[row] == pytest.approx((el * n - m * m) / (e * g - f * f), rel=1e-3)


def test_overrides_set_the_neighbourhood():
    points = sphere(20_000, 0.001)
    np.testing.assert_allclose(np.nanmedian(es.estimate_curvature(points, 0.2).radius), 0.2, 1e-5)
    for count in 30, 400:  # a cap of chord r holds a share r² / 4 of a unit sphere
        radius = np.nanmedian(es.estimate_curvature(points, neighbors=count).radius)
        assert radius == pytest.approx(2 * np.sqrt(count / 20_000), rel=0.2)


def test_noise_thicker_than_the_spacing():
    assert error(es.estimate_curvature(sphere(50_000, 0.02)).mean, 1, 0.9) < 0.1


def test_coordinates_rounded_to_the_spacing():
    assert error(es.estimate_curvature(sphere(80_000).round(2)).mean, 1, 0.999) < 0.05


def test_copies_that_differ_by_rounding():
    points = np.repeat(sphere(10_000, 0.001), 3, axis=0)
    points += np.random.default_rng(1).normal(0, 1e-6, points.shape)
    assert error(es.estimate_curvature(points).mean, 1, 0.99) < 0.05


def test_two_noisy_surfaces_close_together():
    points = np.vstack([sphere(30_000, 0.002), 1.15 * sphere(30_000, 0.002, seed=1)])
    assert error(es.estimate_curvature(points).mean, np.repeat([1, 1 / 1.15], 30_000), 0.9) < 0.15


def test_density_that_varies_a_thousandfold():
    points = sphere(200_000)
    kept = np.random.default_rng(1).random(len(points)) < 1000 ** ((points[:, 2] - 1) / 2)
    assert error(es.estimate_curvature(points[kept]).mean, 1, 0.99) < 0.01


def test_scan_lines_far_apart():
    assert error(es.estimate_curvature(rings(900, 25)).mean, 0.5, 0.99) < 0.02


def test_a_cube_faces_outward_and_its_faces_are_flat():
    points = sphere(20_000)
    points /= abs(points).max(axis=1)[:, None]
    found = es.estimate_curvature(points)
    assert (np.vecdot(found.normals, points) > 0).mean() > 0.999
    assert (found.surface_type == SurfaceType.FLAT).mean() > 0.7


def test_an_open_surface_faces_the_scanner():
    bowl = sheet(lambda x, y: (x * x + y * y) / 20)
    found = es.estimate_curvature(bowl, viewpoint=(0, 0, -5))
    assert (found.normals[:, 2] < 0).all()
    assert (found.mean > 0).all()


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_copies_nan_and_a_far_point_change_nothing(way):
    points = sphere(4000)
    awkward = np.vstack([points, points[:2000], [[np.nan, 0, 0]], [[1e12, 0, 0]]])
    awkward.flags.writeable = False
    found = es.estimate_curvature(awkward, **way)
    assert error(found.mean[:4000], 1, 0.95) < 0.05
    np.testing.assert_array_equal(found.k1[4000:6000], found.k1[:2000])
    assert np.isnan(found.normals[6000:]).all()
    assert (found.surface_type[6000:] == SurfaceType.UNKNOWN).all()


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_a_line_has_no_answer(way):
    line = np.outer(np.random.default_rng(0).random(500), [1, 2, 3])
    assert not es.estimate_curvature(line, **way).valid.any()


def test_a_radius_below_the_spacing_has_no_answer():
    assert not es.estimate_curvature(sphere(500), radius=1e-4).valid.any()


@given(st.integers(-15, 15), st.integers(1500, 3000), st.integers(0, 99))
def test_any_scale(power, count, seed):
    found = es.estimate_curvature((sphere(count, seed=seed) + 5) * 10.0**power)
    assert error(found.mean, 10.0**-power, 0.95) < 0.003


@given(st.integers(6, 80), st.integers(0, 99), st.sampled_from(WAYS))
def test_any_few_points_give_unit_normals_or_nan(count, seed, way):
    found = es.estimate_curvature(np.random.default_rng(seed).random((count, 3)).tolist(), **way)
    lengths = np.linalg.norm(found.normals, axis=1)
    np.testing.assert_allclose(lengths, np.where(found.valid, 1, np.nan), atol=1e-5)


def test_threads_change_nothing(set_threads):
    points = synthetic.tunnel(30_000, length=5, strays=0.02).points
    results = []
    for count in 1, 3:
        set_threads(count)
        results.append(es.estimate_curvature(points).mean)
    np.testing.assert_array_equal(*results)


@pytest.mark.parametrize(
    ("points", "options", "cause"),
    [
        (np.ones((50, 3)), {}, "6 distinct points are needed, not 1"),
        (np.empty((0, 3)), {}, "not 0"),
        (np.ones((50, 2)), {}, "shape"),
        (sphere(50) * 1e-200, {}, "change their unit"),
        (sphere(50), {"radius": -1}, "radius"),
        (sphere(50), {"neighbors": 3}, "neighbors"),
        (sphere(50), {"radius": 1, "neighbors": 9}, "not both"),
        (sphere(50), {"method": "cubic"}, "method"),
        (sphere(900), {"method": "biquadratic", "neighbors": 800}, "at most 500"),
    ],
)
def test_bad_input_is_named(points, options, cause):
    with pytest.raises(es.InputError, match=cause):
        es.estimate_curvature(points, **options)


def test_a_real_scan_faces_its_scanner(data):
    found = es.estimate_curvature(es.read_cloud(data / "scans/bunny_range_bun000.ply").points)
    assert (found.normals[:, 2] > -0.1).mean() > 0.99
    assert np.nanmedian(found.mean) > 0


@pytest.mark.parametrize("slope", [0, 0.3])
def test_a_stem_faces_outwards_and_its_ground_upwards(slope):
    rng = np.random.default_rng(0)
    ground = sheet(lambda x, y: slope * x + (x * x + y * y) / 8, 8000)
    ground = ground[np.hypot(*ground[:, :2].T) > 0.28]
    turn, z = rng.uniform(0, 2 * np.pi, 15_000), rng.uniform(0, 2, 15_000) ** 2
    radius = 0.13 + 0.15 * np.exp(-z / 0.08)  # the flare joins the two
    stem = np.column_stack([radius * np.cos(turn), radius * np.sin(turn), z])
    stem[:, 2] += slope * stem[:, 0]
    found = es.estimate_curvature(np.vstack([stem, ground]))
    assert np.mean(found.normals[len(stem) :, 2] > 0) > 0.99
    assert np.nanmedian(found.mean[: len(stem)]) == pytest.approx(1 / 0.26, rel=0.05)


def test_half_of_a_leaning_stem_faces_outwards():
    half = rings(120, 120)[:, [0, 2, 1]]
    half = half[half[:, 0] > 0]
    for lean in -0.1, 0.1:
        found = es.estimate_curvature(Rotation.from_rotvec([0, lean, 0]).apply(half))
        assert error(found.mean, 0.5) < 0.01


def test_a_real_pine_is_not_inside_out(data):
    points = es.read_cloud(data / "real/scans/pine.laz").points
    found = es.estimate_curvature(points)
    assert np.nanmedian(found.mean[abs(points[:, 2] - 1.3) < 0.3]) == pytest.approx(3.9, rel=0.1)


def test_ground_shows_under_trees_which_have_no_answer():
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 150, (2, 30_000))
    leaves = np.where(np.arange(30_000) < 20_000, rng.uniform(1, 15, 30_000), 0)
    z = 2 * np.sin(x / 8) + leaves + rng.normal(0, 0.05, 30_000)
    found = es.estimate_curvature(np.column_stack([x, y, z]))
    assert found.valid[:20_000].mean() < 0.02
    crests = (leaves == 0) & (np.sin(x / 8) > 0.95)
    assert error(found.k1[crests], np.sin(x[crests] / 8) / 32) < 0.2


def test_edges_have_an_answer_in_thick_noise():
    cube = sphere(30_000)
    cube /= abs(cube).max(axis=1)[:, None]
    found = es.estimate_curvature(cube + np.random.default_rng(1).normal(0, 0.06, cube.shape))
    assert found.valid.mean() > 0.99
    assert np.nanmedian(np.vecdot(found.normals, np.trunc(cube))) > np.cos(np.radians(12))


def test_a_flip_turns_one_piece_inside_out():
    points = np.vstack([rings(60, 30), sphere(2000) + 9])
    found = es.estimate_curvature(points)
    flipped = found.flipped(5)
    assert flipped.k2[:1800] == pytest.approx(-1, abs=0.02)
    assert abs(flipped.direction1[:1800, 1]).min() > 0.999  # k₁ is now the 0 along the axis
    assert np.array_equal(flipped.normals[:1800], -found.normals[:1800])
    assert np.array_equal(flipped.k1[1800:], found.k1[1800:])


def test_cells_match_numpy():
    points = sphere(3000) + synthetic.UTM
    labels, count = cell_labels(points, 0.25)
    expected = np.unique(np.floor(points / 0.25), axis=0, return_inverse=True)[1]
    assert count == expected.max() + 1 == len(set(zip(labels, expected, strict=True)))
    means, totals = centroids(points, np.ones(3000), labels, count)
    np.testing.assert_array_equal(totals, np.bincount(labels))
    np.testing.assert_allclose(means[7], points[labels == 7].mean(axis=0), rtol=0, atol=1e-8)
