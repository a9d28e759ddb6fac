"""Plots of a RANSAC search's draws, which follow a timeline."""

from collections.abc import Callable
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.fit import Trace
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.widgets.controls.timeline import Timeline
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.dots import Dots
from eigenscope_app.widgets.plots.plot import Plot, pen

_MOST_DRAWS_SHOWN = 1000
_NEAR_BEST = 0.8


class DrawPlot(Plot):
    """One dot for each draw up to the timeline's position. A click on a dot goes to that draw."""

    def __init__(self, timeline: Timeline, x: str = "", y: str = "") -> None:
        super().__init__(x=x, y=y, zoom=False)
        self._timeline = timeline
        self.poor = self.add_points(theme().neutral, 5, alpha=0.7)
        self.good = self.add_points(theme().inlier, 5, z=1)
        self.current = self.add_points(theme().highlight, 13, alpha=0, z=3)
        self.current.setPen(pen(theme().highlight, 2))
        self._draws: dict[Dots, Indices] = {}
        for dots in self.poor, self.good:
            dots.clickable = True
            dots.clicked.connect(lambda at, dots=dots: timeline.go(int(self._draws[dots][at])))
        self.box.disableAutoRange()

    def scatter(self, trace: Trace[Any], place: Callable[[Indices], Floats]) -> Indices:
        """Returns the draws shown. `place` gives their positions (2, k)."""
        position = self._timeline.position
        draws = np.arange(0, min(position + 1, len(trace)), 1 + len(trace) // _MOST_DRAWS_SHOWN)
        draws = draws[~np.isnan(trace.vectors[draws, 0])]
        good = trace.counts[draws] >= _NEAR_BEST * trace.counts.max()
        self._draws = {self.poor: draws[~good], self.good: draws[good]}
        for dots, own in self._draws.items():
            dots.setData(*place(own))
        self.current.setData(*place(draws[:0] if position >= len(trace) else np.array([position])))
        return draws


class BestSoFar(DrawPlot):
    """Each draw's inliers, and those of the best so far."""

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline, tr("Draw"), tr("Inliers"))
        self.best = self.add_curve(theme().model, 2, z=2)
        self.set_legend([Swatch(tr("Best so far"), theme().model, "line"), *draw_keys()])

    def set_trace(self, trace: Trace[Any] | None) -> None:
        self.setHidden(trace is None)
        if trace is None:
            return
        self.scatter(trace, lambda draws: np.array([draws + 1, trace.counts[draws]], float))
        end = min(self._timeline.position + 1, len(trace))
        leaders = np.unique(trace.leaders[:end])
        leaders = leaders[leaders >= 0]
        steps = np.repeat(np.append(leaders + 1, end), 2)[1:-1]
        self.best.setData(steps, np.repeat(trace.counts[leaders], 2))
        self.box.setXRange(0, len(trace) + 1, padding=0)
        self.rise_to(max(trace.counts.max(), 1))


def draw_keys() -> list[Swatch]:
    return [Swatch(tr("Good"), theme().inlier), Swatch(tr("Poor"), theme().neutral)]
