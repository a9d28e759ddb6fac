"""Whole processes, from launch to the first fitted picture or to the printed answer."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Race, SelfTimed, race_table
from benchmarks.large import SIZES, large_input
from eigenscope.workflow.lab import get_lab
from eigenscope_resources import SAMPLES

BARE_WINDOW = """
import os, pyqtgraph as pg
plot = pg.plot([1, 3, 2])
while not plot.windowHandle().isExposed():
    pg.mkQApp().processEvents()
plot.repaint()
print(flush=True); os._exit(0)
"""
OUR_WINDOW = """
import gc, os
gc.disable()  # as `main` does before it imports this
from eigenscope_app import launch
from eigenscope_app.main import main

def watch(app, abandon):
    window = abandon.__self__
    def shown():
        if window.workspace.final:
            window.repaint()
            print(flush=True); os._exit(0)
    window.workspace.computed.connect(shown)  # ahead of the warm-up, so that none is left behind

launch._on_termination = watch
main([])
"""
SKLEARN = {
    "lines": """
import sys, numpy as np
from sklearn.linear_model import RANSACRegressor
xy = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
print(RANSACRegressor(random_state=0).fit(xy[:, :1], xy[:, 1]).estimator_.coef_)
""",
    "pca": """
import sys, numpy as np
from sklearn.decomposition import PCA
print(PCA().fit(np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)).explained_variance_)
""",
    "image": """
import sys, numpy as np
from PIL import Image
from sklearn.decomposition import PCA
image = np.asarray(Image.open(sys.argv[1]), np.float32)
h, w = image.shape[:2]
blocks = image.reshape(h // 8, 8, w // 8, -1).swapaxes(1, 2).reshape(h * w // 64, -1)
pca = PCA(8).fit(blocks)
error = pca.inverse_transform(pca.transform(blocks)) - blocks
print(10 * np.log10(255**2 / np.mean(error**2)))
""",
}
OPEN3D = """
import sys, open3d as o3d
cloud = o3d.io.read_point_cloud(sys.argv[1])
cloud.translate(-cloud.get_center())
cloud.{}
"""
OTHER_PEERS = {
    "curvature": OPEN3D.format("estimate_normals(o3d.geometry.KDTreeSearchParamKNN(20))"),
    "shapes": OPEN3D.format("segment_plane(0.01, 3, 1000, 0.999)"),
}


def report():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder, XDG_CACHE_HOME=folder)
        yield from race_table(_races(Path(folder)))


def _races(folder):
    bare = {"one pyqtgraph plot": lambda: _first_line(BARE_WINDOW)}
    yield Race("Window, warm", lambda: _first_line(OUR_WINDOW), bare, 1 / 2, repeats=9)

    def cold():
        return _first_line(OUR_WINDOW, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder))

    yield Race("Window, first launch ever", cold, bare, 1 / 6, repeats=3)
    small = folder / "small.csv"
    x = np.arange(200.0)
    y = np.where(x % 5, 2 * x + np.sin(x), 400 - x)
    np.savetxt(small, np.column_stack([x, y]), delimiter=",", header="x,y", comments="")
    for lab, what, path, target in (
        ("lines", "200 rows", small, 1),
        ("pca", "wine", SAMPLES / "tables/wine.csv", 1),
        ("image", "512 × 512", SAMPLES / "images/camera.png", 1),
        ("lines", "1M rows", large_input("lines", folder), None),
        ("pca", "1M rows", large_input("pca", folder), None),
        ("image", "12 megapixels", large_input("image", folder), None),
    ):
        yield Race(
            f"`eigenscope run {lab}`, {what}",
            lambda lab=lab, path=path: _peak("-m", "eigenscope_app", "run", lab, path),
            {"a scikit-learn script": lambda lab=lab, path=path: _peak("-c", SKLEARN[lab], path)},
            target,
            _memory,
        )
    for lab, *options in (
        ("curvature", "--neighbors", "20"),
        ("shapes",),
        ("curvature",),
        ("simplify",),
        ("tunnel",),
        ("faces",),
        ("match",),
    ):
        path, script = large_input(lab, folder), OTHER_PEERS.get(lab)
        yield Race(
            f"`eigenscope run {' '.join([lab, *options])}`, {SIZES[get_lab(lab).reads]}",
            partial(_peak, "-m", "eigenscope_app", "run", lab, path, *options),
            {"an Open3D script": partial(_peak, "-c", script, path)} if script else {},
            accuracy=_memory,
            repeats=3,
        )


def _memory(megabytes):
    return f"peak {megabytes:.0f} MB"


def _first_line(script, **variables):
    started = time.perf_counter()
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | variables) as process:
        assert process.stdout.readline()
        return SelfTimed(time.perf_counter() - started)


def _peak(*arguments):
    """Megabytes. A small go-between starts it: a child's count begins at its parent's size."""
    go_between = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-S", "-c", go_between, sys.executable, *arguments]
    return int(subprocess.check_output(command)) / 1024
