"""TeX set as outlines by Matplotlib's mathtext, crisp at any size and in any theme."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from eigenscope.errors import InputError
from eigenscope.text import tr
from eigenscope_app.theme import theme

_EM = 100.0
_GAP = 45.0  # between lines, in the same units


def typeset(formula: str) -> list[QPainterPath]:
    """An outline for each line. Importing Matplotlib is slow: call this off the UI thread."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path
    from matplotlib.textpath import TextPath

    font = FontProperties(math_fontfamily="stix")
    outlines = []
    for line in filter(str.strip, formula.splitlines()):
        try:
            glyphs = TextPath((0, 0), f"${line.strip()}$", _EM, font)
        except ValueError as error:
            raise InputError(tr("Cannot typeset the formula {tex}", tex=line)) from error
        outline = QPainterPath()
        outline.setFillRule(Qt.FillRule.WindingFill)
        steps = {Path.MOVETO: outline.moveTo, Path.LINETO: outline.lineTo}
        steps |= {Path.CURVE3: outline.quadTo, Path.CURVE4: outline.cubicTo}  # type: ignore[dict-item]
        for points, code in glyphs.iter_segments(simplify=False):
            if code in steps:
                steps[code](*(points.reshape(-1, 2) * (1, -1)).ravel().tolist())
        outlines.append(outline.translated(-outline.boundingRect().topLeft()))
    return outlines


class Formula(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[QPainterPath] = ()
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def set_lines(self, lines: Sequence[QPainterPath]) -> None:
        self.lines = lines
        self.setVisible(bool(lines))
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        height = sum(line.boundingRect().height() + _GAP for line in self.lines) + _GAP
        return round(height * self._scale(width))

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(self.width()))

    def _scale(self, width: int) -> float:
        widest = max((line.boundingRect().width() for line in self.lines), default=0)
        return min(1.3 * self.fontMetrics().height() / _EM, width / (widest + 2 * _GAP))

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = self._scale(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme().canvas))
            painter.drawRoundedRect(self.rect(), 6, 6)
            painter.scale(scale, scale)
            y = _GAP
            for line in self.lines:
                box = line.boundingRect()
                centred = line.translated((self.width() / scale - box.width()) / 2, y)
                painter.fillPath(centred, QColor(theme().text))
                y += box.height() + _GAP
