"""What the 3-D view shows of an inspection."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Indices
from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.clouds.tunnel.unrolled import LINING_BAND
from eigenscope.text import tr
from eigenscope_app.scene import Lines, Markers, Scalars
from eigenscope_app.scene.overlays import Overlay
from eigenscope_app.theme import theme
from eigenscope_app.views.tunnel.section import AROUND, intrusion_color
from eigenscope_app.widgets.legend import Swatch

_MOST_DOTS = 1500


@dataclass(frozen=True, eq=False)
class Deviations(Scalars):
    """`values` are distances from the centreline, so a new design radius touches no array."""

    design: float
    radius: float

    def rgb(self, rows: Indices) -> Array:
        distances = self.values[rows]
        lining = np.abs(distances - self.radius) < LINING_BAND * self.radius
        return self.scale.rgb(np.where(lining, distances - self.design, np.nan))


def swatches() -> list[Swatch]:
    return [
        Swatch(tr("Centreline"), theme().model, "dash"),
        Swatch(tr("Bulges"), theme().text, "ring"),
        Swatch(tr("Intrusions"), intrusion_color()),
        Swatch(tr("Not lining"), theme().neutral),
    ]


def findings(found: Inspection) -> list[Overlay]:
    bore = found.bore
    items: list[Overlay] = []
    if found.intrusions:
        step = 1 + sum(len(each.local) for each in found.intrusions) // _MOST_DOTS
        right, up, chainage = np.vstack([each.local[::step] for each in found.intrusions]).T
        items.append(Markers(bore.line.place(chainage, right, up), intrusion_color(), 2))
    if found.bulges:
        loop = AROUND[::6]
        along, turn, length, width = np.transpose(
            [[(b.chainage, np.radians(b.angle), b.length, b.width)] for b in found.bulges],
            (2, 0, 1),
        )
        wall = bore.radius * np.exp(1j * (turn + loop.imag * width / (2 * bore.radius)))
        rims = bore.line.place(along + loop.real * length / 2, wall.imag, wall.real)
        items.append(Lines(rims, theme().text, 1))
    line = bore.line.place(np.linspace(0, bore.length, 200))
    return [*items, Lines(line, theme().model, 2, dashed=True)]


def section_ring(found: Inspection, index: int) -> Lines:
    ring = 1.04 * found.bore.radius * AROUND
    chainage = found.sections.chainage[index]
    return Lines(found.bore.line.place(chainage, ring.real, ring.imag), theme().text, 2)
