"""A scan as it is: its colours and classes, a range of any field, and a slice."""

from dataclasses import dataclass

from eigenscope.text import tr
from eigenscope.workflow.common_params import cloud_files
from eigenscope.workflow.inputs.cloud_samples import cloud_samples
from eigenscope.workflow.lab import Lab
from eigenscope.workflow.params import Params, choice, number, option

FARTHEST = 1e30
_SLICES = {
    "off": tr("None"),
    "z": tr("Level"),
    "x": tr("Across x"),
    "y": tr("Across y"),
    "upright": tr("Across a bearing"),
}
_SLICED = {"slice": ("x", "y", "upright", "z")}


@dataclass(frozen=True)
class ScanParams(Params):
    color: str | None = option(
        tr("Colour"), tr("rgb, height or any field. Auto takes rgb, else intensity, else height.")
    )
    hide: str | None = option(
        tr("Hide classes"), tr("Classes to hide, by number or name, with commas."), auto=tr("none")
    )
    filter: str | None = option(
        tr("Filter by"), tr("The field of the histogram. Auto follows the colour, or takes height.")
    )
    low: float | None = number(
        None, tr("From"), tr("Hide the points below this value."), -FARTHEST, FARTHEST
    )
    high: float | None = number(
        None, tr("Up to"), tr("Hide the points above this value."), -FARTHEST, FARTHEST
    )
    slice: str = choice("off", tr("Slice"), tr("Cut a slice, and show it flat."), _SLICES)
    bearing: float | None = number(
        None,
        tr("Bearing"),
        tr("The way that the slice faces, clockwise from y. Auto is along the cloud."),
        0,
        360,
        unit="°",
        when={"slice": ("upright",)},
    )
    position: float | None = number(
        None,
        tr("Position"),
        tr("The slice's x, y or z; along a bearing, its distance from the cloud's middle."),
        -FARTHEST,
        FARTHEST,
        when=_SLICED,
    )
    thickness: float | None = number(
        None,
        tr("Thickness"),
        tr("Of the slice. Auto is about a hundredth of the cloud's extent."),
        0,
        FARTHEST,
        span=(0.001, 10),
        log=True,
        when=_SLICED,
    )


LAB = Lab(
    "scan",
    tr("Scan"),
    tr("A scan in its own colours: filter, slice, measure and trim it."),
    ScanParams,
    reads="cloud",
    writes=(*cloud_files("cloud"), "slice.dxf", "slice_points.csv", "classes.csv"),
    samples=cloud_samples("courtyard"),
)
