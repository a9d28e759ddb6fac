"""Pictures along the chainage: the unrolled map, and the sections' figures."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal

from eigenscope.arrays import Floats
from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.clouds.tunnel.outline import crown_angle
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.legend import ColorBar, Swatch
from eigenscope_app.widgets.plots.plot import Plot, pen

FIGURES = {
    "radius": tr("Radius"),
    "ovality": tr("Ovality"),
    "area": tr("Area"),
    "breaks": tr("Over- and underbreak"),
    "course": tr("Rise and sway"),
    "rms": tr("RMS"),
    "coverage": tr("Coverage"),
}
_MOST_MARKED = 100


def figures(found: Inspection) -> dict[str, str]:
    """Those that mean something in this tunnel."""
    arched = found.bore.arch is not None
    applies = {"radius": arched, "ovality": arched, "breaks": found.designed}
    return {key: title for key, title in FIGURES.items() if applies.get(key, True)}


def deviation_scale(found: Inspection, unit: str) -> ColorScale:
    """Wide enough for the lining's own shape, the tolerance and most of the deepest bulge."""
    usual = ColorScale.fit(found.breaks.deviations, signed=True).high
    deepest = abs(found.bulges[0].depth) if found.bulges else 0.0
    high = max(np.clip(deepest, 1.3 * usual, 3 * usual), min(2 * found.tolerance, 10 * usual))
    high = float(f"{high:.2g}")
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
        self._ends = 0.0, 0.0

    def frame(self, found: Inspection, unit: str, y_label: str) -> None:
        self.set_labels(tr("Chainage ({unit})", unit=unit), y_label)
        if self._ends != (ends := (float(found.bore.start), float(found.bore.stop))):
            self._ends = ends
            self.box.setLimits(xMin=ends[0], xMax=ends[1])
            self.box.setXRange(*ends, padding=0)

    def _click(self, event: Any) -> None:
        if self.box.sceneBoundingRect().contains(event.scenePos()):
            place = self.box.mapSceneToView(event.scenePos())
            self.pointed.emit(place.x(), place.y())


class MapPlot(AlongPlot):
    """Down it runs the distance round the profile, marked with the angles from the crown."""

    def __init__(self) -> None:
        super().__init__()
        self.image = self.add(pg.ImageItem(autoDownsample=True, levels=None))
        self.bulges = self.add(pg.ScatterPlotItem(size=16, brush=None, pen=pen("#000", 1.2)), 2)
        self.steps = self.add(pg.ScatterPlotItem(size=9, symbol="t", pen=None, brush="#000"), 2)
        self.spot = self.add(pg.ScatterPlotItem(size=11, symbol="+", pen=None, brush="#000"), 6)
        self.box.invertY()
        self.color_bar = ColorBar()
        self.column.addWidget(self.color_bar)

    def draw(self, found: Inspection, unit: str) -> None:
        bore, deviations = found.bore, found.breaks.deviations.T
        scale, girth, around = (
            deviation_scale(found, unit),
            bore.outline.girth,
            found.unrolled.around,
        )
        colors = scale.rgb(deviations)
        if found.designed:  # what is within the tolerance fades half way to the colour of zero
            within = np.abs(deviations) <= found.tolerance
            colors[within] = colors[within] // 2 + scale.rgb(np.zeros(1)) // 2
        self.image.setImage(colors)
        self.image.setRect(QRectF(float(bore.start), 0, float(bore.length), girth))
        self.bulges.setData(
            [bulge.chainage for bulge in found.bulges], [bulge.around for bulge in found.bulges]
        )
        self.steps.setData([step.chainage for step in found.steps], [0.0] * len(found.steps))
        angles = np.maximum.accumulate(np.unwrap(crown_angle(bore.outline.at(around)), period=360))
        angles -= 360 * round(angles.mean() / 360)
        ticks = [(np.interp(each, angles, around), str(each)) for each in range(-180, 181, 90)]
        self.item.getAxis("left").setTicks([ticks])
        self.box.setYRange(0, girth, padding=0.03)
        self.color_bar.set_scale(scale, missing=True)
        self.frame(found, unit, tr("From crown (°)"))


class MetricPlot(AlongPlot):
    """A figure, a second one beside it, and what it should be."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.key = key
        self.curve = self.add_curve(theme().model, 2)
        self.marks = self.add_points(theme().model, 5)
        self.second = self.add_curve(theme().rival, 1.2)
        self.design = self.add_curve(theme().text, 1, dash=True)

    def draw(self, found: Inspection, unit: str) -> None:
        chainage = (found.course if self.key == "course" else found.sections).chainage
        curves, wanted, shown_in = self._series(found, unit)
        values, *second = curves.values()
        self.curve.setData(chainage, values)
        marked = np.isfinite(values) & (len(values) <= _MOST_MARKED) & (self.key != "course")
        self.marks.setData(chainage[marked], values[marked])
        self.second.setData(*((chainage, *second) if second else ([], [])))
        self.design.setData(
            *(([found.bore.start, found.bore.stop], [wanted] * 2) if wanted else ([], []))
        )
        swatches = [
            Swatch(name, color, "line")
            for name, color in zip(curves, (theme().model, theme().rival), strict=False)
        ]
        swatches += [Swatch(tr("Design"), theme().text, "dash")] * bool(wanted)
        self.set_legend(swatches if len(swatches) > 1 else [])
        # The least span keeps a sound tunnel's noise from filling the plot.
        least = {"course": [-found.tolerance, found.tolerance], "coverage": [0.0, 100.0]}.get(
            self.key, [0.0]
        )
        if self.key in ("radius", "area"):
            least = [(wanted or getattr(found.bore, self.key)) * share for share in (0.999, 1.001)]
        span = np.concatenate([*curves.values(), least])
        self.box.setYRange(np.nanmin(span), np.nanmax(span), padding=0.08)
        label = {"course": tr("Offset"), "breaks": tr("Area")}.get(self.key, FIGURES[self.key])
        self.frame(found, unit, f"{label} ({shown_in})")

    def _series(self, found: Inspection, unit: str) -> tuple[dict[str, Floats], float | None, str]:
        sections, key = found.sections, self.key
        if key == "course":
            return (
                {tr("Rise"): found.course.rise, tr("Sway, to the right"): found.course.sway},
                None,
                unit,
            )
        if key == "breaks":
            areas = {tr("Overbreak"): sections.overbreak, tr("Underbreak"): sections.underbreak}
            return areas, None, unit and f"{unit}²"
        if key == "area":
            wanted = found.reference.outline.area if found.designed else None
            return {tr("Area"): sections.area}, wanted, unit and f"{unit}²"
        if key == "coverage":
            return {FIGURES[key]: 100 * sections.coverage}, None, "%"
        if key == "ovality" or found.bore.arch is None:
            return {FIGURES[key]: getattr(sections, key)}, None, unit
        both = {
            tr("Ellipse"): getattr(sections, key),
            tr("Circle"): getattr(sections, f"circle_{key}"),
        }
        return both, found.design_radius if key == "radius" else None, unit
