"""The main window. It puts the parts together, and remembers where they were."""

import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from eigenscope.text import tr
from eigenscope.workflow.lab import NAMES
from eigenscope.workflow.setup import Input
from eigenscope_app.opengl import prepare_window
from eigenscope_app.shell.actions.animation import Recorder
from eigenscope_app.shell.actions.exporting import Exporting
from eigenscope_app.shell.actions.menus import Menus
from eigenscope_app.shell.actions.opening import Opening
from eigenscope_app.shell.actions.projects import Projects
from eigenscope_app.shell.appearance import Appearance
from eigenscope_app.shell.banner import Banner
from eigenscope_app.shell.docks.arrangement import Docks
from eigenscope_app.shell.docks.data import readable_otherwise
from eigenscope_app.shell.faults import show_error
from eigenscope_app.shell.header import Header
from eigenscope_app.shell.input_watch import InputWatch
from eigenscope_app.shell.picture import Picture
from eigenscope_app.shell.rail import Rail
from eigenscope_app.shell.status import StatusBar
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.controls.number_box import enter_typed
from eigenscope_resources import ICONS

_LARGEST_FIRST_SIZE = QSize(1760, 1040)
_WRITING = ("save", "export.")


class MainWindow(QMainWindow):
    def __init__(self, lab: str | None = None) -> None:
        super().__init__()
        # A worker gives the GIL back to the UI thread within this, instead of Python's 5 ms.
        sys.setswitchinterval(0.0005)
        self._waiting_to_close = self._closing = self._keep_recovery = self._shut = False
        self.appearance = Appearance(self)
        workspace = self.workspace = Workspace(lab or NAMES[0], self)
        self.banner, self.picture, self.status = Banner(), Picture(workspace), StatusBar(workspace)
        self.docks = Docks(self, workspace, self.picture)
        self._watch = InputWatch(self, workspace, self.banner)
        self.projects = Projects(self, workspace, self.picture, self.banner, self._watch)
        self.opening = Opening(self, workspace, self.picture, self.projects, self.docks.lesson)
        self.rail = Rail(workspace, self.docks.all[self.docks.lesson].toggleViewAction())
        exporting = Exporting(workspace, self.picture, self.docks, self.tell_success)
        parts = self.picture, self.docks, self.rail, self.banner, self.appearance
        self.menus = Menus(self, workspace, *parts, self.opening, self.projects, exporting)
        self._lay_out()
        prepare_window(self)
        workspace.workers.failed.connect(self._show_failure)
        self.projects.saved.connect(lambda path: self.tell_success(tr("Saved {path}", path=path)))
        workspace.opened.connect(self.banner.clear_notice)
        workspace.refused.connect(self._offer_other_readings)
        self.appearance.changed.connect(self._follow_theme)

    def start(self, paths: Sequence[Path] = (), force_lab: bool = False) -> None:
        """Show the window, then open `paths` or the sample."""
        self.show()
        self.projects.offer_recovery()
        if paths:
            self.opening.open(paths, self.workspace.document.lab if force_lab else None)
        else:
            self.workspace.refresh()
            QTimer.singleShot(0, self, lambda: self.picture.view)  # builds while the lab computes

    def tell_success(self, message: str) -> None:
        """An earlier attempt's failure, left in sight, would seem to be this one's."""
        self.banner.withdraw_failure()
        self.status.tell(message)

    def abandon(self) -> None:
        """Close without asking, as on a signal; unsaved work is offered at the next start."""
        enter_typed(self)
        self._closing = self._keep_recovery = True
        self.close()
        QApplication.exit()

    def shut_down(self) -> None:
        if not self._shut:
            self._shut = True
            self._watch.close()
            self.workspace.workers.close()
            self.projects.close(self._keep_recovery or not self._closing)
            self.picture.close_views()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._closing or self._waiting_to_close):
            self._waiting_to_close = True
            self._close_when_written()
        event.setAccepted(self._closing)
        if self._closing:
            QSettings().setValue("geometry", self.saveGeometry())
            QSettings().setValue("layout", self.saveState())
            self.hide()
            self.shut_down()

    def event(self, event: QEvent) -> bool:
        released = event.type() == QEvent.Type.MouseButtonRelease
        if released and self.cursor().shape() == Qt.CursorShape.SplitVCursor:
            self.docks.keep_split()
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        event.setDropAction(Qt.DropAction.CopyAction)  # on a move, the source would delete it
        event.accept()
        self.opening.open([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def _lay_out(self) -> None:
        actions = self.menus.actions
        tools = [actions[name] for name in ("studies", "sweep", "pin", "export")]
        centre = QWidget()
        vbox(
            centre,
            Header(self.workspace, actions["open_here"], tools),
            self.banner,
            (self.picture, 1),
        )
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.addToolBar(Qt.ToolBarArea.LeftToolBarArea, self.rail)
        self.rail.apply_theme()
        self.setAnimated(False)
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(ICONS / "eigenscope.svg")))
        settings = QSettings()
        if not self.restoreGeometry(QByteArray(settings.value("geometry", b""))):  # type: ignore[call-overload]
            room = self.screen().availableSize()
            self.resize(room.boundedTo(_LARGEST_FIRST_SIZE))
            if self.size() != _LARGEST_FIRST_SIZE:  # or its frame would push it off the screen
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.docks.reset()
        self.restoreState(QByteArray(settings.value("layout", b"")))  # type: ignore[call-overload]

    def _offer_other_readings(self, input: Input) -> None:
        if readable_otherwise(input):
            self.docks.reveal(self.docks.data)

    def _follow_theme(self) -> None:
        self.rail.apply_theme()
        self.status.apply_theme()
        self.picture.rebuild()
        for panel in self.docks.all:
            panel.apply_theme()

    def _show_failure(self, error: Exception) -> None:
        self._waiting_to_close = False  # or nobody would learn that a file was not written
        show_error(self.banner, error)

    def _close_when_written(self) -> None:
        """Unsaved work is asked about last, since the window can be used while it waits."""
        if not self._waiting_to_close:
            return
        recording = any(recorder.recording for recorder in self.findChildren(Recorder))
        if recording or any(map(self.workspace.workers.busy, _WRITING)):
            self.status.tell(tr("Closing once the files are written…"))
            QTimer.singleShot(50, self, self._close_when_written)
        else:
            self._waiting_to_close = False
            self.projects.after_asking(self._close_now)

    def _close_now(self) -> None:
        self._closing = True
        QTimer.singleShot(0, self, self.close)
