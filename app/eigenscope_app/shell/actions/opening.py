"""Every way in: File > Open, drops, the clipboard and the recent files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from eigenscope.errors import InputError
from eigenscope.files.kinds import PROJECT_SUFFIX, SUFFIXES
from eigenscope.text import tr
from eigenscope.workflow.setup import File, Input
from eigenscope_app.folders import ask_to_open, name_filter
from eigenscope_app.shell.actions.projects import Projects
from eigenscope_app.shell.docks.lesson import LessonPanel
from eigenscope_app.shell.picture import Picture
from eigenscope_app.shell.workspace import Workspace

LESSON_SUFFIX = ".toml"
_MOST_RECENT = 10


class Opening:
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        picture: Picture,
        projects: Projects,
        lesson: LessonPanel,
    ) -> None:
        self._window, self._workspace, self._picture = window, workspace, picture
        self._projects, self._lesson = projects, lesson
        projects.used.connect(lambda path: _remember([path]))
        workspace.opened.connect(lambda input: _remember([file.path for file in input.files]))

    def open(self, paths: Sequence[Path], lab: str | None = None) -> None:
        """Into `lab`, or else into the lab that suits them."""
        suffix = paths[0].suffix.lower()
        try:
            if suffix == PROJECT_SUFFIX:
                self._projects.open(paths[0])
            elif suffix == LESSON_SUFFIX:
                self._lesson.open(paths[0])
            elif self._workspace.outcome is None or not self._picture.view.take_files(paths):
                self._workspace.open(lambda: Input(files=tuple(map(File.at, paths))), lab)
        except InputError as error:
            self._workspace.refresh()
            self._workspace.workers.failed.emit(error)

    def ask(self) -> None:
        kinds = {
            tr("Tables"): SUFFIXES["table"],
            tr("Scans and meshes"): SUFFIXES["cloud"],
            tr("Images"): SUFFIXES["image"],
            tr("Projects and lessons"): (PROJECT_SUFFIX, LESSON_SUFFIX),
        }
        every = [suffix for suffixes in kinds.values() for suffix in suffixes]
        filters = [name_filter(tr("Everything Eigenscope opens"), every)]
        filters += [name_filter(*kind) for kind in kinds.items()] + [tr("All files") + " (*)"]
        if paths := ask_to_open(self._window, tr("Open"), filters):
            self.open(paths)

    def ask_for_folder(self) -> None:
        if paths := ask_to_open(self._window, tr("Open a Folder of People"), ()):
            self.open(paths)

    def ask_for_this_lab(self) -> None:
        lab = self._workspace.lab
        if lab.reads == "faces":
            self.ask_for_folder()
            return
        suffixes = SUFFIXES[lab.reads] + (SUFFIXES["table"] if lab.reads == "cloud" else ())
        filters = [name_filter(lab.title, suffixes), tr("All files") + " (*)"]
        if paths := ask_to_open(self._window, tr("Open"), filters):
            self.open(paths, lab.name)

    def paste(self) -> None:
        clipboard = QGuiApplication.clipboard()
        urls, text = clipboard.mimeData().urls(), clipboard.text()
        if paths := [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]:
            self.open(paths)
        else:
            lab = self._workspace.lab
            self._workspace.open(
                lambda: Input(text=text), lab.name if lab.reads == "table" else None
            )

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for names in _recent():
            paths = [Path(name) for name in names]
            title = ", ".join(path.name for path in paths) + f"  ({paths[0].parent})"
            menu.addAction(title.replace("&", "&&"), partial(self.open, paths))
        menu.addSeparator()
        forget = menu.addAction(tr("Clear the List"), lambda: QSettings().remove("recent"))
        forget.setEnabled(bool(_recent()))


def _recent() -> list[list[str]]:
    return [entry.split("\0") for entry in QSettings().value("recent", [], list)]  # type: ignore[attr-defined]


def _remember(paths: Sequence[Path]) -> None:
    if names := [str(path.absolute()) for path in paths]:
        entries = [names, *(entry for entry in _recent() if entry != names)][:_MOST_RECENT]
        QSettings().setValue("recent", ["\0".join(entry) for entry in entries])
