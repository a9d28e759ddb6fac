"""Shapes, normals and thinning on real scans and on generated sites."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import open3d
import trimesh
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

import eigenscope as es
from eigenscope.clouds.synthetic import UTM

SEEDS = range(10)
SITES = {"slab": 1, "stairs_treads": 8, "stairs": 15, "gable": 2, "yard": 5}
ROOMS = {"scans/room_scan1.pcd": (1, 0, 0), "real/pairs/room_scan2.pcd": (0.755, -0.656, 0)}
STEMS = np.array(
    [
        (6.21, 1.02, 0.249),
        (6.43, 4.71, 0.251),
        (9.26, 7.51, 0.292),
        (8.04, 4.63, 0.163),
        (9.41, 1.24, 0.221),
    ]
)


def report(data: Path) -> Iterator[str]:
    for part in _planes, _real_scans, _normals:
        yield from part(data)
        yield ""


def _moved(points: np.ndarray, seed: int) -> np.ndarray:
    return Rotation.random(random_state=seed).apply(points - points[0]) + UTM


def _panels(panels: list, density: float, noise: float) -> np.ndarray:
    """Each panel is a corner and two sides."""
    rng = np.random.default_rng(0)
    counts = [round(density * np.linalg.norm(np.cross(*sides))) for _, *sides in panels]
    points = np.vstack(
        [p[0] + rng.random((n, 2)) @ p[1:] for p, n in zip(panels, counts, strict=True)]
    )
    return points + rng.normal(0, noise, points.shape)


def _planes(data: Path) -> Iterator[str]:
    sites = {
        name: (es.read_cloud(data / f"faults/{name}.laz").points, n) for name, n in SITES.items()
    }
    shelves = [[(0, 0, 0.3 * n), (1, 0, 0), (0, 0.3, 0)] for n in range(5)]
    sites["five shelves*"] = _panels(shelves, 5000, 0.002), 5
    roof = [[(0, 3 * n, n % 2), (8, 0, 0), (0, 3, (-1) ** n)] for n in range(6)]
    sites["folded roof*"] = _panels(roof, 100, 0.01), 6
    kerb = [[(0, 0, 0), (10, 0, 0), (0, 4, 0)], [(0, 4, 0.1), (10, 0, 0), (0, 2, 0)]]
    sites["road and pavement*"] = _panels(kerb, 300, 0.005), 2
    yield "| Site | True planes | Runs with exactly those | Open3D's patches |"
    yield "| --- | --- | --- | --- |"
    for name, (points, count) in sites.items():
        runs = (es.find_shapes(_moved(points, seed), seed=seed).surfaces for seed in SEEDS)
        right = sum([each.kind for each in run] == ["plane"] * count for run in runs)
        yield f"| {name} | {count} | {right} of {len(SEEDS)} | {_open3d_patches(points)} |"


def _open3d_patches(points: np.ndarray) -> int:
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points - points[0]))
    cloud.estimate_normals()
    return len(cloud.detect_planar_patches())


def _real_scans(data: Path) -> Iterator[str]:
    yield "| Scan | Measure | Result |"
    yield "| --- | --- | --- |"
    slab = es.run_lab("shapes", data / "faults/slab.laz", inspect=1).values
    dip, hump = 1e3 * slab["lowest"], 1e3 * slab["highest"]
    yield f"| slab | Dip (−15 mm) and hump (+12 mm) | {dip:.1f}, {hump:+.1f} mm |"
    for name, axis in ROOMS.items():
        points, largest, both = es.read_cloud(data / name).points, 0.0, 0
        for seed in SEEDS:
            found = es.find_shapes(_moved(points, seed), seed=seed).surfaces
            along = Rotation.random(random_state=seed).apply(axis)
            ends = [
                s.center @ along for s in found if not s.radius and abs(s.axes[2] @ along) > 0.95
            ]
            both += max(ends, default=0) - min(ends, default=0) > 10  # they are about 10.5 apart
            largest = max(largest, *(each.radius for each in found))
        result = f"{largest:.2f} m; {both} of {len(SEEDS)}"
        yield f"| {Path(name).stem} | Largest radius; runs with both end walls | {result} |"

    plot = es.read_cloud(data / "real/scans/pine_plot.laz").points
    counts = []
    for seed in SEEDS:
        found = es.find_shapes(
            Rotation.from_rotvec([0, 0, seed]).apply(plot) + UTM, seed=seed
        ).surfaces
        stems = np.array(
            [s.center[:2] for s in found if 0 < s.radius < 0.2 and s.axes[2, 2] > 0.95]
        )
        repeats = {later for _, later in KDTree(stems).query_pairs(0.5)}
        counts.append(len(stems) - len(repeats))
    yield f"| pine_plot | Distinct stems in each run | {', '.join(map(str, counts))} |"
    curvature, height = es.estimate_curvature(plot), _over_ground(plot)
    misses, outward = [], []
    for *place, diameter in STEMS:
        offsets = plot[:, :2] - place
        apart = np.hypot(*offsets.T)
        ground = np.median((plot[:, 2] - height)[apart < 0.5])
        fit = es.fit_cylinder(plot, near=(*place, ground + 1.3))
        misses.append(f"{1e3 * (2 * fit.model.radius - diameter):+.0f}")
        bark = (apart < diameter) & (height > 0.5) & (height < 4) & curvature.valid
        outward += (np.vecdot(curvature.normals[bark, :2], offsets[bark]) > 0).tolist()
    upward = np.mean(curvature.normals[(height < 0.1) & curvature.valid, 2] > 0)
    lost = plot[:, 2].max() - plot[es.simplify_cloud(plot).indices, 2].max()
    yield f"| pine_plot | Diameters by `near`, less five circle fits' | {', '.join(misses)} mm |"
    yield f"| pine_plot | Stems facing out, and ground up | {np.mean(outward):.1%}, {upward:.1%} |"
    yield f"| pine_plot | Height lost by thinning to a tenth | {lost:.2f} m |"


def _over_ground(points: np.ndarray) -> np.ndarray:
    """Height over the median of the lowest tenth of a metre in each half-metre cell."""
    cells = np.unique((points[:, :2] // 0.5) @ [1, 1000], return_inverse=True)[1]
    columns = (points[cells == cell, 2] for cell in range(cells.max() + 1))
    return points[:, 2] - np.array([np.median(z[z < z.min() + 0.1]) for z in columns])[cells]


def _pca(points: np.ndarray, count: int, rows: slice) -> np.ndarray:
    near = points[KDTree(points).query(points[rows], count)[1]]
    near -= near.mean(axis=1, keepdims=True)
    return np.linalg.eigh(near.mT @ near)[1][:, :, 0]


def _normals(data: Path) -> Iterator[str]:
    mesh, rows = trimesh.load_mesh(data / "scans/fandisk.obj"), slice(None, None, 20)
    fandisk, faces = trimesh.sample.sample_surface(mesh, 100_000, seed=0)
    bunny = es.read_cloud(data / "scans/bunny_range_bun000.ply").points
    shapes = {
        "fandisk": (np.asarray(fandisk), mesh.face_normals[faces][rows]),
        "bunny": (bunny, _pca(bunny, 16, rows)),
    }
    yield "| Shape | Noise | Points with an answer | RMS error of normals | PCA at its best count |"
    yield "| --- | --- | --- | --- | --- |"
    for name, (points, true) in shapes.items():
        for share in 0.00125, 0.006, 0.012:
            noise = share * np.linalg.norm(np.ptp(points, axis=0))
            noisy = points + np.random.default_rng(1).normal(0, noise, points.shape)
            found = es.estimate_curvature(noisy)
            ours = _rms_angle(found.normals[rows], true)
            pca = min(_rms_angle(_pca(noisy, k, rows), true) for k in (18, 50, 112, 250, 450, 900))
            answered = found.valid.mean()
            yield f"| {name} | {100 * share:g}% | {answered:.1%} | {ours:.1f}° | {pca:.1f}° |"


def _rms_angle(normals: np.ndarray, true: np.ndarray) -> float:
    angles = np.degrees(np.arccos(abs(np.vecdot(normals, true)).clip(0, 1)))
    return float(np.sqrt(np.nanmean(angles**2)))
