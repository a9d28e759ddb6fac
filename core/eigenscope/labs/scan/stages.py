"""From a cloud to what is shown of it. Nothing is fitted."""

from dataclasses import replace
from typing import Any

import numpy as np

from eigenscope.arrays import Array, Indices, Mask
from eigenscope.clouds.spatial.magnitude import within_range
from eigenscope.clouds.spatial.region import Region, inside
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.labs.scan import FARTHEST, ScanParams
from eigenscope.labs.scan.result import Histogram, ScanResult
from eigenscope.labs.scan.slices import place_slice
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs import cloud_fields as fields
from eigenscope.workflow.inputs.cloud_edits import passing
from eigenscope.workflow.inputs.cloud_unit import length_unit
from eigenscope.workflow.inputs.describe import describe
from eigenscope.workflow.inputs.loading import load_cloud
from eigenscope.workflow.result import Column, Listing, Metric, Note
from eigenscope.workflow.setup import Edit, Input, Setup

_BINS = 128
_SAMPLE = 100_000


def load(input: Input) -> Cloud:
    cloud = load_cloud(input)
    return _placed(cloud) or cloud


def run(setup: Setup[ScanParams]) -> ScanResult:
    params, cloud = setup.params, load(setup.input)
    unit, classes = length_unit(setup.input, cloud), fields.classes_of(cloud)
    quantities = fields.quantities(cloud)
    colors = [fields.RGB] * bool(cloud.color_names) + quantities
    color = fields.spelt(params.color or fields.natural_color(cloud), colors)
    if color == fields.RGB:
        _ = cloud.colors  # made here, so that the window need not wait for them
    measured = color != fields.RGB and not (classes and color == classes.field)
    field = fields.spelt(params.filter or (color if measured else fields.HEIGHT), quantities)
    histogram = _histogram(cloud, field)

    filters: tuple[Edit, ...] = ()
    hidden = classes.find(params.hide or "") if classes else ()
    if classes and hidden:
        filters += (Edit(f"hide {classes.field}", hidden),)
    if params.low is not None or params.high is not None:
        low = -FARTHEST if params.low is None else params.low
        filters += (
            Edit(f"range {field}", (low, FARTHEST if params.high is None else params.high)),
        )
    shown = _passing(cloud, filters) if filters else None
    count = len(cloud) if shown is None else int(np.count_nonzero(shown))

    chosen: dict[str, Any] = {"color": color, "filter": field}
    chosen["low"], chosen["high"] = histogram.span
    spans = dict.fromkeys(("low", "high"), (float(histogram.edges[0]), float(histogram.edges[-1])))
    units = dict.fromkeys(("low", "high"), "" if field in cloud.fields else unit)
    metrics = [
        Metric("points", tr("Points"), len(cloud), lead=True),
        Metric("shown", tr("Shown"), count, lead=True),
    ]
    cut, sliced = None, np.empty(0, np.int64)
    if params.slice != "off":
        cut = place_slice(cloud.points, params)
        sliced = _sliced(cloud, cut.region, shown)
        metrics.append(Metric("sliced", tr("In the slice"), len(sliced), lead=True))
        chosen |= {"bearing": cut.bearing, "position": cut.position, "thickness": cut.thickness}
        first, last = cut.bounds[:, 2].tolist()
        if last > first:
            spans["position"], spans["thickness"] = (
                (first, last),
                ((last - first) / 1e4, last - first),
            )
        units |= {"position": unit, "thickness": unit}
    for axis, size in zip("xyz", _size(cloud), strict=True):
        label = tr("Extent in {axis}", axis=axis)
        metrics.append(Metric(f"extent_{axis}", label, size, unit, ".6g"))

    notes = [] if count else [Note(tr("The filters hide every point."), "warning")]
    if cloud.one_in > 1:
        metrics.insert(1, Metric("one_in", tr("A sample of 1 in"), cloud.one_in, lead=True))
    if not unit:
        notes.append(Note(tr("The file names no unit of length. Declare it under Data.")))
    return ScanResult(
        cloud=cloud,
        unit=unit,
        color=color,
        classes=classes,
        hidden=hidden,
        histogram=histogram,
        limits=(params.low, params.high),
        filters=filters,
        shown=shown,
        slice=cut,
        sliced=sliced,
        metrics=tuple(metrics),
        listings=(_class_listing(classes, hidden),) if classes else (),
        notes=tuple(notes),
        description=describe(cloud),
        chosen=chosen,
        spans=spans,
        units=units,
        options={"color": colors, "filter": quantities, "hide": classes.names if classes else ()},
        unused=frozenset(() if classes else ("hide",)),
    )


_passing = stage(passing)


@stage
def _placed(cloud: Cloud) -> Cloud | None:
    """Without the points that a huge coordinate marks as missing; None if there are none."""
    points = within_range(cloud.points)
    if points is cloud.points:
        return None
    return replace(cloud.select(~np.isnan(points).any(axis=1)), withheld=cloud.withheld)


@stage
def _size(cloud: Cloud) -> list[float]:
    return [float(np.ptp(axis)) for axis in cloud.points.T]


@stage
def _sliced(cloud: Cloud, region: Region, shown: Mask | None) -> Indices:
    rows = np.flatnonzero(inside(cloud.points, region))
    return rows if shown is None else rows[shown[rows]]


@stage
def _histogram(cloud: Cloud, field: str) -> Histogram:
    values: Array = fields.quantity(cloud, field)
    values = values.view(np.uint8) if values.dtype == bool else values
    if not (known := np.abs(values) < FARTHEST if values.dtype.kind == "f" else np.True_).all():
        values = values[known]
    if not len(values):
        return Histogram(field, np.array([0.0, 1.0]), np.zeros(1, np.int64), (0.0, 1.0))
    span = float(values.min()), float(values.max())
    first, last = np.quantile(values[:: 1 + len(values) // _SAMPLE], [0.005, 0.995]).tolist()
    low, high = span
    if last > first:  # a far stray would squeeze all the others into one bar
        low, high = max(low, first - (last - first)), min(high, last + (last - first))
    if values.dtype.kind != "f":  # as many whole numbers to every bar
        width = (high - low) // _BINS + 1
        edges = np.floor(low) - 0.5 + width * np.arange((high - np.floor(low)) // width + 2)
    else:
        margin = 0.5 * max(1, abs(low) * 1e-6) * (high == low)
        edges = np.linspace(low - margin, high + margin, _BINS + 1)
    return Histogram(field, edges, np.histogram(values, edges)[0], span)


def _class_listing(classes: fields.Classes, hidden: tuple[int, ...]) -> Listing:
    columns = (
        Column("class", "#"),
        Column("name", tr("Class")),
        Column("points", tr("Points")),
        Column("shown", tr("Shown")),
    )
    found = zip(classes.codes.tolist(), classes.names, classes.counts.tolist(), strict=True)
    rows = [(code, name, count, code not in hidden) for code, name, count in found]
    return Listing("classes", tr("Classes"), columns, rows)
