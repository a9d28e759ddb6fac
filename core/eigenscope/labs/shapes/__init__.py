"""Planes, cylinders and spheres in a scan."""

from dataclasses import dataclass

from eigenscope.text import tr
from eigenscope.workflow.common_params import cloud_files, draw_count
from eigenscope.workflow.inputs.cloud_samples import cloud_samples
from eigenscope.workflow.lab import Lab
from eigenscope.workflow.params import Params, choice, integer, number, random_seed

KIND_NAMES = {"plane": tr("Plane"), "cylinder": tr("Cylinder"), "sphere": tr("Sphere")}


@dataclass(frozen=True)
class ShapesParams(Params):
    kind: str = choice(
        "any", tr("Shape"), tr("The kind of shape to report."), {"any": tr("Any"), **KIND_NAMES}
    )
    count: int = integer(12, tr("Shapes"), tr("The most shapes to report."), 1, 100, span=(1, 30))
    threshold: float | None = number(
        None,
        tr("Threshold"),
        tr("The farthest an inlier may lie. Auto gives each shape its own, from its noise."),
        0,
        1e30,
        span=(0.001, 1),
        log=True,
    )
    iterations: int = draw_count(1000, tr("The most samples drawn for each shape."))
    support: float = number(
        1.0,
        tr("Least support"),
        tr("The share of the points that a shape must have."),
        0.01,
        100,
        span=(0.05, 30),
        log=True,
        unit="%",
        more=True,
    )
    seed: int = random_seed(more=True)


LAB = Lab(
    "shapes",
    tr("Shapes"),
    tr("Planes, cylinders and spheres in a scan."),
    ShapesParams,
    reads="cloud",
    writes=(*cloud_files("inliers", "remainder"), "shapes.csv"),
    samples=cloud_samples("workbench"),
)
