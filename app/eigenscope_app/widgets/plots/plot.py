"""A themed pyqtgraph plot with a title above and a legend below."""

import html
import math
import re
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from eigenscope_app.style import pixel_ratio
from eigenscope_app.theme import theme
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.controls.toolstrip import plain_label
from eigenscope_app.widgets.legend import Legend, Swatch
from eigenscope_app.widgets.plots.dots import Dots

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True)


def pen(color: str, width: float = 1.5, dash: bool = False, alpha: float = 1.0) -> QPen:
    """A pen that thickens in presentation mode."""
    style = Qt.PenStyle.DashLine if dash else Qt.PenStyle.SolidLine
    width *= theme().scale * pixel_ratio()  # Qt counts a plot's pens in device pixels
    return pg.mkPen(brush(color, alpha).color(), width=width, style=style)


def brush(color: str, alpha: float = 1.0) -> QBrush:
    shade = QColor(color)
    shade.setAlphaF(alpha)
    return QBrush(shade)


class _Axis(pg.AxisItem):
    time = ""  # "date" or "duration", for values in days

    def tickValues(self, low: float, high: float, size: float) -> list[Any]:
        if self.time:
            from eigenscope_app.widgets.plots.time_ticks import time_ticks  # loads Matplotlib

            self._named = time_ticks(low, high, size, self.time)
            if self._named:
                return [(1.0, list(self._named))]
        ticks: list[Any] = super().tickValues(low, high, size)
        return ticks

    def logTickValues(self, low: float, high: float, size: float, _: object) -> list[Any]:
        """One level of ticks: decades, with 2 and 5 between them where there is room."""
        decade = size / ((high - low) or 1)
        marks = (1,) if decade < 150 else (1, 2, 5) if decade < 900 else range(1, 10)
        powers = range(math.floor(low), math.ceil(high) + 1, math.ceil(50 / max(decade, 1)))
        ticks = (power + math.log10(mark) for power in powers for mark in marks)
        return [(1.0, [tick for tick in ticks if low <= tick <= high])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        """Survey coordinates keep their digits, instead of reading 5.4e+06 at every tick."""
        if self.time and self._named:
            return [self._named[value] for value in values]
        if self.logMode:
            return [f"{10**value:,.6g}" for value in values]
        largest = max([abs(value) for value in values] + [spacing])
        if 1e-4 <= largest < 1e8:
            places = max(0, math.ceil(-math.log10(spacing) - 1e-9))
            places += not math.isclose(round(spacing, places), spacing)
            return [f"{value:z.{places}f}" for value in values]
        digits = 2 + int(math.log10(largest / spacing))
        return [f"{value:z.{digits}g}" for value in values]


class Plot(QWidget):
    """`item` is the pyqtgraph `PlotItem`, `box` its `ViewBox`, `canvas` the widget they are in."""

    def __init__(
        self,
        title: str = "",
        x: str = "",
        y: str = "",
        *,
        equal: bool = False,
        zoom: bool = True,
        box: Any = None,
    ) -> None:
        super().__init__()
        axes = {side: _Axis(side, maxTickLength=4) for side in ("left", "bottom")}
        self.box = box or pg.ViewBox(enableMenu=False)
        self.item = pg.PlotItem(axisItems=axes, viewBox=self.box, enableMenu=False)
        self.canvas = pg.PlotWidget(background=theme().canvas, plotItem=self.item)
        self.canvas.setMinimumSize(120, 70)
        self.canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.canvas.setAcceptDrops(False)  # dropped files belong to the window
        self.item.hideButtons()
        self.item.setContentsMargins(2, 4, 10, 2)
        self.box.setAspectLocked(equal)
        self.box.setMouseEnabled(zoom, zoom)
        for axis in axes.values():
            axis.setPen(pg.mkPen(theme().border))
            axis.setTextPen(pg.mkPen(theme().muted))
            axis.setStyle(maxTickLevel=0, autoReduceTextSpace=False)
            axis.setTickDensity(1.3)
            axis.enableAutoSIPrefix(False)
        self.title = plain_label(role="heading")
        self.title.setContentsMargins(8, 4, 0, 0)
        self.title.setMinimumWidth(1)
        self.legend = Legend()
        self.column = vbox(self, self.title, (self.canvas, 1), self.legend)
        self._labels = ("", "")
        self.set_title(title)
        self.set_labels(x, y)

    def set_title(self, title: str) -> None:
        self.title.setText(title)
        self.title.setHidden(not title)

    def set_labels(self, x: str, y: str) -> None:
        if (x, y) != self._labels:
            self._labels = (x, y)
            for side, label in ("bottom", x), ("left", y):
                text = html.escape(re.sub(r"\s*[(（][)）]$", "", label))  # a scan may have no unit
                self.item.getAxis(side).setLabel(text or None, color=theme().muted)

    def set_times(self, x: str, y: str) -> None:
        """Whether each axis holds a "date" or a "duration" in days, or "" for plain numbers."""
        for side, time in ("bottom", x), ("left", y):
            if (axis := self.item.getAxis(side)).time != time:
                axis.time, axis.picture = time, None
                axis.update()

    def set_legend(self, swatches: Sequence[Swatch]) -> None:
        self.legend.set_swatches(swatches)

    def rise_to(self, top: float) -> None:
        """Show y from 0 to about `top`. Small changes leave the axis still while a slider moves."""
        low, high = self.box.viewRange()[1]
        if low != 0 or not 1.03 * top <= high <= 1.7 * top or self.box.autoRangeEnabled()[1]:
            self.box.setYRange(0, 1.2 * top, padding=0)

    def add(self, item: Any, z: float = 0, framed: bool = True) -> Any:
        """Add any graphics item. One that is not `framed` never widens the automatic range."""
        item.setZValue(z)
        self.box.addItem(item, ignoreBounds=not framed)
        return item

    def add_curve(
        self, color: str, width: float = 1.5, dash: bool = False, z: float = 0, framed: bool = True
    ) -> Any:
        """An empty `PlotCurveItem` that breaks at NaN; fill it with `setData(x, y)`."""
        curve = pg.PlotCurveItem(pen=pen(color, width, dash), connect="finite")
        return self.add(curve, z, framed)

    def add_points(
        self, color: str, size: float = 7, symbol: str = "o", alpha: float = 0.9, z: float = 0
    ) -> Dots:
        """Empty; fill it with `setData(x, y)`."""
        return self.add(Dots(brush(color, alpha), size * theme().scale, symbol), z)
