"""Line icons, tinted to suit the theme."""

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from eigenscope_app.theme import theme
from eigenscope_resources import ICONS

_PIXELS = 96  # enough for a 24-point icon on the densest screens


def icon(name: str) -> QIcon:
    return _tinted(name, theme().text, theme().accent)


@cache
def _tinted(name: str, color: str, checked_color: str) -> QIcon:
    drawing = (ICONS / f"{name}.svg").read_text(encoding="utf-8")
    result = QIcon()
    for state, shade in (QIcon.State.Off, color), (QIcon.State.On, checked_color):
        pixmap = QPixmap(_PIXELS, _PIXELS)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            QSvgRenderer(QByteArray(drawing.replace("currentColor", shade).encode())).render(
                painter
            )
        result.addPixmap(pixmap, state=state)
    return result
