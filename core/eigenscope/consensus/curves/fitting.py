"""The library's functions for lines and circles, and the choice of method behind them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, as_choice, as_count, as_rows
from eigenscope.consensus.curves.geometry import find_curve, find_curves
from eigenscope.consensus.curves.standard_errors import with_errors
from eigenscope.consensus.curves.table_line import find_table_line
from eigenscope.consensus.fit import CONFIDENCE, ITERATIONS, Fit, RansacOptions
from eigenscope.consensus.models.circle import CIRCLE, CIRCLE_REGRESSIONS, Circle
from eigenscope.consensus.models.line import LINE, VERTICAL, Line
from eigenscope.consensus.regression.baselines import REGRESSIONS, regress

CONSENSUS = ("ransac", "textbook")
RESIDUALS = ("auto", "vertical", "perpendicular")


def fit_line(
    xy: ArrayLike,
    method: str = "ransac",
    *,
    residuals: str = "auto",
    threshold: float | None = None,
    iterations: int = ITERATIONS,
    confidence: float = CONFIDENCE,
    seed: int = 0,
    min_inliers: int = 0,
    refit: bool = True,
    trace: bool = False,
) -> Fit[Line]:
    """Fit a line to `xy` (n, 2). Rows with NaN are left out. Raises `NoModelError` for no line.

    `method` is "ransac", "textbook", or one that uses every point: "ols", "tls", "huber" or
    "theil-sen". `residuals` are "vertical" for measurements of y against x, or "perpendicular"
    where both are lengths in one unit. "auto" needs no units, and `fit.residuals` says which it
    took. A `threshold` is a perpendicular distance, unless the residuals are "vertical"; None
    estimates it. The other options are those of `RansacOptions`.

    >>> fit = fit_line([(0, 1), (1, 3), (2, 5), (3, 7), (4, 9), (2, 30)])
    >>> round(fit.model.slope, 6), fit.inliers.tolist()
    (2.0, [True, True, True, True, True, False])
    """
    method = as_choice(method, "method", (*CONSENSUS, *REGRESSIONS))
    residuals = as_choice(residuals, "residuals", RESIDUALS)
    options = RansacOptions(
        threshold, iterations, confidence, seed, min_inliers, refit, trace=trace
    )
    return find_line(as_rows(xy, "xy", 2), method, residuals, options).accepted()


def fit_lines(
    xy: ArrayLike,
    count: int | None = None,
    *,
    threshold: float | None = None,
    iterations: int = ITERATIONS,
    confidence: float = CONFIDENCE,
    seed: int = 0,
    min_inliers: int = 0,
) -> list[Fit[Line]]:
    """Up to `count` lines in `xy` (n, 2), found in turn while they are better than chance.

    Residuals are perpendicular, and no point is an inlier of two lines.
    `fit.model.segments(xy[fit.inliers])` gives a line's stretches.

    >>> corner = [(i, 0) for i in range(40)] + [(0, i) for i in range(1, 30)]
    >>> [fit.model.slope for fit in fit_lines(corner)]
    [0.0, inf]
    """
    options = RansacOptions(threshold, iterations, confidence, seed, min_inliers)
    return _accepted(find_lines(as_rows(xy, "xy", 2), "ransac", "auto", options), count)


def fit_circle(
    xy: ArrayLike,
    method: str = "ransac",
    *,
    threshold: float | None = None,
    iterations: int = ITERATIONS,
    confidence: float = CONFIDENCE,
    seed: int = 0,
    min_inliers: int = 0,
    refit: bool = True,
    trace: bool = False,
) -> Fit[Circle]:
    """Fit a circle to `xy` (n, 2), with the options of `fit_line`.

    `method` is "ransac", "textbook", or one that uses every point: "algebraic" or "geometric".

    >>> fit = fit_circle([(5, 0), (3, 4), (0, 5), (-4, 3), (-5, 0), (0, -5), (1, 1)])
    >>> round(fit.model.radius, 6)
    5.0
    """
    method = as_choice(method, "method", (*CONSENSUS, *CIRCLE_REGRESSIONS))
    options = RansacOptions(
        threshold, iterations, confidence, seed, min_inliers, refit, trace=trace
    )
    return find_circle(as_rows(xy, "xy", 2), method, options).accepted()


def fit_circles(
    xy: ArrayLike,
    count: int | None = None,
    *,
    threshold: float | None = None,
    iterations: int = ITERATIONS,
    confidence: float = CONFIDENCE,
    seed: int = 0,
    min_inliers: int = 0,
) -> list[Fit[Circle]]:
    """Up to `count` circles in `xy` (n, 2), as `fit_lines` finds lines.

    >>> import numpy as np
    >>> turns = np.arange(40.0)
    >>> ring = np.column_stack([np.cos(turns), np.sin(turns)])
    >>> sorted(round(fit.model.radius, 6) for fit in fit_circles([*ring, *(2 * ring + 5)]))
    [1.0, 2.0]
    """
    options = RansacOptions(threshold, iterations, confidence, seed, min_inliers)
    return _accepted(find_curves(CIRCLE, as_rows(xy, "xy", 2), "ransac", options), count)


def find_line(rows: Floats, method: str, residuals: str, options: RansacOptions) -> Fit[Line]:
    """`fit_line` on checked arguments. The best candidate is returned even if it is refused."""
    if method == "ransac" and options.threshold is None and residuals != "perpendicular":
        return find_table_line(rows, options, along_y=residuals == "vertical")
    if residuals == "auto" and method == "textbook" and options.threshold is None:
        residuals = find_table_line(rows, RansacOptions(seed=options.seed), False).residuals
    if residuals == "auto":
        residuals = "perpendicular" if method in (*CONSENSUS, "tls") else "vertical"
    estimator = VERTICAL if residuals == "vertical" else LINE
    if method in CONSENSUS:
        fit = find_curve(estimator, rows, method, options)
    elif method == "tls":
        fit = regress(LINE, rows, REGRESSIONS[method], options.seed)
        with np.errstate(all="ignore"):
            fit = replace(fit, rms=fit.rms / fit.model.normal[1]) if estimator is VERTICAL else fit
    else:
        fit = regress(estimator, rows, REGRESSIONS[method], options.seed)
    return with_errors(replace(fit, residuals=residuals), rows, method)


def find_lines(
    rows: Floats, method: str, residuals: str, options: RansacOptions
) -> Iterator[Fit[Line]]:
    """Several lines are a drawing, so "auto" residuals are perpendicular."""
    residuals = "vertical" if residuals == "vertical" else "perpendicular"
    for fit in find_curves(VERTICAL if residuals == "vertical" else LINE, rows, method, options):
        yield with_errors(replace(fit, residuals=residuals), rows, method)


def find_circle(rows: Floats, method: str, options: RansacOptions) -> Fit[Circle]:
    if method in CONSENSUS:
        return find_curve(CIRCLE, rows, method, options)
    return regress(CIRCLE, rows, CIRCLE_REGRESSIONS[method], options.seed)


def _accepted(fits: Iterator[Fit[Any]], count: int | None) -> list[Fit[Any]]:
    most = None if count is None else as_count(count, "count")
    return [fit.accepted() for fit in islice(fits, most)]
