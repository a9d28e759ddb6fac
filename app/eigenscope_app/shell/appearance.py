"""Light, dark or as the system is; and presentation mode."""

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from eigenscope_app.style import apply_theme
from eigenscope_app.theme import theme

_PRESENTATION_SCALES = (1.15, 1.45)
_NARROWEST_WINDOW = 1024  # pixels that hold the lesson, the picture and the controls at scale 1


class Appearance(QObject):
    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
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

    def _presentation_scale(self) -> float:
        """As large as the window has room for."""
        least, most = _PRESENTATION_SCALES
        return min(max(self._window.width() / _NARROWEST_WINDOW, least), most)

    def _apply(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = {"dark": True, "light": False}.get(self.scheme, system_is_dark)
        scale = self._presentation_scale() if self.presenting else 1.0
        if not app.styleSheet() or (dark, scale) != (theme().dark, theme().scale):
            apply_theme(app, dark, scale)
            self.changed.emit()
