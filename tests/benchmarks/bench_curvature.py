"""Curvature of a torus, neighbour search and orientation included."""

import os
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from functools import cache, partial
from pathlib import Path

import numpy as np
import open3d

import eigenscope as es
from benchmarks.harness import Race, SelfTimed
from eigenscope.clouds import synthetic

TITLE = "Curvature"
MOST_FOR_CLOUDCOMPARE = 2_000_000  # it would take minutes on more
AREA = 4 * np.pi**2 * 3


def radius_holding(neighbours, count):
    return np.sqrt(neighbours * AREA / (np.pi * count))


def ours(points, **options):
    return es.estimate_curvature(points, **options).mean


def open3d_normals(points):
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
    start = time.perf_counter()
    cloud.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(20))
    return SelfTimed(time.perf_counter() - start)


def command_time(path, *arguments):
    command = ["CloudCompare", "-SILENT", "-AUTO_SAVE", "OFF", "-O", path, *map(str, arguments)]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    start = time.perf_counter()
    subprocess.run(command, env=environment, check=True, capture_output=True, cwd=path.parent)
    return time.perf_counter() - start


load_time = cache(command_time)


def cloudcompare(path, radius):
    return SelfTimed(command_time(path, "-CURV", "MEAN", radius) - load_time(path))


def judge(truth):
    def accuracy(mean):
        if mean is None:
            return "not measured"
        return f"H within {100 * np.nanmedian(abs(mean[: len(truth)] / truth - 1)):.2g}%"

    return accuracy


def races(scale):
    count = int(1_000_000 * scale)
    torus = synthetic.torus(count, seed=7)
    points, accuracy = torus.points, judge(torus.mean)
    nearest = partial(ours, points, neighbors=20)

    def against_open3d(job, points, target=None, accuracy=None):
        peers = {"Open3D normals": partial(open3d_normals, points)}
        repeats = 2 if scale <= 1 else 1
        return Race(job, partial(ours, points, neighbors=20), peers, target, accuracy, repeats)

    yield against_open3d(f"{count:,} points, 20 neighbours", points, 6, accuracy)
    if shutil.which("CloudCompare") and count <= MOST_FOR_CLOUDCOMPARE:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "torus.ply"
            es.write_cloud(path, es.Cloud(points))
            narrow, wide = radius_holding(20, count), radius_holding(300, count)
            for job, contestant, radius, target in (
                ("20 neighbours", nearest, narrow, 3),
                ("a radius holding 20", partial(ours, points, radius=narrow), narrow, None),
                ("a radius holding 300", partial(ours, points, radius=wide), wide, 15),
            ):
                peers = {"CloudCompare": partial(cloudcompare, path, radius)}
                yield Race(f"{count:,} points, {job}", contestant, peers, target, accuracy, 2)

    some = points[: count // 4]
    in_lines = some[np.lexsort((some[:, 0], np.round(some[:, 1] / radius_holding(3, len(some)))))]
    for shape, awkward in {
        "in scan order": in_lines,
        "half of them copies": np.repeat(some[::2], 2, axis=0),
        "one far outlier": np.vstack([some, [1e9, 0, 0]]),
        "density varying a thousandfold": np.vstack([some[::2], some[1::2] / 32]),
    }.items():
        yield against_open3d(f"{len(awkward):,} points, {shape}", awkward)


def notes():
    """Time and peak memory at two sizes. Memory counts the result, but not the input."""
    lines = ["| Options | 1M points | 10M points | Ratio | Bytes a point |", "| --- " * 5 + "|"]
    clouds = [synthetic.torus(count, noise=0.0005).points for count in (1_000_000, 10_000_000)]
    for name, options in {"20 neighbours": {"neighbors": 20}, "defaults": {}}.items():
        ours(clouds[0][:50_000], **options)
        seconds = []
        for points in clouds * 3:
            start = time.perf_counter()
            es.estimate_curvature(points, **options)
            seconds.append(time.perf_counter() - start)
        tracemalloc.start()
        es.estimate_curvature(clouds[1], **options)
        peak = tracemalloc.get_traced_memory()[1] / len(clouds[1])
        tracemalloc.stop()
        small, large = np.median(np.reshape(seconds, (3, 2)), axis=0)
        lines.append(
            f"| {name} | {small:.2f} s | {large:.1f} s | {large / small:.1f} | {peak:.0f} |"
        )
    return lines
