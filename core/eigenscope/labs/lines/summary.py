"""The metrics, listings and notes of a result."""

import math
from dataclasses import replace

import numpy as np

from eigenscope.consensus.models.circle import Circle
from eigenscope.consensus.models.line import Line
from eigenscope.consensus.sampling import draws_needed
from eigenscope.labs.lines import CONSENSUS, RESIDUALS, LinesParams
from eigenscope.labs.lines.result import LinesResult, Model, digits_needed
from eigenscope.text import tr
from eigenscope.workflow.result import Column, Listing, Metric, Note
from eigenscope.workflow.setup import Setup

_LEADING = ("slope", "radius")


def metrics(result: LinesResult) -> tuple[Metric, ...]:
    if not result.fits:
        return ()
    fit, generated = result.fits[0], result.truth is not None
    own = next(
        method_fit for method_fit in result.method_fits if method_fit.method == result.method
    )
    rival = result.method_fits[0]
    form = f".{digits_needed(result.points.bounds) + 1}g"
    leads = not generated and not result.axes.times[0]
    shown = [
        Metric(key, label, value, format=form, lead=leads and key in _LEADING)
        for key, label, value in _coefficients(fit.model)
    ]
    if isinstance(fit.model, Line):
        error = fit.model.slope_error if math.isfinite(fit.model.slope_error) else None
        shown.insert(1, Metric("slope_error", tr("Slope's error"), error, "", ".2g", leads))
        if result.axes.times[0]:
            shown = _over_time(result, *shown)
        shown.append(Metric("residuals", tr("Residuals"), RESIDUALS[result.residuals]))
    shown.insert(0, Metric("equation", tr("Equation"), own.equation))
    if generated:
        shown += [
            Metric("error", tr("Error"), own.error, format=".3g", lead=True),
            Metric("least_squares_error", tr("LS error"), rival.error, format=".3g", lead=True),
            Metric("error_deviation", tr("Deviation of the error"), own.spread, format=".3g"),
            Metric(
                "least_squares_deviation",
                tr("Deviation of the LS error"),
                rival.spread,
                format=".3g",
            ),
        ]
    inliers = sum(int(np.count_nonzero(each.inliers)) for each in result.fits)
    shown += [
        Metric("inliers", tr("Inliers"), inliers, lead=True),
        Metric("rms", tr("RMS of the inliers"), fit.rms),
    ]
    if fit.trace is not None:
        share = np.count_nonzero(fit.inliers) / (len(fit.inliers) - fit.skipped)
        needed = draws_needed(share, fit.trace.estimator.sample_size, 0.99)
        shown += [
            Metric("threshold", tr("Threshold"), fit.threshold),
            Metric("iterations", tr("Draws made"), fit.iterations),
            Metric("draws_needed", tr("Draws for 99% success"), needed if share else None),
        ]
    if len(result.fits) > 1:
        shown.append(Metric("models", tr("Models"), len(result.fits)))
    if fit.skipped:
        shown.append(Metric("skipped", tr("Rows left out"), fit.skipped))
    return (*shown, Metric("time", tr("Time"), own.seconds * 1e3, "ms", ".3g", timing=True))


def listings(result: LinesResult) -> tuple[Listing, ...]:
    if not result.fits:
        return ()
    form = f".{digits_needed(result.points.bounds)}g"
    columns = [
        Column(key, label, format=form) for key, label, _ in _coefficients(result.fits[0].model)
    ]
    methods = Listing(
        "methods",
        tr("Methods"),
        (
            Column("method", tr("Method")),
            *columns,
            Column("error", error_title(result), format=".3g"),
        ),
        [(e.label, *_values(e.model), e.error) for e in result.method_fits if e.model is not None],
    )
    if len(result.fits) == 1:
        return (methods,)
    models = Listing(
        "models",
        tr("Models"),
        (Column("model", "#"), *columns, Column("inliers", tr("Inliers"))),
        [(n, *_values(fit.model), int(fit.inliers.sum())) for n, fit in enumerate(result.fits, 1)],
    )
    if not result.segments:
        return (models,)
    ends = [Column(name, name, format=form) for name in ("x1", "y1", "x2", "y2")]
    rows = [(n, *each.ravel().tolist()) for n, own in enumerate(result.segments, 1) for each in own]
    return models, Listing("segments", tr("Segments"), (Column("model", "#"), *ends), rows)


def notes(result: LinesResult, setup: Setup[LinesParams]) -> tuple[Note, ...]:
    said = []
    if result.fits and result.fits[0].weak and result.no_model is None:
        said.append(Note(result.fits[0].reason, "warning"))
    if result.truth is None and len(result.fits) == 1:
        said.append(Note(tr("Every method's RMS is over the same points: RANSAC's inliers.")))
    if result.truth is not None:
        said.append(
            Note(
                tr(
                    "An error is the mean absolute difference from the true model. "
                    "LS is least squares."
                )
            )
        )
        if setup.params.noise_kind == "classic" and setup.params.noise:
            said.append(
                Note(
                    tr(
                        "This noise has a mean of −{bias:.3g}, so every honest fit is off by about "
                        "that much. Zero-mean noise is under More.",
                        bias=setup.params.noise * math.sqrt(12) * 3 / 14,
                    )
                )
            )
    return tuple(said)


def verdict(result: LinesResult) -> Note | None:
    """What to say beside the picture."""
    if result.no_model is not None:
        return Note(tr("No reliable model. {reason}", reason=result.no_model), "danger")
    if result.method not in CONSENSUS:
        return None
    if result.fits[0].weak:
        return Note(tr("Weak fit. {reason}", reason=result.fits[0].reason), "warning")
    if not isinstance(result.fits[0].model, Line):
        return Note(tr("The consensus is better than chance."), "good")
    if result.residuals == "vertical":
        return Note(tr("Better than chance. Read as measurements: residuals are along y."), "good")
    return Note(tr("Better than chance. Read as geometry: residuals are perpendicular."), "good")


def error_title(result: LinesResult) -> str:
    return tr("Error") if result.truth is not None else tr("RMS")


def _over_time(result: LinesResult, slope: Metric, error: Metric, start: Metric) -> list[Metric]:
    """Slopes are per day. Where that is far from the span of the times, another period leads."""
    slope, error = replace(slope, unit=tr("per day")), replace(error, unit=tr("per day"))
    if result.axes.times[0] == "date":
        start = replace(start, label=tr("y at 1970-01-01"))
    key, label, days = "daily", tr("Per day"), 1.0
    if (span := np.ptp(result.points.bounds[:, 0])) < 2:
        key, label, days = "hourly", tr("Per hour"), 1 / 24
    elif span > 365:
        key, label, days = "yearly", tr("Per year"), 365.25
    return [
        Metric(f"{key}_slope", label, slope.value and slope.value * days, lead=True),
        Metric(f"{key}_error", error.label, error.value and error.value * days, "", ".2g", True),
        slope,
        error,
        start,
    ]


def _coefficients(model: Model) -> list[tuple[str, str, float | None]]:
    if isinstance(model, Circle):
        return [
            ("center_x", tr("Centre x"), float(model.center[0])),
            ("center_y", tr("Centre y"), float(model.center[1])),
            ("radius", tr("Radius"), model.radius),
        ]
    vertical = math.isinf(model.slope)
    return [
        ("slope", tr("Slope"), None if vertical else model.slope),
        ("intercept", tr("Intercept"), None if vertical else model.intercept),
    ]


def _values(model: Model) -> list[float | None]:
    return [value for *_, value in _coefficients(model)]
