"""Keeping the open input what its files are: reading a changed one again, finding a moved one."""

import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from eigenscope.errors import InputError
from eigenscope.text import tr
from eigenscope.workflow.document import with_files
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.project import has_digest
from eigenscope.workflow.setup import File
from eigenscope_app.folders import ask_to_open
from eigenscope_app.shell.banner import Banner
from eigenscope_app.shell.jobs.job_queue import Job, JobQueue
from eigenscope_app.shell.workspace import Workspace, explain

# Files are polled, since shares report no changes and editors save by replacing the file.
_POLL_SECONDS = 0.4
_REST = 50  # times the length of a look, which is long for a folder of many photos

Changes = dict[Path, File | None]  # None for a file that has gone


class InputWatch(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, banner: Banner) -> None:
        super().__init__(window)
        self._window, self._workspace, self._banner = window, workspace, banner
        self._missing: dict[Path, str | None] = {}  # with the digests that a project recorded
        self._files: tuple[File, ...] = ()
        self._seen: Changes = {}
        self._handled: Changes = {}
        self._queue = JobQueue(self)  # its own, so that the window does not count as busy
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._look)
        workspace.changed.connect(self._follow)

    def close(self) -> None:
        self._files = ()
        self._timer.stop()
        self._queue.close()

    def report(self, missing: Mapping[Path, str | None], changed: tuple[Path, ...]) -> None:
        """Of the inputs of a project that has just been opened."""
        self._missing = dict(missing)
        self._offer_to_locate()
        if changed:
            names = ", ".join(each.name for each in changed)
            self._banner.say(tr("Changed since the project was saved: {names}.", names=names))

    def _follow(self) -> None:
        files = self._workspace.setup.input.files
        if files != self._files:
            self._files, self._seen, self._handled = files, {}, {}
            self._timer.start(0)
            self._offer_to_locate()

    def _look(self) -> None:
        if self._files:
            compare = partial(self._compare, self._files)
            self._queue.submit(Job(partial(_changes, self._files), compare, lambda _: None))

    def _compare(self, files: tuple[File, ...], found: tuple[Changes, float]) -> None:
        changes, seconds = found
        if files != self._files:
            return
        self._timer.start(round(1000 * max(_POLL_SECONDS, _REST * seconds)))
        # One that differs from look to look is still being written.
        settled, self._seen = changes == self._seen, changes
        if not settled or changes == self._handled or self._workspace.workers.busy("load"):
            return
        self._handled = changes
        present = {path: file for path, file in changes.items() if file is not None}
        for file in files:
            if changes.get(file.path, file) is None:
                self._missing.setdefault(file.path, None)
            else:
                self._missing.pop(file.path, None)
        self._offer_to_locate()
        if present:
            self._read_again(present)

    def _read_again(self, files: dict[Path, File]) -> None:
        workspace, setup = self._workspace, self._workspace.setup
        names = ", ".join(path.name for path in files)
        input = with_files(setup.input, files)

        def loaded(_: None) -> None:
            workspace.amend(lambda document: document.with_files(files))
            self._banner.say(tr("Changed on disk, and read again: {names}.", names=names))

        def failed(error: Exception) -> None:
            message = tr("Changed on disk: {names}. The old contents are still shown. {reason}")
            self._banner.say(message.format(names=names, reason=explain(error)))

        load = partial(get_lab(setup.lab).load, input)
        workspace.workers.submit("load", Job(load, loaded, failed, label=tr("Opening")))

    def _offer_to_locate(self) -> None:
        self._banner.withdraw("locate")
        document = self._workspace.document
        inputs = (*document.inputs.values(), *(pin.setup.input for pin in document.pins))
        paths = (path for input in (document.setup.input, *inputs) for path in input.paths)
        if lost := next((path for path in paths if path in self._missing), None):
            message = tr("The input {path} is no longer there.", path=lost)
            self._banner.offer("locate", message, {tr("Locate…"): partial(self._locate, lost)})

    def _locate(self, lost: Path) -> None:
        filters = [tr("All files") + " (*)"] if lost.suffix else []
        chosen = ask_to_open(self._window, tr("Locate {name}", name=lost.name), filters)
        self._offer_to_locate()
        if not chosen:
            return
        workspace, missing = self._workspace, dict(self._missing)

        def find() -> tuple[dict[Path, File], tuple[Path, ...]]:
            # Files that were together have usually moved together.
            beside = {p: chosen[0].with_name(p.name) for p in missing if p.parent == lost.parent}
            places = {old: new for old, new in beside.items() if new.exists()} | {lost: chosen[0]}
            files = {old: File.at(new) for old, new in places.items()}
            known = ((file, missing.get(old)) for old, file in files.items())
            return files, tuple(
                f.path for f, digest in known if digest and not has_digest(f, digest)
            )

        def found(outcome: tuple[dict[Path, File], tuple[Path, ...]]) -> None:
            files, changed = outcome
            workspace.history.mark_saved(None)
            workspace.amend(lambda document: document.with_files(files, pins=True))
            self.report({p: digest for p, digest in missing.items() if p not in files}, changed)

        workspace.workers.start("load", tr("Opening"), find, found)


def _changes(files: tuple[File, ...]) -> tuple[Changes, float]:
    start = time.thread_time()
    changes: Changes = {}
    for file in files:
        try:
            if (now := File.at(file.path)) != file:
                changes[file.path] = now
        except InputError:
            changes[file.path] = None
    return changes, time.thread_time() - start
