"""From points to fits, by every method side by side."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, as_choice, as_rows
from eigenscope.consensus.estimator import Estimator
from eigenscope.consensus.fit import Fit, RansacOptions
from eigenscope.consensus.models.circle import CIRCLE, Circle, fit_circle
from eigenscope.consensus.models.line import LINE, Line, fit_line
from eigenscope.consensus.ransac import find_model
from eigenscope.consensus.sequential import find_models
from eigenscope.consensus.textbook import textbook_ransac
from eigenscope.errors import EigenscopeError, InputError
from eigenscope.files.tables.columns import find_columns, pick_coordinates
from eigenscope.files.tables.table import Table
from eigenscope.labs.lines import CONSENSUS, METHODS, LinesParams
from eigenscope.labs.lines.generator import GeneratedPoints, generate
from eigenscope.labs.lines.result import LinesResult, MethodFit, Model, digits_needed, equation
from eigenscope.labs.lines.summary import listings, metrics, notes
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs.describe import describe
from eigenscope.workflow.inputs.loading import load_table
from eigenscope.workflow.inputs.point_edits import Points, edit_points
from eigenscope.workflow.result import Description
from eigenscope.workflow.setup import Input, Setup

ESTIMATORS: dict[str, Estimator[Any]] = {"line": LINE, "circle": CIRCLE}
_FIT: dict[str, Callable[..., Fit[Any]]] = {"line": fit_line, "circle": fit_circle}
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
    _pick_axes(table, None, None)  # raises unless there are two columns
    return table


def gather(setup: Setup[LinesParams]) -> tuple[Points, Table | GeneratedPoints]:
    """The edited points, and where they came from."""
    p, table = setup.params, load(setup.input)
    if table is None:
        name = setup.input.sample or "classic"
        generated = generate(name, p.points, p.outliers, p.noise, p.noise_kind, p.data_seed)
        return edit_points(generated.xy, setup.input.edits), generated
    axes = _pick_axes(table, p.x, p.y)
    return edit_points(_two_columns(table, axes), setup.input.edits, axes), table


def run(setup: Setup[LinesParams]) -> LinesResult:
    p = setup.params
    points, source = gather(setup)
    generated = source if isinstance(source, GeneratedPoints) else None
    regressions = _REGRESSIONS[p.model]
    as_choice(p.method, "method", (*CONSENSUS, *regressions))

    consensus = p.method if p.method in CONSENSUS else "ransac"
    options = RansacOptions(
        p.threshold, p.iterations, p.confidence, p.seed, p.min_inliers, p.refit, trace=True
    )
    outcomes = {}
    hurried = tasks.dragging() and len(points.xy) > 2 * _QUICK_POINTS
    for method, (name, _) in regressions.items():
        quick = hurried and method != p.method
        outcomes[method] = _regress(_thinned(points.xy) if quick else points.xy, p.model, name)
    outcomes[consensus] = _search(points.xy, p.model, consensus, options, p.count)
    lead = outcomes[p.method]
    # Points that were erased must stay in sight, to be put right.
    if isinstance(lead.failure, InputError) and generated is None and not setup.input.edits:
        raise lead.failure

    labels = {method: label for method, (_, label) in regressions.items()}
    digits = digits_needed(points.bounds)
    method_fits = tuple(
        _method_fit(method, labels.get(method, METHODS[method]), outcome, generated, digits)
        for method, outcome in outcomes.items()
    )
    several = p.count > 1 and p.method in CONSENSUS
    result = LinesResult(
        points=points,
        axis_names=("x", "y"),
        equal_axes=p.model == "circle"
        or (several and np.ptp(np.log(np.ptp(points.bounds, 0))) < 2),
        truth=generated.outline if generated and len(generated.truth) else None,
        method=p.method,
        method_fits=method_fits,
        fits=lead.fits,
        no_model=str(lead.failure) if lead.failure else None,
        preview=hurried,
    )
    if lead.fits:
        first = lead.fits[0]
        lines = lead.fits if several and p.model == "line" else ()
        result = replace(
            result,
            no_model=first.reason if first.refused else None,
            segments=tuple(_segments(fit, points.xy) for fit in lines),
            histogram=_histogram(points.xy, first),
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
    spans = {"threshold": (float(sides.min() / 2000), float(sides.min()))}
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
    x, y = (source.names[axis] for axis in result.points.axes)
    return replace(
        result,
        axis_names=(x, y),
        description=describe(source),
        spans=spans,
        chosen={**result.chosen, "x": x, "y": y},
        options=dict.fromkeys("xy", source.names),
        unused=_GENERATOR,
    )


@stage
def _pick_axes(table: Table, x: str | None, y: str | None) -> tuple[int, int]:
    """The columns asked for, and for the rest the likeliest that are still free."""
    across, up = pick_coordinates(table.by_name(), 2)
    if y is not None:
        asked = find_columns(table.names, [y])[0]
        across, up = up if asked == across else across, asked
    if x is not None:
        asked = find_columns(table.names, [x])[0]
        across, up = asked, across if asked == up and y is None else up
    return across, up


@stage
def _two_columns(table: Table, axes: tuple[int, int]) -> Floats:
    return as_rows(table.values[:, axes], tr("The table"), 2)


@stage
def _thinned(xy: Floats) -> Floats:
    return xy.take(np.random.default_rng(0).integers(len(xy), size=_QUICK_POINTS), axis=0)


def _timed(work: Callable[[], Iterable[Fit[Any]]]) -> _Outcome:
    start = time.perf_counter()
    try:
        return _Outcome(tuple(work()), time.perf_counter() - start)
    except EigenscopeError as failure:
        return _Outcome((), time.perf_counter() - start, failure.with_traceback(None))


@cache
def _warm_up(model: str, method: str, automatic: bool = True) -> None:
    """Load or compile a method's kernels, so that its first time is a fair one."""
    angles = np.linspace(0, 0.5, 20)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    _FIT[model](arc, method, threshold=None if automatic else 0.1)


@stage
def _regress(xy: Floats, model: str, method: str) -> _Outcome:
    _warm_up(model, method)
    return _timed(lambda: [_FIT[model](xy, method)])


@stage
def _search(xy: Floats, model: str, method: str, options: RansacOptions, count: int) -> _Outcome:
    _warm_up(model, "ransac", options.threshold is None)
    estimator, find = ESTIMATORS[model], textbook_ransac if method == "textbook" else find_model
    if count == 1:
        return _timed(lambda: [find(estimator, xy, options)])
    distances = Line.distances if model == "line" else Circle.distances
    return _timed(lambda: islice(find_models(estimator, xy, options, distances, find), count))


def _method_fit(
    method: str, label: str, outcome: _Outcome, generated: GeneratedPoints | None, digits: int
) -> MethodFit:
    if not outcome.fits:
        return MethodFit(method, label, None, "–", None, None, outcome.seconds)
    model = outcome.fits[0].model
    error, spread = outcome.fits[0].rms, None
    if generated is not None and len(generated.truth):
        truth = generated.truth[:: 1 + len(generated.truth) // _QUICK_POINTS]
        each = np.array([fit.model.distances(truth) for fit in outcome.fits])
        differences = -np.take_along_axis(each, np.abs(each).argmin(axis=0)[None], axis=0)[0]
        if generated.upright and len(each) == 1 and isinstance(model, Line) and model.normal[1]:
            differences /= model.normal[1]
        error, spread = float(np.abs(differences).mean()), float(differences.std())
    return MethodFit(method, label, model, equation(model, digits), error, spread, outcome.seconds)


def _segments(fit: Fit[Any], xy: Floats) -> Floats:
    inliers = np.flatnonzero(fit.inliers)
    return fit.model.segments(xy[inliers[:: 1 + len(inliers) // _QUICK_POINTS]])


def _histogram(xy: Floats, fit: Fit[Model]) -> tuple[Floats, Floats]:
    """Distances out to well past the threshold; counts are estimated if there are very many."""
    sample = _thinned(xy) if len(xy) > 2 * _QUICK_POINTS else xy
    distances = np.abs(fit.model.distances(sample))
    reach = 3 * fit.threshold if np.isfinite(fit.threshold) else np.nanmax(distances)
    counts, edges = np.histogram(distances, 36, (0, reach if reach > 1e-300 else 1.0))
    return edges, counts * len(xy) / len(sample)
