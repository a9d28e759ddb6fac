"""The 3-D view: its tools, and one pane or two that move together."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent, QColor, QImage, QPainter
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from eigenscope.arrays import Floats
from eigenscope.clouds.spatial.region import Outline, Region
from eigenscope.text import tr
from eigenscope.workflow.setup import Edit
from eigenscope_app.opengl import probe_opengl
from eigenscope_app.scene.overlays import Label, Lines, Markers, Overlay
from eigenscope_app.scene.pane import Pane
from eigenscope_app.scene.tools import CloudTools
from eigenscope_app.scene.viewpoint import Viewpoint
from eigenscope_app.theme import theme
from eigenscope_app.widgets.colors import readable_unit
from eigenscope_app.widgets.controls.toolstrip import ToolStrip


class CloudView(QWidget):
    """Draw on `main`, and on `beside` once split. A lab's own controls go in `strip`."""

    point_picked = Signal(object)  # an index into the main pane's points, or None
    region_selected = Signal(object)  # a region, for `clouds.spatial.region.inside`
    trim_requested = Signal(object, bool)  # the edits that keep some points; whether to remove them

    def __init__(
        self, viewpoint: Viewpoint | None = None, crop: bool = False, select: bool = False
    ) -> None:
        """`crop` and `select` offer those tools."""
        super().__init__()
        self.viewpoint = viewpoint or Viewpoint()
        self.main, self.beside = self._panes = (
            Pane(self.viewpoint, leads=True),
            Pane(self.viewpoint, leads=False),
        )
        self.strip, self.tools = ToolStrip(), CloudTools(self.viewpoint, crop, select)
        self._ends: list[Floats] = []
        self._picture = QWidget()
        bar, panes, column = QHBoxLayout(), QGridLayout(self._picture), QVBoxLayout(self)
        for layout in bar, panes, column:
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        bar.addWidget(self.strip)
        bar.addStretch()
        bar.addWidget(self.tools)
        column.addLayout(bar)
        column.addWidget(self._picture, stretch=1)
        self._grid = panes
        panes.setRowStretch(0, 1)
        panes.setColumnStretch(0, 1)
        for place, pane in enumerate(self._panes):
            panes.addWidget(pane.stage, 0, place)
            panes.addWidget(pane.keys, 1, place)
            pane.canvas.setAccessibleName(tr("3-D view"))
            pane.mouse.clicked.connect(partial(self._click, pane))
            pane.mouse.boxed.connect(self._box)
            pane.mouse.lassoed.connect(self._lasso)
            pane.mouse.escaped.connect(self.tools.leave_mode)
        self.set_split(False)
        self.strip.remember("scales", self._scales, self._restore_scales)
        self.tools.mode_changed.connect(self._enter_mode)
        if problem := probe_opengl().problem:
            note = ToolStrip()
            note.add_label(tr("{problem} Drawing without OpenGL.", problem=problem))
            column.addWidget(note)

    @property
    def busy(self) -> bool:
        """Whether the picture is still to be drawn or refined."""
        return any(pane.canvas.busy for pane in self._panes)

    def set_split(self, split: bool) -> None:
        self._grid.setColumnStretch(1, split)
        self.beside.stage.setVisible(split)
        self.beside.keys.setVisible(split)

    def set_axes(self, unit: str = "", names: Sequence[str] = ("x", "y", "z")) -> None:
        for pane in self._panes:
            pane.canvas.unit, pane.canvas.axis_names = unit, names
            pane.canvas.repaint_marks()

    def stand_at(self, point: Floats, direction: Floats) -> None:
        """Look from `point` along `direction`, in perspective, ready to walk."""
        self.viewpoint.stand_at(point, direction)

    def settle(self) -> None:
        """Draw every point now, instead of between events."""
        for pane in self._panes:
            if pane.stage.isVisibleTo(self):
                pane.canvas.settle()

    def to_image(self, width: int, height: int, scale: float = 1.0) -> QImage:
        """The panes and their keys on `width` × `height` pixels, with type enlarged by `scale`."""
        image = QImage(width, height, QImage.Format.Format_RGB32)
        image.fill(QColor(theme().canvas))
        self._picture.setFixedSize(round(width / scale), round(height / scale))
        if self.isVisible() and scale == self.devicePixelRatioF():
            self.settle()
        covers = [pane.canvas.gl.widget for pane in self._panes if pane.canvas.gl]
        for cover in covers:
            cover.hide()
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self._picture.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
        for cover in covers:
            cover.show()
        self._picture.setMinimumSize(0, 0)
        self._picture.setMaximumSize(self.maximumSize())
        return image

    def shutdown(self) -> None:
        """Stop drawing and release OpenGL. Call it before the view is deleted."""
        for pane in self._panes:
            pane.canvas.shutdown()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.shutdown()

    def _scales(self) -> list[Any]:
        return [pane.scales() for pane in self._panes]

    def _restore_scales(self, saved: Sequence[Any]) -> None:
        for pane, scales in zip(self._panes, saved, strict=True):
            pane.restore_scales(scales)

    def _enter_mode(self) -> None:
        mode = self.tools.mode
        self._ends = []
        for pane in self._panes:
            pane.mouse.draws = {"crop": "box", "select": "box", "lasso": "lasso"}.get(mode, "")
            pane.canvas.setCursor(
                Qt.CursorShape.CrossCursor if mode else Qt.CursorShape.ArrowCursor
            )
            pane.set_overlay("measure")
        self.main.canvas.setFocus()

    def _box(self, region: Region) -> None:
        region += self.viewpoint.look.clip  # what is hidden is not taken
        if self.tools.mode == "crop":
            self._trim(Edit("crop", region))
        else:
            self.region_selected.emit(region)

    def _lasso(self, outline: Outline) -> None:
        clip = self.viewpoint.look.clip
        self._trim(Edit("lasso", outline), *([Edit("crop", clip)] if clip else []))

    def _trim(self, *tests: Edit) -> None:
        removing = self.tools.removing.isChecked()
        if not removing:  # one crops once, but weeds many times
            self.tools.leave_mode()
        self.trim_requested.emit(tests, removing)

    def _click(self, pane: Pane, index: int | None) -> None:
        if self.tools.mode != "measure":
            if pane is self.main:
                self.point_picked.emit(index)
        elif index is not None:
            self._ends = [*(self._ends if len(self._ends) == 1 else ()), pane.points[index]]
            for each in self._panes:
                each.set_overlay("measure", *_ruler(np.array(self._ends), pane.canvas.unit))


def _ruler(ends: Floats, unit: str) -> list[Overlay]:
    color = theme().highlight
    dots = Markers(ends, color, 8, through=True)
    if len(ends) == 1:
        return [dots]
    step = ends[1] - ends[0]
    factor, unit = readable_unit(float(np.linalg.norm(step)), unit)
    x, y, z = step * factor
    parts = tr("Horizontal {across:.5g}   Vertical {up:.5g}", across=np.hypot(x, y), up=abs(z))
    text = f"{np.linalg.norm([x, y, z]):.6g} {unit}\n{parts}\nΔx {x:.5g}   Δy {y:.5g}   Δz {z:.5g}"
    low, high = sorted(ends, key=lambda end: end[2])
    legs = Lines(np.array([low, [*high[:2], low[2]], high]), color, 1.2, dashed=True)
    return [dots, legs, Lines(ends, color, through=True), Label(ends.mean(axis=0), text)]
