"""The strip of tools above a 3-D view."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QMenu, QSlider, QToolButton, QWidgetAction

from eigenscope.text import tr
from eigenscope_app.scene.viewpoint import POINT_SIZES, Viewpoint
from eigenscope_app.widgets.controls.toolstrip import ToolStrip

_STEPS = 200


class CloudTools(ToolStrip):
    mode_changed = Signal()

    def __init__(self, viewpoint: Viewpoint, crop: bool, select: bool) -> None:
        super().__init__()
        self.mode = ""  # or "select", "crop", "measure"
        self._viewpoint = viewpoint
        modes = {
            "select": (tr("Select"), tr("Drag a box to select the points behind it")),
            "crop": (tr("Crop"), tr("Drag a box to keep only the points behind it")),
            "measure": (tr("Measure"), tr("Click two points to measure their distance")),
        }
        offered = {"select": select, "crop": crop, "measure": True}
        self._modes = {
            name: self.add_toggle(name, *words, partial(self._toggle_mode, name))
            for name, words in modes.items()
            if offered[name]
        }
        tip = tr("Hide the near side of the cloud")
        self._clip = self.add_toggle("clip", tr("Clip"), tip, self._toggle_clip)
        self._clip_depth = _slider("clip_depth", tip, viewpoint.clip_at)
        self._clip_depth.setMaximumWidth(120)
        self.row.addWidget(self._clip_depth)
        self._size = _slider("point_size", tr("Point size"), self._resize_points)
        self._add_view_menu()
        viewpoint.changed.connect(self._follow)
        self._follow()

    def state(self) -> dict[str, Any]:
        return {"look": self._viewpoint.state()}

    def restore(self, state: Mapping[str, Any]) -> None:
        self._viewpoint.restore(state.get("look", {}))

    def leave_mode(self) -> None:
        if self.mode:
            self._modes[self.mode].setChecked(False)

    def _add_view_menu(self) -> None:
        viewpoint, menu = self._viewpoint, QMenu(self)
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
        tip = tr("Drag to orbit, right-drag to pan, scroll to zoom, double-click to centre")
        button = self._button("view", tr("View"), tip)
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _toggle_mode(self, name: str, on: bool) -> None:
        if on:
            self.leave_mode()
        self.mode = name if on else ""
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


def _slider(name: str, label: str, moved: Callable[[float], None]) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setMaximum(_STEPS)
    slider.setObjectName(name)
    slider.setAccessibleName(label)
    slider.setToolTip(label)
    slider.valueChanged.connect(lambda value: moved(value / _STEPS))
    return slider
