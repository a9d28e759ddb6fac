"""Sections, deviations and clearance of a tunnel or a pipe."""

from dataclasses import dataclass
from typing import Any, Literal

from eigenscope.text import tr
from eigenscope.workflow.common_params import cloud_files
from eigenscope.workflow.inputs.cloud_samples import cloud_samples
from eigenscope.workflow.lab import Lab
from eigenscope.workflow.params import Params, choice, flag, number, option, random_seed

_SHAPES = {
    "arch": tr("Arch on walls"),
    "horseshoe": tr("Horseshoe"),
    "box": tr("Box"),
    "ellipse": tr("Ellipse"),
}
_SHAPED = {"design": tuple(_SHAPES)}


def _length(label: str, help: str, **how: Any) -> Any:
    return number(None, label, help, 0, 1e30, span=(0.01, 10), log=True, **how)


@dataclass(frozen=True)
class TunnelParams(Params):
    spacing: float | None = _length(tr("Spacing"), tr("The distance between sections."))
    design: Literal["none", "arch", "horseshoe", "box", "ellipse"] = choice(
        "none",
        tr("Design"),
        tr("A standard profile to measure against. With none, the tunnel's own is used."),
        {"none": tr("As built"), **_SHAPES},
    )
    width: float | None = _length(tr("Width"), tr("Of the design profile."), when=_SHAPED)
    height: float | None = _length(tr("Height"), tr("Of the design profile."), when=_SHAPED)
    design_radius: float | None = _length(
        tr("Design radius"),
        tr("Deviations are measured from it. Auto takes the fitted radius."),
        when={"design": ("none",)},
    )
    clearance: float | None = _length(
        tr("Clearance"), tr("The radius of the circle that should be free of objects.")
    )
    tolerance: float | None = _length(
        tr("Tolerance"),
        tr("The least depth of a listed bulge, and how far the lining may leave the design."),
    )
    profile: str | None = option(
        tr("Profile file"),
        tr("A CSV or DXF file of the design's outline, right and up."),
        more=True,
    )
    alignment: str | None = option(
        tr("Alignment file"), tr("A CSV or DXF file of points along the design line."), more=True
    )
    envelope: str | None = option(
        tr("Envelope file"), tr("A CSV or DXF file of the outline that should be free."), more=True
    )
    start: float | None = number(
        None,
        tr("Start chainage"),
        tr("The chainage of the alignment's first point, or else of the tunnel's."),
        -1e9,
        1e9,
        span=(0, 10_000),
        more=True,
    )
    reverse: bool = flag(
        False, tr("Reverse"), tr("Count the chainage from the other end."), more=True
    )
    seed: int = random_seed(more=True)


LAB = Lab(
    "tunnel",
    tr("Tunnel"),
    tr("Sections, deviations and clearance of a tunnel or a pipe."),
    TunnelParams,
    reads="cloud",
    writes=(
        *cloud_files("deviations"),
        "sections.csv",
        "outlines.dxf",
        "bulges.csv",
        "steps.csv",
        "intrusions.csv",
        "report.pdf",
    ),
    samples=cloud_samples(
        params={
            "road-tunnel": {"design": "horseshoe", "width": 10, "height": 7.5},
            "blasted-tunnel": {"design": "arch", "width": 5, "height": 5, "tolerance": 0.3},
        }
    ),
)
