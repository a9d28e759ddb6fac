"""Keys to the colours in a picture: a bar for a scale, and a row of swatches for categories."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.widgets.colors import ColorScale

_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class Swatch(NamedTuple):
    label: str
    color: str
    shape: Literal["dot", "ring", "cross", "line", "dash", "area", "strong area"] = "dot"


class Legend(QWidget):
    """Swatches in a row that wraps. Labels are painted, so users' text is never read as HTML."""

    def __init__(self, swatches: Sequence[Swatch] = ()) -> None:
        super().__init__()
        self.swatches: tuple[Swatch, ...] = ()
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.set_swatches(swatches)

    def set_swatches(self, swatches: Sequence[Swatch]) -> None:
        if tuple(swatches) != self.swatches:
            height = self.heightForWidth(self.width())
            self.swatches = tuple(swatches)
            if height != self.heightForWidth(self.width()):
                self.updateGeometry()
            self.update()

    def heightForWidth(self, width: int) -> int:
        cells = self._cells(width)
        return math.ceil(cells[-1].bottom()) + 2 if cells else 0

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(self.width()))

    def _cells(self, width: int) -> list[QRectF]:
        metrics = self.fontMetrics()
        line = metrics.height() + 4
        cells, x, y = [], 8.0, 2.0
        for swatch in self.swatches:
            cell_width = 2.1 * line + metrics.horizontalAdvance(swatch.label)
            if x > 8 and x + cell_width > width:
                x, y = 8.0, y + line
            cells.append(QRectF(x, y, cell_width, line))
            x += cell_width
        return cells

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for swatch, cell in zip(self.swatches, self._cells(self.width()), strict=True):
                size = cell.height()
                _paint_swatch(
                    painter, swatch, QPointF(cell.x() + size / 2, cell.center().y()), size
                )
                painter.setPen(QColor(theme().text))
                painter.drawText(cell.adjusted(1.2 * size, 0, 0, 0), _MIDDLE, swatch.label)


def _paint_swatch(painter: QPainter, swatch: Swatch, center: QPointF, size: float) -> None:
    color = QColor(swatch.color)
    pen = QPen(color, size / 9)
    radius = size / 5
    painter.setBrush(color if swatch.shape == "dot" else Qt.BrushStyle.NoBrush)
    if swatch.shape == "dash":
        pen.setDashPattern([2, 2])
    painter.setPen(pen)
    if swatch.shape in ("dot", "ring"):
        painter.drawEllipse(center, radius, radius)
    elif swatch.shape == "cross":
        for arm in QPointF(radius, radius), QPointF(radius, -radius):
            painter.drawLine(center - arm, center + arm)
    elif swatch.shape.endswith("area"):
        color.setAlphaF(0.3 if swatch.shape == "area" else 0.6)
        corner = QPointF(size / 2, size / 4)
        painter.fillRect(QRectF(center - corner, center + corner), color)
    else:
        painter.drawLine(center - QPointF(size / 2, 0), center + QPointF(size / 2, 0))


class ColorBar(QWidget):
    """One line: a colour scale's title, its lowest value, the ramp, its highest value."""

    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scale: ColorScale | None = None
        self._missing = False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set_scale(self, scale: ColorScale | None, missing: bool = False) -> None:
        """`missing` adds the grey of points that have no value."""
        if (scale, missing) != (self.scale, self._missing):
            self.scale, self._missing = scale, missing
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(320, self.fontMetrics().height() + 8)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.clicked.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.scale is None:
            return
        scale, metrics, height = self.scale, self.fontMetrics(), self.height()
        digits = 3 + max(0, int(math.log10(abs(scale.high) / (scale.high - scale.low) + 1e-9)))
        factor, unit = scale.readable
        ends = (float(f"{end * factor:.{digits}g}") for end in (scale.low, scale.high))
        low, high = (f"{end:.{max(digits, 6)}g}".replace("-", "−") for end in ends)
        grey = tr("no value") if self._missing else ""
        title = f"{scale.title} ({unit})" if unit else scale.title
        fixed = metrics.horizontalAdvance(low + high + grey) + 52 + (30 if grey else 0)
        title = metrics.elidedText(title, Qt.TextElideMode.ElideMiddle, self.width() - fixed - 40)
        ramp = min(260, self.width() - fixed - metrics.horizontalAdvance(title))
        x = (self.width() - ramp - fixed - metrics.horizontalAdvance(title)) / 2 + 8
        with QPainter(self) as painter:

            def write(text: str, color: str, gap: int) -> None:
                nonlocal x
                painter.setPen(QColor(color))
                painter.drawText(QRectF(x, 0, self.width(), height), _MIDDLE, text)
                x += metrics.horizontalAdvance(text) + gap

            write(title, theme().text, 14)
            write(low, theme().muted, 6)
            colors = scale.table.tobytes()
            image = QImage(colors, len(scale.table), 1, len(colors), QImage.Format.Format_RGB888)
            painter.drawImage(QRectF(x, height * 0.28, ramp, height * 0.44), image)
            x += ramp + 6
            write(high, theme().muted, 14)
            if grey:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                _paint_swatch(painter, Swatch("", theme().neutral), QPointF(x + 6, height / 2), 20)
                x += 16
                write(grey, theme().muted, 0)
