"""The scrolling column inside a dock."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from eigenscope_app.shell.workspace import Workspace


class Panel(QScrollArea):
    """`refresh` is called when the workspace changes, but only while the panel is in sight."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._in_sight = False
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(round(self.fontMetrics().height() * 18))
        content = QWidget()
        self.column = QVBoxLayout(content)
        self.column.setContentsMargins(12, 4, 10, 8)
        self.column.setSpacing(6)
        self.setWidget(content)
        workspace.changed.connect(self._follow)
        workspace.computed.connect(self._follow)

    def refresh(self) -> None:
        raise NotImplementedError

    def set_in_sight(self, in_sight: bool) -> None:
        """Qt counts a dock behind another's tab as visible, so the dock has to tell."""
        self._in_sight = in_sight
        self._follow()

    def showEvent(self, event: QEvent) -> None:
        self.refresh()

    def _follow(self) -> None:
        if self._in_sight:
            self.refresh()
