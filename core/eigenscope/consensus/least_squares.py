"""Geometric least squares, shared by the models' refits. Points are columns (d, n)."""

from collections.abc import Callable

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Floats
from eigenscope.kernels import simd_kernel


def fit_flat(columns: Floats) -> Floats:
    """(normal, offset) of the line or plane with the least squared perpendicular distances."""
    mean, scatter = moments(columns)
    normal = np.linalg.eigh(scatter)[1][:, 0]
    return np.append(normal, -normal @ mean)


def fit_round(model: Floats, columns: Floats) -> Floats:
    """(centre, radius) of the circle or sphere with the least squared distances, from `model`."""

    def linearise(model: Floats) -> tuple[Floats, Floats]:
        jacobian = np.full((len(model), columns.shape[1]), -1.0)
        offsets = np.subtract(model[:-1, None], columns, out=jacobian[:-1])
        lengths = np.sqrt(np.einsum("ij,ij->j", offsets, offsets))
        offsets /= np.maximum(lengths, 1e-300)
        return lengths - model[-1], jacobian

    return minimise(model, linearise)


def minimise(model: Floats, linearise: Callable[[Floats], tuple[Floats, Floats]]) -> Floats:
    """Levenberg-Marquardt. `linearise(model)` gives residuals (n,) and their Jacobian (p, n)."""
    residuals, jacobian = linearise(model)
    cost, damping = residuals @ residuals, 1e-12
    for _ in range(50):
        tasks.checkpoint()
        normal, gradient = jacobian @ jacobian.T, jacobian @ residuals
        normal.flat[:: len(model) + 1] += damping * normal.trace() + 1e-300
        step = np.linalg.solve(normal, gradient)
        if not step @ gradient > 1e-10 * cost + 1e-30:  # the fall in cost that the step promises
            return model - step if np.isfinite(step).all() else model
        trial = linearise(model - step)
        if (trial_cost := trial[0] @ trial[0]) < cost:
            model, cost, (residuals, jacobian) = model - step, trial_cost, trial
            damping = max(damping / 10, 1e-14)
        else:
            damping *= 100
    return model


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
