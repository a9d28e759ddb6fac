"""What the tunnel lab hands to its view, lists and writes to files."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import eigenscope as es
from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.clouds.tunnel.sections import Sections
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.cloud_io import export_suffixes
from eigenscope.text import tr
from eigenscope.workflow.result import Column, Export, Listing, Metric, Result, plain


@dataclass(frozen=True, kw_only=True, eq=False)
class TunnelResult(Result):
    cloud: Cloud
    inspection: Inspection | None  # None if there is no tunnel
    unit: str

    def exports(self) -> tuple[Export, ...]:
        if (inspection := self.inspection) is None:
            return ()

        def write(path: Path) -> None:
            es.write_cloud(path, self.cloud.with_new_fields({"deviation": inspection.deviations}))

        return (
            Export("deviations", tr("Cloud with deviations"), export_suffixes(self.cloud), write),
        )


def length_formats(radius: float) -> tuple[str, str]:
    """For a place along the tunnel, and for a measurement: 0.01 and 0.0001 of a metre tunnel."""
    magnitude = math.floor(math.log10(radius))
    return f"z.{max(2 - magnitude, 0)}f", f"z.{max(4 - magnitude, 0)}f"


def metrics(found: Inspection, unit: str) -> tuple[Metric, ...]:
    bore, sections = found.bore, found.sections
    coarse, fine = length_formats(bore.radius)
    ovalities, rms = (each[np.isfinite(each)] for each in (sections.ovality, sections.rms))
    deepest = abs(found.bulges[0].depth) if found.bulges else 0.0

    def summary(of: Any, values: Any) -> float | None:
        return float(of(values)) if len(values) else None

    return (
        Metric("radius", tr("Radius"), bore.radius, unit, fine, lead=True),
        Metric("ovality", tr("Ovality"), summary(np.median, ovalities), unit, fine, lead=True),
        Metric("length", tr("Length"), float(bore.length), unit, coarse),
        Metric("heading", tr("Heading"), plain(bore.heading), "°", ".3f"),
        Metric("grade", tr("Grade"), plain(100 * bore.grade), "%", "z.2f"),
        Metric("max_ovality", tr("Largest ovality"), summary(np.max, ovalities), unit, fine),
        Metric("rms", tr("RMS"), summary(np.median, rms), unit, fine),
        Metric("bulge_depth", tr("Deepest bulge"), float(deepest), unit, fine),
        Metric("bulges", tr("Bulges"), len(found.bulges)),
        Metric("intrusions", tr("Intrusions"), len(found.intrusions)),
        Metric("sections", tr("Sections"), int(sections.valid.sum())),
    )


def defect_listings(found: Inspection, unit: str) -> tuple[Listing, Listing]:
    coarse, fine = length_formats(found.bore.radius)
    chainage, depth = (
        Column("chainage", tr("Chainage"), unit, coarse),
        Column("depth", tr("Depth"), unit, fine),
    )
    shared = chainage, Column("angle", tr("Angle"), "°", "z.0f"), depth
    length, place = Column("length", tr("Length"), unit, coarse), _place_columns(unit, fine)
    bulges = [
        plain((b.chainage, b.angle, b.depth, b.length, b.width, *b.position)) for b in found.bulges
    ]
    intrusions = [
        plain((i.start, i.angle, i.depth, i.stop - i.start, *i.position)) for i in found.intrusions
    ]
    start = Column("start", tr("From"), unit, coarse)
    width = Column("width", tr("Width"), unit, coarse)
    return (
        Listing("bulges", tr("Bulges"), (*shared, length, width, *place), bulges),
        Listing("intrusions", tr("Intrusions"), (start, *shared[1:], length, *place), intrusions),
    )


def section_listing(sections: Sections, radius: float, unit: str) -> Listing:
    coarse, fine = length_formats(radius)
    status = [tr("ok") if valid else tr("too little data") for valid in sections.valid]
    table = {
        Column("chainage", tr("Chainage"), unit, coarse): sections.chainage,
        Column("radius", tr("Radius"), unit, fine): sections.radius,
        Column("ovality", tr("Ovality"), unit, fine): sections.ovality,
        Column("rms", tr("RMS"), unit, fine): sections.rms,
        Column("coverage", tr("Coverage"), "%", ".0f"): 100 * sections.coverage,
        Column("status", tr("Status")): status,
        **dict(zip(_place_columns(unit, fine), sections.center.T, strict=True)),
        Column("tilt", tr("Tilt"), "°", "z.0f"): sections.tilt,
        Column("circle_radius", tr("Circle radius"), unit, fine): sections.circle_radius,
        Column("circle_rms", tr("Circle RMS"), unit, fine): sections.circle_rms,
        Column("points", tr("Points")): sections.count,
    }
    rows = list(zip(*map(plain, table.values()), strict=True))
    return Listing("sections", tr("Sections"), tuple(table), rows)


def _place_columns(unit: str, format: str) -> tuple[Column, ...]:
    return tuple(Column(axis, axis, unit, format) for axis in "xyz")
