"""A queue runs one job at a time off the UI thread. The newest request wins."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from eigenscope.runtime.tasks import Cancelled, Task

# How long an outdated job may run on. In a drag, cancelling every job would show no picture at all.
_DRAG_PATIENCE = 1.0
_PATIENCE = 0.05
# In a drag, a job rests after its preview: drawing that needs the cores, and a move is likely next.
_DWELL = 0.15
_PROGRESS_SECONDS = 0.05


@dataclass
class Job:
    """The callbacks run on the UI thread, and none runs once the job is cancelled."""

    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    previewed: Callable[[Any], object] | None = None
    label: str = ""
    fraction: float | None = None
    task: Task = field(default_factory=Task)
    started: float = 0.0
    reported: float = 0.0
    has_previewed: bool = False


class JobQueue(QObject):
    changed = Signal()  # a job has started, advanced or ended
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: Job | None = None
        self._waiting: Job | None = None
        self._thread = ThreadPoolExecutor(1, "job")
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        self._patience = QTimer(self, singleShot=True)
        self._patience.timeout.connect(self._hurry)

    def submit(self, job: Job) -> None:
        self._waiting = job
        if self.running is None:
            self._start_waiting()
        else:
            self._hurry()

    def cancel(self) -> None:
        self._waiting = None
        if self.running is not None:
            self.running.task.cancelled = True

    def close(self) -> None:
        """Cancel and join: Qt aborts if a worker outlives the application."""
        self.cancel()
        self._thread.shutdown()

    def _call(self, call: Callable[[], object]) -> None:
        call()

    def _hurry(self) -> None:
        running, waiting = self.running, self._waiting
        if running is None or waiting is None:
            return
        patience = _DRAG_PATIENCE if waiting.task.dragging else _PATIENCE
        left = running.started + patience - time.monotonic()
        if left <= 0 or running.has_previewed:
            running.task.cancelled = True
        else:
            self._patience.start(int(left * 1000) + 1)

    def _start_waiting(self) -> None:
        job = self.running = self._waiting
        self._waiting = None
        if job is not None:
            job.started = time.monotonic()
            job.task.on_progress = partial(self._note_progress, job)
            if job.previewed is not None:
                job.task.on_preview = partial(self._offer_preview, job)
            self._thread.submit(self._run, job)
        self.changed.emit()

    def _post(self, call: Callable[..., object], *arguments: object) -> None:
        self._posted.emit(partial(call, *arguments))

    def _run(self, job: Job) -> None:
        try:
            self._post(self._end, job, job.done, job.task.run(job.work))
        except Cancelled:
            self._post(self._end, job, None, None)
        except Exception as error:
            self._post(self._end, job, job.failed, error)

    def _note_progress(self, job: Job, label: str, fraction: float | None) -> None:
        job.label, job.fraction = label, fraction
        if time.monotonic() - job.reported > _PROGRESS_SECONDS or fraction is None:
            job.reported = time.monotonic()
            self._post(self.changed.emit)

    def _offer_preview(self, job: Job, value: Any) -> None:
        self._post(self._preview, job, value)
        resume = time.monotonic() + _DWELL
        while job.task.dragging and not job.task.cancelled and time.monotonic() < resume:
            time.sleep(0.001)

    def _preview(self, job: Job, value: Any) -> None:
        if not job.task.cancelled and job.previewed is not None:
            job.has_previewed = True
            self._hurry()
            job.previewed(value)

    def _end(self, job: Job, deliver: Callable[[Any], object] | None, value: Any) -> None:
        job.task.on_progress = job.task.on_preview = None  # they hold the job in a cycle
        self._start_waiting()  # first, so that it computes while this one is drawn
        if deliver is not None and not job.task.cancelled:
            deliver(value)
