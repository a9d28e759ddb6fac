"""Dressing the application in the current theme."""

from dataclasses import asdict
from functools import cache
from string import Template

from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from eigenscope_app.theme import set_theme, theme
from eigenscope_resources import ICONS, ROOT


def apply_theme(app: QApplication, dark: bool, scale: float = 1.0) -> None:
    set_theme(dark, scale)
    colors = theme()
    role = QPalette.ColorRole
    palette = QPalette(QColor(colors.field), QColor(colors.window))
    for color, roles in (
        (colors.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (colors.field, (role.Base, role.Button, role.ToolTipBase)),
        (colors.accent, (role.Highlight, role.Accent, role.Link)),
        (colors.canvas, (role.HighlightedText,)),
        (colors.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in role.WindowText, role.Text, role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colors.neutral))
    font = QFont(_system_font())
    font.setPointSizeF(font.pointSizeF() * scale)
    app.setFont(font)
    app.setPalette(palette)
    tint = "rgba({}, {}, {}, 38)".format(*QColor(colors.accent).getRgb())  # type: ignore[misc]
    sheet = Template((ROOT / "style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(colors), tint=tint, icons=ICONS.as_posix()))


def pixel_ratio() -> float:
    """Device pixels to one of the layout's: 2 on a high-density screen."""
    return QApplication.primaryScreen().devicePixelRatio()


@cache
def _system_font() -> QFont:
    QApplication.setStyle("Fusion")  # the one style that takes a style sheet alike everywhere
    return QApplication.font()
