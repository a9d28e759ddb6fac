"""A titled picture that zooms and pans, alone or in step with others.

Pixel coordinates are OpenCV's: x runs right, y runs down, and pixel centres are whole numbers.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from eigenscope.arrays import Array
from eigenscope.text import tr
from eigenscope_app.theme import theme

_FORMATS = {
    1: QImage.Format.Format_Grayscale8,
    3: QImage.Format.Format_RGB888,
    4: QImage.Format.Format_RGBA8888,
}
_MARGIN = 4
_MOST_ZOOM = 1e4
_LARGEST_PIXEL = 64  # on screen, at full zoom


class Patch(NamedTuple):
    """Part of a picture. Each of its pixels stands for shrink × shrink of the picture's."""

    pixels: Array  # uint8 or uint16; grey, RGB or RGBA
    left: int
    top: int
    shrink: int


Source = Callable[[QRect, int], Patch]  # covers the rectangle, shrunk by about that power of two


def to_qimage(pixels: Array) -> QImage:
    """A copy, ready to paint, of uint8 or uint16 pixels (h, w) or (h, w, 1, 3 or 4)."""
    data = np.atleast_3d(pixels >> 8 if pixels.dtype == np.uint16 else pixels)
    data = np.ascontiguousarray(data, np.uint8)
    height, width, channels = data.shape
    image = QImage(data.data, width, height, width * channels, _FORMATS[channels])
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


class Pyramid:
    """The source for an array: it is halved only as often as it is ever seen."""

    def __init__(self, image: Array) -> None:
        self.levels = [image]

    def __call__(self, area: QRect, shrink: int) -> Patch:
        while 1 << len(self.levels) <= shrink and min(self.levels[-1].shape[:2]) > 1:
            import cv2

            height, width = (side // 2 for side in self.levels[-1].shape[:2])
            even = self.levels[-1][: 2 * height, : 2 * width]
            self.levels.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        level = min(shrink.bit_length(), len(self.levels)) - 1
        left, top, right, bottom = (edge >> level for edge in area.getCoords())  # type: ignore[attr-defined]
        pixels = self.levels[level][top : bottom + 1, left : right + 1]
        return Patch(pixels, left << level, top << level, 1 << level)


class ImageCamera(QObject):
    """The point at the middle of the view, as shares of the picture's sides, and a zoom from 1."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.place = (0.5, 0.5, 1.0)

    def move(self, place: Sequence[float] = (0.5, 0.5, 1.0)) -> None:
        x, y, zoom = np.clip(np.nan_to_num(place), (0, 0, 1), (1, 1, _MOST_ZOOM)).tolist()
        self.place = (x, y, zoom)
        self.changed.emit()


class ImagePane(QWidget):
    """Panes that share a `camera` zoom and pan together. Only the pixels in sight are fetched."""

    clicked = Signal(float, float)

    def __init__(self, title: str = "", camera: ImageCamera | None = None) -> None:
        super().__init__()
        self.title = title
        self.camera = camera or ImageCamera()
        self.camera.changed.connect(self.update)
        self.source: Source | None = None
        self.image_size = QSize(1, 1)
        self._overlay: Callable[[QPainter, float], object] | None = None
        self._fetched: dict[Source, tuple[tuple[QRect, int], Patch, QImage]] = {}
        self._grip: QPointF | None = None
        self._panning = False
        self.setMinimumSize(80, 70)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName(title)
        self.setStatusTip(tr("Scroll to zoom, drag to pan, double-click to fit."))

    def set_title(self, title: str) -> None:
        self.title = title
        self.update()

    def set_image(self, image: Array) -> None:
        """Show uint8 or uint16 pixels: grey, RGB or RGBA. The same array again costs nothing."""
        if not (isinstance(self.source, Pyramid) and self.source.levels[0] is image):
            self.set_source(Pyramid(image), image.shape)

    def set_source(self, source: Source, shape: tuple[int, ...]) -> None:
        """Show a picture of `shape` (h, w, …) whose pixels are worked out on demand."""
        if source != self.source:
            self.source, self.image_size = source, QSize(shape[1], shape[0])
            self.update()

    def set_overlay(self, paint: Callable[[QPainter, float], object] | None) -> None:
        """`paint(painter, scale)` draws in pixel coordinates, each `scale` screen units wide."""
        self._overlay = paint
        self.update()

    def to_widget(self) -> QTransform:
        """From pixel coordinates to this widget's."""
        room, size = self._room(), self.image_size
        x, y, zoom = self.camera.place
        scale = zoom * min(room.width() / size.width(), room.height() / size.height())

        def start(middle: float, low: float, span: float, length: float) -> float:
            if length <= span:
                return low + (span - length) / 2
            return low + min(0.0, max(span - length, span / 2 - middle * length))

        left = start(x, room.left(), room.width(), scale * size.width())
        top = start(y, room.top(), room.height(), scale * size.height())
        return QTransform(scale, 0, 0, scale, left + scale / 2, top + scale / 2)

    def to_pixel(self, position: QPointF) -> QPointF:
        return self.to_widget().inverted()[0].map(position)

    def picture_rect(self) -> QRectF:
        """Where in this widget the picture shows."""
        whole = QRectF(-0.5, -0.5, self.image_size.width(), self.image_size.height())
        return self.to_widget().mapRect(whole).intersected(self._room())

    def patch(self, source: Source) -> tuple[Patch, QImage]:
        """What `source` has for the part of the picture in sight."""
        transform = self.to_widget()
        seen = transform.inverted()[0].mapRect(self.picture_rect()).translated(0.5, 0.5)
        area = seen.toAlignedRect().intersected(QRect(QPoint(), self.image_size))
        halvings = 0.2 - math.log2(transform.m11() * self.devicePixelRatioF())
        request = (area, 1 << max(0, math.floor(halvings)))
        fetched = self._fetched.pop(source, None)
        if fetched is None or fetched[0] != request:
            patch = source(*request)
            fetched = (request, patch, to_qimage(patch.pixels))
        # The one before is kept too, for a pane that shows two sources at once.
        self._fetched = dict([*self._fetched.items(), (source, fetched)][-2:])
        return fetched[1:]

    def paint_picture(self, painter: QPainter) -> None:
        if self.source is not None:
            self.paint_source(painter, self.source)

    def paint_source(self, painter: QPainter, source: Source) -> None:
        patch, image = self.patch(source)
        corner = QPointF(patch.left - 0.5, patch.top - 0.5)
        target = self.to_widget().mapRect(QRectF(corner, image.size().toSizeF() * patch.shrink))
        # Close up, pixels stay square, so that they can be counted.
        smooth = self.to_widget().m11() < 2
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        painter.drawImage(target, image)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.source is None:
            return
        with QPainter(self) as painter:
            picture = self.picture_rect()
            paint_title(painter, self, self.title, picture)
            painter.setClipRect(picture)
            self.paint_picture(painter)
            if self._overlay is not None:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setTransform(self.to_widget(), combine=True)
                self._overlay(painter, self.to_widget().m11())

    def wheelEvent(self, event: QWheelEvent) -> None:
        most = max(1.0, _LARGEST_PIXEL / self.to_widget().m11())
        factor = min(1.25 ** (event.angleDelta().y() / 120), most)
        anchor, middle = self.to_pixel(event.position()), self.to_pixel(self._room().center())
        self._look_at(anchor + (middle - anchor) / factor, self.camera.place[2] * factor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip, self._panning = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            return
        shift = event.position() - self._grip
        self._panning |= shift.manhattanLength() >= QApplication.startDragDistance() / 2
        if self._panning:
            self._grip = event.position()
            self._look_at(self.to_pixel(self._room().center() - shift), self.camera.place[2])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        still = self._grip is not None and not self._panning
        self._grip = None
        left = event.button() == Qt.MouseButton.LeftButton
        if still and left and self.picture_rect().contains(event.position()):
            pixel = self.to_pixel(event.position())
            self.clicked.emit(pixel.x(), pixel.y())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.camera.move()

    def _look_at(self, pixel: QPointF, zoom: float) -> None:
        size = self.image_size
        self.camera.move(
            ((pixel.x() + 0.5) / size.width(), (pixel.y() + 0.5) / size.height(), zoom)
        )

    def _room(self) -> QRectF:
        top = title_height(self) if self.title else _MARGIN
        return QRectF(self.rect()).adjusted(_MARGIN, top, -_MARGIN, -_MARGIN)


def title_height(widget: QWidget) -> int:
    return widget.fontMetrics().height() + 8


def paint_title(painter: QPainter, widget: QWidget, title: str, picture: QRectF) -> None:
    """Write `title` just above `picture`, from its left edge if there is room."""
    painter.save()
    font = painter.font()
    font.setWeight(font.Weight.DemiBold)
    painter.setFont(font)
    painter.setPen(QColor(theme().text))
    metrics, right = painter.fontMetrics(), widget.width() - _MARGIN
    text = metrics.elidedText(title, Qt.TextElideMode.ElideRight, right - _MARGIN)
    left = min(picture.left(), right - metrics.horizontalAdvance(text))
    painter.drawText(QPointF(left, picture.top() - 4 - metrics.descent()), text)
    painter.restore()
