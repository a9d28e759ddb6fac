"""From a cloud to its curvature. A large cloud shows an even sample of its points first."""

import numpy as np

from eigenscope.arrays import Array, Indices
from eigenscope.clouds.curvature import neighbourhoods, scales
from eigenscope.clouds.curvature.biquadratic import BIQUADRATIC_NEIGHBOURS, MOST_NEIGHBOURS
from eigenscope.clouds.curvature.estimate import Curvature, measure, measure_some
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.distinct import DistinctPoints, distinct_points
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.labs.curvature import CurvatureParams
from eigenscope.labs.curvature.result import SURFACES, CurvatureResult
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs.cloud_unit import length_unit
from eigenscope.workflow.inputs.describe import describe
from eigenscope.workflow.inputs.loading import load_cloud
from eigenscope.workflow.params import places_in
from eigenscope.workflow.result import Column, Listing, Metric
from eigenscope.workflow.setup import Input, Setup

PREVIEW = 12_000  # points in a preview
_PLOTTED = 40_000
_WORTH_A_PREVIEW = 2 * PREVIEW

_grid = stage(scales.grid)


def load(input: Input) -> Cloud:
    cloud = load_cloud(input)
    _index(cloud)  # refuses a cloud of too few points
    return cloud


def run(setup: Setup[CurvatureParams]) -> CurvatureResult:
    params, cloud = setup.params, load_cloud(setup.input)
    if params.radius is not None:
        params = params.changed({"neighbors": None})
    return _compute(cloud, params, length_unit(setup.input, cloud))


@stage
def _compute(cloud: Cloud, params: CurvatureParams, unit: str) -> CurvatureResult:
    large = len(cloud) > _WORTH_A_PREVIEW and len(_index(cloud).rows) > _WORTH_A_PREVIEW
    if large and not params.flip:  # a sample falls into other pieces
        tasks.preview(lambda: _result(cloud, params, unit, *_preview(cloud, params)))
    curvature = _measure(cloud, params.radius, params.neighbors, params.method)
    for place in places_in(params.flip):
        curvature = curvature.flipped(int(np.nanargmin(((cloud.points - place) ** 2).sum(axis=1))))
    return _result(cloud, params, unit, curvature)


@stage
def _measure(cloud: Cloud, radius: float | None, neighbors: int | None, method: str) -> Curvature:
    how = radius, neighbors, method, cloud.scanner
    return measure(_index(cloud), *how, lambda _: _neighbourhoods(cloud), _grid)


def _preview(cloud: Cloud, params: CurvatureParams) -> tuple[Curvature, Indices]:
    """With a radius, the true values at a sample. Otherwise those of the sample as a cloud."""
    rows, sample = _thinned(cloud)
    if params.radius is not None and params.method == "auto":
        return measure_some(
            _neighbourhoods(cloud), params.radius, rows, sample, cloud.scanner, _grid
        ), rows
    return measure(sample, None, params.neighbors, params.method, cloud.scanner), rows


@stage
def _index(cloud: Cloud) -> DistinctPoints:
    return distinct_points(cloud.points)


@stage
def _neighbourhoods(cloud: Cloud) -> neighbourhoods.Neighbourhoods:
    return neighbourhoods.fit_neighbourhoods(_index(cloud))


@stage
def _thinned(cloud: Cloud) -> tuple[Indices, DistinctPoints]:
    rows = detail_order(len(cloud), PREVIEW)
    return rows, distinct_points(cloud.points[rows])


def _result(
    cloud: Cloud,
    params: CurvatureParams,
    unit: str,
    curvature: Curvature,
    rows: Indices | None = None,
) -> CurvatureResult:
    count = len(curvature.k1)
    sample = curvature if count <= _PLOTTED else curvature.take(detail_order(count, _PLOTTED))
    valid = curvature.valid
    known = sample.take(np.flatnonzero(sample.valid))
    radius = params.radius or _median(known.radius.copy())
    mean, missing = curvature.mean[valid], len(valid) - int(np.count_nonzero(valid))
    spread = float(np.subtract(*np.percentile(known.mean, [75, 25]))) if len(known.k1) else None
    per = unit and f"1/{unit}"
    return CurvatureResult(
        cloud=cloud,
        curvature=curvature,
        rows=rows,
        sample=known,
        unit=unit,
        metrics=(
            Metric("mean", tr("Median H"), _median(mean), per, lead=True),
            Metric("radius", tr("Patch radius"), radius, unit, ".3g", lead=True),
            Metric("spread", tr("Interquartile range of H"), spread, per, ".3g"),
            Metric("gaussian", tr("Median K"), _median(curvature.gaussian[valid]), f"{per}²"),
            Metric("k1", tr("Median k₁"), _median(curvature.k1[valid]), per),
            Metric("k2", tr("Median k₂"), _median(curvature.k2[valid]), per),
            Metric("points", tr("Points"), len(cloud)),
            Metric("missing", tr("Points with no answer"), missing if rows is None else None),
        ),
        listings=(_surface_shares(sample),),
        no_model=None if len(mean) else tr("No point has enough neighbours on a surface."),
        description=describe(cloud),
        preview=rows is not None,
        chosen=_chosen(cloud, params, radius if rows is None or params.radius else None),
        units={"radius": unit},
        spans=_spans(cloud, params),
        unused=frozenset({"neighbors"} if params.radius else ()),
    )


def _chosen(cloud: Cloud, params: CurvatureParams, radius: float | None) -> dict[str, float]:
    if radius is None:
        return {}
    if params.method == "biquadratic" and params.radius is None:
        return {"radius": radius, "neighbors": BIQUADRATIC_NEIGHBOURS}
    if params.neighbors is not None:
        return {"radius": radius}
    return {"radius": radius, "neighbors": _neighbourhoods(cloud).usual_count(radius, 1)}


def _spans(cloud: Cloud, params: CurvatureParams) -> dict[str, tuple[float, float]]:
    """From a handful of points to a good part of the cloud, or to what the method can take."""
    index = _index(cloud)  # whose unit is near the spacing, so that r units hold some πr² points
    most = (
        MOST_NEIGHBOURS // 2 if params.method == "biquadratic" else max(len(index.rows) // 4, 100)
    )
    return {
        "radius": (2 * index.unit, index.unit * float(np.sqrt(most / np.pi))),
        "neighbors": (8, min(2 * most, 10_000)),
    }


def _median(values: Array) -> float | None:
    """`values` are used up."""
    return float(np.median(values, overwrite_input=True)) if len(values) else None


def _surface_shares(sample: Curvature) -> Listing:
    kinds = sample.surface_type
    rows = [(name, 100 * float(np.mean(kinds == kind))) for kind, name in SURFACES.items()]
    columns = Column("type", tr("Surface type")), Column("share", tr("Share"), "%", ".1f")
    shown = sorted((row for row in rows if row[1] >= 0.05), key=lambda row: -row[1])
    return Listing("surface_types", tr("Surface types"), columns, shown)
