"""Straight lines in the plane."""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, Floats32, Indices, as_choice, as_count, as_rows
from eigenscope.consensus.estimator import Estimator, Frame
from eigenscope.consensus.fit import CONFIDENCE, ITERATIONS, Fit, RansacOptions
from eigenscope.consensus.ransac import find_model
from eigenscope.consensus.regression.baselines import REGRESSIONS, line_vector, regress
from eigenscope.consensus.regression.least_squares import (
    least_squares,
    moments,
    total_least_squares,
)
from eigenscope.consensus.sequential import find_models
from eigenscope.consensus.textbook import textbook_ransac
from eigenscope.runtime.kernels import kernel, simd_kernel

# From here up, noise in x moves the ends of a steep least-squares line by less than the noise.
_LEAST_R_SQUARED = 0.8


@dataclass(frozen=True, eq=False)
class Line:
    """normal · p + offset = 0, with a unit normal that points up, or right if it is level."""

    normal: Floats
    offset: float

    @property
    def slope(self) -> float:
        """Infinite for a vertical line."""
        return float(-self.normal[0] / self.normal[1]) + 0.0 if self.normal[1] else math.inf

    @property
    def intercept(self) -> float:
        """y at x = 0; NaN for a vertical line."""
        return float(-self.offset / self.normal[1]) + 0.0 if self.normal[1] else math.nan

    @property
    def direction(self) -> Floats:
        return np.array([self.normal[1], -self.normal[0]])

    def distances(self, xy: ArrayLike) -> Floats:
        """Signed perpendicular distances (n,), positive above the line."""
        return np.asarray(xy) @ self.normal + self.offset

    def segments(self, xy: ArrayLike) -> Floats:
        """End points (m, 2, 2) of the stretches of this line that its inliers `xy` cover."""
        along = np.unique(np.asarray(xy) @ self.direction)
        if len(along) < 2:
            return np.empty((0, 2, 2))
        gaps = np.diff(along)
        # Random spacing leaves gaps of up to about ln(n) times the mean.
        widest = max(3 * math.log(len(along)) * np.median(gaps), 0.05 * (along[-1] - along[0]))
        runs = np.split(along, np.flatnonzero(gaps > widest) + 1)
        ends = np.array([run[[0, -1]] for run in runs if len(run) >= min(3, len(along))])
        return ends.reshape(-1, 2, 1) * self.direction - self.offset * self.normal


def fit_line(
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
) -> Fit[Line]:
    """Fit a line to `xy` (n, 2). Rows with NaN are left out.

    `method` is "ransac", "textbook", or one that uses every point: "ols", "tls", "huber" or
    "theil-sen". `threshold` is a perpendicular distance in the units of `xy`, and None estimates
    it. The other options are those of `RansacOptions`. Raises `NoModelError` if there is no line.

    >>> fit = fit_line([(0, 1), (1, 3), (2, 5), (3, 7), (4, 9), (2, 30)])
    >>> round(fit.model.slope, 6), fit.inliers.tolist()
    (2.0, [True, True, True, True, True, False])
    """
    method = as_choice(method, "method", ("ransac", "textbook", *REGRESSIONS))
    rows = as_rows(xy, "xy", 2)
    options = RansacOptions(
        threshold, iterations, confidence, seed, min_inliers, refit, trace=trace
    )
    if method in REGRESSIONS:
        return regress(LINE, rows, REGRESSIONS[method], options.seed)
    return (textbook_ransac if method == "textbook" else find_model)(LINE, rows, options).accepted()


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

    No point is an inlier of two. `fit.model.segments(xy[fit.inliers])` gives a line's stretches.

    >>> corner = [(i, 0) for i in range(40)] + [(0, i) for i in range(1, 30)]
    >>> [fit.model.slope for fit in fit_lines(corner)]
    [0.0, inf]
    """
    options = RansacOptions(threshold, iterations, confidence, seed, min_inliers=min_inliers)
    fits = find_models(LINE, as_rows(xy, "xy", 2), options, Line.distances)
    most = None if count is None else as_count(count, "count")
    return [fit.accepted() for fit in islice(fits, most)]


class LineEstimator(Estimator[Line]):
    """Vectors (a, b, c) with ax + by + c = 0 and a² + b² = 1."""

    sample_size = coordinates = ambient = 2
    crowding = 1.5  # the diagonal, √2, with a margin

    def solve(self, columns: Floats, samples: Indices) -> Floats:
        models = np.empty((len(samples), 3))
        _through_two_points(columns, samples, models)
        return models

    @staticmethod
    @simd_kernel
    def squared_distances(models: Floats, x: Floats, y: Floats, squares: Floats32) -> None:
        for k in range(len(models)):
            a, b, c = models[k, 0], models[k, 1], models[k, 2]
            for i in range(len(x)):
                distance = np.float32(a * x[i] + b * y[i] + c)
                squares[k, i] = distance * distance

    def refit(self, model: Floats, inliers: Floats) -> Floats:
        return total_least_squares(inliers)

    def textbook_refit(self, model: Floats, inliers: Floats) -> Floats:
        """Least squares in y. It would flatten a near-vertical line, which gets `refit` instead."""
        (xx, xy), (_, yy) = moments(inliers)[1]
        if yy >= xx and xy**2 <= _LEAST_R_SQUARED * xx * yy:
            return self.refit(model, inliers)
        return line_vector(*least_squares(inliers))

    def describe(self, model: Floats, frame: Frame) -> Line:
        if (model[1], model[0]) < (0, 0):
            model = -model
        return Line(model[:2] + 0.0, float(model[2] * frame.scale - model[:2] @ frame.origin))


LINE = LineEstimator()


@kernel
def _through_two_points(columns: Floats, samples: Indices, models: Floats) -> None:
    for k in range(len(samples)):
        x1, y1 = columns[0, samples[k, 0]], columns[1, samples[k, 0]]
        x2, y2 = columns[0, samples[k, 1]], columns[1, samples[k, 1]]
        length = math.hypot(x2 - x1, y2 - y1)
        a, b = (y2 - y1) / length, (x1 - x2) / length  # 0/0 rejects a point drawn with its copy
        models[k, 0], models[k, 1], models[k, 2] = a, b, -(a * x1 + b * y1)
