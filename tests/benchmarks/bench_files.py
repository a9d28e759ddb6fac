import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import laspy
import numpy as np
import open3d as o3d

import eigenscope as es
from benchmarks.harness import Race

TITLE = "Reading and writing clouds"


def survey(count):
    """Coloured points in UTM coordinates, to the millimetre."""
    random = np.random.default_rng(0)
    points = (random.random((count, 3)) * [300, 200, 30] + [512_000, 5_412_000, 300]).round(3)
    return es.Cloud(points, {"rgb": random.integers(0, 256, (count, 3), np.uint8)})


def as_open3d(cloud):
    peer = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(cloud.points))
    peer.colors = o3d.utility.Vector3dVector(cloud.colors / 255)
    return peer


def write_files(folder, cloud):
    """Each file's description, path and target."""
    peer = as_open3d(cloud)
    for name in ("binary.ply", "text.xyz"):
        o3d.io.write_point_cloud(folder / name, peer)
    o3d.io.write_point_cloud(folder / "text.ply", peer, write_ascii=True)
    o3d.io.write_point_cloud(folder / "compressed.pcd", peer, compressed=True)
    np.savetxt(folder / "short.xyz", cloud.points, "%.3f")
    for name in ("scan.las", "scan.laz"):
        es.write_cloud(folder / name, cloud)
    return [
        ("binary PLY", folder / "binary.ply", 2.0),
        ("XYZ, 3 decimals", folder / "short.xyz", 2.0),
        ("XYZ, 10 decimals", folder / "text.xyz", 2.0),
        ("LAS", folder / "scan.las", 1 / 1.2),
        ("LAZ", folder / "scan.laz", 1 / 1.2),
        ("text PLY", folder / "text.ply", None),
        ("compressed PCD", folder / "compressed.pcd", None),
    ]


def races(scale):
    cloud = survey(int(2_000_000 * scale))

    def accuracy(result):
        points = result if isinstance(result, np.ndarray) else np.asarray(result.points)
        return f"{np.abs(points - cloud.points).max():.1g} m from the source"

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, path, target in write_files(folder, cloud):
            if path.suffix in (".las", ".laz"):
                peers = {"laspy": lambda path=path: laspy.read(path).xyz}
            else:
                peers = {"Open3D": partial(o3d.io.read_point_cloud, path)}
            job = f"Read {kind}, {len(cloud):,} points"
            yield Race(job, partial(es.read_cloud, path), peers, target, accuracy, repeats=3)
        yield Race(
            f"Write binary PLY, {len(cloud):,} points (ours is also flushed to the disk)",
            partial(es.write_cloud, folder / "ours.ply", cloud),
            {"Open3D": partial(o3d.io.write_point_cloud, folder / "peer.ply", as_open3d(cloud))},
            repeats=3,
        )


def notes(count=500_000):
    yield f"Peak memory allocated while reading {count:,} points, over the arrays returned:"
    yield ""
    with tempfile.TemporaryDirectory() as name:
        for kind, path, _ in write_files(Path(name), survey(count)):
            es.read_cloud(path)
            tracemalloc.start()
            cloud = es.read_cloud(path)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            size = cloud.points.nbytes + sum(values.nbytes for values in cloud.fields.values())
            yield f"- {kind}: {peak / size:.2f}"
