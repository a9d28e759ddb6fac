"""Planes in space."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, Floats32, Indices
from eigenscope.consensus.estimator import Estimator, Frame
from eigenscope.consensus.models.bending import JUDGED, bends_away
from eigenscope.consensus.regression.least_squares import moments, total_least_squares
from eigenscope.runtime.kernels import simd_kernel
from eigenscope.text import tr


@dataclass(frozen=True, eq=False)
class Plane:
    """normal · p + offset = 0, with a unit normal whose largest component is positive."""

    normal: Floats
    offset: float

    def distances(self, xyz: ArrayLike) -> Floats:
        """Signed distances (n,), positive on the normal's side."""
        return np.asarray(xyz) @ self.normal + self.offset


def leading_sign(direction: Floats) -> float:
    """The sign that makes the largest component positive: it picks one of two equal answers."""
    return 1.0 if direction[np.abs(direction).argmax()] > 0 else -1.0


def square_axes(direction: Floats) -> Floats:
    """Rows (..., 3, 3) right, up and the unit `direction` (..., 3), as seen looking along it.

    Up is towards +z, or towards +y when looking up or down.
    """
    steep = np.abs(direction[..., 2:]) > 0.97
    right = np.cross(direction, np.where(steep, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)))
    right /= np.linalg.norm(right, axis=-1, keepdims=True)
    return np.stack([right, np.cross(right, direction), direction], axis=-2)


class PlaneEstimator(Estimator[Plane]):
    """Vectors (normal, offset)."""

    sample_size = 3
    coordinates = ambient = 3
    crowding = 1.8  # the largest section of a cube, √2, with a margin

    def solve(self, columns: Floats, samples: Indices) -> Floats:
        first, second, third = columns[:3, samples].T
        a, b = second - first, third - first
        normals = np.cross(a, b)
        area = np.linalg.norm(normals, axis=1)
        collinear = area <= 1e-7 * np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
        normals /= np.where(collinear, np.nan, area)[:, None]
        return np.column_stack([normals, -np.einsum("ij,ij->i", normals, first)])

    @staticmethod
    @simd_kernel
    def squared_distances(
        models: Floats, x: Floats, y: Floats, z: Floats, squares: Floats32
    ) -> None:
        for k in range(len(models)):
            a, b, c, offset = models[k, 0], models[k, 1], models[k, 2], models[k, 3]
            for i in range(len(x)):
                squares[k, i] = (a * x[i] + b * y[i] + c * z[i] + offset) ** 2

    def refit(self, model: Floats, inliers: Floats) -> Floats:
        return total_least_squares(inliers[:3])

    def describe(self, model: Floats, frame: Frame) -> Plane:
        model = model * leading_sign(model[:3])
        return Plane(model[:3], float(model[3] * frame.scale - model[:3] @ frame.origin))

    def degeneracy(self, model: Floats, inliers: Floats, threshold: float) -> str:
        thickness, width, _ = np.linalg.eigvalsh(moments(inliers[:3])[1])
        if width <= 4 * thickness:
            return tr("The points lie along a line, so they define no plane.")
        some = inliers[:3, :JUDGED]
        heights = model[:3] @ some + model[3]
        if bends_away(some, model[:3, None], heights):
            return tr("The best plane only touches a curved surface.")
        return ""


PLANE = PlaneEstimator()
