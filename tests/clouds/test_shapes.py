import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.clouds.shapes.workbench import BALLS, TUBES, workbench

FITS = {"plane": es.fit_plane, "cylinder": es.fit_cylinder, "sphere": es.fit_sphere}


def surface(kind, count, rng, radius=0.5, length=2.0, arc=360, noise=0.001):
    """About the z axis, centred on the origin."""
    turn, height = np.radians(rng.uniform(0, arc, count)), rng.uniform(-1, 1, count)
    ring = radius * np.column_stack([np.cos(turn), np.sin(turn)])
    points = {
        "plane": [rng.uniform(-1, 1, (count, 2)), 0 * height],
        "cylinder": [ring, height * length / 2],
        "sphere": [ring * np.sqrt(1 - height[:, None] ** 2), radius * height],
    }[kind]
    return np.column_stack(points) + rng.normal(0, noise, (count, 3))


def with_outliers(points, share, rng, pad=0.2):
    count = round(len(points) * share / (1 - share))
    return np.vstack([points, rng.uniform(points.min(0) - pad, points.max(0) + pad, (count, 3))])


def room(count, rng, size=(5, 4, 2.5)):
    points = rng.random((count, 3))
    points[np.arange(count), rng.integers(0, 3, count)] = rng.integers(0, 2, count)
    return points * size + rng.normal(0, 0.002, (count, 3))


def degrees_between(a, b):
    return np.degrees(np.arcsin(np.linalg.norm(np.cross(a, b)) / np.linalg.norm(b)))


@pytest.mark.parametrize("kind", FITS)
@settings(max_examples=8)
@given(seed=st.integers(0, 10**6), unit=st.sampled_from([0.01, 1, 1000]), share=st.floats(0, 0.7))
def test_a_shape_is_found_in_any_pose_and_unit(kind, seed, unit, share):
    rng = np.random.default_rng(seed)
    pose = Rotation.random(random_state=seed)
    points = unit * pose.apply(with_outliers(surface(kind, 1500, rng), share, rng)) + synthetic.UTM
    fit = FITS[kind](points)
    assert fit.inliers[:1500].mean() > 0.98 and fit.inliers[1500:].sum() <= 0.03 * len(points)
    assert fit.threshold == pytest.approx(0.003 * unit, rel=0.25)
    assert np.abs(fit.model.distances(points[fit.inliers])).max() <= 1.001 * fit.threshold
    if kind == "plane":
        assert degrees_between(fit.model.normal, pose.apply([0, 0, 1])) < 0.02
    else:
        assert fit.model.radius == pytest.approx(0.5 * unit, rel=5e-4)
    if kind == "cylinder":
        assert degrees_between(fit.model.axis, pose.apply([0, 0, 1])) < 0.03


@pytest.mark.parametrize(
    ("count", "share", "options"),
    [
        (3000, 0.3, {"arc": 90}),
        (3000, 0.8, {}),
        (40, 0, {}),
        (3000, 0.3, {"radius": 0.02, "length": 5}),
        (3000, 0, {"length": 0.05}),
        (1000, 0, {"noise": 0}),
    ],
    ids=["quarter", "fog", "sparse", "thin", "ring", "exact"],
)
def test_awkward_cylinders(count, share, options):
    rng = np.random.default_rng(1)
    points = with_outliers(surface("cylinder", count, rng, **options), share, rng, pad=0.1)
    radius = es.fit_cylinder(np.vstack([points, [1e6, 0, 0]])).model.radius
    assert radius == pytest.approx(options.get("radius", 0.5), abs=0.001)


def test_a_cylinder_is_the_geometric_least_squares_fit_of_its_inliers():
    points = surface("cylinder", 2000, np.random.default_rng(0), arc=120, noise=0.003)
    fit = es.fit_cylinder(points, threshold=0.02)

    def residuals(v):
        axis = np.array([v[2], v[3], 1]) / np.linalg.norm([v[2], v[3], 1])
        return np.linalg.norm(np.cross(points - [v[0], v[1], 0], axis), axis=1) - v[4]

    assert fit.inliers.all()
    best = least_squares(residuals, [0, 0, 0, 0, 0.5]).x
    assert fit.model.radius == pytest.approx(best[4], abs=1e-4)


@pytest.mark.parametrize("kind", FITS)
def test_a_cloud_without_the_shape_is_refused(kind):
    rng = np.random.default_rng(2)
    clouds = [
        rng.random((2000, 3)),
        rng.normal(size=(200, 3)),
        rng.integers(0, 10, (2000, 3)),
        np.outer(rng.random(500), [1, 2, 3]) + rng.normal(0, 0.001, (500, 3)),
        np.ones((50, 3)),
        *(surface(other, 3000, rng) for other in FITS if other != kind),
        synthetic.torus(5000, noise=0.002).points if kind != "cylinder" else room(5000, rng),
    ]
    for points in clouds:
        with pytest.raises(es.NoModelError):
            FITS[kind](points)


def test_small_shapes_are_found_past_large_ones():
    rng = np.random.default_rng(3)
    target = surface("sphere", 200, rng, radius=0.0725) + 1
    fit = es.fit_sphere(np.vstack([target, room(20_000, rng)]))
    assert (*fit.model.center, fit.model.radius) == pytest.approx((1, 1, 1, 0.0725), abs=0.001)
    plate = surface("plane", 300, rng) * [0.2, 0.2, 1] + 1.5
    fit = es.fit_plane(np.vstack([plate, surface("cylinder", 20_000, rng)]))
    assert fit.inliers[:300].mean() > 0.95 and not fit.inliers[300:].any()


def test_every_shape_of_a_scene_whatever_the_threads(set_threads):
    points = workbench(30_000, strays=0.05, seed=4)
    shapes = es.find_shapes(points)
    assert sorted(each.kind for each in shapes.surfaces) == sorted(2 * list(FITS))
    radii = sorted(each.radius for each in shapes.surfaces if each.radius)
    assert radii == pytest.approx(sorted(each[-1] for each in (*BALLS, *TUBES)), abs=3e-4)
    assert shapes.rms == pytest.approx(0.001, rel=0.1)
    for index, each in enumerate(shapes.surfaces):
        own = shapes.labels == index
        assert own.sum() == shapes.support[index]
        assert shapes.distances[own] == pytest.approx(each.model.distances(points[own]), abs=1e-7)
    set_threads(1)
    assert np.array_equal(es.find_shapes(points).distances, shapes.distances, equal_nan=True)


def test_the_pipe_in_a_tunnel_is_a_cylinder_too():
    points = synthetic.tunnel(20_000, length=10, ovality=0.06, pipe=True, strays=0.02).points
    radii = [each.radius for each in es.find_shapes(points).surfaces]
    assert radii == pytest.approx([2.75, 0.055 * 2.75], abs=0.001)


def test_the_table_and_the_mug(data):
    points = es.read_cloud(data / "formats/pcd/table_scene_mug_stereo_textured.pcd").points
    table = es.fit_plane(points).model
    assert degrees_between(table.normal, [-0.016, 0.838, 0.546]) < 0.2
    assert abs(table.offset) == pytest.approx(0.529, abs=0.002)
    assert es.fit_cylinder(points).model.radius == pytest.approx(0.0387, abs=0.002)
    found = es.find_shapes(points).surfaces
    assert [each.kind for each in found[:3]] == ["plane", "plane", "cylinder"]
    assert found[2].radius == pytest.approx(0.0387, abs=0.002)


def test_the_floor_ceiling_and_walls_of_a_room(data):
    found = es.find_shapes(es.read_cloud(data / "scans/room_scan1.pcd").points).surfaces
    planes = [each for each in found if each.kind == "plane"]
    for axis, place in (2, 1.67), (2, -1.27), (1, -1.47), (1, 3.07), (0, -2.6):
        assert any(p.axes[2, axis] > 0.99 and abs(p.center[axis] - place) < 0.05 for p in planes)
    # The scanner's own mount lies on perfect shells, because its ranges are rounded.
    assert all(each.radius < 2 and each.threshold > 0.001 for each in found)


@pytest.mark.parametrize("fit", [*FITS.values(), es.find_shapes])
def test_bad_input_is_named(fit):
    for points in np.zeros((9, 2)), np.zeros((2, 3)):
        with pytest.raises(es.InputError):
            fit(points)
    with pytest.raises(es.InputError, match="threshold"):
        fit(np.eye(30, 3), threshold=-1)


def test_a_short_ring_of_pipe_is_no_plane_but_a_face_probed_along_a_circle_is():
    rng = np.random.default_rng(5)
    with pytest.raises(es.NoModelError):
        es.fit_plane(surface("cylinder", 2000, rng, length=0.1, noise=0.01))
    face = surface("cylinder", 2000, rng, length=0.002, noise=0)
    assert degrees_between(es.fit_plane(face).model.normal, [0, 0, 1]) < 0.02


@pytest.mark.parametrize(
    ("name", "count"),
    [("slab", 1), ("stairs_treads", 8), ("stairs", 15), ("gable", 2), ("yard", 5)],
)
def test_a_site_has_exactly_its_planes(data, name, count):
    points = es.read_cloud(data / f"faults/{name}.laz").points
    turned = Rotation.random(random_state=count).apply(points - points[0]) + synthetic.UTM
    assert [each.kind for each in es.find_shapes(turned, seed=1).surfaces] == ["plane"] * count


def test_two_desk_tops_are_two_shapes_and_stairs_are_no_ramp():
    rng = np.random.default_rng(0)
    desks = [surface("plane", 1500, rng) + np.array([x, 0, 0]) for x in (0, 3)]
    assert es.find_shapes(np.vstack(desks)).support == pytest.approx([1500, 1500], rel=0.02)
    treads = [
        surface("plane", 600, rng) * [0.14, 0.6, 1] + [0.28 * n, 0, 0.17 * n] for n in range(8)
    ]
    assert degrees_between(es.fit_plane(np.vstack(treads)).model.normal, [0, 0, 1]) < 0.2


def test_rounded_heights_are_one_plane_and_not_its_levels():
    points = surface("plane", 8000, np.random.default_rng(0), noise=0.004)
    points[:, 2] = np.round(points[:, 2] + 0.02 * points[:, 0], 2)
    (found,) = es.find_shapes(points).surfaces
    assert degrees_between(found.model.normal, [-0.02, 0, 1]) < 0.05


def test_near_finds_a_target_that_the_sample_misses():
    rng = np.random.default_rng(0)
    target = surface("sphere", 150, rng, radius=0.0725) + 1
    fit = es.fit_sphere(np.vstack([target, room(300_000, rng)]), near=(1, 1, 1.07), radius=0.0725)
    assert fit.model.radius == 0.0725 and fit.model.center == pytest.approx([1, 1, 1], abs=5e-4)
    assert fit.inliers[:150].mean() > 0.95 and not fit.inliers[150:].any()


def test_near_takes_the_whole_wall_and_the_radius_where_a_stem_tapers():
    rng = np.random.default_rng(0)
    points = room(40_000, rng)
    assert es.fit_plane(points, near=(0, 2, 1)).inliers[abs(points[:, 0]) < 0.004].mean() > 0.97
    with pytest.raises(es.NoModelError, match="at that place"):
        es.fit_sphere(points[:5000], near=(0, 2, 1))
    with pytest.raises(es.NoModelError, match="at that place"):
        es.fit_plane(points[:5000], near=(50, 2, 1))
    stem = surface("cylinder", 8000, rng, radius=0.15, length=4, noise=0.003)
    stem[:, :2] *= 1 - 0.04 * stem[:, 2:]
    assert es.fit_cylinder(stem, near=(0, 0, -1.5)).model.radius == pytest.approx(0.159, abs=0.001)


def test_a_held_direction_is_exact_and_the_rest_is_refitted():
    rng, lean = np.random.default_rng(0), Rotation.from_rotvec([0.004, 0, 0])
    floor, post = (
        lean.apply(surface(kind, 2000, rng)) + synthetic.UTM for kind in ("plane", "cylinder")
    )
    level = es.fit_plane(floor, direction="level")
    assert level.model.normal.tolist() == [0, 0, 1]
    assert -level.model.offset == pytest.approx(floor[:, 2].mean(), abs=1e-4)
    plumb = es.fit_cylinder(post, direction="plumb").model
    assert plumb.axis.tolist() == [0, 0, 1] and plumb.radius == pytest.approx(0.5, abs=3e-4)
    wall = es.fit_plane(floor[:, [0, 2, 1]], direction="plumb").model.normal
    assert wall[2] == 0 and wall[1] == pytest.approx(1)
    with pytest.raises(es.NoModelError, match="held"):
        es.fit_plane(floor, direction="plumb")


@pytest.mark.parametrize("kind", ["sphere", "cylinder"])
def test_coordinates_whose_squares_overflow_are_refused(kind):
    with pytest.raises(es.InputError, match="change their unit"):
        FITS[kind](surface(kind, 300, np.random.default_rng(0)) * 1e200)


@pytest.mark.xfail(strict=True, reason="a cluttered object still passes as a rough cylinder")
def test_a_rooms_clutter_is_no_cylinder(data):
    with pytest.raises(es.NoModelError):
        es.fit_cylinder(es.read_cloud(data / "scans/room_scan1.pcd").points, seed=3)
