"""The plots under the two clouds."""

import math
from functools import partial

import numpy as np
import pyqtgraph as pg

from eigenscope.arrays import Floats
from eigenscope.labs.simplify import METHODS, SimplifyParams
from eigenscope.labs.simplify.result import SimplifyResult
from eigenscope.labs.simplify.stages import rank_ahead
from eigenscope.labs.simplify.studies import methods
from eigenscope.text import tr
from eigenscope.workflow.result import Report
from eigenscope.workflow.setup import Setup
from eigenscope_app.theme import theme
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.histogram import Marker
from eigenscope_app.widgets.plots.plot import Plot, pen

_MOST_UNASKED = 1_200_000  # points; beyond, running four methods waits for the study's button
_LEAST_EIGENVALUE = 1e-5


class ErrorCurves(Plot):
    """Error against count for all four methods. Dragging the marker sets `keep`."""

    def __init__(self, host: Host) -> None:
        super().__init__(zoom=False)
        self._host, self._total, self._least = host, 1, 0.0
        self._asked: object = None
        for side in "left", "bottom":
            self.item.getAxis(side).setLogMode(True)
        colors = [theme().category(index) for index in range(len(METHODS))]
        self.lines = [self.add_curve(color, 2) for color in colors]
        self.set_legend(
            [Swatch(*each, "line") for each in zip(METHODS.values(), colors, strict=True)]
        )
        self.now = self.add_points(theme().text, 8, z=2)
        self.marker = self.add(Marker(host, self._move), z=1, framed=False)

    def draw(self, result: SimplifyResult) -> None:
        self.setVisible(len(result.cloud) <= _MOST_UNASKED)
        self._total, place = len(result.cloud), math.log10(len(result.indices))
        self.set_labels(tr("Points kept"), tr("RMS error ({unit})", unit=result.unit))
        self.marker.show_value(place)
        self._least = result.error_range / 1000  # where a log axis stops short of zero
        rms = result.values.get("surface_rms", result.values["rms"])  # as the curves have it
        self.now.setData([place], [math.log10(max(rms, self._least))])
        setup = result.setup.with_params(method="auto", keep=1, tolerance=None, spacing=None)
        if setup != self._asked and not self.isHidden():
            self._asked = setup
            for line in self.lines:
                line.clear()
            self._host.compute("curves", lambda: methods(setup), partial(self._show, setup))

    def _show(self, setup: Setup[SimplifyParams], report: Report) -> None:
        for line, series in zip(self.lines, report.charts[0].series, strict=True):
            line.setData(np.log10(series.x), np.log10(np.maximum(series.y, self._least)))
        self._host.compute("ranking", lambda: rank_ahead(setup), lambda _: None)

    def _move(self, place: float) -> None:
        count = 10 ** min(max(place, 0), math.log10(self._total))
        self._host.set_params(
            keep=float(f"{count / self._total:.3g}"), tolerance=None, spacing=None
        )


class Spectrum(Plot):
    """The cells' eigenvalues in curvature space, each sorted, against the threshold."""

    def __init__(self) -> None:
        super().__init__(x=tr("Cells (%)"), y=tr("Eigenvalue"), zoom=False)
        self.item.getAxis("left").setLogMode(True)
        # H is the mean of k₁ and k₂, so a fourth eigenvalue is always zero.
        self._swatches = [Swatch(f"λ{'₁₂₃'[i]}", theme().category(4 + i), "line") for i in range(3)]
        self.lines = [self.add_curve(swatch.color, 2) for swatch in self._swatches]
        self._threshold = self.add(pg.InfiniteLine(angle=0, pen=pen(theme().text, dash=True)))

    def draw(self, result: SimplifyResult) -> None:
        self.setVisible(result.spectrum is not None)
        if result.spectrum is None:
            return
        heights: Floats = np.log10(np.maximum(result.spectrum, _LEAST_EIGENVALUE)).T
        for index, line in enumerate(self.lines):
            line.setVisible(index < len(heights))
            if index < len(heights):
                line.setData(np.linspace(0, 100, len(result.spectrum)), heights[index])
        self._threshold.setValue(math.log10(result.setup.params.threshold))
        cut = Swatch(tr("Threshold"), theme().text, "dash")
        self.set_legend([*self._swatches[: len(heights)], cut])
