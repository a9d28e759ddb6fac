"""The Parameters dock: a control for each parameter that applies, the rarer ones under "More"."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QToolButton

from eigenscope.text import tr
from eigenscope.workflow.lab import Lab
from eigenscope.workflow.params import specs
from eigenscope.workflow.result import Result
from eigenscope_app.shell.docks.controls import Control, make_control
from eigenscope_app.shell.docks.panel import Panel
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.theme import theme
from eigenscope_app.widgets.boxes import STRETCH, hbox
from eigenscope_app.widgets.icons import icon
from eigenscope_app.widgets.naming import named


class ParametersPanel(Panel):
    rearranged = Signal()  # other controls are shown

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lab: Lab | None = None
        self._controls: dict[str, Control] = {}
        self._hints: Result | None = None  # outlasts an error, so that ranges and options stay
        self._more = named("more", QToolButton())
        self._more.setCheckable(True)
        self._more.setText(tr("More"))
        self._more.setProperty("role", "fold")
        self._more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._more.toggled.connect(self.refresh)
        self._presets = named("presets", QToolButton())
        self._presets.setText(tr("Presets"))
        self._presets.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._presets.setMenu(QMenu(self._presets))
        row = hbox(None, self._more, STRETCH, self._presets, spacing=None)
        self.column.addLayout(row)
        self.column.addStretch(1)
        self.column.setSpacing(3)
        self._unfolded: bool | None = None

    def refresh(self) -> None:
        workspace = self.workspace
        if workspace.lab is not self._lab:
            self._build(workspace.lab)
        self._hints = workspace.result or (self._hints if workspace.outcome else None)
        params, start = workspace.setup.params, workspace.document.start_params()
        unused = self._hints.unused if self._hints else frozenset()
        unfolded = self._more.isChecked()
        any_folded = rearranged = False
        for name, control in self._controls.items():
            applies = control.spec.applies(params) and name not in unused
            any_folded |= applies and control.spec.more
            shown = applies and (unfolded or not control.spec.more)
            if shown:
                control.show_value(getattr(params, name), getattr(start, name), self._hints)
            if control.isHidden() == shown:
                control.setVisible(shown)
                rearranged = True
        self._more.setVisible(any_folded)
        if unfolded != self._unfolded:
            self._unfolded = unfolded
            self._more.setIcon(icon("down" if unfolded else "forward"))
        if rearranged:
            self.rearranged.emit()

    def apply_theme(self) -> None:
        super().apply_theme()
        self._lab = self._unfolded = None
        self._more.setChecked(self._more.isChecked() and theme().scale == 1)
        self.refresh()

    def _build(self, lab: Lab) -> None:
        for control in self._controls.values():
            control.setParent(None)
            control.deleteLater()
        self._lab, self._hints = lab, None
        self._controls = {n: make_control(s, self.workspace) for n, s in specs(lab.params).items()}
        leading = 0
        for control in self._controls.values():
            self.column.insertWidget(
                self.column.count() - 1 if control.spec.more else leading, control
            )
            control.hide()
            leading += not control.spec.more
        menu = self._presets.menu()
        menu.clear()
        for preset in lab.presets:
            menu.addAction(preset.title, partial(self.workspace.set_params, **preset.params))
        self._presets.setVisible(bool(lab.presets))
