"""Shapes that count a point only if its normal agrees with theirs.

Without this, a plane gains support from every surface that it merely cuts through.
"""

import math
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Floats32, Indices
from eigenscope.consensus.cylinder import CYLINDER
from eigenscope.consensus.plane import PLANE
from eigenscope.consensus.shape import Frame, M, Shape
from eigenscope.consensus.sphere import SPHERE, RoundShape
from eigenscope.kernels import simd_kernel

_AGREEMENT = math.cos(math.radians(30)) ** 2


class Facing(Shape[M]):
    """`shape` on the rows of a `Scout`."""

    coordinates = ambient = 3

    def __init__(self, shape: Shape[M]) -> None:
        self.shape = shape
        self.sample_size, self.crowding = shape.sample_size, shape.crowding

    def solve(self, columns: Floats, samples: Indices) -> Floats:
        return self.shape.solve(columns, samples)

    def measure(
        self, models: Floats, columns: Floats, start: int, stop: int, squares: Floats32
    ) -> None:
        self.shape.measure(models, columns, start, stop, squares)
        axes = models[:, 3:6] if self.shape is CYLINDER else np.zeros((len(models), 3))
        fields = np.hstack([models[:, :3], axes])
        growth = float(self.shape is not PLANE)
        x, y, z, nx, ny, nz, trusted = (column[start:stop] for column in columns)
        _veto(fields, growth, x, y, z, nx, ny, nz, trusted, squares)

    def refit(self, model: Floats, inliers: Floats) -> Floats:
        # A stray on the unscanned side of a short arc would have the leverage to set its radius.
        if np.count_nonzero(trusted := inliers[6] > 0) > 0.7 * len(trusted):
            inliers = inliers.compress(trusted, axis=1)
        # On a plane, a radius would creep towards infinity for many costly steps.
        huge = model[-1] > 8 * np.ptp(inliers[:3, :200], axis=1).max()
        if isinstance(self.shape, RoundShape) and huge and self.shape.is_flat(model, inliers):
            return model
        return self.shape.refit(model, inliers)

    def describe(self, model: Floats, frame: Frame) -> M:
        return self.shape.describe(model, frame)

    def objection(self, model: Floats, inliers: Floats, threshold: float) -> str:
        return self.shape.objection(model, inliers, threshold)


KINDS: dict[str, Facing[Any]] = {
    "plane": Facing(PLANE),
    "cylinder": Facing(CYLINDER),
    "sphere": Facing(SPHERE),
}


@simd_kernel
def _veto(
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
            least = _AGREEMENT * trusted[i] * (u * u + v * v + w * w)
            agrees = (u * nx[i] + v * ny[i] + w * nz[i]) ** 2 >= least
            squares[k, i] = squares[k, i] if agrees else np.float32(np.inf)
