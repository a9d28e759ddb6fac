"""One section seen along the tunnel, or the typical one, with its deviations exaggerated."""

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.clouds.tunnel.outline import Outline, directions
from eigenscope.clouds.tunnel.profile import ellipse_radii
from eigenscope.labs.tunnel.tables import length_formats, section_outlines
from eigenscope.text import tr
from eigenscope.workflow.result import Metric
from eigenscope_app.theme import theme
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.plot import Plot

FACTORS = (1, 2, 5, 10, 20, 50, 100)

_MOST_POINTS = 3000
_WIDEST = 0.35  # sizes by which an exaggerated point may leave the reference
_NOTHING = np.empty((0, 2))


def intrusion_color() -> str:
    """Violet, because the outliers' orange is among the colours of the deviation map."""
    return theme().category(6)


def usual_factor(found: Inspection) -> int:
    """The largest that keeps nearly all the lining in the picture."""
    cells = found.breaks.deviations.ravel()
    cells = np.abs(cells[:: 1 + len(cells) // 5000])
    cells = cells[np.isfinite(cells)]
    usual = (np.quantile(cells, 0.98) if len(cells) else 0.0) + 2 * found.bore.profile.noise
    deepest = max([2 * usual] + [abs(bulge.depth) for bulge in found.bulges[:1]])
    return max([1] + [each for each in FACTORS if each * deepest <= _WIDEST * found.bore.size])


class SectionPlot(Plot):
    def __init__(self) -> None:
        super().__init__(equal=True)
        colors = theme()
        self.other = self.add_points(colors.neutral, 2.5, alpha=0.7)
        self.intruding = self.add_points(intrusion_color(), 3, z=1)
        self.lining = self.add_points(colors.inlier, 2.5, alpha=0.6, z=1)
        self.design = self.add_curve(colors.text, 1, dash=True, z=2)
        self.clearance = self.add_curve(intrusion_color(), 1, dash=True, z=2)
        self.circle = self.add_curve(colors.rival, 1.2, z=2)
        self.fitted = self.add_curve(colors.model, 2, z=3)
        self._swatches = {
            self.lining: Swatch(tr("Lining"), colors.inlier),
            self.intruding: Swatch(tr("Intrusions"), intrusion_color()),
            self.other: Swatch(tr("Other"), colors.neutral),
        }
        self._framed: Outline | None = None

    def show_section(self, found: Inspection, index: int | None, factor: int, unit: str) -> None:
        """With no `index`: the typical profile, against its own ellipse if it has one."""
        bore, arch, colors = found.bore, found.bore.arch, theme()
        chainage = (bore.start + bore.stop) / 2 if index is None else found.sections.chainage[index]
        reference, shift = found.reference.outline, found.reference.shift_at(chainage)

        def stretched(places: Floats) -> Floats:
            offsets, around = reference.measure(places - shift)
            return places + (factor - 1) * offsets[:, None] * reference.normals(around)

        def ring(values: Floats) -> Floats:
            angles = np.linspace(-np.pi, np.pi, 241)
            places = values[:2] + ellipse_radii(values[2], values[3:], angles)[
                :, None
            ] * directions(angles)
            assert arch is not None
            around = np.nan_to_num(bore.outline.measure(places)[1])
            return np.where(arch.follows[bore.profile.vertex(around), None], places, np.nan)

        lining = other = intruding = second = _NOTHING
        if index is None:
            seen = np.append(bore.profile.seen, bore.profile.seen[0])
            first, names = (
                np.where(seen[:, None], bore.outline.closed, np.nan),
                (tr("Typical profile"), tr("Ellipse")),
            )
            second = ring(np.r_[arch.center, arch.radius, arch.oval]) if arch else _NOTHING
        else:
            section = found.sections[index]

            def cut(local: Floats) -> slice:
                start, stop = np.searchsorted(
                    local[:, 2], chainage + np.array([-0.5, 0.5]) * section.thickness
                )
                return slice(start, stop, 1 + (stop - start) // _MOST_POINTS)

            rows = cut(bore.local)
            points, on = bore.local[rows, :2], found.unrolled.lining[rows]
            lining, other = points[on], points[~on]
            intruding = np.vstack(
                [_NOTHING, *(i.local[cut(i.local), :2] for i in found.intrusions)]
            )
            if arch and arch.round:
                first, second = ring(section.ellipse), ring(section.circle)
                names = tr("Ellipse"), tr("Circle")
            else:
                first, names = section_outlines(found, section), (tr("Section"), "")
        drawn = {
            self.lining: stretched(lining),
            self.intruding: intruding,
            self.other: other,
            self.fitted: stretched(first),
            self.circle: stretched(second),
            self.design: reference.closed + shift,
            self.clearance: found.envelope.outline.closed + found.envelope.shift_at(chainage),
        }
        for item, places in drawn.items():
            item.setData(places[:, 0].copy(), places[:, 1].copy())
        own = not found.designed and found.design_radius is None
        self.set_legend(
            [
                *(self._swatches.values() if index is not None else ()),
                Swatch(names[0], colors.model, "line"),
                *[Swatch(names[1], colors.rival, "line")] * bool(len(second)),
                Swatch(tr("Typical profile") if own else tr("Design"), colors.text, "dash"),
                Swatch(tr("Clearance"), intrusion_color(), "dash"),
            ]
        )
        self.set_labels(tr("Right ({unit})", unit=unit), tr("Up ({unit})", unit=unit))
        if self._framed is not bore.outline:
            self._framed, vertices = bore.outline, bore.outline.vertices
            low, high = vertices.min(axis=0) - bore.size / 4, vertices.max(axis=0) + bore.size / 4
            self.box.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0)


def section_title(found: Inspection, index: int | None, unit: str) -> str:
    if index is None:
        return tr("Typical profile")
    section, (coarse, fine) = found.sections[index], length_formats(found.bore.size)
    if not section.valid:
        return tr("Too little data in this section")

    def text(value: Floats, power: str = "") -> str:
        return Metric("", "", value, unit + power, coarse if power else fine).text

    if found.design_radius is not None and found.bore.arch:
        message = tr("Radius {radius}, ovality {ovality}")
        return message.format(radius=text(section.radius), ovality=text(section.ovality))
    if found.designed:
        message = tr("Overbreak {over}, underbreak {under}")
        return message.format(
            over=text(section.overbreak, "²"), under=text(section.underbreak, "²")
        )
    return tr("Area {area}", area=text(section.area, "²"))
