"""A message above the picture, in place of a modal box."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

from eigenscope.text import tr
from eigenscope_app.widgets.boxes import hbox
from eigenscope_app.widgets.icons import icon
from eigenscope_app.widgets.rows import selectable_label

_MOST_CHARACTERS = 600


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.label = selectable_label()
        self.buttons: list[QPushButton] = []
        self._failure = False
        self._close = QToolButton()
        self._close.setAccessibleName(tr("Dismiss"))
        self._close.clicked.connect(self.hide)
        self._row = hbox(self, (self.label, 1), self._close, margins=(14, 6, 8, 6), spacing=None)
        self.hide()

    def say_failure(self, text: str) -> None:
        self.say(text)
        self._failure = True

    def withdraw_failure(self) -> None:
        if self._failure:
            self.hide()

    def say(self, text: str, actions: Mapping[str, Callable[[], object]] | None = None) -> None:
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons, self._failure = [], False
        for label, act in (actions or {}).items():
            button = QPushButton(label)
            button.clicked.connect(self.hide)
            button.clicked.connect(lambda *_, act=act: act())
            self._row.insertWidget(self._row.count() - 1, button)
            self.buttons.append(button)
        self._close.setIcon(icon("close"))
        self.label.setText(text[:_MOST_CHARACTERS])
        self.show()
