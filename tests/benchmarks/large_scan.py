"""Fifty million points in the real window. Each lab has a process of its own, for its memory."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import eigenscope as es
from benchmarks.harness import table
from driver import LEFT, Driver, application
from eigenscope.clouds.synthetic import UTM, tunnel

_STRETCHES, _POINTS, _METRES = 10, 5_000_000, 50


def report():
    titles = ["Lab", "First picture", "Full result", "Orbiting", "Peak memory"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "survey.las"
        _in_a_process("write_survey", path)
        labs = "scan", "tunnel", "shapes", "curvature"
        rows = ([f"`{lab}`", *_in_a_process("inspect", path, lab).split("\t")] for lab in labs)
        yield from table(titles, rows)


def write_survey(path):
    points = np.empty((_STRETCHES, _POINTS, 3))
    for number, stretch in enumerate(points):
        origin = np.add(UTM, (0, number * _METRES, 0))
        flaws = {"ovality": 0.04, "bulge": 0.03, "pipe": True, "strays": 0.01}
        made = tunnel(_POINTS, length=_METRES, heading=0, origin=origin, seed=number, **flaws)
        stretch[:] = made.points
    es.write_cloud(path, points.reshape(-1, 3))


def inspect(path, lab):
    with application():
        started = time.perf_counter()
        driver = Driver(lab, [Path(path)])
        driver.wait_until(lambda: driver.result and driver.view.cloud.main.canvas.drawn_count, 600)
        first = time.perf_counter() - started
        driver.wait_until(lambda: driver.workspace.final, 900)
        final = time.perf_counter() - started
        assert driver.result.no_model is None
        canvas, frames = driver.idle().view.cloud.main.canvas, []
        QTest.mousePress(canvas, LEFT, pos=QPoint(100, 100))
        for step in range(60):
            started = time.perf_counter()
            last = canvas.picture
            QTest.mouseMove(canvas, QPoint(120 + 3 * step, 100 + step))
            driver.wait_until(lambda last=last: canvas.picture is not last)
            canvas.repaint()
            frames.append(time.perf_counter() - started)
        orbit = f"{1 / np.median(frames):.0f} frames a second, of {canvas.drawn_count:,} points"
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{first:.1f} s\t{final:.0f} s\t{orbit}\t{peak:.1f} GB")
        driver.close()


def _in_a_process(function, *arguments):
    script = f"import sys; from benchmarks import large_scan; large_scan.{function}(*sys.argv[1:])"
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.check_output(command, cwd=Path(__file__).parents[1], text=True).strip()
