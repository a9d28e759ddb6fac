"""Undo and redo: the documents before and after each step."""

from collections.abc import Callable
from dataclasses import dataclass

from eigenscope.workflow.document import Document

_MOST_STEPS = 500


@dataclass(eq=False)
class _Step:
    before: Document
    after: Document
    work: object  # stands for all the work up to here; a step that only opens data passes it on


class History:
    def __init__(self) -> None:
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._first: object = object()
        self._saved = self._first

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def work(self) -> object:
        return self._done[-1].work if self._done else self._first

    @property
    def modified(self) -> bool:
        return self.work is not self._saved

    def mark_saved(self, work: object) -> None:
        self._saved = work

    def record(self, before: Document, after: Document, is_work: bool, extend: bool) -> None:
        """With `extend`, the change joins the last step, as the moves of one drag do."""
        if extend and self._done:
            before = self._done.pop().before
        self._done.append(_Step(before, after, object() if is_work else self.work))
        self._undone.clear()
        if len(self._done) > _MOST_STEPS:
            self._first = self._done.pop(0).work

    def amend(self, change: Callable[[Document], Document]) -> None:
        for step in *self._done, *self._undone:
            step.before, step.after = change(step.before), change(step.after)

    def undo(self) -> Document:
        self._undone.append(self._done.pop())
        return self._undone[-1].before

    def redo(self) -> Document:
        self._done.append(self._undone.pop())
        return self._done[-1].after
