"""What the tunnel lab hands to its view, says of the tunnel and writes to files."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import eigenscope as es
from eigenscope.arrays import Floats32
from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.cloud_io import export_suffixes
from eigenscope.labs.tunnel.tables import length_formats, write_outlines
from eigenscope.text import tr
from eigenscope.workflow.result import Export, Metric, Note, Result, plain

_NOTICED = 0.001  # of the lining; less may be the noise of cells that hold one point
_ALL_SEEN = 0.995  # rounds to 100%


@dataclass(frozen=True, kw_only=True, eq=False)
class TunnelResult(Result):
    cloud: Cloud
    inspection: Inspection | None  # None if there is no tunnel
    unit: str
    deviations: Floats32 | None = None  # for colouring the points; NaN if they are not lining

    def exports(self) -> tuple[Export, ...]:
        if (inspection := self.inspection) is None:
            return ()

        def write(path: Path) -> None:
            es.write_cloud(path, self.cloud.with_new_fields({"deviation": inspection.deviations}))

        outlines = partial(write_outlines, inspection, self.unit)
        return (
            Export("deviations", tr("Cloud with deviations"), export_suffixes(self.cloud), write),
            Export("outlines", tr("Section outlines"), (".dxf", ".csv"), outlines),
        )


def metrics(found: Inspection, unit: str) -> tuple[Metric, ...]:
    bore, sections, course = found.bore, found.sections, found.course
    coarse, fine = length_formats(bore.size)
    ovalities, rms = (each[np.isfinite(each)] for each in (sections.ovality, sections.rms))
    deepest = abs(found.bulges[0].depth) if found.bulges else 0.0
    shaped = found.designed and found.design_radius is None
    round = bool(bore.arch and bore.arch.round) and not shaped

    def summary(of: Any, values: Any) -> float | None:
        return float(of(values)) if len(values) else None

    arch = (
        Metric("radius", tr("Radius"), bore.radius, unit, fine, lead=round),
        Metric("ovality", tr("Ovality"), summary(np.median, ovalities), unit, fine, lead=round),
        Metric("max_ovality", tr("Largest ovality"), summary(np.max, ovalities), unit, fine),
    )
    over, under = found.beyond_tolerance
    breaks = (
        Metric(
            "overbreak", tr("Overbreak"), found.overbreak, unit and f"{unit}³", coarse, lead=shaped
        ),
        Metric(
            "underbreak",
            tr("Underbreak"),
            found.underbreak,
            unit and f"{unit}³",
            coarse,
            lead=shaped,
        ),
        Metric("too_wide", tr("Too far out"), 100 * over, "%", ".1f"),
        Metric("too_tight", tr("Too far in"), 100 * under, "%", ".1f"),
    )
    return (
        *(arch if bore.arch else ()),
        *(breaks if found.designed else ()),
        Metric("width", tr("Width"), bore.width, unit, fine, lead=not (round or shaped)),
        Metric("height", tr("Height"), bore.height, unit, fine, lead=not (round or shaped)),
        Metric("area", tr("Area"), bore.area, unit and f"{unit}²", coarse),
        Metric("length", tr("Length"), float(bore.length), unit, coarse),
        Metric("heading", tr("Heading"), plain(bore.heading), "°", ".3f"),
        Metric("grade", tr("Grade"), plain(100 * bore.grade), "%", "z.2f"),
        Metric("settlement", tr("Settlement"), max(-float(course.rise.min()), 0.0), unit, fine),
        Metric("sway", tr("Largest sway"), float(np.abs(course.sway).max()), unit, fine),
        Metric("rms", tr("RMS"), summary(np.median, rms), unit, fine),
        Metric("bulge_depth", tr("Deepest bulge"), float(deepest), unit, fine),
        Metric("bulges", tr("Bulges"), len(found.bulges)),
        Metric("steps", tr("Ring steps"), len(found.steps)),
        Metric("intrusions", tr("Intrusions"), len(found.intrusions)),
        Metric("sections", tr("Sections"), int(sections.valid.sum())),
        Metric("unmeasured", tr("Not measured"), 100 * (1 - found.measured), "%", ".1f"),
    )


def verdict(found: Inspection, unit: str) -> Note:
    """What is out of tolerance; or else that nothing is, and in how much of the lining."""
    fine = length_formats(found.bore.size)[1]
    steps = sum(step.size > found.tolerance for step in found.steps)
    astray = float(np.hypot(found.course.rise, found.course.sway).max())
    beyond = sum(found.beyond_tolerance) if found.designed else 0.0
    findings = {
        tr("lining off the design: {share:.1%}", share=beyond): beyond >= _NOTICED,
        tr("bulges: {count}", count=len(found.bulges)): found.bulges,
        tr("ring steps: {count}", count=steps): steps,
        tr("intrusions: {count}", count=len(found.intrusions)): found.intrusions,
        tr("off its course by {length}", length=f"{astray:{fine}} {unit}".strip()): astray
        > found.tolerance,
    }
    tolerance = f"{found.tolerance:.3g} {unit}".strip()
    if listed := "; ".join(text for text, present in findings.items() if present):
        text = tr("Outside the tolerance of {tolerance} ({listed}).")
        return Note(text.format(tolerance=tolerance, listed=listed), "warning")
    text = tr("Within {tolerance} in the {share:.0%} of the lining that was measured.")
    whole = found.measured >= _ALL_SEEN
    return Note(
        text.format(tolerance=tolerance, share=found.measured), "good" if whole else "muted"
    )


def notes(found: Inspection, shaped: bool) -> tuple[Note, ...]:
    said = []
    if bare := int(np.count_nonzero(~found.sections.valid)):
        said.append(Note(tr("Sections with too little data: {count}.", count=bare), "warning"))
    if found.measured < 0.95:
        text = tr("{share:.0%} of the lining was not measured.", share=1 - found.measured)
        said.append(Note(text, "warning"))
    sample = found.bore.located[:: 1 + len(found.bore.located) // 20_000, 0]
    if (away := float(np.isnan(sample).mean())) > 0.05:
        text = tr("{share:.0%} of the points lie away from this tunnel.", share=away)
        said.append(Note(text, "warning"))
    if shaped and not found.aligned:
        said.append(Note(tr("There is no alignment, so the design is placed by best fit.")))
    elif not found.designed and found.design_radius is None:
        said.append(Note(tr("Deviations are from the tunnel's own typical profile.")))
    said.append(Note(tr("Angles are clockwise from the crown, facing up the chainage.")))
    return tuple(said)
