"""Small pictures of one size, in the grid that shows them largest."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from eigenscope.arrays import Array
from eigenscope_app.theme import theme
from eigenscope_app.widgets.image_pane import paint_title, title_height, to_qimage


def shade(patterns: Array) -> Array:
    """Signed patterns (n, h, w, …) as uint8: mid-grey is zero, and each has its own contrast."""
    largest = np.abs(patterns).max(axis=tuple(range(1, patterns.ndim)), keepdims=True)
    return (128 + 127 * patterns / np.where(largest > 0, largest, 1)).astype(np.uint8)


class Tiles(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self.images: Array = np.zeros((0, 1, 1), np.uint8)
        self.captions: Sequence[str] = ()
        self.columns: int | None = None  # None: whatever number shows them largest
        self._sheet = QImage()
        self.setMinimumSize(80, 70)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName(title)

    def set_patterns(self, patterns: Array) -> None:
        self.set_images(shade(patterns))

    def set_images(self, images: Array, captions: Sequence[str] = ()) -> None:
        """`images` is uint8 or uint16 (n, h, w[, channels])."""
        self.images, self.captions = images, captions
        self._sheet = to_qimage(images.reshape(-1, *images.shape[2:]))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        count, height, width = self.images.shape[:3]
        if not count:
            return
        room = QRectF(self.rect()).adjusted(4, title_height(self), -4, 0)
        caption = self.fontMetrics().height() if self.captions else 0

        def fit(columns: int) -> float:
            tall = room.height() / math.ceil(count / columns) - caption
            return min(room.width() / columns / width, tall / height)

        columns = self.columns or max(range(1, count + 1), key=fit)
        across, down = fit(columns) * width, fit(columns) * height
        gap = min(4.0, across / 8)
        left = room.center().x() - (columns * across - gap) / 2
        top = room.center().y() - math.ceil(count / columns) * (down + caption) / 2
        with QPainter(self) as painter:
            paint_title(painter, self, self.title, QRectF(left, top, 1, 1))
            for index in range(count):
                row, column = divmod(index, columns)
                x, y = left + column * across, top + row * (down + caption)
                tile = QRectF(QRectF(x, y, across - gap, down - gap).toRect())
                painter.drawImage(tile, self._sheet, QRectF(0, index * height, width, height))
                painter.setPen(QColor(theme().border))
                painter.drawRect(tile)
                if caption:
                    painter.setPen(QColor(theme().muted))
                    below = QRectF(x - gap, tile.bottom(), across + gap, caption)
                    painter.drawText(below, Qt.AlignmentFlag.AlignCenter, self.captions[index])
