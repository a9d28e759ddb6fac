"""Each component's share of the variance, with a cut-off that can be dragged."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

from eigenscope.arrays import Floats
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plot import Plot, brush, pen

_DECADES = 7  # shown on a logarithmic axis


class ScreePlot(Plot):
    """Emits `moved` with the number of components to keep, and `released` at the end of a drag."""

    moved = Signal(int)
    released = Signal()

    def __init__(self, title: str, log: bool = False) -> None:
        super().__init__(title, tr("Component"), tr("Variance (%)"), zoom=False)
        self._log, self._kept = log, 0
        self._shares: Floats = np.empty(0)
        self.item.getAxis("left").setLogMode(False, log)
        colors = theme().inlier, theme().neutral
        self.bars = [
            self.add(pg.BarGraphItem(x=[], height=[], width=1, pen=pg.mkPen(None), brush=brush(c)))
            for c in colors
        ]
        held = pen(theme().highlight, 4)
        self.cut = self.add(pg.InfiniteLine(movable=True, pen=pen(theme().highlight, 2)), 1, False)
        self.cut.setHoverPen(held)
        self.cut.addMarker("<|>", 0.85, 9)
        self.cut.sigDragged.connect(lambda: self.moved.emit(round(self.cut.value() - 0.5)))
        self.cut.sigPositionChangeFinished.connect(self._release)

    def set_shares(self, shares: Floats, kept: int) -> None:
        """`shares` are fractions of the total variance."""
        if kept == self._kept and np.array_equal(shares, self._shares):
            return
        self._shares, self._kept = shares, kept
        heights, floor = 100 * shares, 0.0
        if self._log:
            heights = np.log10(np.maximum(heights, 10.0 ** (2 - _DECADES)))
            floor = heights.min() - 0.3
        number = np.arange(1, len(shares) + 1)
        width = 0.8 if len(shares) <= 32 else 1.0
        for bars, part in zip(self.bars, (slice(kept), slice(kept, None)), strict=True):
            bars.setOpts(x=number[part], y0=floor, height=heights[part] - floor, width=width)
        ticks = number if len(shares) <= 8 else None
        self.item.getAxis("bottom").setTicks(
            ticks if ticks is None else [[(n, str(n)) for n in ticks]]
        )
        top = max(heights.max(), floor + 1)
        self.box.setRange(xRange=(0.4, len(shares) + 0.6), yRange=(floor, top), padding=0.02)
        self.cut.setBounds((1.5, len(shares) + 0.5))
        if not self.cut.moving:
            self.cut.setValue(kept + 0.5)
        label = tr("Kept: {share:.2%}", share=shares[:kept].sum())
        self.set_legend([Swatch(label, theme().inlier), Swatch(tr("Dropped"), theme().neutral)])

    def _release(self) -> None:
        self.cut.setValue(round(self.cut.value() - 0.5) + 0.5)
        self.released.emit()
