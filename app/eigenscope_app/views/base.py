"""What a lab's view is."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from eigenscope.workflow.result import Export, Result
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.controls.toolstrip import ToolStrip
from eigenscope_app.widgets.host import Host

R = TypeVar("R", bound=Result)


class View(QWidget, Generic[R]):
    """Draws a frozen result. It holds how things are looked at, and no analysis."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setProperty("canvas", True)
        self.column = vbox(self)

    def draw(self, result: R) -> None:
        raise NotImplementedError

    def state(self) -> dict[str, Any]:
        """Display choices and camera, as JSON values, for projects and lessons."""
        return {k: v for strip in self.findChildren(ToolStrip) for k, v in strip.state().items()}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Called after a `draw`. Keys may be missing."""
        restored: list[ToolStrip] = []
        # Turning a page may build more strips.
        while strips := [s for s in self.findChildren(ToolStrip) if s not in restored]:
            for strip in strips:
                strip.restore(state)
            restored += strips

    def take_files(self, paths: Sequence[Path]) -> bool:
        """First refusal of dropped files; True if this view has dealt with them."""
        return False

    def exports(self, result: R) -> tuple[Export, ...]:
        """Files that need Qt to write, such as a PDF report. They run on the UI thread."""
        return ()


def make_view(lab: str, host: Host) -> View[Any]:
    view: View[Any] = import_module(f"eigenscope_app.views.{lab}").VIEW(host)
    return view
