"""A canvas with the key to its colours."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from eigenscope.arrays import Floats, Indices, Mask
from eigenscope.text import tr
from eigenscope_app.scene.canvas import Canvas
from eigenscope_app.scene.coloring import Categories, Coloring, Scalars, Solid
from eigenscope_app.scene.extent import Extent
from eigenscope_app.scene.layer import Layer
from eigenscope_app.scene.mouse import Mouse
from eigenscope_app.scene.overlays import Overlay
from eigenscope_app.scene.viewpoint import Viewpoint
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.colors import MAPS, ColorScale
from eigenscope_app.widgets.legend import ColorBar, Legend, Swatch
from eigenscope_app.widgets.scale_editor import ScaleEditor

_GREY_SAMPLE = 50_000


class Pane:
    def __init__(self, viewpoint: Viewpoint, leads: bool) -> None:
        """The cloud of a pane that `leads` is the one that the camera frames."""
        self._leads = leads
        self._swatches: Sequence[Swatch] = ()
        self._given: Coloring = Solid()
        self._scan: tuple[Floats | None, Indices | None, Coloring | None] = None, None, None
        self._scales: dict[tuple[str, str], ColorScale] = {}  # the user's, by title and unit
        self._editor: ScaleEditor | None = None
        self.stage, self.keys = QWidget(), QWidget()
        self.stage.setMinimumSize(160, 120)
        self.stage.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.canvas = Canvas(self.stage, viewpoint)
        self.mouse = Mouse(self.canvas)
        self.color_bar, self.legend = ColorBar(), Legend()
        self.color_bar.hide()
        self.color_bar.setObjectName("color_bar")
        self.color_bar.setCursor(Qt.CursorShape.PointingHandCursor)
        self.color_bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.color_bar.setToolTip(tr("Click to set the range, the colours, or pass/fail bands"))
        self.color_bar.clicked.connect(self._open_editor)
        vbox(self.stage, self.canvas)
        vbox(self.keys, self.color_bar, self.legend)

    @property
    def points(self) -> Floats:
        return self.canvas.layer.points

    @property
    def coloring(self) -> Coloring:
        return self.canvas.layer.coloring

    def set_cloud(self, points: Floats, coloring: Coloring, caption: str = "") -> None:
        """Show `points` (n, 3). Passing the same array again only recolours it."""
        viewpoint = self.canvas.viewpoint
        if points is not self.points:
            extent = Extent.of(points) if self._leads else viewpoint.extent
            self.canvas.layer = Layer(points, extent, solid=self._leads)
        if self._leads and len(points):
            viewpoint.follow(self.canvas.layer.extent)
        self._given, self.canvas.caption = coloring, caption
        self._recolor()

    def set_scan(self, points: Floats, faces: Indices | None, coloring: Coloring | None) -> None:
        """Whenever `points` are shown, they have these faces, and this colouring if given."""
        self._scan = points, faces, coloring
        self._recolor()

    def set_lit(self, lit: Mask | None) -> None:
        """Fade the points outside a mask. None shows all alike."""
        self.canvas.layer.lit = lit
        self.canvas.refresh()

    def set_shown(self, shown: Mask | None) -> None:
        """Hide the points outside a mask. None shows all."""
        if shown is not self.canvas.layer.shown:
            self.canvas.layer.shown = shown
            self._recolor()

    def set_overlay(self, name: str, *items: Overlay) -> None:
        """Replace what is drawn under `name`; with no items, remove it."""
        if items:
            self.canvas.overlays[name] = items
        elif self.canvas.overlays.pop(name, None) is None:
            return
        self.canvas.refresh()

    def set_swatches(self, swatches: Sequence[Swatch]) -> None:
        """Legend entries for the overlays, after those of the categories."""
        self._swatches = swatches
        self._update_keys()

    def scales(self) -> list[list[Any]]:
        """The colour bars as the user has set them, for JSON."""
        return [list(astuple(scale)) for scale in self._scales.values()]

    def restore_scales(self, saved: Sequence[Sequence[Any]]) -> None:
        scales = [
            ColorScale(
                float(low), float(high), bool(signed), str(title), str(unit), map, bool(bands)
            )
            for low, high, signed, title, unit, map, bands in saved
        ]
        sound = (each for each in scales if 0 < each.high - each.low < np.inf)
        self._scales = {(each.title, each.unit): each for each in sound if each.map_name in MAPS}
        self._recolor()

    def _recolor(self) -> None:
        layer, (points, faces, own) = self.canvas.layer, self._scan
        layer.faces, own = (faces, own) if points is layer.points else (None, None)
        coloring = own or self._given
        if isinstance(coloring, Scalars):
            scale = self._scales.get((coloring.scale.title, coloring.scale.unit))
            coloring = replace(coloring, scale=scale) if scale else coloring
        layer.coloring = coloring
        self.canvas.refresh()
        self._update_keys()

    def _update_keys(self) -> None:
        coloring, shown = self.coloring, self.canvas.layer.shown
        categories = coloring.swatches if isinstance(coloring, Categories) else ()
        self.color_bar.setVisible(isinstance(coloring, Scalars))
        if isinstance(coloring, Scalars):
            sample = coloring.values[:: 1 + len(coloring.values) // _GREY_SAMPLE]
            self.color_bar.set_scale(coloring.scale, missing=bool(np.isnan(sample).any()))
            if coloring.scale.banded:
                categories = coloring.bands(shown)
            if self._editor is not None:
                self._editor.show_scale(coloring.scale)
        self.legend.set_swatches([s for s in (*categories, *self._swatches) if s.label])

    def _open_editor(self) -> None:
        if self._editor is None:
            self._editor = ScaleEditor(self.color_bar)
            self._editor.edited.connect(self._set_scale)
        self._update_keys()
        self._editor.adjustSize()
        size = self._editor.size()
        corner = QPoint((self.color_bar.width() - size.width()) // 2, -size.height())
        self._editor.move(self.color_bar.mapToGlobal(corner))
        self._editor.show()

    def _set_scale(self, scale: ColorScale | None) -> None:
        if scale is not None:
            self._scales[scale.title, scale.unit] = scale
        elif (last := self.color_bar.scale) is not None:
            self._scales.pop((last.title, last.unit), None)
        self._recolor()
