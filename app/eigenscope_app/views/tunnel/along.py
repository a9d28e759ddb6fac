"""Pictures along the chainage: the unrolled map, and the sections' figures."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal

from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.legend import ColorBar, Swatch
from eigenscope_app.widgets.plots.plot import Plot, pen

FIGURES = {
    "radius": tr("Radius"),
    "ovality": tr("Ovality"),
    "rms": tr("RMS"),
    "coverage": tr("Coverage"),
}
_MOST_MARKED = 100


def deviation_scale(found: Inspection, unit: str) -> ColorScale:
    """Wide enough for the lining's own shape and for most of the deepest bulge."""
    deviations = found.unrolled.distances - found.design_radius
    usual = ColorScale.fit(deviations, signed=True).high
    deepest = abs(found.bulges[0].depth) if found.bulges else 0.0
    high = float(f"{np.clip(deepest, 1.3 * usual, 3 * usual):.2g}")
    return ColorScale(-high, high, True, tr("Deviation, outwards"), unit)


class AlongPlot(Plot):
    """A plot against the chainage, with a line at the current section."""

    pointed = Signal(float, float)  # a click, or a drag of that line, in the plot's coordinates

    def __init__(self) -> None:
        super().__init__()
        self.box.setMouseEnabled(True, False)
        # One width for all, so that a chainage keeps its place from page to page.
        self.item.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance("0") * 10)
        self.line = pg.InfiniteLine(
            movable=True, pen=pen(theme().text), hoverPen=pen(theme().accent, 3)
        )
        self.line.setCursor(Qt.CursorShape.SplitHCursor)
        self.line.sigDragged.connect(lambda: self.pointed.emit(self.line.value(), np.nan))
        self.add(self.line, 5, framed=False)
        self.canvas.scene().sigMouseClicked.connect(self._click)
        self._length = 0.0

    def frame(self, found: Inspection, unit: str, y_label: str) -> None:
        self.set_labels(tr("Chainage ({unit})", unit=unit), y_label)
        if self._length != (length := float(found.bore.length)):
            self._length = length
            self.box.setLimits(xMin=0, xMax=length)
            self.box.setXRange(0, length, padding=0)

    def _click(self, event: Any) -> None:
        if self.box.sceneBoundingRect().contains(event.scenePos()):
            place = self.box.mapSceneToView(event.scenePos())
            self.pointed.emit(place.x(), place.y())


class MapPlot(AlongPlot):
    def __init__(self) -> None:
        super().__init__()
        self.image = self.add(pg.ImageItem(autoDownsample=True, levels=None))
        self.bulges = self.add(pg.ScatterPlotItem(size=16, brush=None, pen=pen("#000", 1.2)), 2)
        self.spot = self.add(pg.ScatterPlotItem(size=11, symbol="+", pen=None, brush="#000"), 6)
        self.item.getAxis("left").setTickSpacing(levels=[(90, 0)])
        self.box.setYRange(-180, 180, padding=0.03)
        self.box.invertY()
        self.color_bar = ColorBar()
        self.column.addWidget(self.color_bar)

    def draw(self, found: Inspection, unit: str) -> None:
        scale = deviation_scale(found, unit)
        self.image.setImage(scale.rgb(found.unrolled.distances.T - found.design_radius))
        self.image.setRect(QRectF(0, -180, float(found.bore.length), 360))
        self.bulges.setData(
            [bulge.chainage for bulge in found.bulges], [bulge.angle for bulge in found.bulges]
        )
        self.color_bar.set_scale(scale, missing=True)
        self.frame(found, unit, tr("From crown (°)"))


class MetricPlot(AlongPlot):
    def __init__(self, key: str) -> None:
        super().__init__()
        self.key = key
        self.curve = self.add_curve(theme().model, 2)
        self.marks = self.add_points(theme().model, 5)
        self.circle = self.add_curve(theme().rival, 1.2)
        self.design = self.add_curve(theme().text, 1, dash=True)
        swatches = [
            Swatch(tr("Ellipse"), theme().model, "line"),
            Swatch(tr("Circle"), theme().rival, "line"),
            Swatch(tr("Design"), theme().text, "dash"),
        ]
        self.set_legend(swatches[: {"radius": 3, "rms": 2}.get(key, 0)])

    def draw(self, found: Inspection, unit: str) -> None:
        sections, share = found.sections, self.key == "coverage"
        values = getattr(sections, self.key) * (100 if share else 1)
        self.curve.setData(sections.chainage, values)
        marked = np.isfinite(values) & (len(values) <= _MOST_MARKED)
        self.marks.setData(sections.chainage[marked], values[marked])
        shown = [values, [0.0]]
        if self.key in ("radius", "rms"):
            shown.append(getattr(sections, f"circle_{self.key}"))
            self.circle.setData(sections.chainage, shown[2])
        if self.key == "radius":
            shown[1] = found.design_radius * np.array([0.999, 1.001])
            self.design.setData([0.0, float(found.bore.length)], [found.design_radius] * 2)
        span = np.concatenate(shown)
        self.box.setYRange(np.nanmin(span), 100 if share else np.nanmax(span), padding=0.08)
        self.frame(found, unit, f"{FIGURES[self.key]} ({'%' if share else unit})")
