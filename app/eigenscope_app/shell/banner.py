"""A message above the picture, in place of a modal box."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

from eigenscope.text import tr
from eigenscope_app.widgets.boxes import hbox
from eigenscope_app.widgets.icons import icon
from eigenscope_app.widgets.naming import named
from eigenscope_app.widgets.rows import selectable_label

_MOST_CHARACTERS = 600

Actions = Mapping[str, Callable[[], object]]


@dataclass(frozen=True, eq=False)
class _Message:
    text: str
    actions: Actions
    failure: bool = False


class Banner(QWidget):
    """It shows the latest notice, or else the latest of the offers that are still unanswered."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.label = selectable_label()
        self.buttons: list[QPushButton] = []
        self._notice: _Message | None = None
        self._offers: dict[str, _Message] = {}
        self._shown: _Message | None = None
        self._close = named("banner.dismiss", QToolButton())
        self._close.setAccessibleName(tr("Dismiss"))
        self._close.clicked.connect(self._dismiss)
        self._row = hbox(self, (self.label, 1), self._close, margins=(14, 6, 8, 6), spacing=None)
        self.hide()

    def say(self, text: str, actions: Actions | None = None, failure: bool = False) -> None:
        self._notice = _Message(text, actions or {}, failure)
        self._update()

    def clear_notice(self) -> None:
        self._notice = None
        self._update()

    def withdraw_failure(self) -> None:
        if self._notice is not None and self._notice.failure:
            self.clear_notice()

    def offer(self, key: str, text: str, actions: Actions) -> None:
        self._offers[key] = _Message(text, actions)
        self._update()

    def withdraw(self, key: str) -> None:
        self._offers.pop(key, None)
        self._update()

    def _answer(self, act: Callable[[], object]) -> None:
        self._dismiss()
        act()

    def _dismiss(self) -> None:
        if self._notice is None and self._offers:
            self._offers.popitem()
        self.clear_notice()

    def _update(self) -> None:
        message = self._notice or next(reversed(self._offers.values()), None)
        if message is self._shown:
            return
        self._shown = message
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = []
        if message is not None:
            for label, act in message.actions.items():
                button = QPushButton(label)
                button.clicked.connect(lambda *_, act=act: self._answer(act))
                self._row.insertWidget(self._row.count() - 1, button)
                self.buttons.append(button)
            self._close.setIcon(icon("close"))
            self.label.setText(message.text[:_MOST_CHARACTERS])
        self.setVisible(message is not None)
