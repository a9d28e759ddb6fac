"""The row of small controls above a picture. They choose how to look, never what to compute."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QComboBox, QLabel, QToolButton, QWidget

from eigenscope_app.widgets.boxes import hbox


class ToolStrip(QWidget):
    """Each control has a `name`: its `objectName`, and its key in `state()`."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("chrome", True)  # left out of exported figures
        self.row = hbox(self, margins=(6, 4, 6, 4), spacing=4)
        self._getters: dict[str, Callable[[], Any]] = {}
        self._setters: dict[str, Callable[[Any], None]] = {}

    def add_button(
        self, name: str, label: str, tip: str, clicked: Callable[[], object]
    ) -> QToolButton:
        button = self._button(name, label, tip)
        button.clicked.connect(lambda: clicked())
        return button

    def add_toggle(
        self, name: str, label: str, tip: str, toggled: Callable[[bool], object], on: bool = False
    ) -> QToolButton:
        button = self._button(name, label, tip)
        button.setCheckable(True)
        button.setChecked(on)
        button.toggled.connect(toggled)
        self._getters[name] = button.isChecked
        self._setters[name] = lambda value: button.setChecked(bool(value))
        return button

    def add_segments(
        self, name: str, labels: Mapping[str, str], chosen: Callable[[str], object]
    ) -> None:
        """One of a few, all in sight; the first starts chosen. Buttons are named `name.key`."""
        group = QButtonGroup(self)
        keys = list(labels)
        for index, key in enumerate(keys):
            button = self._button(f"{name}.{key}", labels[key], "")
            button.setCheckable(True)
            button.setChecked(index == 0)
            group.addButton(button, index)
        group.idToggled.connect(lambda index, on: on and chosen(keys[index]))

        def choose(key: str) -> None:
            if key in keys:
                group.button(keys.index(key)).setChecked(True)

        self._getters[name] = lambda: keys[group.checkedId()]
        self._setters[name] = choose

    def add_menu(
        self, name: str, label: str, labels: Mapping[str, str], chosen: Callable[[str], object]
    ) -> QComboBox:
        """One of many, in a drop-down list. Refill it with `set_options`."""
        if label:
            self.add_label(label)
        box = QComboBox()
        box.setObjectName(name)
        box.setAccessibleName(label or name)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        set_options(box, labels)
        box.currentIndexChanged.connect(lambda: chosen(box.currentData()))
        self.row.addWidget(box)
        self._getters[name] = box.currentData
        self._setters[name] = lambda key: box.setCurrentIndex(max(0, box.findData(key)))
        return box

    def remember(self, name: str, get: Callable[[], Any], put: Callable[[Any], None]) -> None:
        """Keep a display choice that has no control here."""
        self._getters[name], self._setters[name] = get, put

    def add_label(self, text: str = "") -> QLabel:
        label = plain_label(text, "muted")
        self.row.addWidget(label)
        return label

    def add_stretch(self) -> None:
        self.row.addStretch()

    def value(self, name: str) -> Any:
        return self._getters[name]()

    def state(self) -> dict[str, Any]:
        return {name: get() for name, get in self._getters.items()}

    def restore(self, state: Mapping[str, Any]) -> None:
        for name in self._setters.keys() & state.keys():
            self._setters[name](state[name])

    def _button(self, name: str, label: str, tip: str) -> QToolButton:
        button = QToolButton()
        button.setObjectName(name)
        button.setText(label)
        button.setToolTip(tip)
        self.row.addWidget(button)
        return button


def plain_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads its text as HTML. Roles: muted, heading, good, warning, danger."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setProperty("role", role)
    label.setWordWrap(wrap)
    return label


def set_options(box: QComboBox, labels: Mapping[str, str]) -> None:
    """Refill `box` with key → label, keeping its choice if it can, and emitting nothing."""
    shown = [(box.itemData(row), box.itemText(row)) for row in range(box.count())]
    if shown == list(labels.items()):
        return
    current = box.currentData()
    blocked = box.blockSignals(True)
    box.clear()
    for key, label in labels.items():
        box.addItem(label, key)
    box.setCurrentIndex(max(0, box.findData(current)))
    box.blockSignals(blocked)
