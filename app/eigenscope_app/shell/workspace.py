"""The document on screen, its history, and the live computing that follows it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from eigenscope.errors import EigenscopeError
from eigenscope.runtime.tasks import Task
from eigenscope.text import tr
from eigenscope.workflow import cache
from eigenscope.workflow.document import Document
from eigenscope.workflow.lab import Lab, get_lab
from eigenscope.workflow.result import Result
from eigenscope.workflow.setup import Edit, Input, Setup
from eigenscope_app.shell.history import History
from eigenscope_app.shell.jobs.job_queue import Job
from eigenscope_app.shell.jobs.workers import LIVE, Workers
from eigenscope_app.widgets.controls.number_box import enter_typed

T = TypeVar("T")


@dataclass(frozen=True)
class Outcome:
    """A result with the settings that gave it, or the reason that there is none."""

    setup: Setup[Any]
    result: Result | None = None
    problem: str = ""
    seconds: float = 0.0


class Workspace(QObject):
    """Also the `Host` of every view."""

    changed = Signal()  # the document
    computed = Signal()  # the outcome, which is None while a new lab or input is prepared
    refused = Signal(Input)  # an input that could not be opened
    opened = Signal(Input)
    glimpsed = Signal(object)  # a part of the cloud that is being read; it comes from the worker

    def __init__(self, lab: str, parent: QObject) -> None:
        super().__init__(parent)
        self._window = parent
        self.document = Document(lab)
        self.history = History()
        self.outcome: Outcome | None = None
        self.workers = Workers(self)
        self._dragging = False
        self._drag_recorded = False
        self._requested: Setup[Any] | None = None
        self._put_off = False  # the outcome lacks work that waits for the end of the drag
        self._shared: dict[str, Any] = {}

    @property
    def setup(self) -> Setup[Any]:
        return self.document.setup

    @property
    def lab(self) -> Lab:
        return get_lab(self.document.lab)

    @property
    def result(self) -> Result | None:
        """What is on screen; during a drag it may trail the controls."""
        return self.outcome.result if self.outcome else None

    @property
    def final(self) -> Result | None:
        """The full result of the current settings, once there is one."""
        current = self.outcome is not None and self.outcome.setup == self.setup
        return self.result if current and self.result and not self.result.preview else None

    def change(self, document: Document, is_work: bool = True) -> None:
        """One step of undo. `is_work` says that it is worth asking about before closing."""
        if document != self.document:
            self.history.record(self.document, document, is_work, self._drag_recorded)
            self._drag_recorded = self._dragging
            self._show(document)

    def amend(self, change: Callable[[Document], Document]) -> None:
        """Change every step alike, for what undo cannot take back, such as a file's contents."""
        self.history.amend(change)
        self._show(change(self.document))

    def after_typing(self, then: Callable[[], object], computed: bool = False) -> None:
        """Take up what has been typed but not entered, which a shortcut or a menu would pass by."""
        entered = enter_typed(self._window)
        self.workers.after(("load", LIVE)[: 1 + computed] if entered else (), then)

    def reset(self, document: Document) -> None:
        self.workers.cancel("load")
        self.history = History()
        self._show(document)

    def undo(self) -> None:
        if self.history.can_undo and not self._dragging:
            self._show(self.history.undo())

    def redo(self) -> None:
        if self.history.can_redo and not self._dragging:
            self._show(self.history.redo())

    def turn_to(self, lab: str) -> None:
        enter_typed(self._window)
        self.end_drag()
        self._show(self.document.in_lab(lab))

    def set_params(self, **values: Any) -> None:
        if self.result is not None:
            given = (name for name, value in values.items() if value is not None)
            values = self.result.implied_by(given) | values
        self._change_setup(self.setup.with_params(**values))

    def set_edits(self, edits: Sequence[Edit]) -> None:
        self._change_setup(replace(self.setup, input=replace(self.setup.input, edits=tuple(edits))))

    def begin_drag(self) -> None:
        self._dragging = True

    def end_drag(self) -> None:
        self._dragging = self._drag_recorded = False
        if self._put_off:
            self.recompute()

    def open(self, make: Callable[[], Input], lab: str | None, keep_params: bool = False) -> None:
        """Load in the background, into `lab` or the one that suits. A failure changes nothing."""
        current = self.document.lab
        made: list[Input] = []

        def load() -> str:
            from eigenscope.workflow.inputs.routing import suitable_lab

            made.append(make())
            name = lab or suitable_lab(made[0], current)
            get_lab(name).load(made[0])
            return name

        def loaded(name: str) -> None:
            document, input = self.document, made[0]
            if keep_params:
                document = document.with_setup(replace(document.setup_of(name), input=input))
            else:
                document = document.with_input(name, input)
            self.end_drag()
            self.change(document, is_work=input.text is not None)
            self.refresh()
            self.opened.emit(input)

        def failed(error: Exception) -> None:
            cache.keep_only(self.document.sources)
            self.refresh()
            for input in made:
                self.refused.emit(input)
            self.workers.failed.emit(error)

        self.workers.cancel("load")
        task = Task(on_glimpse=self.glimpsed.emit)
        self.workers.submit("load", Job(load, loaded, failed, label=tr("Opening"), task=task))

    def open_input(self, input: Input) -> None:
        self.open(lambda: input, self.document.lab, keep_params=True)

    def open_sample(self, name: str) -> None:
        self.workers.cancel("load")
        self.change(self.document.with_setup(self.lab.start(name)), is_work=False)

    def compute(self, key: str, work: Callable[[], T], done: Callable[[T], object]) -> None:
        work = cache.serving(self.setup.input.source)(work)
        job = Job(work, done, self.workers.failed.emit, task=Task(dragging=True))
        self.workers.submit(f"view.{self.document.lab}.{key}", job)

    def shared(self, key: str, make: Callable[[], T]) -> T:
        if key not in self._shared:
            self._shared[key] = make()
        value: T = self._shared[key]
        return value

    def cancel(self) -> None:
        """Stop the background work or, if there is none, the live queue."""
        live = self.workers.running(LIVE)
        others = [job for job in self.workers.jobs if job is not live and job.label]
        for job in others:
            job.task.cancelled = True
        if live is not None and not others:
            self.workers.cancel(LIVE)
            self._deliver(Outcome(self.setup, problem=tr("Cancelled. Press F5 to compute again.")))
        self.refresh()

    def refresh(self) -> None:
        """Compute the current settings, unless that has been asked for already."""
        if self.setup != self._requested:
            self.recompute()

    def recompute(self) -> None:
        setup, dragging = self.setup, self._dragging
        if self._requested is not None and not same_source(setup, self._requested):
            self.workers.cancel(LIVE)
            self._deliver(None)
        self._requested, self._put_off = setup, False

        def run() -> Outcome:
            start = time.perf_counter()
            return Outcome(setup, get_lab(setup.lab).run(setup), "", time.perf_counter() - start)

        def done(outcome: Outcome) -> None:
            self._deliver(outcome)
            if dragging and outcome.result and outcome.result.preview and setup is self._requested:
                self._put_off = True
                if not self._dragging:
                    self.recompute()

        def previewed(result: Result) -> None:
            self._deliver(Outcome(setup, result))

        failed = partial(self._fail, setup)
        job = Job(run, done, failed, previewed, tr("Computing"), task=Task(dragging=dragging))
        self.workers.submit(LIVE, job)

    def _change_setup(self, setup: Setup[Any]) -> None:
        if setup != self.setup:
            self.change(self.document.with_setup(setup))

    def _show(self, document: Document) -> None:
        before, self.document = self.document, document
        if _opened(before) != _opened(document):
            cache.keep_only(document.sources)
        self.refresh()
        self.changed.emit()

    def _deliver(self, outcome: Outcome | None) -> None:
        self.outcome = outcome
        self.computed.emit()

    def _fail(self, setup: Setup[Any], error: Exception) -> None:
        self._deliver(Outcome(setup, problem=explain(error)))
        if not isinstance(error, EigenscopeError | MemoryError):
            self.workers.failed.emit(error)


def _opened(document: Document) -> set[Input]:
    return {input.source for input in document.inputs.values()}


def same_source(a: Setup[Any], b: Setup[Any]) -> bool:
    return a.lab == b.lab and a.input.source == b.input.source


def explain(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return tr("There is not enough memory for this. Nothing was lost.")
    if isinstance(error, EigenscopeError):
        return str(error)
    return tr("Something went wrong inside Eigenscope: {error}", error=repr(error))
