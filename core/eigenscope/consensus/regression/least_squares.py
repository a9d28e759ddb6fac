"""Least squares: the line, or plane, with the least sum of squared residuals.

Along y it minimises Σ(k·xᵢ + b − yᵢ)², which gives

    k = Σ(xᵢ − x̄)(yᵢ − ȳ) / Σ(xᵢ − x̄)²,    b = ȳ − k·x̄

Total least squares minimises perpendicular distances instead: its normal is the direction in which
the points spread least. Points are columns (d, n).

A.-M. Legendre, Nouvelles méthodes pour la détermination des orbites des comètes, 1805.
K. Pearson, "On lines and planes of closest fit to systems of points in space", Philosophical
Magazine 2(11), 559–572, 1901.
"""

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.errors import NoModelError
from eigenscope.runtime.kernels import simd_kernel
from eigenscope.text import tr


def least_squares(columns: Floats) -> tuple[float, float]:
    """The slope k and the intercept b.

    >>> [float(value) for value in least_squares(np.array([[0.0, 1, 2], [1, 3, 5]]))]
    [2.0, 1.0]
    """
    mean, scatter = moments(columns)
    if scatter[0, 0] == 0:
        raise same_x()
    slope = scatter[0, 1] / scatter[0, 0]
    return slope, mean[1] - slope * mean[0]


def total_least_squares(columns: Floats) -> Floats:
    """(normal, offset), with normal · p + offset = 0."""
    mean, scatter = moments(columns)
    normal = np.linalg.eigh(scatter)[1][:, 0]
    return np.append(normal, -normal @ mean)


def same_x() -> NoModelError:
    return NoModelError(tr("All the points have the same x, so y is no function of x."))


def moments(columns: Floats) -> tuple[Floats, Floats]:
    """The mean (d,) and the scatter matrix about it (d, d), which does not cancel far from 0."""
    mean, scatter = np.empty(len(columns)), np.empty((len(columns), len(columns)))
    _moments(np.ascontiguousarray(columns), mean, scatter)
    return mean, scatter


@simd_kernel
def _moments(columns: Floats, mean: Floats, scatter: Floats) -> None:
    count = columns.shape[1]
    for a in range(len(columns)):
        total = 0.0
        for i in range(count):
            total += columns[a, i]
        mean[a] = total / count
        for b in range(a + 1):
            total, mean_a, mean_b = 0.0, mean[a], mean[b]
            for i in range(count):
                total += (columns[a, i] - mean_a) * (columns[b, i] - mean_b)
            scatter[a, b] = scatter[b, a] = total
