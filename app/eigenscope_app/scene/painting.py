"""What Qt paints over either renderer's picture: marks, text, the compass and the scale bar."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from eigenscope_app.scene.camera import Screen
from eigenscope_app.scene.overlays import Label, Lines
from eigenscope_app.scene.renderers.marks import Mark
from eigenscope_app.theme import theme
from eigenscope_app.widgets.colors import readable_unit

_FEW_DOTS = 400


def paint_mark(painter: QPainter, screen: Screen, mark: Mark) -> None:
    item, (x, y) = mark.item, np.ascontiguousarray(mark.places)
    if not len(x):
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if isinstance(item, Label):
        paint_tag(painter, screen, QPointF(x[0] + 8, y[0] + 6), item.text, item.color)
    elif isinstance(item, Lines):
        pen = QPen(QColor(item.color), item.width * theme().scale)
        pen.setStyle(Qt.PenStyle.DashLine if item.dashed else Qt.PenStyle.SolidLine)
        for run in np.ma.clump_unmasked(np.ma.masked_invalid(x)):
            painter.strokePath(pg.arrayToQPath(x[run], y[run]), pen)
    else:
        few = np.size(item.points) <= 3 * _FEW_DOTS
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, few)
        cap = Qt.PenCapStyle.RoundCap if few else Qt.PenCapStyle.SquareCap
        rim = [(theme().canvas, item.size + 2)] if few and item.size > 3 else []
        for color, size in *rim, (item.color, item.size):
            painter.setPen(QPen(QColor(color), size * theme().scale, Qt.PenStyle.SolidLine, cap))
            painter.drawPointsNp(x, y)


def paint_tag(
    painter: QPainter, screen: Screen, corner: QPointF, text: str, color: str | None = None
) -> None:
    """Text on a plate of the background's colour, nudged to stay in sight."""
    box = QRectF(corner, painter.fontMetrics().size(0, text)).adjusted(0, 0, 12, 6)
    box.moveRight(min(box.right(), screen.width - 2))
    box.moveBottom(min(box.bottom(), screen.height - 2))
    plate = QColor(theme().canvas)
    plate.setAlphaF(0.85)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(plate)
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(color or theme().text))
    painter.drawText(box.adjusted(6, 3, 0, 0), Qt.AlignmentFlag.AlignLeft, text)


def paint_compass(painter: QPainter, screen: Screen, names: Sequence[str]) -> None:
    """The world's axes, in the lower left corner."""
    metrics = painter.fontMetrics()
    arm = 1.4 * metrics.height()
    widest = max(map(metrics.horizontalAdvance, names))
    origin = QPointF(arm + widest + 10, screen.height - arm - metrics.height() - 6)
    painter.setPen(QPen(QColor(theme().muted), 1.2 * theme().scale))
    for name, (x, y, _) in zip(names, screen.camera.axes.T, strict=True):
        length = math.hypot(x, y)
        if length > 0.15:
            tip = origin + QPointF(x, y) * arm
            painter.drawLine(origin, tip)
            gap = QPointF(x * (metrics.horizontalAdvance(name) + 8), y * metrics.height())
            box = QRectF(0, 0, widest + 8, metrics.height())
            box.moveCenter(tip + gap / (2 * length))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)


def paint_scale_bar(painter: QPainter, screen: Screen, unit: str) -> None:
    """A round length, in the lower right corner."""
    longest = min(140 * theme().scale, screen.width / 3) / screen.zoom
    decade = 10.0 ** math.floor(math.log10(longest))
    length = decade * max(step for step in (1, 2, 5) if step == 1 or step * decade <= longest)
    right, y = screen.width - 16.0, screen.height - 12.0
    left = right - length * screen.zoom
    painter.setPen(QPen(QColor(theme().muted), 1.2 * theme().scale))
    ends = [(left, y - 4), (left, y), (right, y), (right, y - 4)]
    painter.drawPolyline([QPointF(*end) for end in ends])
    place = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
    box = QRectF(left - 40, 0, right - left + 80, y - 3)
    factor, unit = readable_unit(length, unit)
    painter.drawText(box, place, f"{length * factor:g} {unit}".strip())
