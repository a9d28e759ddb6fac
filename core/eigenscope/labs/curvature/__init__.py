"""How a scanned surface bends at each of its points."""

from dataclasses import dataclass

from eigenscope.labs.cloud_samples import cloud_samples
from eigenscope.labs.lab import Lab, Preset
from eigenscope.labs.params import Params, choice, integer, number
from eigenscope.text import tr


@dataclass(frozen=True)
class CurvatureParams(Params):
    method: str = choice(
        "auto",
        tr("Method"),
        tr("Adaptive patches average the noise away; the biquadratic follows it."),
        {"auto": tr("Adaptive"), "biquadratic": tr("Biquadratic (published)")},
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


LAB = Lab(
    "curvature",
    tr("Curvature"),
    tr("How a scanned surface bends at each of its points."),
    CurvatureParams,
    reads="cloud",
    samples=cloud_samples(),
    presets=(
        Preset("default", tr("Default"), {"method": "auto", "radius": None, "neighbors": None}),
        Preset(
            "published",
            tr("As published"),
            {"method": "biquadratic", "radius": None, "neighbors": 10},
        ),
    ),
)
