"""Drawing a result with no display, by the same view that the window uses."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from eigenscope.workflow.result import Export, Result
from eigenscope.workflow.setup import Edit, Input, Setup
from eigenscope_app.figure_export import save_figure, settle_layout
from eigenscope_app.style import apply_theme
from eigenscope_app.views.base import make_view

T = TypeVar("T")

FIGURE_SIZE = QSize(1800, 1200)


class HeadlessHost:
    """A host for a picture that nobody will touch: it computes on the spot and changes nothing."""

    def __init__(self, setup: Setup[Any]) -> None:
        self.setup = setup

    def set_params(self, **values: Any) -> None: ...

    def set_edits(self, edits: Sequence[Edit]) -> None: ...

    def begin_drag(self) -> None: ...

    def end_drag(self) -> None: ...

    def open_input(self, input: Input) -> None: ...

    def compute(self, key: str, work: Callable[[], T], done: Callable[[T], object]) -> None:
        done(work())

    def shared(self, key: str, make: Callable[[], T]) -> T:
        return make()


def picture_exports(
    setup: Setup[Any], result: Result, state: Mapping[str, Any]
) -> tuple[Export, ...]:
    """The main figure, and whatever else the lab's view writes."""
    if QApplication.instance() is None:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        qInstallMessageHandler(_unless_about_offscreen)
        apply_theme(QApplication([]), dark=False)
    view = make_view(setup.lab, HeadlessHost(setup))
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.resize(FIGURE_SIZE / 2)
    view.show()
    view.draw(result)
    view.restore(state)
    settle_layout(view)
    QApplication.processEvents()
    figure = Export("figure", "", (".png",), partial(save_figure, view, FIGURE_SIZE))
    return (figure, *view.exports(result))


def _unless_about_offscreen(kind: object, context: object, message: str) -> None:
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)
