"""The samples that the scan labs share."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from eigenscope.text import tr
from eigenscope.workflow.lab import Sample

_SAMPLES = (
    Sample("tunnel", tr("Tunnel (synthetic)")),
    Sample("tunnel-38645", tr("Tunnel, 38,645 points (synthetic)")),
    Sample("curved-tunnel", tr("Curved tunnel with a floor (synthetic)")),
    Sample("road-tunnel", tr("Road tunnel (synthetic)")),
    Sample("blasted-tunnel", tr("Blasted tunnel (synthetic)")),
    Sample("torus", tr("Torus (synthetic)")),
    Sample("workbench", tr("Workbench (synthetic)")),
    Sample("courtyard", tr("House and garden, in colour (synthetic)")),
    Sample("building", tr("Building"), ("scans/building.ply",)),
    Sample("airborne", tr("Airborne scan"), ("scans/b9_training.ply",)),
)


def cloud_samples(
    first: str = "tunnel", params: Mapping[str, Mapping[str, Any]] | None = None
) -> tuple[Sample, ...]:
    """All of them, led by `first`; `params` gives a lab's own values for any, by name."""
    ordered = sorted(_SAMPLES, key=lambda sample: sample.name != first)
    return tuple(replace(each, params=(params or {}).get(each.name, {})) for each in ordered)
