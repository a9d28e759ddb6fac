"""Progress, previews and cancellation of long work.

Algorithms call `progress` or `checkpoint` as they go. Outside `Task.run` these do nothing, so no
function needs a handle among its arguments.
"""

import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")

_GLIMPSE_SECONDS = 0.4


class Cancelled(BaseException):
    """Unwinds a cancelled task. Not an `Exception`, so that no reader mistakes it for bad input."""


@dataclass
class Task:
    """One piece of work, as its owner sees it. The callbacks run on the working thread."""

    on_progress: Callable[[str, float | None], None] | None = None
    on_preview: Callable[[Any], None] | None = None
    dragging: bool = False
    cancelled: bool = False
    within: "Task | None" = None
    on_glimpse: Callable[[Any], None] | None = None
    _glimpsed: float = field(default=0.0, repr=False)

    def run(self, work: Callable[[], T]) -> T:
        token = _current.set(self)
        try:
            checkpoint()
            return work()
        finally:
            _current.reset(token)


_current: ContextVar[Task | None] = ContextVar("task", default=None)


def checkpoint() -> None:
    """Raise `Cancelled` if the running task has been cancelled."""
    task = _current.get()
    while task is not None:
        if task.cancelled:
            raise Cancelled
        task = task.within


def progress(label: str, fraction: float | None = None) -> None:
    """Say what is being done and, if known, the share of it that is finished. Also a checkpoint."""
    checkpoint()
    task = _current.get()
    if task is not None and task.on_progress is not None:
        task.on_progress(label, fraction)


def preview(make: Callable[[], Any]) -> None:
    """Show a quick stand-in for the task's result. `make` is called only if someone is watching."""
    checkpoint()
    task = _current.get()
    if task is not None and task.on_preview is not None:
        task.on_preview(make())


def glimpse(make: Callable[[], Any]) -> None:
    """Show what has been read of an input so far, if someone is watching and it is time to."""
    task = _current.get()
    if task and task.on_glimpse and time.monotonic() > task._glimpsed + _GLIMPSE_SECONDS:
        task.on_glimpse(make())
        task._glimpsed = time.monotonic()


def dragging() -> bool:
    """Whether the user still holds the control, so that slow optional work should wait."""
    task = _current.get()
    return task is not None and task.dragging


def quietly(work: Callable[[], T]) -> T:
    """Run a part of the task that shows no progress and no previews, yet can be cancelled."""
    return Task(within=_current.get()).run(work)
