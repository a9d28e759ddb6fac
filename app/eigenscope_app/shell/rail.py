"""The rail of labs on the left."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QSizePolicy, QToolBar, QWidget

from eigenscope.text import tr
from eigenscope.workflow.lab import NAMES, get_lab
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.theme import theme
from eigenscope_app.widgets.icons import icon


class Rail(QToolBar):
    def __init__(self, workspace: Workspace, lesson: QAction) -> None:
        super().__init__(tr("Labs"), movable=False)
        self.setObjectName("rail")
        self._workspace = workspace
        self.labs = QActionGroup(self)
        self._icons = {"lesson": lesson}
        for number, lab in enumerate(map(get_lab, NAMES), 1):
            action = QAction(lab.title, self.labs, checkable=True)
            action.setObjectName(f"lab.{lab.name}")
            action.setToolTip(lab.summary)
            action.setShortcut(QKeySequence(f"Ctrl+{number % 10}"))
            action.triggered.connect(lambda *_, name=lab.name: workspace.turn_to(name))
            self._icons[lab.name] = action
            self.addAction(action)
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.addWidget(spacer)
        self.addAction(lesson)
        for action in self._icons.values():
            action.setIconVisibleInMenu(False)
            button = self.widgetForAction(action)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.toggleViewAction().setVisible(False)
        workspace.changed.connect(self._follow)
        self._follow()

    def apply_theme(self) -> None:
        styles = Qt.ToolButtonStyle
        large = theme().scale > 1  # large labels would push labs off a projector's screen
        self.setToolButtonStyle(
            styles.ToolButtonIconOnly if large else styles.ToolButtonTextUnderIcon
        )
        self.setStyleSheet("QWidget#rail QToolButton { min-width: 44px; }" if large else "")
        self.setIconSize(QSize(36, 36) if large else QSize(24, 24))
        for name, action in self._icons.items():
            action.setIcon(icon(name))

    def _follow(self) -> None:
        self._icons[self._workspace.document.lab].setChecked(True)
