"""Bars for a histogram, and a marker that sets a parameter when dragged."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from eigenscope.arrays import Array
from eigenscope_app.theme import theme
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.plots.plot import brush, pen


class Bars(pg.GraphicsObject):
    """Counts between edges, in one colour or in one for each bar. Add it with `Plot.add`."""

    def __init__(self, color: str, alpha: float = 0.85) -> None:
        super().__init__()
        self.edges: Array = np.zeros(1)
        self.counts: Array = np.zeros(0)
        self._color = brush(color, alpha).color()
        self._colors: Array | None = None

    def set_bins(self, edges: Array, counts: Array, colors: Array | None = None) -> None:
        """`colors` is (bins, 3) uint8, such as `ColorScale.rgb` gives."""
        self.prepareGeometryChange()
        self.edges, self.counts, self._colors = np.asarray(edges), np.asarray(counts), colors
        self.informViewBoundsChanged()
        self.update()

    def boundingRect(self) -> QRectF:
        low, high = self.counts.min(initial=0), self.counts.max(initial=0)
        return QRectF(self.edges[0], low, self.edges[-1] - self.edges[0], high - low)

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        edges, counts = self.edges.tolist(), self.counts.tolist()
        colors = [] if self._colors is None else self._colors.tolist()
        gap = 0.12 if len(counts) <= 40 else 0.0
        for index, count in enumerate(counts):
            width = edges[index + 1] - edges[index]
            bar = QRectF(edges[index] + width * gap / 2, 0, width * (1 - gap), count)
            painter.fillRect(bar, QColor(*colors[index]) if colors else self._color)


class Marker(pg.InfiniteLine):
    """A vertical line that the user drags; the whole drag is one step of undo."""

    def __init__(self, host: Host, moved: Callable[[float], object]) -> None:
        color = theme().text
        super().__init__(movable=True, pen=pen(color, 1.5), hoverPen=pen(theme().accent, 3))
        self.addMarker("<|>", position=0.9, size=7 * theme().scale)
        self.setCursor(Qt.CursorShape.SplitHCursor)

        def drag() -> None:
            host.begin_drag()
            moved(float(self.value()))

        self.sigDragged.connect(drag)
        self.sigPositionChangeFinished.connect(lambda: host.end_drag())

    def show_value(self, value: float) -> None:
        """Follow a result, unless the user is holding the line."""
        if not self.moving:
            self.setValue(value)
