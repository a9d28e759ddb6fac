"""From a cloud to its shapes. The search sees a bounded sample; only the last pass sees all."""

from dataclasses import replace

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.shapes.extraction import Search
from eigenscope.clouds.shapes.finding import (
    Shapes,
    is_refused,
    kinds_of,
    measure_shapes,
    surfaces_of,
)
from eigenscope.clouds.shapes.graph import SAMPLE_SIZE, ScanGraph, scan_graph
from eigenscope.clouds.shapes.growing import Region
from eigenscope.clouds.shapes.held import Held
from eigenscope.clouds.shapes.inspection import Deviations, measure_deviations
from eigenscope.clouds.shapes.placed import shape_near
from eigenscope.clouds.shapes.primitives import Primitive
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.consensus.fit import RansacOptions
from eigenscope.errors import NoModelError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.labs.shapes import ShapesParams
from eigenscope.labs.shapes.inspected import Inspected
from eigenscope.labs.shapes.result import ShapesResult, length_format, shape_listing
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs.cloud_unit import length_unit
from eigenscope.workflow.inputs.describe import describe
from eigenscope.workflow.inputs.loading import load_cloud
from eigenscope.workflow.params import places_in
from eigenscope.workflow.result import Metric, Note
from eigenscope.workflow.setup import UNITS, Input, Setup

_PREVIEW = 100_000
_STRAIGHTEDGE = 2.0  # metres, as most standards for floors have it

_Found = tuple[tuple[Primitive, ...], str, bool]  # with why they are weak, and whether refused


def load(input: Input) -> Cloud:
    cloud = load_cloud(input)
    _scout(cloud)  # refuses a cloud of too few points
    return cloud


def run(setup: Setup[ShapesParams]) -> ShapesResult:
    params, cloud = setup.params, load_cloud(setup.input)
    sought = params.changed({"count": 1, "inspect": None, "tolerance": None, "straightedge": None})

    def result(found: _Found, preview: bool) -> ShapesResult:
        surfaces = found[0][: params.count]
        shapes = _measure(_thinned(cloud) if preview else cloud.points, surfaces)
        listed = _result(cloud, shapes, *found[1:], length_unit(setup.input, cloud), preview)
        return _with_inspection(listed, params)

    if tasks.dragging() and params.threshold is not None:
        # The band follows the hand around known shapes; the search is repeated on release.
        known = _search(cloud, sought.changed({"threshold": None}))[0]
        banded = tuple(replace(each, threshold=params.threshold) for each in known)
        return result((banded, "", False), preview=True)
    found = _search(cloud, sought)
    if len(cloud) > 10 * _PREVIEW and params.inspect is None:
        if tasks.dragging():
            return result(found, preview=True)
        tasks.preview(lambda: result(found, preview=True))
    return result(found, preview=False)


@stage
def _scout(cloud: Cloud) -> ScanGraph:
    return scan_graph(cloud.points, SAMPLE_SIZE)


@stage
def _thinned(cloud: Cloud) -> Floats:
    if len(cloud) <= _PREVIEW:
        return cloud.points
    return cloud.points[detail_order(len(cloud), _PREVIEW)]


@stage
def _search(cloud: Cloud, params: ShapesParams) -> _Found:
    options = RansacOptions(params.threshold, params.iterations, seed=params.seed)
    held = Held.of(None if params.direction == "free" else params.direction, params.radius)
    try:
        if params.near is None:
            search, regions = _everywhere(cloud, params.kind, params.support, options)
            surfaces = surfaces_of(search, regions, held)
            return tuple(surfaces), surfaces[0].reason, is_refused(search, surfaces[0])
    except NoModelError as error:
        return (), str(error), True
    surfaces, reason = [], ""
    for place in places_in(params.near):
        try:
            search, region = _near(cloud, place, params.kind, options)
            surfaces += surfaces_of(search, [region], held)
        except NoModelError as error:
            reason = str(error)
    return tuple(surfaces), reason, not surfaces


@stage
def _everywhere(
    cloud: Cloud, kind: str, support: float, options: RansacOptions
) -> tuple[Search, list[Region]]:
    search = Search(_scout(cloud), options)
    return search, search.everywhere(kinds_of(kind), support / 100)


@stage
def _near(
    cloud: Cloud, place: tuple[float, ...], kind: str, options: RansacOptions
) -> tuple[Search, Region]:
    return shape_near(cloud.points, np.array(place), kinds_of(kind), options)


@stage
def _deviations(cloud: Cloud, shapes: Shapes, index: int) -> Deviations:
    elsewhere = (shapes.labels >= 0) & (shapes.labels != index)
    return measure_deviations(cloud.points, shapes.surfaces[index], elsewhere)


def _with_inspection(result: ShapesResult, params: ShapesParams) -> ShapesResult:
    count, unit = len(result.shapes.surfaces), result.unit
    result = replace(result, spans={**result.spans, "inspect": (0, max(count, 1))})
    if not params.inspect or params.inspect > count or result.no_model or result.preview:
        return replace(result, unused=frozenset({"tolerance", "straightedge"}))
    found = _deviations(result.cloud, result.shapes, params.inspect - 1)
    band, length = found.surface.threshold, float(found.surface.size.max())
    metres = unit == "m" or (unit not in UNITS and length < 100)  # as far as can be told
    usual = min(_STRAIGHTEDGE, length) if metres else length / 4
    tolerance, straightedge = params.tolerance or band, params.straightedge or usual
    inspected = Inspected(
        params.inspect - 1, found, tolerance, straightedge, found.defects(tolerance)
    )
    spans = {"tolerance": (band / 3, band * 30), "straightedge": (length / 50, length)}
    return replace(
        result,
        inspected=inspected,
        metrics=(*inspected.metrics(unit), replace(result.metrics[0], lead=False)),
        listings=(*result.listings, inspected.listing(unit, length_format(result.shapes))),
        chosen={**result.chosen, "tolerance": tolerance, "straightedge": straightedge},
        spans={**result.spans, **spans},
    )


_measure = stage(measure_shapes)


def _result(
    cloud: Cloud, shapes: Shapes, reason: str, refused: bool, unit: str, preview: bool
) -> ShapesResult:
    inliers, total = int(shapes.support.sum()), len(shapes.labels)
    rms = float(np.sqrt(shapes.support @ shapes.rms**2 / inliers)) if inliers else None
    radius = next((each.radius for each in shapes.surfaces if each.radius), None)
    thresholds = [each.threshold for each in shapes.surfaces]
    usual = float(np.median(thresholds)) if thresholds else None
    extent = float(np.subtract(*np.quantile(_scout(cloud).points[::60], [0.9, 0.1], axis=0)).max())
    if total < len(cloud):
        shapes = replace(shapes, support=shapes.support * len(cloud) // total)
    return ShapesResult(
        cloud=cloud,
        shapes=shapes,
        unit=unit,
        metrics=(
            Metric("shapes", tr("Shapes"), 0 if refused else len(shapes.surfaces), lead=True),
            Metric("explained", tr("Explained"), 100 * inliers / total, "%", ".1f", lead=True),
            Metric("rms", tr("RMS"), rms, unit, ".2g", lead=True),
            Metric("radius", tr("First radius"), radius, unit, "#.5g"),
            Metric("inliers", tr("Inliers"), int(shapes.support.sum())),
            Metric("points", tr("Points"), len(cloud)),
        ),
        listings=(shape_listing(shapes, unit, refused),),
        notes=(Note(reason, "warning"),) if reason and not refused else (),
        no_model=reason if refused else None,
        description=describe(cloud),
        preview=preview,
        chosen={"threshold": usual} if usual else {},
        units=dict.fromkeys(("threshold", "tolerance", "straightedge", "radius"), unit),
        spans={"threshold": (extent / 1e4, extent / 10), "radius": (extent / 1e3, extent)}
        if extent
        else {},
    )
