"""What is drawn over the points. It is never hidden by them, so an axis shows inside its tunnel."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from eigenscope.arrays import Array, Floats
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope_app.scene.camera import Screen
from eigenscope_app.theme import theme

_MOST_DOTS = 20_000
_FAR = 1e6  # pixels; Qt's painter overflows beyond


def _place(screen: Screen, points: Floats) -> Floats:
    return screen.project(np.asarray(points, float).reshape(-1, 3)).clip(-_FAR, _FAR)


@dataclass(frozen=True, eq=False)
class Lines:
    """A polyline (n, 3), broken at rows of NaN, or several of one length (m, n, 3)."""

    points: Floats
    color: str
    width: float = 2.0
    dashed: bool = False

    def paint(self, painter: QPainter, screen: Screen) -> None:
        points = np.asarray(self.points, float)
        if points.ndim == 3:
            points = np.pad(points, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan)
        x, y, _ = _place(screen, points)
        pen = QPen(QColor(self.color), self.width * theme().scale)
        pen.setStyle(Qt.PenStyle.DashLine if self.dashed else Qt.PenStyle.SolidLine)
        for run in np.ma.clump_unmasked(np.ma.masked_invalid(x)) if len(x) else ():
            painter.strokePath(pg.arrayToQPath(x[run], y[run]), pen)


@dataclass(frozen=True, eq=False)
class Mesh:
    """A translucent surface: `faces` (m, 3 or more) index `vertices`. Keep m to a few hundred."""

    vertices: Floats
    faces: Array
    color: str
    opacity: float = 0.3

    @classmethod
    def grid(cls, vertices: Floats, color: str, opacity: float = 0.3) -> "Mesh":
        """The surface through `vertices` (rows, columns, 3)."""
        at = np.arange(vertices.size // 3).reshape(vertices.shape[:2])
        quads = np.stack([at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]], axis=-1)
        return cls(vertices.reshape(-1, 3), quads.reshape(-1, 4), color, opacity)

    def paint(self, painter: QPainter, screen: Screen) -> None:
        corners = _place(screen, self.vertices).T[self.faces]
        corners = corners[np.isfinite(corners).all(axis=(1, 2))]
        corners = corners[np.argsort(-corners[:, :, 2].sum(axis=1))]
        normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, -1] - corners[:, 1])
        facing = np.abs(normals[:, 2]) / (np.linalg.norm(normals, axis=1) + 1e-30)
        color = QColor(self.color)
        color.setAlphaF(self.opacity)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # or seams show
        painter.setPen(Qt.PenStyle.NoPen)
        for face, light in zip(corners[:, :, :2].tolist(), facing.tolist(), strict=True):
            painter.setBrush(color.darker(round(170 - 70 * light)))
            painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in face]))


@dataclass(frozen=True, eq=False)
class Markers:
    """Points (n, 3) that stand out. Of very many, an even sample is drawn."""

    points: Floats
    color: str
    size: float = 6.0

    def paint(self, painter: QPainter, screen: Screen) -> None:
        points = np.reshape(self.points, (-1, 3))
        x, y, _ = _place(screen, points[detail_order(len(points), _MOST_DOTS)])
        few = len(x) <= 400
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, few)
        cap = Qt.PenCapStyle.RoundCap if few else Qt.PenCapStyle.SquareCap
        rim = [(theme().canvas, self.size + 2)] if few else []
        for color, size in *rim, (self.color, self.size):
            painter.setPen(QPen(QColor(color), size * theme().scale, Qt.PenStyle.SolidLine, cap))
            painter.drawPointsNp(x[np.isfinite(x)], y[np.isfinite(x)])


@dataclass(frozen=True, eq=False)
class Label:
    """Plain text beside a world point."""

    position: Floats
    text: str
    color: str | None = None

    def paint(self, painter: QPainter, screen: Screen) -> None:
        x, y, _ = _place(screen, self.position)[:, 0]
        if 0 <= x <= screen.width and 0 <= y <= screen.height:
            paint_tag(painter, screen, QPointF(x + 8, y + 6), self.text, self.color)


Overlay = Lines | Mesh | Markers | Label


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
    painter.drawText(box, place, f"{length:g} {unit}".strip())
