"""From a slider's move to the pixels of its first new picture, in the real window.

EIGENSCOPE_LABS and EIGENSCOPE_INPUTS (sample, large) narrow it down, as comma-separated names.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider, QWidget

from benchmarks.harness import table
from benchmarks.large import SIZES, large_input
from driver import LEFT, Driver, application
from eigenscope.workflow.lab import NAMES, get_lab
from eigenscope.workflow.params import specs

_FRAME = 1 / 60
_MOVES = 20
_PATIENCE = 4.0  # seconds for one slider, after its first three moves


def report():
    titles = ["Lab", "Input", "Bare repaint", "Slider: median / 95th percentile, ms"]
    with application(), tempfile.TemporaryDirectory() as folder:
        yield from table(titles, _rows(Path(folder)))


def _rows(folder):
    for size in os.environ.get("EIGENSCOPE_INPUTS", "sample,large").split(","):
        for lab in os.environ.get("EIGENSCOPE_LABS", ",".join(NAMES)).split(","):
            driver = Driver(lab, [large_input(lab, folder)] if size == "large" else []).idle()
            driver.click("more")
            bare = float(np.median([_bare_repaint(driver) for _ in range(30)]))
            limit = 4 * bare if size == "large" else 2 * bare
            cells = []
            for name, times in _each_slider(driver):
                median, high = np.percentile(times, [50, 95]) * 1000
                cell = f"`{name}` {median:.0f} / {high:.0f}"
                cells.append(f"**{cell}**" if median > 1000 * max(limit, bare + _FRAME) else cell)
            driver.close()
            input = SIZES[get_lab(lab).reads] if size == "large" else "sample"
            yield f"`{lab}`", input, f"{bare * 1000:.1f} ms", ", ".join(cells)


def _each_slider(driver):
    start = driver.params
    for name, spec in specs(type(start)).items():
        if spec.kind not in ("number", "integer"):
            continue
        needed = {key: v[0] for key, v in spec.when.items() if getattr(start, key) not in v}
        driver.workspace.set_params(**start.values() | needed)
        slider = driver.idle().find(name, QSlider)
        if slider.isVisible() and len(times := _drag(driver, slider)) > 1:
            yield name, times[1:]  # the first may compile


def _drag(driver, slider):
    """Small moves to and fro near the slider's value, each to a value not seen just before."""
    span = max(1, slider.maximum() - slider.minimum())
    centre = np.clip((slider.value() - slider.minimum()) / span, 0.15, 0.85)
    shares = centre + max(0.15, 1 / span) * np.cos(2.4 * np.arange(4 * _MOVES))
    times = []
    QTest.mousePress(slider, LEFT, pos=driver.slider_point(slider, centre))
    _wait_for_picture(driver)
    for share in shares:
        before, started = driver.workspace.setup, time.perf_counter()
        QTest.mouseMove(slider, driver.slider_point(slider, share))
        if driver.workspace.setup != before:
            _wait_for_picture(driver)
            times.append(time.perf_counter() - started)
        if len(times) > _MOVES or (len(times) > 3 and sum(times[1:]) > _PATIENCE):
            break
    QTest.mouseRelease(slider, LEFT)
    driver.workspace.workers.cancel()
    return times


def _wait_for_picture(driver):
    workspace = driver.workspace
    wake = QTimer(interval=50)
    wake.start()
    while workspace.outcome.setup != workspace.setup:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    # A view may fetch its own pixels, such as the part of an image that is in sight.
    fetching = [job for job in workspace.workers.jobs if not job.label]
    while any(job is each for job in fetching for each in workspace.workers.jobs):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    _paint()


def _paint():
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)


def _bare_repaint(driver):
    """Every widget of the view painted again, with nothing new to show."""
    widgets = driver.view.findChildren(QWidget)
    started = time.perf_counter()
    for widget in driver.view, *widgets:
        QWidget.update(widget)
    _paint()
    return time.perf_counter() - started
