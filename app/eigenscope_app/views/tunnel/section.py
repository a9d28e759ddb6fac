"""One section seen along the tunnel, with its deviations exaggerated."""

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.clouds.tunnel.rings import CENTER, Slabs, ring_radius
from eigenscope.clouds.tunnel.unrolled import LINING_BAND
from eigenscope.labs.tunnel.result import length_formats
from eigenscope.text import tr
from eigenscope.workflow.result import Metric
from eigenscope_app.theme import theme
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.plot import Plot

FACTORS = (1, 2, 5, 10, 20, 50, 100)
AROUND = np.exp(1j * np.linspace(0, 2 * np.pi, 121))

_MOST_POINTS = 3000
_WIDEST = 0.35  # radii by which an exaggerated point may leave the design circle


def intrusion_color() -> str:
    """Violet, because the outliers' orange is among the colours of the deviation map."""
    return theme().category(6)


def usual_factor(found: Inspection) -> int:
    """The largest that keeps nearly all the lining in the picture."""
    cells = found.unrolled.distances.ravel()
    cells = np.abs(cells[:: 1 + len(cells) // 5000] - found.design_radius)
    cells = cells[np.isfinite(cells)]
    usual = np.quantile(cells, 0.98) if len(cells) else 0.0
    usual += np.fmax.reduce(found.sections.rms, initial=0)
    deepest = max([2 * usual] + [abs(bulge.depth) for bulge in found.bulges[:1]])
    return max([1] + [each for each in FACTORS if each * deepest <= _WIDEST * found.bore.radius])


class SectionPlot(Plot):
    """Points of the plane are complex numbers here: right + i × up."""

    def __init__(self) -> None:
        super().__init__(equal=True)
        colors = theme()
        self.other = self.add_points(colors.neutral, 2.5, alpha=0.7)
        self.intruding = self.add_points(intrusion_color(), 3, z=1)
        self.lining = self.add_points(colors.inlier, 2.5, alpha=0.6, z=1)
        self.design = self.add_curve(colors.text, 1, dash=True, z=2)
        self.clearance = self.add_curve(intrusion_color(), 1, dash=True, z=2)
        self.circle = self.add_curve(colors.rival, 1.2, z=2)
        self.ellipse = self.add_curve(colors.model, 2, z=3)
        self._reach = 0.0
        self.set_legend(
            [
                Swatch(tr("Lining"), colors.inlier),
                Swatch(tr("Intrusions"), intrusion_color()),
                Swatch(tr("Other"), colors.neutral),
                Swatch(tr("Ellipse"), colors.model, "line"),
                Swatch(tr("Circle"), colors.rival, "line"),
                Swatch(tr("Design"), colors.text, "dash"),
                Swatch(tr("Clearance"), intrusion_color(), "dash"),
            ]
        )

    def show_section(self, found: Inspection, index: int, factor: int, unit: str) -> None:
        section, design = found.sections[index], found.design_radius

        def cut(rows: Floats) -> Floats:
            slab = Slabs.cut(rows, np.array([section.chainage]), float(section.thickness))
            start, stop = slab.starts[0], slab.stops[0]
            return rows[start : stop : 1 + (stop - start) // _MOST_POINTS]

        local = cut(found.bore.local)
        points = local[:, 0] + 1j * local[:, 1]

        def stretched(places: Floats) -> Floats:
            return np.exp(1j * np.angle(places)) * (design + factor * (np.abs(places) - design))

        widest = min(1.3 * _WIDEST / factor, LINING_BAND) * design + abs(design - found.bore.radius)
        lining = np.abs(np.abs(points) - design) < widest
        if found.floor is not None:
            lining &= ~found.floor.holds(local)
        intruding = np.vstack([local[:0], *(cut(each.local) for each in found.intrusions)])
        for item, places in (
            (self.lining, stretched(points[lining])),
            (self.intruding, intruding[:, 0] + 1j * intruding[:, 1]),
            (self.other, points[~lining]),
            (self.design, design * AROUND),
            (self.clearance, found.clearance * AROUND),
            (self.circle, stretched(_outline(section.circle))),
            (self.ellipse, stretched(_outline(section.ellipse))),
        ):
            item.setData(places.real.copy(), places.imag.copy())
        self.set_labels(tr("Right ({unit})", unit=unit), tr("Up ({unit})", unit=unit))
        if self._reach != (reach := 1.25 * found.bore.radius):
            self._reach = reach
            self.box.setRange(xRange=(-reach, reach), yRange=(-reach, reach), padding=0)


def section_title(found: Inspection, index: int, unit: str) -> str:
    section, fine = found.sections[index], length_formats(found.bore.radius)[1]
    if not section.valid:
        return tr("Too little data in this section")
    radius, ovality = (
        Metric("", "", value, unit, fine).text for value in (section.radius, section.ovality)
    )
    return tr("Radius {radius}, ovality {ovality}", radius=radius, ovality=ovality)


def _outline(ring: Floats) -> Floats:
    return complex(*ring[CENTER]) + ring_radius(ring, np.angle(AROUND)) * AROUND
