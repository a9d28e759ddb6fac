"""How a face is marked as right or wrong: by shape as well as by colour."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from eigenscope_app.theme import theme


def paint_frame(painter: QPainter, tile: QRectF, color: str, width: float = 3) -> None:
    width *= theme().scale
    painter.setPen(QPen(QColor(color), width, j=Qt.PenJoinStyle.MiterJoin))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(tile.adjusted(width / 2, width / 2, -width / 2, -width / 2))


def paint_wrong(painter: QPainter, tile: QRectF) -> None:
    paint_frame(painter, tile, theme().outlier)
    side = min(max(tile.width() / 3, 10), 18) * theme().scale
    badge = QRectF(tile.right() - side, tile.top(), side, side)
    painter.save()
    painter.fillRect(badge, QColor(theme().outlier))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(theme().canvas), side / 8))
    for arm in QPointF(side, side) / 4.5, QPointF(side, -side) / 4.5:
        painter.drawLine(badge.center() - arm, badge.center() + arm)
    painter.restore()
