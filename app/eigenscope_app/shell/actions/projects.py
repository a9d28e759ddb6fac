"""Opening and saving projects, asking about unsaved work, and recovering it after a crash."""

import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from eigenscope.files.kinds import PROJECT_SUFFIX
from eigenscope.text import tr
from eigenscope.workflow.document import Document
from eigenscope.workflow.project import Project, read_project, save_project
from eigenscope_app.folders import ask_to_open, ask_to_save, data_folder
from eigenscope_app.shell.banner import Banner
from eigenscope_app.shell.jobs.job_queue import Job
from eigenscope_app.shell.picture import Picture
from eigenscope_app.shell.workspace import Workspace

_AUTOSAVE_MILLISECONDS = 1500


class Projects(QObject):
    used = Signal(Path)  # a project has been opened or saved
    saved = Signal(Path)

    def __init__(
        self, window: QWidget, workspace: Workspace, picture: Picture, banner: Banner
    ) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._picture, self._banner = picture, banner
        self.path: Path | None = None
        self._recovery: Path | None = None
        self._lock: QLockFile | None = None
        self._autosave = QTimer(self, singleShot=True, interval=_AUTOSAVE_MILLISECONDS)
        self._autosave.timeout.connect(self._keep_for_recovery)
        workspace.changed.connect(self._on_change)
        self._show_title()

    def new(self) -> None:
        fresh = Project(Document(self._workspace.document.lab))
        self.after_asking(lambda: self._adopt(fresh, None))

    def open(self, path: Path) -> None:
        self.after_asking(lambda: self._read(path, path, {}))

    def save(self, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        path = self.path
        if ask or path is None:
            stem = path.stem if path else self._workspace.document.lab
            path = ask_to_save(self._window, tr("Save Project"), stem, (PROJECT_SUFFIX,))
        if path is not None:
            self.save_to(path, then)

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        history, work = self._workspace.history, self._workspace.history.work

        def saved(_: None) -> None:
            history.mark_saved(work)
            self.path = path
            self._on_change()
            self.used.emit(path)
            self.saved.emit(path)
            if then is not None:
                then()

        write = partial(save_project, path, self._project())
        self._workspace.workers.start("save", tr("Saving"), write, saved)

    def after_asking(self, then: Callable[[], object]) -> None:
        """Call `then` once unsaved work has been saved or given up; never, if the user cancels."""
        if not self._workspace.history.modified:
            then()
            return
        buttons = QMessageBox.StandardButton
        answer = QMessageBox.question(
            self._window,
            "Eigenscope",
            tr("Save your changes as a project first?"),
            buttons.Save | buttons.Discard | buttons.Cancel,
            buttons.Save,
        )
        if answer == buttons.Save:
            self.save(then=then)
        elif answer == buttons.Discard:
            then()

    def offer_recovery(self) -> None:
        with suppress(OSError):
            left = [path for path in data_folder().glob(f"*{PROJECT_SUFFIX}") if _is_orphan(path)]
            if left:
                path = max(left, key=lambda each: each.stat().st_mtime)
                recover = partial(self.after_asking, lambda: self._read(path, None, {}))
                self._banner.say(
                    tr("Eigenscope closed with unsaved work."),
                    {tr("Recover"): recover, tr("Discard"): lambda: path.unlink(missing_ok=True)},
                )

    def close(self, keep_recovery: bool) -> None:
        """Call this once the workers have stopped."""
        self._autosave.stop()
        if keep_recovery and self._workspace.history.modified:
            save_project(self._recovery_path(), self._project())
        elif self._recovery is not None:
            self._recovery.unlink(missing_ok=True)
        if self._lock is not None:
            self._lock.unlock()

    def _project(self) -> Project:
        return Project(self._workspace.document, self._picture.states())

    def _read(self, source: Path, path: Path | None, moved: Mapping[Path, Path]) -> None:
        """With no `path`, the source is a recovery file, which becomes this window's own."""

        def opened(project: Project) -> None:
            nonlocal source
            self._adopt(project, path)
            if path is None:
                source = source.replace(self._recovery_path())
            if path is None or moved:
                self._workspace.history.mark_saved(None)
                self._on_change()
            if project.missing:
                lost = project.missing[0]
                locate = partial(self._locate, source, path, {**moved}, lost)
                message = tr("The input {path} is no longer there.", path=lost)
                self._banner.say(message, {tr("Locate…"): locate})
            elif project.changed:
                names = ", ".join(each.name for each in project.changed)
                message = tr("Changed since the project was saved: {names}.", names=names)
                self._banner.say(message)

        def failed(error: Exception) -> None:
            self._workspace.refresh()
            self._workspace.workers.failed.emit(error)

        read = partial(read_project, source, moved)
        self._workspace.workers.cancel("load")
        self._workspace.workers.submit("load", Job(read, opened, failed, label=tr("Opening")))

    def _locate(self, source: Path, path: Path | None, moved: dict[Path, Path], lost: Path) -> None:
        filters = [tr("All files") + " (*)"] if lost.suffix else []
        for found in ask_to_open(self._window, tr("Locate {name}", name=lost.name), filters)[:1]:
            self._read(source, path, moved | {lost: found})

    def _adopt(self, project: Project, path: Path | None) -> None:
        self.path = path
        self._banner.hide()
        self._workspace.reset(project.document)
        self._picture.rebuild(project.views)
        if path is not None:
            self.used.emit(path)

    def _on_change(self) -> None:
        self._show_title()
        if not self._autosave.isActive():
            self._autosave.start()

    def _show_title(self) -> None:
        name = self.path.stem if self.path else self._workspace.lab.title
        mark = " •" if self._workspace.history.modified else ""
        self._window.setWindowTitle(f"{name}{mark} – Eigenscope")

    def _keep_for_recovery(self) -> None:
        if self._workspace.history.modified:
            write = partial(save_project, self._recovery_path(), self._project())
        elif self._recovery is not None:
            write = partial(self._recovery.unlink, missing_ok=True)
        else:
            return
        workers = self._workspace.workers
        workers.submit("autosave", Job(write, lambda _: None, workers.failed.emit))

    def _recovery_path(self) -> Path:
        if self._recovery is None:
            self._recovery = data_folder() / f"{uuid.uuid4().hex}{PROJECT_SUFFIX}"
            self._lock = _lock_for(self._recovery)
            self._lock.tryLock(0)
        return self._recovery


def _lock_for(recovery: Path) -> QLockFile:
    lock = QLockFile(str(recovery.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone, however old
    return lock


def _is_orphan(recovery: Path) -> bool:
    lock = _lock_for(recovery)
    free = not recovery.name.startswith(".") and lock.tryLock(0)
    lock.unlock()
    return free
