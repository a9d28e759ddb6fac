"""What the 3-D view shows of an inspection."""

import numpy as np

from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.text import tr
from eigenscope_app.scene import Lines, Markers
from eigenscope_app.scene.overlays import Overlay
from eigenscope_app.theme import theme
from eigenscope_app.views.tunnel.section import intrusion_color
from eigenscope_app.widgets.legend import Swatch

_MOST_DOTS = 1500
_LOOP = np.exp(1j * np.linspace(0, 2 * np.pi, 21))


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
        along, around, length, width = np.transpose(
            [[(b.chainage, b.around, b.length, b.width)] for b in found.bulges], (2, 0, 1)
        )
        wall = bore.outline.at(around + _LOOP.imag * width / 2)
        rims = bore.line.place(along + _LOOP.real * length / 2, wall[..., 0], wall[..., 1])
        items.append(Lines(rims, theme().text, 1))
    line = bore.line.place(np.linspace(bore.start, bore.stop, 200))
    return [*items, Lines(line, theme().model, 2, dashed=True)]


def section_ring(found: Inspection, index: int) -> Lines:
    outline = found.bore.outline
    ring = outline.at(np.linspace(0, outline.girth, 121), 0.04 * outline.size)
    return Lines(found.bore.line.place(found.sections.chainage[index], *ring.T), theme().text, 2)
