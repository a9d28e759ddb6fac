"""Each component's share of the variance, with a cut-off that sets `components` when dragged."""

import math

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.histogram import Bars, Marker
from eigenscope_app.widgets.plots.plot import Plot

_MOST_DECADES = 6
_LEAST_BARS = 64


class ScreePlot(Plot):
    def __init__(self, host: Host, title: str, log: bool = False) -> None:
        super().__init__(title, tr("Component"), tr("Variance (%)"), zoom=False)
        self._log, self._kept = log, 0
        self._shares: Floats = np.empty(0)
        self._ticks: dict[str, object] = {}
        self.kept_bars = self.add(Bars(theme().inlier))
        self.dropped_bars = self.add(Bars(theme().neutral))
        marker = Marker(host, lambda x: host.set_params(components=round(x - 0.5)))
        self.cut = self.add(marker, 1, framed=False)

    def set_shares(self, shares: Floats, kept: int) -> None:
        """`shares` are fractions of the total variance. A long tail shows once it is reached."""
        count = max(_LEAST_BARS, 1 << (kept - 1).bit_length())
        shares = shares[: len(self._shares) if self.cut.moving else count]
        self.cut.setBounds((1.5, len(shares) + 0.5))
        self.cut.show_value(kept + 0.5)
        if kept == self._kept and np.array_equal(shares, self._shares):
            return
        self._shares, self._kept = shares, kept
        heights = self._in_decades(shares) if self._log else 100 * shares
        edges = np.arange(len(shares) + 1) + 0.5
        self.kept_bars.set_bins(edges[: kept + 1], heights[:kept])
        self.dropped_bars.set_bins(edges[kept:], heights[kept:])
        each = [[(number, str(number)) for number in range(1, len(shares) + 1)]]
        self._set_ticks("bottom", each if len(shares) <= 6 else None)
        top = max(1.08 * heights.max(), 1)
        self.box.setRange(xRange=(0.3, len(shares) + 0.7), yRange=(0, top), padding=0)
        label = tr("Kept: {share:.2%}", share=shares[:kept].sum())
        self.set_legend([Swatch(label, theme().inlier)])

    def _in_decades(self, shares: Floats) -> Floats:
        """Bars rise from zero, so the axis is labelled to match."""
        logs = np.log10(np.maximum(shares, 10.0**-_MOST_DECADES))
        decades = min(_MOST_DECADES, math.ceil(0.1 - logs.min()))
        ticks = [(k, f"{10.0 ** (2 - decades + k):g}") for k in range(decades, 0, -1)]
        self._set_ticks("left", [ticks])
        return logs + decades

    def _set_ticks(self, side: str, ticks: object) -> None:
        if ticks != self._ticks.get(side):  # or the axis would be drawn afresh
            self._ticks[side] = ticks
            self.item.getAxis(side).setTicks(ticks)
