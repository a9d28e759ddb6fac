"""Markers that all look alike. pyqtgraph's scatter item styles each one, and is far slower."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QPainter, QPen, QPixmap, QTransform

from eigenscope.arrays import Floats
from eigenscope_app.style import pixel_ratio

_REACH = 6  # pixels within which a click finds a dot


class Dots(pg.GraphicsObject):
    """Discs, or crosses for `symbol="x"`, `size` pixels wide. Methods are named as a curve's."""

    clicked = Signal(int)  # a position in the data

    def __init__(self, brush: QBrush, size: float, symbol: str = "o") -> None:
        super().__init__()
        self.clickable = False
        self._xy: Floats = np.empty((2, 0))
        self._brush, self._size, self._symbol = brush, size, symbol
        self._pen = QPen(Qt.PenStyle.NoPen)
        self._sprite = QPixmap()
        self._fragments = PrimitiveArray(QPainter.PixmapFragment, 10)

    def setData(self, x: ArrayLike, y: ArrayLike) -> None:
        self._xy = np.array([x, y], np.float64)
        self.informViewBoundsChanged()
        self.update()

    def getData(self) -> tuple[Floats, Floats]:
        return self._xy[0], self._xy[1]

    def clear(self) -> None:
        if self._xy.size:
            self.setData([], [])

    def setPen(self, pen: QPen) -> None:
        self._pen, self._sprite = QPen(pen), QPixmap()
        self._pen.setWidthF(pen.widthF() / pixel_ratio())  # it is given in device pixels

    def set_style(self, brush: QBrush, size: float) -> None:
        if (brush, size) != (self._brush, self._size):
            self._brush, self._size, self._sprite = brush, size, QPixmap()

    def dataBounds(self, axis: int, frac: float = 1, orthoRange: Any = None) -> tuple[Any, Any]:
        known = self._xy[axis, np.isfinite(self._xy).all(axis=0)]
        return (known.min(), known.max()) if len(known) else (None, None)

    def pixelPadding(self) -> float:
        return self._size / 2

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def mouseClickEvent(self, event: Any) -> None:
        if self.clickable and self._xy.size:
            offsets = self._mapped(self.sceneTransform()) - event.scenePos().toTuple()
            distances = np.nan_to_num(np.hypot(*offsets.T), nan=np.inf)
            if distances.min() <= _REACH:
                event.accept()
                self.clicked.emit(int(distances.argmin()))

    def paint(self, painter: QPainter, *_: object) -> None:
        if not self._xy.size:
            return
        transform, margin = painter.transform(), self._size
        area = transform.mapRect(self.boundingRect()).adjusted(-margin, -margin, margin, margin)
        places = self._mapped(transform)
        seen = (places >= area.topLeft().toTuple()) & (places <= area.bottomRight().toTuple())
        places = places[seen[:, 0] & seen[:, 1]]
        painter.resetTransform()
        if self._exportOpts is not False:
            self._paint_shapes(painter, places)
            return
        ratio = painter.device().devicePixelRatioF()
        if self._sprite.isNull() or self._sprite.devicePixelRatio() != ratio:
            self._sprite = self._make_sprite(ratio)
        self._fragments.resize(len(places))
        fragments, side = self._fragments.ndarray(), self._sprite.width()
        fragments[:, :2], fragments[:, 2:] = places, (0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1)
        if len(places):
            painter.drawPixmapFragments(*self._fragments.drawargs(), self._sprite)  # type: ignore[call-arg]

    def _mapped(self, to: QTransform) -> Floats:
        return self._xy.T * (to.m11(), to.m22()) + (to.dx(), to.dy())

    def _make_sprite(self, ratio: float) -> QPixmap:
        side = math.ceil((self._size + self._pen.widthF()) * ratio)
        sprite = QPixmap(side, side)
        sprite.setDevicePixelRatio(ratio)
        sprite.fill(Qt.GlobalColor.transparent)
        with QPainter(sprite) as painter:
            self._paint_shapes(painter, np.full((1, 2), side / ratio / 2))
        return sprite

    def _paint_shapes(self, painter: QPainter, places: Floats) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(self._brush)
        radius, cross = self._size / 2, self._symbol == "x"
        pen = QPen(self._brush, radius / 2.5) if cross else QPen(self._pen)
        pen.setCosmetic(False)
        painter.setPen(pen)
        for x, y in places.tolist():
            if cross:
                for arm in QPointF(radius, radius) * 0.7, QPointF(radius, -radius) * 0.7:
                    painter.drawLine(QPointF(x, y) - arm, QPointF(x, y) + arm)
            else:
                painter.drawEllipse(QPointF(x, y), radius, radius)
