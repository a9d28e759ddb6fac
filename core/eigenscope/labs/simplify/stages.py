"""From a cloud to a smaller one. The share kept is a prefix of an order that is already known."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, Indices, Mask
from eigenscope.clouds.curvature.estimate import estimate_curvature
from eigenscope.clouds.simplify import selection
from eigenscope.clouds.simplify.curvature_pca import CurvatureOrder, rank_by_curvature
from eigenscope.clouds.simplify.selection import Picker, Simplified
from eigenscope.clouds.simplify.surface import SurfacePoints, find_surface, surface_error
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.neighbours import nearest
from eigenscope.clouds.spatial.tree import Tree, build_tree
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.labs.simplify import SimplifyParams
from eigenscope.labs.simplify.result import KEPT, STRAY, SimplifyResult
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs.cloud_unit import length_unit
from eigenscope.workflow.inputs.describe import describe
from eigenscope.workflow.inputs.loading import load_cloud
from eigenscope.workflow.result import Metric, Note
from eigenscope.workflow.setup import Setup

_PROBE = 50_000  # points at which a preview or a curve measures the error
_WORTH_A_PREVIEW = 5 * _PROBE

surface_of = stage(find_surface)
_plain_picker = stage(selection.plain_picker)
_count_within = stage(selection.count_within)
_select_spaced = stage(selection.select_spaced)
_curvature = stage(estimate_curvature)
_rank_by_curvature = stage(rank_by_curvature)
load = load_cloud


def run(setup: Setup[SimplifyParams]) -> SimplifyResult:
    params, cloud = setup.params, load(setup.input)
    if len(cloud) > _WORTH_A_PREVIEW:
        _introduce(Setup(setup.lab, setup.input, SimplifyParams()), cloud)
    surface = surface_of(cloud.points, params.drop_strays)
    picker, probe = None, probe_of(cloud, surface)
    if params.spacing is not None:
        chosen = _select_spaced(surface, params.spacing)
    else:
        picker = picker_for(surface, params)
        if params.tolerance is None:
            count = selection.share_of(surface, params.keep)
        else:
            count = _count_within(surface, picker, params.tolerance)
        chosen = selection.select(surface, picker, count)

    def quick() -> SimplifyResult:
        return _result(setup, cloud, picker, chosen, *probe.measure(surface, chosen.picks))

    if len(cloud) > _WORTH_A_PREVIEW:
        if tasks.dragging():
            return quick()
        tasks.preview(quick)
    return _result(setup, cloud, picker, chosen, chosen.error, chosen.gap)


@stage
def _introduce(setup: Setup[SimplifyParams], cloud: Cloud) -> None:
    """Show a new cloud with no point kept, so that it can be looked over during the first run."""
    tasks.preview(
        lambda: SimplifyResult(
            setup=setup,
            cloud=cloud,
            indices=np.zeros(0, np.int64),
            kept=np.zeros((0, 3)),
            fates=np.zeros(len(cloud), np.int8),
            error=np.zeros(0),
            error_range=0.0,
            spectrum=None,
            unit=length_unit(setup.input, cloud),
            description=describe(cloud),
            preview=True,
        )
    )


def rank_ahead(setup: Setup[SimplifyParams]) -> None:
    """Finish the default order, so that no later share has to wait for it."""
    surface = surface_of(load(setup.input).points, setup.params.drop_strays)
    _plain_picker(surface, "auto", False, 0).first(len(surface.rows))


def picker_for(surface: SurfacePoints, params: SimplifyParams) -> Picker:
    if params.method != "curvature-pca":
        strict = params.method == "auto" and params.tolerance is not None
        seed = params.seed if params.method == "random" else 0
        return _plain_picker(surface, params.method, strict, seed)
    points = surface.tree.points
    how = params.cells, params.threshold, params.floor, params.features, params.seed
    return _rank_by_curvature(points, _curvature(points), *how)


@dataclass(frozen=True, eq=False)
class Probe:
    """The first points in the order of detail."""

    count: int
    tree: Tree  # those of them that are finite
    places: Indices  # of `tree.points` among the `count`
    on_surface: Mask  # which of the `count` are not strays

    def measure(self, surface: SurfacePoints, picks: Indices) -> tuple[Floats, Floats]:
        """Their errors and gaps."""
        measured = np.full((2, self.count), np.nan)
        measured[:, self.places] = surface_error(surface, picks, self.tree)
        return measured[0], measured[1]

    def measure_surface(self, surface: SurfacePoints, picks: Indices) -> tuple[Floats, Floats]:
        """Without the strays, which every method loses alike."""
        errors, gaps = self.measure(surface, picks)
        return errors[self.on_surface], gaps[self.on_surface]


@stage
def probe_of(cloud: Cloud, surface: SurfacePoints) -> Probe:
    usable = ~np.isnan(surface.per_row(np.zeros(len(surface.rows))))
    rows = detail_order(len(cloud), _PROBE)
    if not usable[rows].any():
        rows = detail_order(len(cloud), len(cloud))
    places = np.flatnonzero(usable[rows] | np.isin(rows, surface.strays))
    tree = build_tree(cloud.points[rows[places]])
    return Probe(len(rows), tree, places[tree.order], usable[rows])


@stage
def _usual_error(surface: SurfacePoints, probe: Probe) -> float:
    """The error that a random tenth stays under at most places, and never quite zero."""
    count = len(surface.rows)
    errors, gaps = probe.measure_surface(surface, detail_order(count, 1 + count // 10))
    return float(max(np.nanquantile(errors, 0.95), np.nanmax(gaps) / 1e4))


def _result(
    setup: Setup[SimplifyParams],
    cloud: Cloud,
    picker: Picker | None,
    chosen: Simplified,
    error: Floats,
    gap: Floats,
) -> SimplifyResult:
    surface, count, unit = chosen.surface, len(chosen.indices), length_unit(setup.input, cloud)
    usual, step = _usual_error(surface, probe_of(cloud, surface)), _usual_step(surface)
    fates = np.zeros(len(cloud), np.int8)
    fates[surface.strays], fates[chosen.indices] = STRAY, KEPT
    known = error[~np.isnan(error)]
    metrics = [
        Metric("kept", tr("Points kept"), count, lead=True),
        Metric("rms", tr("RMS error"), float(np.sqrt(np.mean(known**2))), unit, ".3g", lead=True),
        Metric("p99", tr("99th percentile"), float(np.quantile(known, 0.99)), unit, ".3g"),
        Metric("largest_error", tr("Largest error"), float(known.max()), unit, ".3g"),
        Metric("largest_gap", tr("Largest gap"), float(np.nanmax(gap)), unit, ".3g"),
        Metric("points", tr("Points"), len(cloud)),
        Metric("strays", tr("Strays dropped"), int(np.sum(fates[surface.strays] == STRAY))),
    ]
    if len(surface.strays):
        rows = detail_order(len(cloud), len(error)) if len(error) < len(cloud) else slice(None)
        rms = float(np.sqrt(np.nanmean(error[fates[rows] != STRAY] ** 2)))
        metrics.insert(
            2, Metric("surface_rms", tr("RMS without strays"), rms, unit, ".3g", lead=True)
        )
    values: dict[str, float] = {"keep": count / surface.total}
    spectrum = None
    if isinstance(picker, CurvatureOrder):
        metrics.append(Metric("passes", tr("Passes"), picker.passes(count)))
        values["cells"] = len(picker.spectrum)
        spectrum = np.quantile(picker.spectrum, np.linspace(1, 0, 101), axis=0)
    notes = []
    if count > len(surface.rows):
        text = tr(
            "The surface has only {count:,} distinct points; repeats and strays make up the rest.",
            count=len(surface.rows),
        )
        notes.append(Note(text))
    return SimplifyResult(
        setup=setup,
        cloud=cloud,
        indices=chosen.indices,
        kept=cloud.points.take(chosen.indices, axis=0),
        fates=fates,
        error=error,
        error_range=usual,
        spectrum=spectrum,
        unit=unit,
        metrics=tuple(metrics),
        notes=tuple(notes),
        description=describe(cloud),
        preview=len(error) < len(cloud),
        chosen=values,
        units={"tolerance": unit, "spacing": unit},
        spans={"tolerance": (usual / 10, usual * 30), "spacing": (step / 2, step * 50)},
        unused=_overridden(setup.params),
    )


@stage
def _usual_step(surface: SurfacePoints) -> float:
    """The median distance between neighbours."""
    some = surface.tree.points[detail_order(len(surface.rows), 1000)]
    return float(np.median(nearest(surface.tree, 2, some)[0][:, -1]))


def _overridden(params: SimplifyParams) -> frozenset[str]:
    if params.spacing is not None:
        return frozenset({"keep", "tolerance", "method"})
    return frozenset(() if params.tolerance is None else {"keep"})
