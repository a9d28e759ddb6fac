"""Opening and saving projects, asking about unsaved work, and recovering it after a crash."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from eigenscope.files.kinds import PROJECT_SUFFIX
from eigenscope.text import tr
from eigenscope.workflow.document import Document
from eigenscope.workflow.project import ChangedElsewhere, Project, read_project, save_project
from eigenscope_app.folders import ask_to_save, data_folder
from eigenscope_app.shell.banner import Banner
from eigenscope_app.shell.input_watch import InputWatch
from eigenscope_app.shell.jobs.job_queue import Job
from eigenscope_app.shell.picture import Picture
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.naming import named

_AUTOSAVE_MILLISECONDS = 1500


class Projects(QObject):
    used = Signal(Path)  # a project has been opened or saved
    saved = Signal(Path)

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        picture: Picture,
        banner: Banner,
        watch: InputWatch,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._picture, self._banner, self._watch = picture, banner, watch
        self.path: Path | None = None
        self._editions: dict[Path, str | None] = {}  # of its files, as this window last knew them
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
        self.after_asking(lambda: self._read(path, path))

    def save(self, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        path = self.path
        if ask or path is None:
            stem = path.stem if path else self._workspace.document.lab
            path = ask_to_save(self._window, tr("Save Project"), stem, (PROJECT_SUFFIX,))
        if path is not None:
            self.save_to(path, then)

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        history, work = self._workspace.history, self._workspace.history.work
        project, editions, place = self._project(), self._editions, path.resolve()

        def write() -> None:
            # Noted here, since the next save may begin before this one is reported.
            editions[place] = save_project(path, project, over=editions.get(place))

        def saved(_: None) -> None:
            history.mark_saved(work)
            if history is self._workspace.history:  # or another project has been opened since
                self.path = path
            self._on_change()
            self.used.emit(path)
            self.saved.emit(path)
            if then is not None:
                then()

        def failed(error: Exception) -> None:
            if not isinstance(error, ChangedElsewhere) or history is not self._workspace.history:
                self._workspace.workers.failed.emit(error)
            elif (answer := self._ask_about_conflict(error)) == "copy":
                self.save(ask=True, then=then)
            elif answer == "replace":
                del editions[place]
                self.save_to(path, then)

        self._workspace.workers.cancel("save")
        self._workspace.workers.submit("save", Job(write, saved, failed, label=tr("Saving")))

    def after_asking(self, then: Callable[[], object]) -> None:
        """Call `then` once unsaved work has been saved or given up; never, if the user cancels."""
        self._workspace.after_typing(partial(self._ask_about_work, then))

    def offer_recovery(self) -> None:
        """The newest of the files left by windows that ended abruptly; the others follow."""
        with suppress(OSError):
            left = [path for path in data_folder().glob(f"*{PROJECT_SUFFIX}") if _is_orphan(path)]
            if left:
                path = max(left, key=lambda each: each.stat().st_mtime)

                def recover() -> None:
                    self.offer_recovery()  # it stands if the user thinks again
                    self.after_asking(lambda: self._read(path, None))

                def discard() -> None:
                    path.unlink(missing_ok=True)
                    self.offer_recovery()

                message = tr("Eigenscope closed with unsaved work.")
                self._banner.offer(
                    "recover", message, {tr("Recover"): recover, tr("Discard"): discard}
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

    def _ask_about_work(self, then: Callable[[], object]) -> None:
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
            # The window stays alive while it saves, so there may be more to ask about.
            self.save(then=partial(self.after_asking, then))
        elif answer == buttons.Discard:
            then()

    def _ask_about_conflict(self, error: ChangedElsewhere) -> str:
        box = QMessageBox(QMessageBox.Icon.Warning, "Eigenscope", "", parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(str(error))
        box.setInformativeText(tr("Replacing it would discard those changes."))
        roles = QMessageBox.ButtonRole
        copy = named("copy", box.addButton(tr("Save Project As…"), roles.AcceptRole))
        named("replace", box.addButton(tr("Replace"), roles.DestructiveRole))
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(copy)
        box.exec()
        box.deleteLater()
        return button.objectName() if (button := box.clickedButton()) else ""

    def _read(self, source: Path, path: Path | None) -> None:
        """With no `path`, the source is a recovery file, which becomes this window's own."""

        def opened(project: Project) -> None:
            self._adopt(project, path)
            if path is None:
                self._workspace.history.mark_saved(None)
                self._on_change()
                self._banner.withdraw("recover")
                source.replace(self._recovery_path())
                self.offer_recovery()

        def failed(error: Exception) -> None:
            self._workspace.refresh()
            self._workspace.workers.failed.emit(error)

        read = partial(read_project, source)
        self._workspace.workers.cancel("load")
        self._workspace.workers.submit("load", Job(read, opened, failed, label=tr("Opening")))

    def _adopt(self, project: Project, path: Path | None) -> None:
        self.path = path
        self._editions = {path.resolve(): project.edition} if path else {}
        self._banner.clear_notice()
        self._workspace.reset(project.document)
        self._picture.rebuild(project.views)
        self._watch.report(project.missing, project.changed)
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
        write: Callable[[], object]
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
