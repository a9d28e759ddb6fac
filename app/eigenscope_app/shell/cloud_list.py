"""The header's two menus in a scan lab: the list of clouds, and Use as input."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from eigenscope.files.kinds import SUFFIXES
from eigenscope.text import tr
from eigenscope.workflow import steps
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.setup import File, Input, Setup
from eigenscope_app.folders import ask_to_open, name_filter
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.boxes import hbox
from eigenscope_app.widgets.naming import named


class CloudList(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        tip = tr("Show or hide each file, add more, or go back to an earlier step")
        self._clouds = _menu_button("clouds", tip, self._list_clouds)
        tip = tr("Go on with a cloud of this result, in every scan lab")
        self._use = _menu_button("use_as_input", tip, self._list_results)
        self._use.setText(tr("Use as input"))
        hbox(self, self._clouds, self._use, spacing=4)
        workspace.changed.connect(self._follow)
        workspace.computed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        workspace = self._workspace
        input, result = workspace.setup.input, workspace.result
        count = len(steps.step_places(input))
        self.setHidden(workspace.lab.reads != "cloud")
        self._clouds.setText(
            tr("Clouds: step {number}", number=count + 1) if count or input.later else tr("Clouds")
        )
        self._clouds.setHidden(not (input.files or count or input.later))
        self._use.setHidden(result is None or not result.clouds())
        self._use.setEnabled(workspace.final is not None)

    def _list_clouds(self, menu: QMenu) -> None:
        input = self._workspace.setup.input
        hidden = steps.omitted(input)
        for index, file in enumerate(input.files):
            toggled = hidden ^ {index}
            show = partial(self._set_input, steps.omitting(input, toggled))
            action = named(
                f"cloud.{index}", menu.addAction(file.path.name.replace("&", "&&"), show)
            )
            action.setCheckable(True)
            action.setChecked(index not in hidden)
            action.setEnabled(len(toggled) < len(input.files))
        if input.files:
            named("cloud.add", menu.addAction(tr("Add Files…"), self._add_files))
        menu.addSeparator()
        for number, place in enumerate(steps.step_places(input), 1):
            setup = steps.revising(input, place)
            label = tr(
                "Back to step {number}, in {lab}", number=number, lab=get_lab(setup.lab).title
            )
            named(f"step.{number}", menu.addAction(label, partial(self._set_setup, setup)))
        if input.later:
            forget = partial(self._set_input, replace(input, later=()))
            named("step.forget", menu.addAction(tr("Forget the later steps"), forget))

    def _list_results(self, menu: QMenu) -> None:
        if (result := self._workspace.final) is not None:
            for each in result.clouds():
                input = steps.with_step(self._workspace.setup, each.name)
                named(
                    f"use.{each.name}", menu.addAction(each.label, partial(self._set_input, input))
                )

    def _add_files(self) -> None:
        filters = [name_filter(tr("Scans and meshes"), SUFFIXES["cloud"]), tr("All files") + " (*)"]
        if paths := ask_to_open(self, tr("Open"), filters):
            old = self._workspace.setup.input

            def joined() -> Input:
                return replace(old, files=tuple(dict.fromkeys([*old.files, *map(File.at, paths)])))

            self._workspace.open(joined, self._workspace.lab.name, keep_params=True)

    def _set_input(self, input: Input) -> None:
        self._set_setup(replace(self._workspace.setup, input=input))

    def _set_setup(self, setup: Setup) -> None:
        self._workspace.change(self._workspace.document.with_setup(setup))


def _menu_button(name: str, tip: str, fill: Callable[[QMenu], None]) -> QToolButton:
    button = named(name, QToolButton())
    menu = QMenu(button)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    button.setMenu(menu)
    button.setToolTip(tip)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button
