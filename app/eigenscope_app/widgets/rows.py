"""Columns of like widgets that are reused from one result to the next."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QEnterEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QSizePolicy, QWidget

from eigenscope.workflow.result import Note
from eigenscope_app.widgets.controls.toolstrip import plain_label
from eigenscope_app.widgets.listing import ListingView

W = TypeVar("W", bound=QWidget)


class Rows(QWidget, Generic[W]):
    """One widget for each item: `make` creates it, and `fill` puts an item into it."""

    def __init__(
        self,
        make: Callable[[], W],
        fill: Callable[[W, Any], object],
        spacing: int = 3,
        across: bool = False,
    ) -> None:
        super().__init__()
        self._make, self._fill = make, fill
        self._widgets: list[W] = []
        directions = QBoxLayout.Direction
        self._box = QBoxLayout(directions.LeftToRight if across else directions.TopToBottom, self)
        self._box.setContentsMargins(0, 0, 0, 0)
        self._box.setSpacing(spacing)

    @property
    def shown(self) -> list[W]:
        return [widget for widget in self._widgets if not widget.isHidden()]

    def clear(self) -> None:
        for widget in self._widgets:
            widget.hide()
            widget.deleteLater()
        self._widgets = []

    def show_items(self, items: Sequence[Any]) -> None:
        while len(self._widgets) < len(items):
            self._widgets.append(self._make())
            self._box.addWidget(self._widgets[-1])
        for index, widget in enumerate(self._widgets):
            widget.setVisible(index < len(items))
            if index < len(items):
                self._fill(widget, items[index])
        self.setVisible(bool(items))


class _Fact(QWidget):
    """Laid out by hand: in a layout, each new value would lay the whole window out again."""

    def __init__(self) -> None:
        super().__init__()
        self.label, self.value = plain_label(role="muted"), plain_label(wrap=True)
        self.label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
        self.label.setParent(self)
        self.value.setParent(self)

    def fill(self, fact: tuple[str, str]) -> None:
        if fact != (self.label.text(), self.value.text()):
            self.label.setText(fact[0])
            self.value.setText(fact[1])
            self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            QTimer.singleShot(0, self, self._place)  # once the labels have the new font too

    def enterEvent(self, event: QEnterEvent) -> None:
        # Only under the pointer, because selectable text is several times slower to draw.
        self.value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def _place(self) -> None:
        indent = self.label.sizeHint().width() + 6
        room = max(1, self.width() - indent)
        height = max(self.value.heightForWidth(room), self.label.sizeHint().height())
        self.label.setGeometry(0, 0, indent, height)
        self.value.setGeometry(indent, 0, room, height)
        if height != self.minimumHeight():
            self.setFixedHeight(height)


def fact_rows() -> Rows[_Fact]:
    """For pairs of a label and a value."""
    return Rows(_Fact, _Fact.fill)


def note_rows() -> Rows[QLabel]:
    return Rows(selectable_label, _fill_note, spacing=5)


def listing_rows(
    most_rows: int = 12, choose: Callable[..., object] | None = None
) -> Rows[ListingView]:
    return Rows(lambda: ListingView(most_rows, choose), ListingView.show_listing)


def selectable_label(role: str = "") -> QLabel:
    """It wraps, and never widens its dock."""
    label = plain_label(role=role, wrap=True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    policy = label.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    label.setSizePolicy(policy)
    return label


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def _fill_note(label: QLabel, note: Note) -> None:
    label.setText(note.text)
    set_role(label, note.level)
