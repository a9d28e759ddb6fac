"""Planes, cylinders and spheres in a scan."""

from dataclasses import dataclass

from eigenscope.text import tr
from eigenscope.workflow.common_params import cloud_files, draw_count
from eigenscope.workflow.inputs.cloud_samples import cloud_samples
from eigenscope.workflow.lab import Lab
from eigenscope.workflow.params import Params, choice, integer, number, places, random_seed

KIND_NAMES = {"plane": tr("Plane"), "cylinder": tr("Cylinder"), "sphere": tr("Sphere")}


@dataclass(frozen=True)
class ShapesParams(Params):
    kind: str = choice(
        "any", tr("Shape"), tr("The kind of shape to report."), {"any": tr("Any"), **KIND_NAMES}
    )
    count: int = integer(40, tr("Shapes"), tr("The most shapes to report."), 1, 100, span=(1, 60))
    threshold: float | None = number(
        None,
        tr("Threshold"),
        tr("The farthest an inlier may lie. Auto gives each shape its own, from its noise."),
        0,
        1e30,
        span=(0.001, 1),
        log=True,
    )
    inspect: int | None = integer(
        None,
        tr("Inspect"),
        tr("The number of the shape to measure at every point. Or click it, or its row."),
        0,
        100,
        span=(0, 20),
        auto=tr("none"),
    )
    tolerance: float | None = number(
        None,
        tr("Tolerance"),
        tr("The deviation that the inspected shape may have. Auto is its threshold."),
        0,
        1e30,
        span=(0.001, 1),
        log=True,
    )
    straightedge: float | None = number(
        None,
        tr("Straightedge"),
        tr("The length of the straightedge that is laid on the inspected shape."),
        0,
        1e30,
        span=(0.1, 10),
        log=True,
        more=True,
    )
    near: str | None = places(
        tr("Fitted places"), tr("Fit only the shapes at these places. Choose Fit here, and click.")
    )
    direction: str = choice(
        "free",
        tr("Direction"),
        tr(
            "Hold planes and axes exactly level or plumb, and leave out those that are far from it."
        ),
        {"free": tr("Free"), "level": tr("Horizontal"), "plumb": tr("Plumb")},
        more=True,
    )
    radius: float | None = number(
        None,
        tr("Radius"),
        tr("Hold round shapes at this radius, and leave out those that are far from it."),
        0,
        1e30,
        span=(0.01, 10),
        log=True,
        auto=tr("free"),
        more=True,
    )
    iterations: int = draw_count(1000, tr("The most samples drawn for each shape."))
    support: float = number(
        0.2,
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
    writes=(
        *cloud_files("inliers", "remainder"),
        "shapes.csv",
        "defects.csv",
        "drawing.dxf",
        "report.pdf",
    ),
    samples=cloud_samples("workbench"),
)
