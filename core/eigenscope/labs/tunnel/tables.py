"""The inspection's tables, and its sections as outlines for CAD."""

import math
from pathlib import Path

import numpy as np

import eigenscope as es
from eigenscope.arrays import Floats
from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.clouds.tunnel.sections import Sections
from eigenscope.files.dxf import Polyline, write_dxf
from eigenscope.text import tr
from eigenscope.workflow.result import Column, Listing, plain


def length_formats(size: float) -> tuple[str, str]:
    """For a place along the tunnel, and for a measurement: 0.01 and 0.0001 of a metre tunnel."""
    magnitude = math.floor(math.log10(size))
    return f"z.{max(2 - magnitude, 0)}f", f"z.{max(4 - magnitude, 0)}f"


def defect_listings(found: Inspection, unit: str) -> tuple[Listing, ...]:
    coarse, fine = length_formats(found.bore.size)
    chainage, start, length, width = (
        Column(key, label, unit, coarse)
        for key, label in (
            ("chainage", tr("Chainage")),
            ("start", tr("From")),
            ("length", tr("Length")),
            ("width", tr("Width")),
        )
    )
    shared = Column("angle", tr("Angle"), "°", "z.0f"), Column("depth", tr("Depth"), unit, fine)
    shift = Column("right", tr("Right"), unit, fine), Column("up", tr("Up"), unit, fine)
    place = _place_columns(unit, fine)
    bulges = [(b.chainage, b.angle, b.depth, b.length, b.width, *b.position) for b in found.bulges]
    objects = [(i.start, i.angle, i.depth, i.stop - i.start, *i.position) for i in found.intrusions]
    steps = [(s.chainage, s.right, s.up, *s.position) for s in found.steps]
    return tuple(
        Listing(key, title, (*columns, *place), plain(rows), docked=False)
        for key, title, columns, rows in (
            ("bulges", tr("Bulges"), (chainage, *shared, length, width), bulges),
            ("intrusions", tr("Intrusions"), (start, *shared, length), objects),
            ("steps", tr("Ring steps"), (chainage, *shift), steps),
        )
    )


def section_listing(sections: Sections, size: float, unit: str) -> Listing:
    coarse, fine = length_formats(size)
    status = [tr("ok") if valid else tr("too little data") for valid in sections.valid]
    arched, area = np.isfinite(sections.radius).any(), unit and f"{unit}²"
    ellipse = {
        Column("radius", tr("Radius"), unit, fine): sections.radius,
        Column("ovality", tr("Ovality"), unit, fine): sections.ovality,
    }
    circle = {
        Column("tilt", tr("Tilt"), "°", "z.0f"): sections.tilt,
        Column("circle_radius", tr("Circle radius"), unit, fine): sections.circle_radius,
        Column("circle_rms", tr("Circle RMS"), unit, fine): sections.circle_rms,
    }
    table = {
        Column("chainage", tr("Chainage"), unit, coarse): sections.chainage,
        **(ellipse if arched else {}),
        Column("rms", tr("RMS"), unit, fine): sections.rms,
        Column("coverage", tr("Coverage"), "%", ".0f"): 100 * sections.coverage,
        Column("status", tr("Status")): status,
        **dict(zip(_place_columns(unit, fine), sections.center.T, strict=True)),
        **(circle if arched else {}),
        Column("points", tr("Points")): sections.count,
        Column("width", tr("Width"), unit, fine): sections.width,
        Column("height", tr("Height"), unit, fine): sections.height,
        Column("area", tr("Area"), area, coarse): sections.area,
        Column("overbreak", tr("Overbreak"), area, fine): sections.overbreak,
        Column("underbreak", tr("Underbreak"), area, fine): sections.underbreak,
    }
    rows = list(zip(*map(plain, table.values()), strict=True))
    return Listing("sections", tr("Sections"), tuple(table), rows, docked=False)


def section_outlines(found: Inspection, sections: Sections) -> Floats:
    """(..., k, 2) right and up from the centreline; NaN where the lining was not measured."""
    outline, count = found.bore.outline, sections.offsets.shape[-1]
    # Each sector spans several vertices, so that a corner stays sharp.
    parts = math.ceil(240 / count)
    return outline.at(outline.middles(count * parts), sections.offsets.repeat(parts, axis=-1))


def write_outlines(found: Inspection, unit: str, path: Path) -> None:
    """Every section in world coordinates: a row to a vertex in CSV, and a polyline in DXF."""
    sections, line = found.sections[found.sections.valid], found.bore.line
    built = section_outlines(found, sections)
    chainage = np.broadcast_to(sections.chainage[:, None], built.shape[:2])
    world = line.place(chainage, built[..., 0], built[..., 1])
    if path.suffix.lower() != ".dxf":
        known = np.isfinite(built[..., 0])
        local = np.column_stack([built[known], chainage[known]])
        columns = {"chainage": local[:, 2], "right": local[:, 0], "up": local[:, 1]}
        columns |= {"deviation": found.reference.measure(local)}
        es.write_table(path, columns | dict(zip("xyz", world[known].T, strict=True)))
        return
    shifts = found.reference.shift_at(sections.chainage)
    designs = (
        line.place(at, *(found.reference.outline.vertices + shift).T)
        for at, shift in zip(sections.chainage, shifts, strict=True)
    )
    layers = {
        "as built": [Polyline(each, closed=True) for each in world],
        "design": [Polyline(each, closed=True) for each in designs if found.designed],
        "centreline": [Polyline(line.place(found.course.chainage))],
    }
    write_dxf(path, layers, unit)


def _place_columns(unit: str, format: str) -> tuple[Column, ...]:
    return tuple(Column(axis, axis, unit, format) for axis in "xyz")
