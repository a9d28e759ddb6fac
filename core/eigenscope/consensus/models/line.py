"""Straight lines in the plane."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats, Floats32, Indices, as_days, as_real
from eigenscope.consensus.estimator import Estimator, Frame
from eigenscope.consensus.regression.baselines import line_vector
from eigenscope.consensus.regression.least_squares import (
    least_squares,
    moments,
    total_least_squares,
)
from eigenscope.display import Displayed
from eigenscope.runtime.kernels import kernel, simd_kernel

# From here up, noise in x moves the ends of a steep least-squares line by less than the noise.
_LEAST_R_SQUARED = 0.8


@dataclass(frozen=True, eq=False)
class Line(Displayed, first="slope intercept slope_error"):
    """normal · p + offset = 0, with a unit normal that points up, or right if it is level."""

    normal: Floats
    offset: float
    slope_error: float = math.nan  # the standard error; NaN with no points to spare
    mean_x: float = math.nan  # of the inliers, where y is known best
    mean_error: float = math.nan  # the standard error of y there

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

    def predict(self, x: ArrayLike) -> Floats:
        """y at each `x`, which may be dates; NaN for a vertical line."""
        return self.slope * _as_x(x) + self.intercept

    def error_at(self, x: ArrayLike) -> Floats:
        """The standard error of `predict`: of the line there, not of a new point."""
        return np.hypot(self.mean_error, self.slope_error * (_as_x(x) - self.mean_x))

    def residuals(self, xy: ArrayLike, kind: str = "vertical") -> Floats:
        """Signed residuals (n,) along y, or "perpendicular" ones."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.distances(xy) / (self.normal[1] if kind == "vertical" else 1)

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


def _as_x(x: ArrayLike) -> Array:
    values = np.asarray(x)
    return (
        as_days(values.ravel()).reshape(values.shape)
        if values.dtype.kind in "mMO"
        else as_real(x, "x")
    )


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

    def normalised(self, model: Floats) -> Floats:
        return model / math.hypot(*model[:2])

    def signed(self, model: Floats, columns: Floats) -> Floats:
        return model[:2] @ columns + model[2]

    def describe(self, model: Floats, frame: Frame) -> Line:
        model = LINE.normalised(model * (frame.stretch, 1, 1)) if frame.stretch != 1 else model
        if (model[1], model[0]) < (0, 0):
            model = -model
        return Line(model[:2] + 0.0, float(model[2] * frame.scale - model[:2] @ frame.origin))


class VerticalEstimator(LineEstimator):
    """Vectors (a, 1, c), so that the same sum ax + by + c is a residual along y."""

    separate_units = True

    def solve(self, columns: Floats, samples: Indices) -> Floats:
        models = super().solve(columns, samples)
        return models / np.where(models[:, 1:2], models[:, 1:2], np.nan)

    def refit(self, model: Floats, inliers: Floats) -> Floats:
        if not np.ptp(inliers[0]):
            return model
        slope, intercept = least_squares(inliers)
        return np.array([-slope, 1, -intercept])

    textbook_refit = refit

    def normalised(self, model: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return model / model[1]

    def chance_widths(self, models: Floats, box: Floats, columns: Floats) -> Floats:
        """Along y, points spread as far as the column does."""
        low, high = np.quantile(columns[1, :1000], [0.1, 0.9])
        return np.full((len(models), 2), 1.25 * (high - low) / (2 * self.crowding) + 1e-300)

    def describe(self, model: Floats, frame: Frame) -> Line:
        return LINE.describe(LINE.normalised(model), frame)


LINE, VERTICAL = LineEstimator(), VerticalEstimator()


@kernel
def _through_two_points(columns: Floats, samples: Indices, models: Floats) -> None:
    for k in range(len(samples)):
        x1, y1 = columns[0, samples[k, 0]], columns[1, samples[k, 0]]
        x2, y2 = columns[0, samples[k, 1]], columns[1, samples[k, 1]]
        length = math.hypot(x2 - x1, y2 - y1)
        a, b = (y2 - y1) / length, (x1 - x2) / length  # 0/0 rejects a point drawn with its copy
        models[k, 0], models[k, 1], models[k, 2] = a, b, -(a * x1 + b * y1)
