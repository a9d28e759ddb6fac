"""Light, dark or as the system is; and presentation mode."""

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtWidgets import QApplication

from eigenscope_app.style import apply_theme
from eigenscope_app.theme import theme

_PRESENTATION_SCALE = 1.45


class Appearance(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.presenting = False
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    @property
    def scheme(self) -> str:
        return str(QSettings().value("theme", "system"))

    def set_scheme(self, scheme: str) -> None:
        QSettings().setValue("theme", scheme)
        self._apply()

    def set_presenting(self, presenting: bool) -> None:
        self.presenting = presenting
        self._apply()

    def _apply(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = {"dark": True, "light": False}.get(self.scheme, system_is_dark)
        scale = _PRESENTATION_SCALE if self.presenting else 1.0
        if not app.styleSheet() or (dark, scale) != (theme().dark, theme().scale):
            apply_theme(app, dark, scale)
            self.changed.emit()
