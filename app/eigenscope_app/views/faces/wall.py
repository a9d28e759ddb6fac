"""A wall of faces that fills the room it has, and scrolls once they would get too small."""

import html
import math

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from eigenscope.arrays import Indices
from eigenscope.files.images.faces import Faces
from eigenscope.labs.faces.result import FacesResult
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.views.faces.marks import paint_frame, paint_wrong
from eigenscope_app.widgets.image_pane import to_qimage

_NARROWEST, _WIDEST = 26, 150  # of a cell
_GAP, _MARGIN = 2, 8


class Wall(QAbstractScrollArea):
    picked = Signal(int)  # a row of the set

    def __init__(self) -> None:
        super().__init__()
        self.result: FacesResult | None = None
        self.shown: Indices = np.zeros(0, np.int64)  # positions among the test faces
        self.selected: int | None = None
        self._columns, self._across, self._down = 1, 1, 1
        self._thumbnails: dict[int, QImage] = {}
        self._thumbnails_of: object = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setAccessibleName(tr("Test faces"))
        self.setStatusTip(tr("Click a face to see the training faces nearest to it."))

    @property
    def rows(self) -> Indices:
        return self.result.recognition.split.test[self.shown] if self.result else self.shown

    def set_faces(self, result: FacesResult, shown: Indices, selected: int | None) -> None:
        self.result, self.shown, self.selected = result, shown, selected
        self._arrange()
        self.viewport().update()

    def tile(self, place: int) -> QRect:
        line, column = divmod(place, self._columns)
        left = (self.viewport().width() - self._columns * self._across + _GAP) // 2
        top = line * self._down - self.verticalScrollBar().value()
        return QRect(left + column * self._across, top, self._across - _GAP, self._down - _GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme().canvas))
            if self.result is None:
                return
            rows, correct = self.rows.tolist(), self.result.recognition.correct[self.shown]
            faces = self.result.recognition.faces
            width = self._across * painter.deviceTransform().m11()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for place in self._in_sight():
                tile = self.tile(place)
                painter.drawImage(tile, self._thumbnail(faces, rows[place], width))
                if not correct[place]:
                    paint_wrong(painter, QRectF(tile))
                if rows[place] == self.selected:
                    paint_frame(painter, QRectF(tile.adjusted(-2, -2, 2, 2)), theme().accent, 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self._place_at(event.position().toPoint())) is not None:
            self.picked.emit(int(self.rows[place]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        steps |= {Qt.Key.Key_Up: -self._columns, Qt.Key.Key_Down: self._columns}
        step = steps.get(Qt.Key(event.key()))
        if step is None or not len(self.shown):
            super().keyPressEvent(event)
            return
        place = min(max(int((self.rows == self.selected).argmax()) + step, 0), len(self.shown) - 1)
        tile, bar = self.tile(place), self.verticalScrollBar()
        below = tile.bottom() + _GAP - self.viewport().height()
        bar.setValue(bar.value() + min(tile.top(), max(below, 0)))
        self.picked.emit(int(self.rows[place]))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip or not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        place, text = self._place_at(event.pos()), ""
        if place is not None and self.result is not None:
            file = self.result.recognition.faces.files[self.rows[place]]
            text = f"<nobr>{html.escape(file)}</nobr>"
        QToolTip.showText(event.globalPos(), text, self)
        return True

    def _arrange(self) -> None:
        if self.result is None:
            return
        height, width = self.result.recognition.faces.images.shape[1:3]
        tallness = min(max(height / width, 0.25), 4)
        room, count = self.viewport().width() - 2 * _MARGIN, max(len(self.shown), 1)
        columns = np.arange(1, max(room // round(_NARROWEST * theme().scale), 1) + 1)
        fitting = np.minimum(room / columns, self.height() / np.ceil(count / columns) / tallness)
        self._across = int(min(max(fitting.max(), room / columns[-1], 4), _WIDEST))
        self._columns = max(room // self._across, 1)
        self._down = max(int(self._across * tallness), 4)
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, math.ceil(count / self._columns) * self._down - self.height()))
        bar.setPageStep(self.height())
        bar.setSingleStep(self._down // 2)

    def _in_sight(self) -> range:
        top = self.verticalScrollBar().value()
        first, last = top // self._down, (top + self.height()) // self._down
        return range(first * self._columns, min((last + 1) * self._columns, len(self.shown)))

    def _place_at(self, point: QPoint) -> int | None:
        return next((place for place in self._in_sight() if self.tile(place).contains(point)), None)

    def _thumbnail(self, faces: Faces, row: int, width: float) -> QImage:
        """Halved until it is about `width` device pixels wide, so that it scales cleanly."""
        halvings = max(0, math.floor(math.log2(faces.images.shape[2] / width)))
        if self._thumbnails_of != (faces, halvings):
            self._thumbnails_of, self._thumbnails = (faces, halvings), {}
        if row not in self._thumbnails:
            image, smooth = to_qimage(faces.images[row]), Qt.TransformationMode.SmoothTransformation
            self._thumbnails[row] = image.scaledToWidth(image.width() >> halvings, smooth)
        return self._thumbnails[row]
