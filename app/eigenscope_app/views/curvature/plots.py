"""The histogram and the k₁-k₂ plane. Dragging across either brushes a range of values."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QGraphicsRectItem

from eigenscope.arrays import Array, Floats
from eigenscope.labs.curvature.probes import Box, Brush
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.histogram import Bars
from eigenscope_app.widgets.plots.plot import Plot, brush, pen

BOX_NAMES = "AB"
_BINS = 70


def bulk_range(*samples: Array) -> tuple[float, float]:
    """A range that shows the shape of each sample, whatever lies far out in its tails."""
    ends = []
    for values in filter(len, samples):
        least, low, high, most = np.percentile(values, [0.2, 12, 88, 99.8])
        ends += [max(least, low - 2 * (high - low)), min(most, high + 2 * (high - low))]
    low, high = min(ends, default=0.0), max(ends, default=0.0)
    margin = max((high - low) / 25, 1e-5 * abs(high)) or 1.0
    return float(low - margin), float(high + margin)


def box_color(index: int) -> str:
    return (theme().model, theme().rival)[index]


class _BrushBox(pg.ViewBox):
    def __init__(self, dragged: Callable[[QRectF | None], None]) -> None:
        super().__init__(enableMenu=False)
        self._dragged = dragged

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        self._dragged(None)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        ends = map(self.mapSceneToView, (event.buttonDownScenePos(), event.scenePos()))
        self._dragged(QRectF(*ends).normalized())


class _BrushPlot(Plot):
    """`axes` names the quantity along x and, if there is one, along y."""

    def __init__(self, name: str, brushed: Callable[[Brush], None]) -> None:
        super().__init__(zoom=False, box=_BrushBox(self._drag))
        self.setObjectName(name)
        self.axes: tuple[str, ...] = ()
        self._brushed = brushed
        self._band = self.add(QGraphicsRectItem(), z=5, framed=False)
        self._band.setPen(pen(theme().accent, 1))
        self._band.setBrush(brush(theme().accent, 0.15))
        self.canvas.setCursor(Qt.CursorShape.CrossCursor)
        self.canvas.setToolTip(tr("Drag to light up these points; click to show all"))

    def show_brush(self, chosen: Brush) -> None:
        self._band.setVisible(tuple(chosen) == self.axes)
        if tuple(chosen) == self.axes:
            (left, right), (bottom, top), *_ = *chosen.values(), self.box.viewRange()[1]
            self._band.setRect(QRectF(left, bottom, right - left, top - bottom))

    def _drag(self, area: QRectF | None) -> None:
        ranges = [(area.left(), area.right()), (area.top(), area.bottom())] if area else []
        self._brushed(dict(zip(self.axes, ranges, strict=False)))


class Histogram(_BrushPlot):
    """Of the whole cloud or, once there are boxes, of each with its Gaussian."""

    def __init__(self, brushed: Callable[[Brush], None]) -> None:
        super().__init__("histogram", brushed)
        self.bars = self.add(Bars(theme().neutral))
        self.box_bars = [self.add(Bars(box_color(index), 0.4)) for index in range(2)]
        self.gaussians = [self.add_curve(box_color(index), 2, z=1) for index in range(2)]

    def show_values(
        self, quantity: str, values: Array, scale: ColorScale, colored: bool, boxes: Sequence[Box]
    ) -> None:
        self.axes = (quantity,)
        samples = [box.values[:: 1 + len(box.values) // 50_000] for box in boxes]
        edges = np.linspace(*bulk_range(*samples or [values]), _BINS + 1)
        shares = [100 * np.histogram(v, edges)[0] / max(len(v), 1) for v in samples or [values]]
        middles, smooth = (edges[1:] + edges[:-1]) / 2, np.linspace(edges[0], edges[-1], 400)
        self.bars.setVisible(not boxes)
        self.bars.set_bins(edges, shares[0], scale.rgb(middles) if colored else None)
        for item in *self.box_bars, *self.gaussians:
            item.hide()
        legend = []
        for index, box in enumerate(boxes):
            fit = box.gaussian
            self.box_bars[index].set_bins(edges, shares[index])
            self.gaussians[index].setData(smooth, 100 * (edges[1] - edges[0]) * fit.density(smooth))
            self.box_bars[index].show()
            self.gaussians[index].show()
            name, count = BOX_NAMES[index], len(box.values)
            label = f"{name}  μ {fit.mean:.4g}  σ {fit.deviation:.2g}  n {count:,}"
            legend.append(Swatch(label, box_color(index), "line"))
        self.set_legend(legend)
        self.set_labels(
            f"{scale.title} ({scale.unit})" if scale.unit else scale.title, tr("Points (%)")
        )
        self.box.setXRange(edges[0], edges[-1], padding=0)
        self.rise_to(np.max(shares) or 1.0)


class CurvaturePlane(_BrushPlot):
    """k₂ against k₁: spheres lie on the diagonal, cylinders on the axes, saddles between them."""

    def __init__(self, brushed: Callable[[Brush], None]) -> None:
        super().__init__("plane", brushed)
        self.axes = ("k1", "k2")
        self.picture = self.add(pg.ImageItem())
        for angle in 0, 45, 90:
            guide = pg.InfiniteLine((0, 0), angle, pen(theme().muted, 1, dash=True, alpha=0.5))
            self.add(guide, z=1, framed=False)

    def show_density(self, picture: Array, corners: Floats, unit: str) -> None:
        area = QRectF(*corners[0], *(corners[1] - corners[0]))
        self.picture.setImage(picture, levels=(0, 255))
        self.picture.setRect(area)
        self.box.setRange(area, padding=0)
        self.set_labels(f"k₁ ({unit})", f"k₂ ({unit})")
