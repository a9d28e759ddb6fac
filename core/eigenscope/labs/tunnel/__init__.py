"""Sections, deviations and clearance of a tunnel or a pipe."""

from dataclasses import dataclass
from typing import Any

from eigenscope.text import tr
from eigenscope.workflow.common_params import cloud_files
from eigenscope.workflow.inputs.cloud_samples import cloud_samples
from eigenscope.workflow.lab import Lab
from eigenscope.workflow.params import Params, flag, number, random_seed


def _length(label: str, help: str) -> Any:
    return number(None, label, help, 0, 1e30, span=(0.01, 10), log=True)


@dataclass(frozen=True)
class TunnelParams(Params):
    spacing: float | None = _length(tr("Spacing"), tr("The distance between sections."))
    design_radius: float | None = _length(
        tr("Design radius"), tr("Deviations are measured from it. Auto takes the fitted radius.")
    )
    clearance: float | None = _length(
        tr("Clearance"), tr("The radius of the circle that should be free of objects.")
    )
    tolerance: float | None = _length(tr("Tolerance"), tr("The least depth of a listed bulge."))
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
        "bulges.csv",
        "intrusions.csv",
        "report.pdf",
    ),
    samples=cloud_samples(),
)
