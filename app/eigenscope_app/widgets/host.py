"""What a view, or a widget in it, may ask of whoever shows it."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from eigenscope.workflow.setup import Edit, Input, Setup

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
