"""How a scanned surface bends at each of its points."""

from dataclasses import dataclass

from eigenscope.text import tr
from eigenscope.workflow.common_params import cloud_files
from eigenscope.workflow.inputs.cloud_samples import cloud_samples
from eigenscope.workflow.lab import Lab, Preset
from eigenscope.workflow.params import Params, choice, integer, number, places


@dataclass(frozen=True)
class CurvatureParams(Params):
    method: str = choice(
        "auto",
        tr("Method"),
        tr("Adaptive patches average the noise away; the biquadratic follows it."),
        {"auto": tr("Adaptive"), "biquadratic": tr("Biquadratic")},
    )
    radius: float | None = number(
        None,
        tr("Radius"),
        tr("Size of the neighbourhood. Auto chooses it place by place from the noise."),
        0,
        1e30,
        span=(0.01, 10),
        log=True,
    )
    neighbors: int | None = integer(
        None,
        tr("Neighbours"),
        tr("Points in the neighbourhood, while the radius is on auto."),
        8,
        10**7,
        span=(8, 500),
        log=True,
    )
    flip: str | None = places(
        tr("Flipped pieces"), tr("Places, each x y z, whose piece of surface is turned inside out.")
    )


LAB = Lab(
    "curvature",
    tr("Curvature"),
    tr("How a scanned surface bends at each of its points."),
    CurvatureParams,
    reads="cloud",
    writes=(*cloud_files("cloud"), "surface_types.csv"),
    samples=cloud_samples(),
    presets=(
        Preset("default", tr("Default"), {"method": "auto", "radius": None, "neighbors": None}),
        Preset(
            "published",
            tr("Biquadratic, ten neighbours"),
            {"method": "biquadratic", "radius": None, "neighbors": 10},
        ),
    ),
)
