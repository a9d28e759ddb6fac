"""How much each column weighs in each component."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from eigenscope.arrays import Floats
from eigenscope.labs.pca.result import PcaResult
from eigenscope.subspace.table_pca import component_name
from eigenscope.text import tr
from eigenscope_app.theme import LIGHT, theme
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.legend import ColorBar

_CENTRE = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class LoadingsPage(QWidget):
    """A grid of as many components as fit, by as many of the heaviest columns as fit."""

    def __init__(self) -> None:
        super().__init__()
        self.axes: Floats = np.empty((0, 0))
        self.bar = ColorBar()
        column = QVBoxLayout(self)
        column.addStretch()
        column.addWidget(self.bar)

    def draw(self, result: PcaResult) -> None:
        self.axes, self._names, self._kept = result.model.axes[:24], result.data.names, result.kept
        title = tr("Linear loading") if result.model.kernel else tr("Loading")
        self._scale = ColorScale.fit(self.axes, True, title, tail=0)
        self.bar.set_scale(self._scale)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.axes.size:
            return
        metrics = self.fontMetrics()
        line, tall = metrics.height(), self.bar.y() - 2 * metrics.height() - 8
        weight = (self.axes[: self._kept] ** 2).sum(axis=0)
        rows = np.sort(np.argsort(-weight)[: max(1, tall // (line + 2))])
        names = [self._names[row] for row in rows]
        margin = min(self.width() // 3, max(map(metrics.horizontalAdvance, names))) + 16
        wide = self.width() - margin - 12
        cells = self.axes[: max(1, wide // metrics.horizontalAdvance(" −0.00 ")), rows]
        across, down = min(wide / len(cells), 8 * line), min(tall / len(rows), 5 * line)
        left = margin + (wide - across * len(cells)) / 2
        top = line + 8 + (tall - down * len(rows)) / 2
        colors = self._scale.rgb(cells).tolist()
        with QPainter(self) as painter:
            painter.setPen(QColor(theme().text))
            for row, name in enumerate(names):
                text = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, margin - 14)
                painter.drawText(QRectF(0, top + row * down, left - 8, down), _RIGHT, text)
            if len(rows) < len(self._names):
                note = tr(
                    "The {shown} heaviest of {count} columns",
                    shown=len(rows),
                    count=len(self._names),
                )
                painter.drawText(
                    QRectF(0, top + len(rows) * down, self.width(), line), _CENTRE, note
                )
            for index, column in enumerate(cells):
                x = left + index * across
                painter.setPen(QColor(theme().text if index < self._kept else theme().neutral))
                painter.drawText(
                    QRectF(x, top - line - 4, across, line), _CENTRE, component_name(index)
                )
                for row, value in enumerate(column):
                    cell, color = (
                        QRectF(x, top + row * down, across - 2, down - 2),
                        QColor(*colors[index][row]),
                    )
                    painter.fillRect(cell, color)
                    strong = abs(value) > 0.6 * self._scale.high
                    painter.setPen(QColor(LIGHT.canvas if strong else LIGHT.text))
                    painter.drawText(cell, _CENTRE, f"{value:z.2f}".replace("-", "−"))
