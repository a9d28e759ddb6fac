"""The window's job queues, by name: `live` for sliders, and others that sliders never cancel."""

import gc
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from eigenscope_app.shell.jobs.job_queue import Job, JobQueue

T = TypeVar("T")

LIVE = "live"


class Workers(QObject):
    changed = Signal()
    failed = Signal(Exception)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._queues: dict[str, JobQueue] = {}
        self._closed = False
        self._waiting: list[tuple[Sequence[str], Callable[[], object]]] = []
        # Left to itself, the collector would free Qt objects on whichever thread tripped it.
        gc.disable()
        self._tidy = QTimer(self, singleShot=True, interval=2000)
        self._tidy.timeout.connect(self._collect_young)
        self._rest = QTimer(self, singleShot=True, interval=3000)
        self._rest.timeout.connect(self._collect_at_rest)

    @property
    def jobs(self) -> list[Job]:
        """Those that are running, oldest first."""
        running = (queue.running for queue in self._queues.values())
        return sorted(filter(None, running), key=lambda job: job.started)

    def running(self, name: str) -> Job | None:
        return self._queues[name].running if name in self._queues else None

    def busy(self, prefix: str = "") -> bool:
        return any(queue.running for name, queue in self._queues.items() if name.startswith(prefix))

    def after(self, prefixes: Sequence[str], then: Callable[[], object]) -> None:
        """Call `then` once these queues have delivered all that they hold."""
        if any(map(self.busy, prefixes)):
            self._waiting.append((prefixes, then))
        elif not self._closed:
            then()

    def submit(self, name: str, job: Job) -> None:
        if self._closed:
            return
        if name not in self._queues:
            self._queues[name] = JobQueue(self)
            self._queues[name].changed.connect(self._on_change)
        self._queues[name].submit(job)

    def start(
        self,
        name: str,
        label: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        previewed: Callable[[Any], object] | None = None,
    ) -> None:
        """Replace whatever the queue is doing. An error goes to the signal `failed`."""
        self.cancel(name)
        self.submit(name, Job(work, done, self.failed.emit, previewed, label))

    def cancel(self, prefix: str = "") -> None:
        for name, queue in self._queues.items():
            if name.startswith(prefix):
                queue.cancel()

    def close(self) -> None:
        self._closed = True
        self.cancel()
        for queue in self._queues.values():
            queue.close()
        self._tidy.stop()
        self._rest.stop()

    def _on_change(self) -> None:
        if gc.get_count()[0] > 5000 and not self._tidy.isActive():
            self._tidy.start()
        self._rest.start()
        if self._waiting:
            QTimer.singleShot(0, self, self._resume)  # a job that has ended is delivered first
        self.changed.emit()

    def _resume(self) -> None:
        waiting, self._waiting = self._waiting, []
        for prefixes, then in waiting:
            self.after(prefixes, then)

    def _collect_young(self) -> None:
        gc.collect(1 if gc.get_count()[1] > 10 else 0)

    def _collect_at_rest(self) -> None:
        if not self.jobs:
            gc.collect()
