"""What a lab's view is, and what it may ask of whoever shows it."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from eigenscope.labs.result import Export, Result
from eigenscope.labs.setup import Edit, Input, Setup
from eigenscope_app.widgets.toolstrip import ToolStrip

R = TypeVar("R", bound=Result)
T = TypeVar("T")


class Host(Protocol):
    @property
    def setup(self) -> Setup[Any]:
        """The newest settings, which may be ahead of the result on screen."""

    def set_params(self, **values: Any) -> None:
        """Values must lie within their declared ranges."""

    def set_edits(self, edits: Sequence[Edit]) -> None: ...

    def begin_drag(self) -> None:
        """Changes until `end_drag` are one step of undo. Calling it again does nothing."""

    def end_drag(self) -> None: ...

    def open_input(self, input: Input) -> None:
        """Load this input into the current lab, keeping the parameters."""

    def compute(self, key: str, work: Callable[[], T], done: Callable[[T], object]) -> None:
        """Run `work` off the UI thread and hand its value to `done`. Per key, the newest wins."""

    def shared(self, key: str, make: Callable[[], T]) -> T:
        """An object that views have in common and that outlives them, such as the camera."""


class View(QWidget, Generic[R]):
    """Draws a frozen result. It holds how things are looked at, and no analysis."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setProperty("canvas", True)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)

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
