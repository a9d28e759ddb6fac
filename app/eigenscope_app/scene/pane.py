"""A canvas with the key to its colours."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from eigenscope.arrays import Floats, Mask
from eigenscope_app.scene.canvas import Canvas
from eigenscope_app.scene.coloring import Categories, Coloring, Scalars
from eigenscope_app.scene.extent import Extent
from eigenscope_app.scene.layer import Layer
from eigenscope_app.scene.mouse import Mouse
from eigenscope_app.scene.overlays import Overlay
from eigenscope_app.scene.viewpoint import Viewpoint
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.legend import ColorBar, Legend, Swatch

_GREY_SAMPLE = 50_000


class Pane:
    def __init__(self, viewpoint: Viewpoint, leads: bool) -> None:
        """The cloud of a pane that `leads` is the one that the camera frames."""
        self._leads = leads
        self._swatches: Sequence[Swatch] = ()
        self.stage, self.keys = QWidget(), QWidget()
        self.stage.setMinimumSize(160, 120)
        self.stage.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.canvas = Canvas(self.stage, viewpoint)
        self.mouse = Mouse(self.canvas)
        self.color_bar, self.legend = ColorBar(), Legend()
        self.color_bar.hide()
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
            self.canvas.set_layer(Layer(points, extent, solid=self._leads))
        if self._leads and len(points):
            viewpoint.follow(self.canvas.layer.extent)
        self.canvas.layer.coloring, self.canvas.caption = coloring, caption
        self.canvas.refresh()
        self._update_keys()

    def set_lit(self, lit: Mask | None) -> None:
        """Fade the points outside a mask. None shows all alike."""
        self.canvas.layer.lit = lit
        self.canvas.refresh()

    def set_overlay(self, name: str, *items: Overlay) -> None:
        """Replace what is drawn under `name`; with no items, remove it."""
        if items:
            self.canvas.overlays[name] = items
        else:
            self.canvas.overlays.pop(name, None)
        self.canvas.update()

    def set_swatches(self, swatches: Sequence[Swatch]) -> None:
        """Legend entries for the overlays, after those of the categories."""
        self._swatches = swatches
        self._update_keys()

    def _update_keys(self) -> None:
        coloring = self.coloring
        categories = coloring.swatches if isinstance(coloring, Categories) else ()
        self.legend.set_swatches([s for s in (*categories, *self._swatches) if s.label])
        self.color_bar.setVisible(isinstance(coloring, Scalars))
        if isinstance(coloring, Scalars):
            sample = coloring.values[:: 1 + len(coloring.values) // _GREY_SAMPLE]
            self.color_bar.set_scale(coloring.scale, missing=bool(np.isnan(sample).any()))
