"""Least squares where there is no formula: Levenberg-Marquardt, from a model that is close."""

from collections.abc import Callable

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.runtime import tasks

NormalEquations = tuple[float, Floats, Floats]  # the cost rᵀr, JᵀJ and Jᵀr


def minimise(
    model: Floats, linearise: Callable[[Floats], NormalEquations], tolerance: float = 1e-10
) -> Floats:
    """Step until the cost promises to fall by less than the share `tolerance`."""
    (cost, normal, gradient), damping = linearise(model), 1e-12
    for _ in range(50):
        tasks.checkpoint()
        damped = normal.copy()
        damped.flat[:: len(model) + 1] += damping * normal.trace() + 1e-300
        step = np.linalg.solve(damped, gradient)
        if not step @ gradient > tolerance * cost + 1e-30:
            return model - step if np.isfinite(step).all() else model
        trial = linearise(model - step)
        if trial[0] < cost:
            model, (cost, normal, gradient) = model - step, trial
            damping = max(damping / 10, 1e-14)
        else:
            damping *= 100
    return model


def normal_equations(residuals: Floats, jacobian: Floats) -> NormalEquations:
    """From residuals (n,) and their Jacobian (p, n)."""
    return float(residuals @ residuals), jacobian @ jacobian.T, jacobian @ residuals


def fit_round(model: Floats, columns: Floats) -> Floats:
    """(centre, radius) of the circle or sphere with the least squared distances, from `model`."""

    def linearise(model: Floats) -> NormalEquations:
        jacobian = np.full((len(model), columns.shape[1]), -1.0)
        offsets = np.subtract(model[:-1, None], columns, out=jacobian[:-1])
        lengths = np.sqrt(np.einsum("ij,ij->j", offsets, offsets))
        offsets /= np.maximum(lengths, 1e-300)
        return normal_equations(lengths - model[-1], jacobian)

    return minimise(model, linearise)
