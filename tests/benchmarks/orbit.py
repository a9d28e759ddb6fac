"""Orbiting a cloud on 1920 × 1080 pixels, with shading, beside pyvista on the same display."""

import itertools
import time

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.harness import table
from driver import application
from eigenscope.clouds.courtyard import courtyard
from eigenscope_app.opengl import renderer_choice

_SIZE = 1920, 1080
_SECONDS = 3
_TARGETS = {1_000_000: 60, 10_000_000: 30}


def report():
    titles = ["Points", "Camera", "Frames a second", "Target", "Fewest points drawn"]
    titles += ["Longest hold of the UI thread", "pyvista", "Ratio"]
    with application():
        renderer_choice().choose("software")
        # OpenGL comes last: once it is loaded, its threads share the cores.
        cases = list(itertools.product(_TARGETS, ("parallel", "perspective")))
        ours = [_orbit(*_scan(count), projection) for count, projection in cases]
        peer = {count: _pyvista(*_scan(count)) for count in _TARGETS}
        rows = [
            (
                *(f"{count:,}", projection, f"{rate:.0f}"),
                f"{_TARGETS[count]}" + " **missed**" * (rate < _TARGETS[count] or fewest < count),
                *(f"{fewest:,}", f"{1000 * held:.0f} ms"),
                *(f"{peer[count]:.2g}", f"{rate / peer[count]:.0f}×"),
            )
            for (count, projection), (rate, fewest, held) in zip(cases, ours, strict=True)
        ]
        yield from table(titles, rows)


def _scan(count):
    """The coloured sample, made denser, in no order."""
    (points, fields), rng = courtyard(), np.random.default_rng(0)
    rows = rng.integers(len(points), size=count)
    colors = np.column_stack([fields[name] for name in ("red", "green", "blue")])
    return points[rows] + rng.normal(0, 0.02, (count, 3)), colors[rows]


def _orbit(points, colors, projection):
    """Frames that reach the screen in a second, their fewest points, and the longest hold."""
    from eigenscope_app.scene import Rgb, Viewpoint
    from eigenscope_app.scene.pane import Pane

    viewpoint = Viewpoint()
    pane = Pane(viewpoint, leads=True)
    pane.stage.setFixedSize(*_SIZE)
    pane.stage.show()
    pane.set_cloud(points, Rgb(colors))
    viewpoint.project(projection)
    pane.canvas.settle()
    QApplication.processEvents()
    ticks, counts, last = [], [], [None]

    def tick():
        ticks.append(time.perf_counter())
        if ticks[-1] - ticks[0] < _SECONDS:
            viewpoint.change(camera=viewpoint.look.camera.orbit(0.1, 0))
            if pane.canvas.picture is not last[0]:
                last[0] = pane.canvas.picture
                counts.append(pane.canvas.drawn_count)
        elif not pane.canvas.busy:  # it has come to rest too
            loop.quit()

    loop, timer = QEventLoop(), QTimer(interval=4)
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    pane.canvas.shutdown()
    pane.stage.close()
    return len(counts) / _SECONDS, min(counts), np.diff(ticks).max()


def _pyvista(points, colors):
    from pyvistaqt import QtInteractor

    holder = QWidget()
    holder.setFixedSize(*_SIZE)
    plotter = QtInteractor(holder, multi_samples=0, auto_update=False)
    plotter.setFixedSize(*_SIZE)
    holder.show()
    plotter.add_points(points - points.mean(axis=0), scalars=colors, rgb=True, point_size=2)
    plotter.enable_eye_dome_lighting()
    QApplication.processEvents()
    seconds = []
    for _ in range(4):
        plotter.camera.Azimuth(1)
        started = time.perf_counter()
        plotter.render()
        plotter.repaint()
        QApplication.processEvents()
        seconds.append(time.perf_counter() - started)
    plotter.close()
    holder.close()
    return 1 / np.median(seconds[1:])
