"""The strip of tools above a 3-D view."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QSlider, QToolButton, QWidgetAction

from eigenscope.text import tr
from eigenscope_app.opengl import RENDERERS, probe_opengl, renderer_choice
from eigenscope_app.scene.viewpoint import POINT_SIZES, Viewpoint
from eigenscope_app.widgets.controls.toolstrip import ToolStrip

_STEPS = 200


class CloudTools(ToolStrip):
    mode_changed = Signal()

    def __init__(self, viewpoint: Viewpoint, crop: bool, select: bool) -> None:
        super().__init__()
        self.mode = ""  # or "select", "crop", "lasso", "measure"
        self._viewpoint = viewpoint
        self._switches: dict[str, QAction] = {}
        modes = {
            "select": (tr("Select"), tr("Drag a box to select the points behind it")),
            "crop": (tr("Crop"), tr("Drag a box to keep only the points behind it")),
            "lasso": (tr("Lasso"), tr("Draw round the points to keep")),
            "measure": (tr("Measure"), tr("Click two points to measure their distance")),
        }
        offered = {"select": select, "crop": crop, "lasso": crop, "measure": True}
        self._modes = {
            name: self.add_toggle(name, *words, partial(self._toggle_mode, name))
            for name, words in modes.items()
            if offered[name]
        }
        tip = tr("Remove the points inside, and keep the rest")
        self.removing = self.add_toggle("remove", tr("Remove"), tip, lambda _: None)
        self.row.insertWidget(select + 2 * crop, self.removing)
        self.removing.hide()
        tip = tr("Hide the near side of the cloud")
        self._clip = self.add_toggle("clip", tr("Clip"), tip, self._toggle_clip)
        self._clip_depth = _slider("clip_depth", tip, viewpoint.clip_at)
        self._clip_depth.setMaximumWidth(120)
        self.row.addWidget(self._clip_depth)
        self._size = _slider("point_size", tr("Point size"), self._resize_points)
        self._menu = QMenu(self)
        self._add_view_menu()
        viewpoint.changed.connect(self._follow)
        renderer_choice().changed.connect(self._follow)
        self._follow()

    def state(self) -> dict[str, Any]:
        switches = {name: action.isChecked() for name, action in self._switches.items()}
        return {"look": self._viewpoint.state(), **switches}

    def restore(self, state: Mapping[str, Any]) -> None:
        self._viewpoint.restore(state.get("look", {}))
        for name in self._switches.keys() & state.keys():
            self._switches[name].setChecked(bool(state[name]))

    def leave_mode(self) -> None:
        if self.mode:
            self._modes[self.mode].setChecked(False)

    def add_switch(self, name: str, label: str, toggled: Callable[[bool], object]) -> QAction:
        """An entry of the View menu that is on or off."""
        action = QAction(label, self._menu, checkable=True)
        action.setObjectName(name)
        action.toggled.connect(toggled)
        self._menu.insertAction(self._surfaces, action)
        self._switches[name] = action
        return action

    def _add_view_menu(self) -> None:
        viewpoint, menu = self._viewpoint, self._menu
        menu.addAction(tr("Home"), viewpoint.go_home).setObjectName("view.home")
        for name, label, azimuth, elevation in (
            ("top", tr("Top"), 0, 90),
            ("bottom", tr("Bottom"), 0, -90),
            ("front", tr("Front"), 0, 0),
            ("back", tr("Back"), 180, 0),
            ("left", tr("Left"), 270, 0),
            ("right", tr("Right"), 90, 0),
        ):
            action = menu.addAction(label, partial(viewpoint.look_from, azimuth, elevation))
            action.setObjectName(f"view.{name}")
        menu.addSeparator()
        projections = {
            "parallel": tr("Parallel"),
            "perspective": tr("Perspective"),
            "walk": tr("Walk inside (W, A, S, D)"),
        }
        self._projections = _add_choices(menu, "projection", projections, viewpoint.project)
        self._surfaces = menu.addAction(tr("Meshes as surfaces"))
        self._surfaces.setObjectName("surfaces")
        self._surfaces.setCheckable(True)
        self._surfaces.toggled.connect(lambda on: viewpoint.change(surfaces=on))
        self._shading = menu.addAction(tr("Depth shading"))
        self._shading.setObjectName("shading")
        self._shading.setCheckable(True)
        self._shading.toggled.connect(lambda on: viewpoint.change(shading=on))
        holder = ToolStrip()
        holder.add_label(tr("Point size"))
        holder.row.addWidget(self._size)
        self._size.setMinimumWidth(110)
        sizing = QWidgetAction(menu)
        sizing.setDefaultWidget(holder)
        menu.addAction(sizing)
        menu.addSeparator()
        self._renderers = _add_choices(menu, "renderer", RENDERERS, renderer_choice().choose)
        self._renderers["opengl"].setEnabled(not probe_opengl().problem)
        tip = tr("Drag to orbit, right-drag to pan, scroll to zoom, double-click to centre")
        button = self._button("view", tr("View"), tip)
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _toggle_mode(self, name: str, on: bool) -> None:
        if on:
            self.leave_mode()
        self.mode = name if on else ""
        self.removing.setVisible(self.mode in ("crop", "lasso"))
        self.mode_changed.emit()

    def _toggle_clip(self, on: bool) -> None:
        if on:
            self._viewpoint.clip_at(0.5)
        else:
            self._viewpoint.change(clip=())

    def _resize_points(self, share: float) -> None:
        least, most = POINT_SIZES
        self._viewpoint.change(point_size=least * (most / least) ** share)

    def _follow(self) -> None:
        look, (least, most) = self._viewpoint.look, POINT_SIZES
        with (
            QSignalBlocker(self._clip),
            QSignalBlocker(self._clip_depth),
            QSignalBlocker(self._size),
        ):
            self._clip.setChecked(bool(look.clip))
            self._clip_depth.setVisible(bool(look.clip))
            if look.clip:
                self._clip_depth.setValue(round(_STEPS * self._viewpoint.clipped_share()))
            self._size.setValue(round(_STEPS * math.log(look.point_size / least, most / least)))
        self._shading.setChecked(look.shading)
        self._surfaces.setChecked(look.surfaces)
        self._projections[look.camera.projection].setChecked(True)
        self._renderers[renderer_choice().name].setChecked(True)


def _add_choices(
    menu: QMenu, name: str, labels: Mapping[str, str], chosen: Callable[[str], None]
) -> dict[str, QAction]:
    group, actions = QActionGroup(menu), {}
    for key, label in labels.items():
        action = actions[key] = group.addAction(menu.addAction(label, partial(chosen, key)))
        action.setObjectName(f"{name}.{key}")
        action.setCheckable(True)
    menu.addSeparator()
    return actions


def _slider(name: str, label: str, moved: Callable[[float], None]) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setMaximum(_STEPS)
    slider.setObjectName(name)
    slider.setAccessibleName(label)
    slider.setToolTip(label)
    slider.valueChanged.connect(lambda value: moved(value / _STEPS))
    return slider
