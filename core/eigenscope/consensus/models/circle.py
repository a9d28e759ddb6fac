"""Circles in the plane."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, Floats32, Indices
from eigenscope.consensus.estimator import Estimator, Frame
from eigenscope.consensus.regression.least_squares import moments, total_least_squares
from eigenscope.consensus.regression.refinement import fit_round
from eigenscope.errors import NoModelError
from eigenscope.runtime.kernels import kernel, simd_kernel
from eigenscope.text import tr


@dataclass(frozen=True, eq=False)
class Circle:
    center: Floats
    radius: float

    def distances(self, xy: ArrayLike) -> Floats:
        """Signed distances (n,), positive outside."""
        return np.hypot(*(np.asarray(xy) - self.center).T) - self.radius


def _algebraic(columns: Floats, seed: int) -> Floats:
    """Kåsa's fit: x² + y² is linear in x and y. It shrinks the circle of a short arc."""
    mean, scatter = moments(np.vstack([columns, (columns**2).sum(axis=0)]))
    if not np.linalg.det(scatter[:2, :2]) > 1e-14 * scatter[0, 0] * scatter[1, 1]:
        raise NoModelError(_straight())
    center = np.linalg.solve(scatter[:2, :2], scatter[:2, 2]) / 2
    return np.append(center, math.sqrt(mean[2] - 2 * center @ mean[:2] + center @ center))


def _geometric(columns: Floats, seed: int) -> Floats:
    return fit_round(_algebraic(columns, seed), columns)


CIRCLE_REGRESSIONS = {"algebraic": _algebraic, "geometric": _geometric}


def _straight() -> str:
    return tr("The points lie on a straight line, so they define no circle.")


class CircleEstimator(Estimator[Circle]):
    """Vectors (centre x, centre y, radius)."""

    sample_size = 3
    coordinates = ambient = 2
    crowding = 3.3  # the inscribed circle, π, with a margin

    def solve(self, columns: Floats, samples: Indices) -> Floats:
        models = np.empty((len(samples), 3))
        _through_three_points(columns, samples, models)
        return models

    @staticmethod
    @simd_kernel
    def squared_distances(models: Floats, x: Floats, y: Floats, squares: Floats32) -> None:
        for k in range(len(models)):
            u, v, radius = models[k, 0], models[k, 1], models[k, 2]
            for i in range(len(x)):
                squares[k, i] = (math.sqrt((x[i] - u) ** 2 + (y[i] - v) ** 2) - radius) ** 2

    def refit(self, model: Floats, inliers: Floats) -> Floats:
        return fit_round(model, inliers)

    def signed(self, model: Floats, columns: Floats) -> Floats:
        return np.hypot(*(columns - model[:2, None])) - model[2]

    def describe(self, model: Floats, frame: Frame) -> Circle:
        return Circle(model[:2] * frame.scale + frame.origin, float(model[2] * frame.scale))

    def degeneracy(self, model: Floats, inliers: Floats, threshold: float) -> str:
        line = total_least_squares(inliers)
        off_line = np.square(line[:2] @ inliers + line[2]).mean()
        return _straight() if off_line < 1.5 * self.squares(model, inliers).mean() else ""


CIRCLE = CircleEstimator()


@kernel
def _through_three_points(columns: Floats, samples: Indices, models: Floats) -> None:
    for k in range(len(samples)):
        x, y = columns[0, samples[k, 0]], columns[1, samples[k, 0]]
        ax, ay = columns[0, samples[k, 1]] - x, columns[1, samples[k, 1]] - y
        bx, by = columns[0, samples[k, 2]] - x, columns[1, samples[k, 2]] - y
        a2, b2, cross = ax * ax + ay * ay, bx * bx + by * by, ax * by - ay * bx
        if not cross * cross > 1e-14 * a2 * b2:  # collinear
            cross = np.nan
        u, v = (by * a2 - ay * b2) / (2 * cross), (ax * b2 - bx * a2) / (2 * cross)
        models[k, 0], models[k, 1], models[k, 2] = x + u, y + v, math.hypot(u, v)
