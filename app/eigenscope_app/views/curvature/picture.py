"""From a result and the way it is looked at to what is drawn. This runs off the UI thread."""

from dataclasses import dataclass, field, replace

import numpy as np

from eigenscope.arrays import Array, Floats, Mask
from eigenscope.clouds.spatial.region import Region
from eigenscope.labs.curvature.probes import Box, Brush, brushed, probe_box
from eigenscope.labs.curvature.result import QUANTITIES, SURFACES, CurvatureResult, values_of
from eigenscope_app.scene import Categories, Scalars
from eigenscope_app.scene.coloring import channels
from eigenscope_app.theme import theme
from eigenscope_app.views.curvature.plots import bulk_range
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.density import density_picture


@dataclass(frozen=True)
class Focus:
    quantity: str = "mean"
    brush: Brush = field(default_factory=dict)
    boxes: tuple[Region, ...] = ()

    @property
    def plotted(self) -> str:
        """The histogram's quantity. Surface types are no numbers."""
        return "mean" if self.quantity == "surface_type" else self.quantity


@dataclass(frozen=True, eq=False)
class CurvaturePicture:
    coloring: Scalars | Categories
    lit: Mask | None
    scale: ColorScale  # of the plotted quantity
    boxes: list[Box]
    plane: Array  # RGBA
    corners: Floats  # of the plane


def compose(result: CurvatureResult, focus: Focus, plane_size: tuple[int, int]) -> CurvaturePicture:
    values, sample = values_of(result.curvature, focus.quantity), result.sample
    scale = _scale(result, focus.plotted)
    coloring: Scalars | Categories
    if focus.quantity == "surface_type":
        coloring = Categories(values, _surface_swatches())
        palette = np.array([channels(swatch.color) for swatch in coloring.swatches])
        labels = values_of(sample, "surface_type")
    else:
        coloring = Scalars(values, scale)
        palette, labels = channels(theme().text)[None], np.zeros(len(sample.k1))

    boxes = [box for region in focus.boxes if (box := probe_box(result, region, focus.plotted))]
    lit = np.logical_or.reduce([box.mask for box in boxes]) if boxes else None
    if focus.brush:
        lit = brushed(result.curvature, focus.brush) & (True if lit is None else lit)
    if lit is not None and result.rows is not None:
        lit, some = np.zeros(len(result.cloud), bool), lit
        lit[result.rows] = some

    corners = np.array([bulk_range(sample.k1), bulk_range(sample.k2)]).T.copy()
    plane = density_picture(np.c_[sample.k1, sample.k2], labels, palette, corners, plane_size)[0]
    return CurvaturePicture(coloring, lit, scale, boxes, plane, corners)


def _scale(result: CurvatureResult, key: str) -> ColorScale:
    """Edges and pipes bend far more than walls do, so the range ignores a wide tail. The room
    that is added keeps an even wall off the end of the scale."""
    quantity, values = QUANTITIES[key], values_of(result.sample, key)
    words = quantity.signed, quantity.title, result.unit_of(key)
    if key == "shape_index":
        return ColorScale(-1, 1, *words)
    scale = ColorScale.fit(values, *words, tail=5)
    return replace(scale, low=1.3 * scale.low, high=1.3 * scale.high) if scale.signed else scale


def _surface_swatches() -> list[Swatch]:
    """Cool where H < 0 and warm where H > 0, in the order of the codes."""
    colors = "#2b3f9e", "#56b4e9", "#009e73", "#7560c8", "#ece6c0", "#cc79a7", "#e69f00", "#b5231f"
    pairs = zip(SURFACES.values(), (*colors, theme().neutral), strict=True)
    return [Swatch(name, color) for name, color in pairs]
