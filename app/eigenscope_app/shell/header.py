"""The strip above the picture: the lab's input, and what can be done with its result."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from eigenscope.text import tr
from eigenscope_app.shell.cloud_list import CloudList
from eigenscope_app.shell.docks.data import input_title
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.boxes import hbox
from eigenscope_app.widgets.controls.drop_down import DropDown
from eigenscope_app.widgets.controls.toolstrip import set_options


class Header(QWidget):
    def __init__(self, workspace: Workspace, open: QAction, actions: Sequence[QAction]) -> None:
        super().__init__()
        self.setObjectName("header")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._workspace = workspace
        self._inputs = DropDown("sample", tr("Input"))
        self._inputs.setToolTip(tr("Choose a sample, or drop a file of your own on the window."))
        self._inputs.setMaximumWidth(self.fontMetrics().height() * 22)
        self._inputs.activated.connect(self._open_sample)
        row = hbox(self, (self._inputs, 10), _button(open), margins=(8, 5, 8, 6), spacing=4)
        row.addWidget(CloudList(workspace))
        row.addStretch(1)
        self._buttons = {action: _button(action) for action in actions}
        for action, button in self._buttons.items():
            row.addWidget(button)
            action.visibleChanged.connect(self._follow)
        workspace.changed.connect(self._follow)
        workspace.computed.connect(self._follow)
        self._follow()

    def _open_sample(self) -> None:
        if name := self._inputs.currentData():
            self._workspace.open_sample(name)

    def _follow(self) -> None:
        input = self._workspace.setup.input
        own = input.files or input.text is not None
        titles = {"": input_title(self._workspace, input)} if own else {}
        if own and getattr(getattr(self._workspace.result, "cloud", None), "one_in", 1) > 1:
            titles[""] = tr("A sample of {name}", name=titles[""])
        set_options(self._inputs, titles | {s.name: s.title for s in self._workspace.lab.samples})
        with QSignalBlocker(self._inputs):
            self._inputs.setCurrentIndex(self._inputs.findData("" if own else input.sample))
        for action, button in self._buttons.items():
            button.setVisible(action.isVisible())


def _button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setObjectName(f"{action.objectName()}.button")
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if isinstance(menu := action.menu(), QMenu):  # or the button stays lit after its menu closes
        menu.aboutToHide.connect(
            lambda: button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        )
    return button
