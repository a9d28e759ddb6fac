"""Rows and columns of widgets, with no margins or gaps unless they are asked for."""

from functools import partial

from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

STRETCH = None


def _box(
    direction: QBoxLayout.Direction,
    parent: QWidget | None,
    *children: QWidget | QLayout | tuple[QWidget | QLayout, int] | None,
    margins: tuple[int, int, int, int] = (0, 0, 0, 0),
    spacing: int | None = 0,
) -> QBoxLayout:
    """A child may come with its stretch factor. A `spacing` of None is the style's."""
    box = QBoxLayout(direction, parent)
    box.setContentsMargins(*margins)
    box.setSpacing(-1 if spacing is None else spacing)
    for child, stretch in (each if isinstance(each, tuple) else (each, 0) for each in children):
        if child is None:
            box.addStretch()
        elif isinstance(child, QLayout):
            box.addLayout(child, stretch)
        else:
            box.addWidget(child, stretch)
    return box


hbox = partial(_box, QBoxLayout.Direction.LeftToRight)
vbox = partial(_box, QBoxLayout.Direction.TopToBottom)
