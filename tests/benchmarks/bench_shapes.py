import numpy as np
import open3d

import eigenscope as es
from benchmarks.harness import Race
from eigenscope.clouds import synthetic
from eigenscope.clouds.shapes.workbench import BALLS, TUBES, workbench

TITLE = "Shapes and tunnels"
NORMAL = np.array([2.0, -3.0, 6.0]) / 7
NOISE, THRESHOLD = 0.003, 0.01
MOST_FOR_FIXED_DRAWS = 1_000_000  # beyond it, the peer takes minutes


def races(scale):
    count = round(1_000_000 * scale)
    points = plane_among_outliers(count)
    if count <= MOST_FOR_FIXED_DRAWS:
        yield plane_race("1,000 fixed draws", points, 1.0, target=50)
    yield plane_race("stopping at 0.999", points, 0.999, target=15)
    ordered = points[np.argsort(points[:, 0])]
    yield plane_race("stopping at 0.999, in scan order", ordered, 0.999, target=15)

    bench = workbench(count // 5)
    radii = sorted(each[-1] for each in (*BALLS, *TUBES))

    def radius_error(shapes):
        found = sorted(each.radius for each in shapes.surfaces if each.radius)
        return f"worst radius {1000 * np.abs(np.subtract(found, radii)).max():.2g} mm off"

    job = f"Six shapes in {len(bench):,} points, with defaults"
    yield Race(job, lambda: es.find_shapes(bench), {}, accuracy=radius_error, repeats=3)

    flaws = {"ovality": 0.06, "bulge": 0.04, "pipe": True, "strays": 0.02}
    scan = synthetic.tunnel(count // 5, origin=synthetic.UTM, **flaws).points

    def errors(found):
        radius, ovality = found.bore.radius - 2.75, np.median(found.sections.ovality) - 0.06
        return f"radius {1000 * abs(radius):.2f} mm off, ovality {1000 * abs(ovality):.2f} mm off"

    job = f"A whole tunnel inspection of {len(scan):,} points"
    yield Race(job, lambda: es.inspect_tunnel(scan), {}, accuracy=errors, repeats=3)


def plane_among_outliers(count):
    rng = np.random.default_rng(0)
    points = rng.uniform(-1, 1, (count, 3))
    inliers = rng.random(count) < 0.3
    heights = points[inliers] @ NORMAL + rng.normal(0, NOISE, inliers.sum())
    points[inliers] -= heights[:, None] * NORMAL
    return points


def plane_race(name, points, confidence, target):
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))

    def ours():
        fit = es.fit_plane(points, threshold=THRESHOLD, iterations=1000, confidence=confidence)
        return fit.model.normal

    def peer():
        open3d.utility.random.seed(0)
        return cloud.segment_plane(THRESHOLD, 3, 1000, confidence)[0][:3]

    def tilt(normal):
        return f"{np.degrees(np.arcsin(np.linalg.norm(np.cross(normal, NORMAL)))):.2g}° off"

    job = f"A plane in {len(points):,} points with 30% inliers, {name}"
    return Race(job, ours, {"Open3D": peer}, target=target, accuracy=tilt, repeats=3)
