"""A long sitting: memory over rounds of slider moves, lab switches and reloads; then idleness."""

import gc
import random
import time

import psutil
from PySide6.QtCore import QEventLoop, QTimer

from benchmarks.harness import table
from driver import Driver, application
from eigenscope.workflow.lab import NAMES

SLIDERS = {
    "lines": "threshold",
    "pca": "components",
    "curvature": "radius",
    "simplify": "keep",
    "shapes": "threshold",
    "tunnel": "spacing",
    "image": "components",
    "faces": "components",
    "match": "ratio",
}
_ROUNDS, _MOVES = 12, 20


def report():
    chance, memory = random.Random(0), {}
    with application():
        driver = Driver().idle()
        for round_number in range(1, _ROUNDS + 1):
            for lab in NAMES:
                driver.trigger(f"lab.{lab}")
                samples = driver.workspace.lab.samples
                if driver.workspace.lab.reads != "cloud" or lab == "curvature":
                    driver.choose("sample", samples[round_number % min(2, len(samples))].name)
                shares = [chance.uniform(0.3, 0.7) for _ in range(_MOVES)]
                driver.drag(SLIDERS[lab], *shares, pause=True)
            gc.collect()
            if round_number % 2 == 0:
                memory[round_number * _MOVES * len(NAMES)] = psutil.Process().memory_info().rss
        _rest(5)
        used = time.process_time()
        _rest(5)
        used = time.process_time() - used
        driver.close()
    row = ["Memory, MB", *(size // 2**20 for size in memory.values())]
    yield from table(["Slider moves", *(f"{moves:,}" for moves in memory)], [row])
    yield f"\nLeft alone for 5 s, the window used {used * 1000:.0f} ms of processor time."


def _rest(seconds):
    loop = QEventLoop()
    QTimer.singleShot(seconds * 1000, loop.quit)
    loop.exec()
