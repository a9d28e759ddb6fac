"""Shapes that count a point only if its normal agrees with theirs.

Without this, a plane gains support from every surface that it merely cuts through.
"""

import math
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Floats32, Indices
from eigenscope.consensus.estimator import Estimator, Frame, M
from eigenscope.consensus.models.cylinder import CYLINDER
from eigenscope.consensus.models.plane import PLANE
from eigenscope.consensus.models.sphere import SPHERE, RoundEstimator
from eigenscope.runtime.kernels import simd_kernel

AGREEMENT = math.cos(math.radians(30)) ** 2


class NormalAware(Estimator[M]):
    """`estimator` on the rows of a `OrientedSample`."""

    coordinates = ambient = 3

    def __init__(self, estimator: Estimator[M]) -> None:
        self.estimator = estimator
        self.sample_size, self.crowding = estimator.sample_size, estimator.crowding

    def solve(self, columns: Floats, samples: Indices) -> Floats:
        return self.estimator.solve(columns, samples)

    def measure(
        self, models: Floats, columns: Floats, start: int, stop: int, squares: Floats32
    ) -> None:
        self.estimator.measure(models, columns, start, stop, squares)
        axes = models[:, 3:6] if self.estimator is CYLINDER else np.zeros((len(models), 3))
        fields = np.hstack([models[:, :3], axes])
        growth = float(self.estimator is not PLANE)
        x, y, z, nx, ny, nz, trusted = (column[start:stop] for column in columns)
        _drop_disagreeing(fields, growth, x, y, z, nx, ny, nz, trusted, squares)

    def refit(self, model: Floats, inliers: Floats) -> Floats:
        # A stray on the unscanned side of a short arc would have the leverage to set its radius.
        if np.count_nonzero(trusted := inliers[6] > 0) > 0.7 * len(trusted):
            inliers = inliers.compress(trusted, axis=1)
        # On a plane, a radius would creep towards infinity for many costly steps.
        huge = model[-1] > 8 * np.ptp(inliers[:3, :200], axis=1).max()
        if (
            isinstance(self.estimator, RoundEstimator)
            and huge
            and self.estimator.is_flat(model, inliers)
        ):
            return model
        return self.estimator.refit(model, inliers)

    def describe(self, model: Floats, frame: Frame) -> M:
        return self.estimator.describe(model, frame)

    def degeneracy(self, model: Floats, inliers: Floats, threshold: float) -> str:
        return self.estimator.degeneracy(model, inliers, threshold)


KINDS: dict[str, NormalAware[Any]] = {
    "plane": NormalAware(PLANE),
    "cylinder": NormalAware(CYLINDER),
    "sphere": NormalAware(SPHERE),
}


@simd_kernel
def _drop_disagreeing(
    fields: Floats,
    growth: float,
    x: Floats,
    y: Floats,
    z: Floats,
    nx: Floats,
    ny: Floats,
    nz: Floats,
    trusted: Floats,
    squares: Floats32,
) -> None:
    """A model's normal at p is growth × p − anchor, less the part of that along its axis."""
    for k in range(len(fields)):
        px, py, pz = fields[k, 0], fields[k, 1], fields[k, 2]
        a, b, c = fields[k, 3], fields[k, 4], fields[k, 5]
        for i in range(len(x)):
            u, v, w = growth * x[i] - px, growth * y[i] - py, growth * z[i] - pz
            along = u * a + v * b + w * c
            u, v, w = u - along * a, v - along * b, w - along * c
            least = AGREEMENT * trusted[i] * (u * u + v * v + w * w)
            agrees = (u * nx[i] + v * ny[i] + w * nz[i]) ** 2 >= least
            squares[k, i] = squares[k, i] if agrees else np.float32(np.inf)
