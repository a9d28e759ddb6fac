"""From points to fits, by every method side by side."""

import time
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Mask, as_choice
from eigenscope.consensus.curves.fitting import find_circle, find_line, find_lines
from eigenscope.consensus.curves.geometry import find_curves
from eigenscope.consensus.fit import Fit, RansacOptions
from eigenscope.consensus.models.circle import CIRCLE
from eigenscope.consensus.models.line import Line
from eigenscope.errors import EigenscopeError, InputError
from eigenscope.files.tables.table import Table
from eigenscope.labs.lines import CONSENSUS, METHODS, LinesParams
from eigenscope.labs.lines.axes import Axes, column_names, pick_axes
from eigenscope.labs.lines.generator import GeneratedPoints, generate
from eigenscope.labs.lines.result import LinesResult, MethodFit, Model
from eigenscope.labs.lines.summary import listings, metrics, notes
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs.describe import describe
from eigenscope.workflow.inputs.loading import load_table
from eigenscope.workflow.inputs.point_edits import Points, edit_points
from eigenscope.workflow.result import Description
from eigenscope.workflow.setup import Input, Setup

# Each regression's name in the library and its label, by model and by this lab's `method`.
_REGRESSIONS = {
    "line": {name: (name, label) for name, label in METHODS.items() if name not in CONSENSUS},
    "circle": {
        "ols": ("algebraic", tr("Algebraic fit")),
        "tls": ("geometric", tr("Geometric fit")),
    },
}
_GENERATOR = frozenset({"noise", "outliers", "points", "noise_kind", "data_seed"})
_QUICK_POINTS = 20_000


@dataclass(frozen=True, eq=False)
class _Outcome:
    fits: tuple[Fit[Model], ...]
    seconds: float
    failure: EigenscopeError | None = None


def load(input: Input) -> Table | None:
    """The table, or None for a generated sample."""
    if input.is_generated:
        return None
    table = load_table(input)
    pick_axes(table, None, None, False)  # raises unless there are two columns
    return table


def gather(setup: Setup[LinesParams]) -> tuple[Points, Axes, Table | GeneratedPoints]:
    """The edited points, and where they came from."""
    p, table = setup.params, load(setup.input)
    if table is None:
        name = setup.input.sample or "classic"
        generated = generate(name, p.points, p.outliers, p.noise, p.noise_kind, p.data_seed)
        return edit_points(generated.xy, setup.input.edits), Axes(), generated
    axes, xy = pick_axes(table, p.x, p.y, p.residuals == "perpendicular" or p.model == "circle")
    return edit_points(xy, setup.input.edits, axes.places), axes, table


def residuals_for(p: LinesParams, axes: Axes) -> str:
    """`p.residuals`, unless the model or the kind of the columns settles what "auto" is."""
    if p.model == "circle" or (p.residuals == "auto" and axes.are_a_map):
        return "perpendicular"
    return "vertical" if p.residuals == "auto" and any(axes.times) else p.residuals


def run(setup: Setup[LinesParams]) -> LinesResult:
    p = setup.params
    points, axes, source = gather(setup)
    generated = source if isinstance(source, GeneratedPoints) else None
    regressions = _REGRESSIONS[p.model]
    as_choice(p.method, "method", (*CONSENSUS, *regressions))

    consensus, residuals = p.method if p.method in CONSENSUS else "ransac", residuals_for(p, axes)
    options = RansacOptions(
        p.threshold, p.iterations, p.confidence, p.seed, p.min_inliers, p.refit, trace=True
    )
    robust = _search(points.xy, p.model, consensus, residuals, options, p.count)
    residuals = robust.fits[0].residuals if robust.fits else residuals.replace("auto", "vertical")
    outcomes = {}
    hurried = tasks.dragging() and len(points.xy) > 2 * _QUICK_POINTS
    for method, (name, _) in regressions.items():
        xy = _thinned(points.xy) if hurried and method != p.method else points.xy
        outcomes[method] = _search(xy, p.model, name, residuals, RansacOptions(), 1)
    outcomes[consensus] = robust
    lead = outcomes[p.method]
    # Points that were erased must stay in sight, to be put right.
    if isinstance(lead.failure, InputError) and generated is None and not setup.input.edits:
        raise lead.failure

    labels = METHODS | {method: label for method, (_, label) in regressions.items()}
    scored = _some(
        points.xy, robust.fits[0].inliers if robust.fits else ~np.isnan(points.xy @ (1, 1))
    )
    several = p.count > 1 and p.method in CONSENSUS
    result = LinesResult(
        points=points,
        axes=axes,
        residuals=residuals,
        truth=generated.outline if generated and len(generated.truth) else None,
        method=p.method,
        fits=lead.fits,
        no_model=str(lead.failure) if lead.failure else None,
        preview=hurried,
    )
    method_fits = (
        _method_fit(method, labels[method], outcome, result, generated, scored)
        for method, outcome in outcomes.items()
    )
    result = replace(result, method_fits=tuple(method_fits))
    if lead.fits:
        first = lead.fits[0]
        lines: tuple[Fit[Any], ...] = lead.fits if several and p.model == "line" else ()
        result = replace(
            result,
            no_model=first.reason if first.refused else None,
            segments=tuple(fit.model.segments(_some(points.xy, fit.inliers)) for fit in lines),
            histogram=_histogram(result),
            chosen={"threshold": first.threshold} if p.method in CONSENSUS else {},
        )
    result = _with_source(result, source, p)
    return replace(
        result, metrics=metrics(result), listings=listings(result), notes=notes(result, setup)
    )


def _with_source(
    result: LinesResult, source: Table | GeneratedPoints, p: LinesParams
) -> LinesResult:
    """What the input says about labels and controls."""
    sides = np.ptp(result.points.bounds, axis=0)
    side = float(sides[1] if result.residuals == "vertical" else sides.min())
    spans: dict[str, tuple[float, float]] = {"threshold": (side / 2000, side)}
    if p.residuals == "auto" and result.residuals == "vertical":
        result = replace(result, implied={"threshold": {"residuals": "vertical"}})
    if isinstance(source, GeneratedPoints):
        facts = (
            (tr("Source"), tr("Synthetic")),
            (tr("Good points"), f"{p.points:,}"),
            (tr("Outliers"), f"{p.outliers:,}"),
        )
        spans = {"threshold": (0.1, 100.0)}
        if p.points + p.outliers > _QUICK_POINTS:
            spans |= dict.fromkeys(("points", "outliers"), (0, 1_000_000))
        elif p.noise_kind == "classic":
            spans["outliers"] = (0, 100)
        return replace(result, description=Description(facts), spans=spans, unused=frozenset("xy"))
    x, y = result.axes.names
    return replace(
        result,
        description=describe(source),
        spans=spans,
        chosen={**result.chosen, "x": x, "y": y},
        options=dict.fromkeys("xy", column_names(source)),
        unused=_GENERATOR,
    )


@stage
def _thinned(xy: Floats) -> Floats:
    return xy.take(np.random.default_rng(0).integers(len(xy), size=_QUICK_POINTS), axis=0)


def find_fits(
    xy: Floats, model: str, method: str, residuals: str, options: RansacOptions, count: int = 1
) -> tuple[Fit[Any], ...]:
    if count == 1:
        line = model == "line"
        return (
            find_line(xy, method, residuals, options) if line else find_circle(xy, method, options),
        )
    if model == "line":
        return tuple(islice(find_lines(xy, method, residuals, options), count))
    return tuple(islice(find_curves(CIRCLE, xy, method, options), count))


@cache
def _warm_up(model: str, method: str, residuals: str, automatic: bool) -> None:
    """Load or compile a method's kernels, so that its first time is a fair one."""
    angles = np.linspace(0, 0.5, 20)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    find_fits(arc, model, method, residuals, RansacOptions(None if automatic else 0.1, 100))


@stage
def _search(
    xy: Floats, model: str, method: str, residuals: str, options: RansacOptions, count: int
) -> _Outcome:
    _warm_up(model, method, residuals, options.threshold is None)
    start = time.perf_counter()
    try:
        fits = find_fits(xy, model, method, residuals, options, count)
    except EigenscopeError as failure:
        return _Outcome((), time.perf_counter() - start, failure.with_traceback(None))
    return _Outcome(fits, time.perf_counter() - start)


def _method_fit(
    method: str,
    label: str,
    outcome: _Outcome,
    result: LinesResult,
    generated: GeneratedPoints | None,
    scored: Floats,
) -> MethodFit:
    """Every method is scored on the same points: the true model's, or else those `scored`."""
    if not outcome.fits:
        return MethodFit(method, label, None, "–", None, None, outcome.seconds)
    model, spread = outcome.fits[0].model, None
    if generated is not None and len(generated.truth):
        truth = generated.truth[:: 1 + len(generated.truth) // _QUICK_POINTS]
        each = np.array([fit.model.distances(truth) for fit in outcome.fits])
        differences = -np.take_along_axis(each, np.abs(each).argmin(axis=0)[None], axis=0)[0]
        if generated.upright and len(each) == 1 and isinstance(model, Line) and model.normal[1]:
            differences /= model.normal[1]
        error, spread = float(np.abs(differences).mean()), float(differences.std())
    else:
        error = float(np.linalg.norm(result.misses(model, scored)) / np.sqrt(len(scored) or np.nan))
    return MethodFit(method, label, model, result.equation(model), error, spread, outcome.seconds)


def _some(xy: Floats, chosen: Mask) -> Floats:
    rows = np.flatnonzero(chosen)
    return xy[rows[:: 1 + len(rows) // _QUICK_POINTS]]


def _histogram(result: LinesResult) -> tuple[Floats, Floats]:
    """Distances out to well past the threshold; counts are estimated if there are very many."""
    xy, fit = result.points.xy, result.fits[0]
    sample = _thinned(xy) if len(xy) > 2 * _QUICK_POINTS else xy
    distances = np.abs(result.misses(fit.model, sample))
    largest = distances.max(initial=0, where=np.isfinite(distances))
    reach = 3 * fit.threshold if np.isfinite(fit.threshold) else largest
    counts, edges = np.histogram(distances, 36, (0, reach if reach > 1e-300 else 1.0))
    return edges, counts * len(xy) / len(sample)
