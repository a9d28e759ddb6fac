"""PCA-SIFT's claim: 20 dimensions match about as well as 128, and sooner."""

import math
import time
from functools import partial
from typing import NamedTuple

from eigenscope.arrays import Array
from eigenscope.labs.match import MatchParams
from eigenscope.labs.match.photos import correct
from eigenscope.labs.match.stages import load
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.vision.matching.descriptors import COMPONENTS, RATIO, match_descriptors
from eigenscope.vision.matching.features import LENGTH, MOST_PIXELS, Features, detect, shrink
from eigenscope.vision.matching.warps import Change, change_photo
from eigenscope.workflow.result import Chart, Column, Listing, Note, Report, Series
from eigenscope.workflow.setup import Setup

_AMOUNTS = {
    "light": (0.25, 0.5, 1.5, 2.5),
    "rotation": (15, 45, 75, 135),
    "scale": (0.4, 0.7, 1.4, 2.0),
}
_DIMENSIONS = (LENGTH, COMPONENTS)


class _Trial(NamedTuple):
    kind: str
    amount: float
    dimensions: int
    matches: int
    correct: float  # per cent
    milliseconds: float


def published_comparison(setup: Setup[MatchParams]) -> Report:
    photo = shrink(load(setup.input).first, MOST_PIXELS)[0]
    first = detect(photo)
    changes = [(kind, amount) for kind, amounts in _AMOUNTS.items() for amount in amounts]
    trials: list[_Trial] = []
    for done, (kind, amount) in enumerate(changes):
        tasks.progress(tr("Matching changed copies"), done / len(changes))
        trials += tasks.quietly(partial(_try_both, photo, first, kind, amount))
        tasks.preview(partial(_report, trials))
    return _report(trials)


def _try_both(photo: Array, first: Features, kind: str, amount: float) -> list[_Trial]:
    change = Change(**{kind: amount})
    second, truth = detect(change_photo(photo, change)), change.homography(photo.shape)
    trials = []
    for count in _DIMENSIONS:
        seconds = math.inf
        for _ in range(3):  # the first time may include compiling
            start = time.perf_counter()
            pairs = match_descriptors(first.descriptors, second.descriptors, count, RATIO).pairs
            seconds = min(seconds, time.perf_counter() - start)
        right = correct(truth, first.points[pairs[:, 0]], second.points[pairs[:, 1]], second)
        share = 100 * float(right.mean()) if len(pairs) else math.nan
        trials.append(_Trial(kind, amount, count, len(pairs), share, 1000 * seconds))
    return trials


def _report(trials: list[_Trial]) -> Report:
    names = {"light": tr("Lighting"), "rotation": tr("Rotation"), "scale": tr("Scale")}
    units = {"light": "×", "rotation": "°", "scale": "×"}

    def series(kind: str, dimensions: int) -> Series:
        own = [t for t in trials if (t.kind, t.dimensions) == (kind, dimensions)]
        label = tr("{count} dimensions", count=dimensions)
        return Series(label, [t.amount for t in own], [t.correct for t in own])

    charts = tuple(
        Chart(
            name,
            f"{name} ({units[kind]})",
            f"{tr('Correct matches')} (%)",
            tuple(series(kind, dimensions) for dimensions in _DIMENSIONS),
        )
        for kind, name in names.items()
    )
    columns = [Column("change", tr("Change"))]
    for key, label, unit, spec in (
        ("matches", tr("Matches"), "", "d"),
        ("correct", tr("Correct"), "%", ".1f"),
        ("time", tr("Time"), "ms", ".1f"),
    ):
        columns += [Column(f"{key}_{d}", f"{label} {d}", unit, spec) for d in _DIMENSIONS]
    rows = [
        (
            f"{names[full.kind]} {full.amount:g}{units[full.kind]}",
            *(value for both in zip(full[3:], short[3:], strict=True) for value in both),
        )
        for full, short in zip(trials[::2], trials[1::2], strict=True)
    ]
    note = tr(
        "The ratio is 0.6, and a correct match lies within 3 px of the truth. "
        "Times include the PCA, and not SIFT itself."
    )
    title = tr("128 against 20 dimensions")
    return Report(charts, (Listing("comparison", title, tuple(columns), rows),), (Note(note),))
