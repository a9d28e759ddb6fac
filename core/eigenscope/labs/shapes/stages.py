"""From a cloud to its shapes. The search sees a bounded sample; only the last pass sees all."""

from dataclasses import replace
from itertools import islice

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.shapes.extraction import extract_shapes
from eigenscope.clouds.shapes.finding import SAMPLE_SIZE, Shapes, kinds_of, measure_shapes
from eigenscope.clouds.shapes.primitives import Primitive
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.oriented_sample import OrientedSample, sample_with_normals
from eigenscope.consensus.fit import RansacOptions
from eigenscope.errors import NoModelError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.labs.shapes import ShapesParams
from eigenscope.labs.shapes.result import ShapesResult, shape_listing
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs.cloud_unit import length_unit
from eigenscope.workflow.inputs.describe import describe
from eigenscope.workflow.inputs.loading import load_cloud
from eigenscope.workflow.result import Metric, Note
from eigenscope.workflow.setup import Input, Setup

_PREVIEW = 100_000
_ALWAYS_SOUGHT = 12  # so that a lower count is a prefix of what is already known

_Found = tuple[tuple[Primitive, ...], str, bool]  # with why they are weak, and whether refused


def load(input: Input) -> Cloud:
    cloud = load_cloud(input)
    _scout(cloud)  # refuses a cloud of too few points
    return cloud


def run(setup: Setup[ShapesParams]) -> ShapesResult:
    params, cloud = setup.params, load_cloud(setup.input)
    sought = params.changed({"count": max(params.count, _ALWAYS_SOUGHT)})

    def result(found: _Found, preview: bool) -> ShapesResult:
        surfaces = found[0][: params.count]
        shapes = _measure(_thinned(cloud) if preview else cloud.points, surfaces)
        return _result(cloud, shapes, *found[1:], length_unit(setup.input, cloud), preview)

    if tasks.dragging() and params.threshold is not None:
        # The band follows the hand around known shapes; the search is repeated on release.
        known = _search(cloud, sought.changed({"threshold": None}))[0]
        banded = tuple(replace(each, threshold=params.threshold) for each in known)
        return result((banded, "", False), preview=True)
    found = _search(cloud, sought)
    if len(cloud) > 10 * _PREVIEW:
        if tasks.dragging():
            return result(found, preview=True)
        tasks.preview(lambda: result(found, preview=True))
    return result(found, preview=False)


@stage
def _scout(cloud: Cloud) -> OrientedSample:
    return sample_with_normals(cloud.points, SAMPLE_SIZE)


@stage
def _thinned(cloud: Cloud) -> Floats:
    if len(cloud) <= _PREVIEW:
        return cloud.points
    return cloud.points[detail_order(len(cloud), _PREVIEW)]


@stage
def _search(cloud: Cloud, params: ShapesParams) -> _Found:
    options = RansacOptions(params.threshold, params.iterations, seed=params.seed)
    turns = extract_shapes(_scout(cloud), kinds_of(params.kind), options, params.support / 100)
    try:
        surfaces, fits = zip(*islice(turns, params.count), strict=True)
    except NoModelError as error:
        return (), str(error), True
    return surfaces, fits[0].reason, fits[0].refused


_measure = stage(measure_shapes)


def _result(
    cloud: Cloud, shapes: Shapes, reason: str, refused: bool, unit: str, preview: bool
) -> ShapesResult:
    inliers, total = int(shapes.support.sum()), len(shapes.labels)
    rms = float(np.sqrt(shapes.support @ shapes.rms**2 / inliers)) if inliers else None
    radius = next((each.radius for each in shapes.surfaces if each.radius), None)
    thresholds = [each.threshold for each in shapes.surfaces]
    usual = float(np.median(thresholds)) if thresholds else None
    extent = float(np.subtract(*np.quantile(_scout(cloud).points[:999], [0.9, 0.1], axis=0)).max())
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
        listings=(shape_listing(shapes, unit),),
        notes=(Note(reason, "warning"),) if reason and not refused else (),
        no_model=reason if refused else None,
        description=describe(cloud),
        preview=preview,
        chosen={"threshold": usual} if usual else {},
        units={"threshold": unit},
        spans={"threshold": (extent / 1e4, extent / 10)} if extent else {},
    )
