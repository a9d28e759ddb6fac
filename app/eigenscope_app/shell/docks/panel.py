"""The scrolling column inside a dock."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QWidget

from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.boxes import vbox


class Panel(QScrollArea):
    """`refresh` is called when the workspace changes, but only while the panel is in sight."""

    wanted = Signal()  # it has something to show, so its dock should come to the front
    narrowest = 18  # in heights of a line of text

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._in_sight = False
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        Panel.apply_theme(self)
        content = QWidget()
        self.column = vbox(content, margins=(12, 4, 10, 8), spacing=6)
        self.setWidget(content)
        workspace.changed.connect(self._follow)
        workspace.computed.connect(self._follow)

    def refresh(self) -> None:
        raise NotImplementedError

    def apply_theme(self) -> None:
        """Follow a new size of type; a panel with plots or icons also makes them anew."""
        self.setMinimumWidth(QFontMetrics(QApplication.font()).height() * self.narrowest)

    def set_in_sight(self, in_sight: bool) -> None:
        """Qt counts a dock behind another's tab as visible, so the dock has to tell."""
        self._in_sight = in_sight
        self._follow()

    def showEvent(self, event: QEvent) -> None:
        self.refresh()

    def _follow(self) -> None:
        if self._in_sight:
            self.refresh()
