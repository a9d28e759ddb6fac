"""One face beside the training faces nearest to it."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from eigenscope.arrays import Array
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.views.faces.marks import paint_frame, paint_wrong
from eigenscope_app.widgets.image_pane import paint_title, title_height, to_qimage

_GAP = 12


class FaceCard(NamedTuple):
    image: Array
    file: str
    caption: str
    right: bool | None = None  # whether it is the person sought, if that is known


class Lineup(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.cards: Sequence[FaceCard] = ()
        self.setMinimumHeight(8 * self.fontMetrics().height())
        self.setAccessibleName(tr("Nearest training faces"))

    def set_cards(self, title: str, cards: Sequence[FaceCard]) -> None:
        """The first card is the face that was looked for."""
        self.title, self.cards = title, cards
        self.setAccessibleDescription(title)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.cards:
            return
        metrics, top = self.fontMetrics(), title_height(self)
        height, width = self.cards[0].image.shape[:2]
        line, slots = metrics.height(), len(self.cards) + 0.8
        room = (self.width() - 16) / slots
        scale = min((room - _GAP) / width, (self.height() - top - 2 * line - 6) / height)
        slot = min(room, max(scale * width + _GAP, 8 * line))
        left = (self.width() - slots * slot) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for index, card in enumerate(self.cards):
                middle = left + slot * (index + (1.3 if index else 0.5))
                tile = QRectF(middle - scale * width / 2, top, scale * width, scale * height)
                painter.drawImage(tile, to_qimage(card.image))
                if not index:
                    paint_title(painter, self, self.title, tile)
                    paint_frame(painter, tile, theme().accent)
                    between = tile.translated(0.9 * slot, 0).adjusted(-slot, 0, slot, 0)
                    painter.setPen(QColor(theme().muted))
                    painter.drawText(between, Qt.AlignmentFlag.AlignCenter, "→")
                    between.setBottom(tile.bottom() + 2 + 2 * line)
                    foot = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
                    painter.drawText(between, foot, tr("distance"))
                elif card.right:
                    paint_frame(painter, tile, theme().model)
                elif card.right is not None:
                    paint_wrong(painter, tile)
                below = QRectF(middle - slot / 2, tile.bottom() + 2, slot, line)
                for text, color in (card.file, theme().text), (card.caption, theme().muted):
                    painter.setPen(QColor(color))
                    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(slot) - 4)
                    painter.drawText(below, Qt.AlignmentFlag.AlignCenter, text)
                    below.translate(0, line)
