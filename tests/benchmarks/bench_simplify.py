import numpy as np
import open3d
from scipy.spatial import cKDTree

import eigenscope as es
from benchmarks.harness import Race
from eigenscope.clouds import synthetic
from eigenscope.clouds.simplify.surface import find_surface, surface_error

TITLE = "Simplifying a cloud"
MOST_FOR_FARTHEST = 400_000  # its time grows as the square of the count


def races(scale):
    count = round(200_000 * scale)
    tunnel = synthetic.tunnel(count, strays=0.02, pipe=True, origin=synthetic.UTM, seed=11).points
    torus = synthetic.torus(count, noise=0.001).points
    ordered = torus[np.lexsort((torus[:, 1], torus[:, 0].round(2)))]
    uneven = np.random.default_rng(0).random((count, 3))
    reach, angle = 32 ** uneven[:, 0], 2 * np.pi * uneven[:, 1]
    uneven = np.column_stack([reach * np.cos(angle), reach * np.sin(angle), np.sin(reach)])
    for name, points in {
        "a tunnel with 2% strays": tunnel,
        "a torus in scan order": ordered,
        "ground whose density varies a thousandfold": uneven,
        "a torus with every point four times, and one far away": np.vstack(
            [np.tile(torus[: count // 4], (4, 1))[1:], [1e6, 0, 0]]
        ),
    }.items():
        yield race(name, points)


def race(name, points):
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
    surface = find_surface(points)
    finder = cKDTree(surface.tree.points)

    def farthest():
        return np.array(cloud.farthest_point_down_sample(len(points) // 10).points)

    def accuracy(kept):
        distances, picks = finder.query(kept)
        error, gap = surface_error(surface, np.unique(picks[distances == 0]))
        rms, strays = np.sqrt(np.mean(error**2)), np.sum(distances > 0)
        return f"RMS error {rms:.3g}, largest gap {gap.max():.3g}, {strays} strays"

    return Race(
        f"{len(points):,} points to 10%: {name}",
        lambda: points[es.simplify_cloud(points).indices],
        {"Open3D farthest-point": farthest} if len(points) <= MOST_FOR_FARTHEST else {},
        target=5,
        accuracy=accuracy,
        repeats=3,
    )
