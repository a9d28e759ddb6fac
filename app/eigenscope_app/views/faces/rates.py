"""Every method's rate on the same split, side by side. A click turns to that method."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from eigenscope.labs.faces import METHODS, OWN_STEPS
from eigenscope.labs.faces.result import FacesResult
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.widgets.boxes import hbox
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.plots.plot import brush


class RateCard(QAbstractButton):
    def __init__(self, method: str, color: str) -> None:
        super().__init__()
        self.color = color
        self.rate: float | None = None
        self.current = self.stale = False
        self.setText(METHODS[method])
        self.setObjectName(f"rate.{method}")
        self.setToolTip(tr("Turn to this method, with its own steps."))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(120, 2 * self.fontMetrics().height() + 12)

    def paintEvent(self, event: QPaintEvent) -> None:
        inside = QRectF(self.rect()).adjusted(8, 5, -8, -5)
        line = inside.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                QColor(self.color if self.current or self.hasFocus() else theme().border)
            )
            painter.setBrush(brush(self.color, 0.1 * self.current))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            painter.setPen(QColor(theme().text if self.current else theme().muted))
            elide = Qt.TextElideMode.ElideRight
            painter.drawText(
                inside, self.fontMetrics().elidedText(self.text(), elide, int(inside.width()))
            )
            if self.rate is None:
                return
            painter.setOpacity(0.35 if self.stale else 1)
            font = painter.font()
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(QColor(theme().text))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            painter.drawText(inside, corner, f"{self.rate:.1f}%")
            length = inside.width() - painter.fontMetrics().horizontalAdvance(" 100.0%")
            for color, share in (theme().border, 1), (self.color, self.rate / 100):
                bar = QRectF(inside.left(), inside.top() + 1.35 * line, length * share, line / 3)
                painter.fillRect(bar, QColor(color))


class Rates(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        row = hbox(self, margins=(8, 2, 8, 2), spacing=None)
        self.cards = {name: RateCard(name, theme().category(i)) for i, name in enumerate(METHODS)}
        for method, card in self.cards.items():
            card.clicked.connect(lambda _, name=method: host.set_params(method=name, **OWN_STEPS))
            row.addWidget(card, 1)

    def draw(self, result: FacesResult) -> None:
        """A rate that is still to come stays as it was, faded."""
        for method, card in self.cards.items():
            card.current, card.stale = method == result.method, method not in result.rates
            card.rate = result.rates.get(method, card.rate)
            card.setAccessibleDescription("" if card.stale else f"{card.rate:.1f}%")
            card.update()
