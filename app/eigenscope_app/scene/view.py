"""The 3-D view: its tools, and one pane or two that move together."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent, QColor, QImage, QPainter
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from eigenscope.arrays import Floats
from eigenscope.clouds.spatial.region import Region
from eigenscope.text import tr
from eigenscope_app.opengl import probe_opengl
from eigenscope_app.scene.overlays import Label, Lines, Markers, Overlay
from eigenscope_app.scene.pane import Pane
from eigenscope_app.scene.tools import CloudTools
from eigenscope_app.scene.viewpoint import Viewpoint
from eigenscope_app.theme import theme
from eigenscope_app.widgets.controls.toolstrip import ToolStrip


class CloudView(QWidget):
    """Draw on `main`, and on `beside` once split. A lab's own controls go in `strip`."""

    point_picked = Signal(object)  # an index into the main pane's points, or None
    region_selected = Signal(object)  # a region, for `eigenscope.clouds.region.inside`
    crop_requested = Signal(object)  # likewise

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
        panes.setRowStretch(0, 1)
        for place, pane in enumerate(self._panes):
            panes.addWidget(pane.stage, 0, place)
            panes.addWidget(pane.keys, 1, place)
            pane.canvas.setAccessibleName(tr("3-D view"))
            pane.mouse.clicked.connect(partial(self._click, pane))
            pane.mouse.boxed.connect(self._box)
            pane.mouse.escaped.connect(self.tools.leave_mode)
        self.set_split(False)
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
        self.beside.stage.setVisible(split)
        self.beside.keys.setVisible(split)

    def set_axes(self, unit: str = "", names: Sequence[str] = ("x", "y", "z")) -> None:
        for pane in self._panes:
            pane.canvas.unit, pane.canvas.axis_names = unit, names
            pane.canvas.update()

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
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self._picture.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
        self._picture.setMinimumSize(0, 0)
        self._picture.setMaximumSize(self.maximumSize())
        return image

    def shutdown(self) -> None:
        """Stop drawing and release OpenGL. Call it before the view is deleted."""
        for pane in self._panes:
            pane.canvas.shutdown()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.shutdown()

    def _enter_mode(self) -> None:
        mode = self.tools.mode
        self._ends = []
        for pane in self._panes:
            pane.mouse.draws_box = mode in ("crop", "select")
            pane.canvas.setCursor(
                Qt.CursorShape.CrossCursor if mode else Qt.CursorShape.ArrowCursor
            )
            pane.set_overlay("measure")
        self.main.canvas.setFocus()

    def _box(self, region: Region) -> None:
        region += self.viewpoint.look.clip  # what is hidden is not taken
        if self.tools.mode == "crop":
            self.tools.leave_mode()
            self.crop_requested.emit(region)
        else:
            self.region_selected.emit(region)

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
    if len(ends) == 1:
        return [Markers(ends, color, 8)]
    step = ends[1] - ends[0]
    parts = "   ".join(f"Δ{axis} {value:.5g}" for axis, value in zip("xyz", step, strict=True))
    text = f"{np.linalg.norm(step):.6g} {unit}\n{parts}"
    return [Markers(ends, color, 8), Lines(ends, color), Label(ends.mean(axis=0), text)]
