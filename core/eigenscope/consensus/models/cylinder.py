"""Cylinders, each drawn from two points and their normals."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, Floats32, Indices
from eigenscope.consensus.estimator import Frame
from eigenscope.consensus.models.plane import leading_sign, square_axes
from eigenscope.consensus.models.sphere import RoundEstimator
from eigenscope.consensus.regression.refinement import NormalEquations, minimise, normal_equations
from eigenscope.runtime.kernels import simd_kernel

_HEIGHTS = (np.arange(48) + 0.5) / 48
_TURNS = np.sqrt(1 - _HEIGHTS**2) * np.exp(2.39996j * np.arange(48))  # the golden angle
_HEMISPHERE = np.column_stack([_TURNS.real, _TURNS.imag, _HEIGHTS])


@dataclass(frozen=True, eq=False)
class Cylinder:
    axis: Floats  # of unit length, with its largest component positive
    point: Floats  # on the axis, amid the inliers
    radius: float

    def distances(self, xyz: ArrayLike) -> Floats:
        """Signed distances (n,), positive outside."""
        across = np.cross(np.asarray(xyz) - self.point, self.axis)
        return np.linalg.norm(across, axis=-1) - self.radius


class CylinderEstimator(RoundEstimator[Cylinder]):
    """Vectors (point, axis, radius). Columns 3 to 5 hold unit normals, pointing either way."""

    sample_size = 2

    def solve(self, columns: Floats, samples: Indices) -> Floats:
        """The axis is square to both normals. Seen along it, they cross at the centre."""
        (p, q), (m, n) = columns[:3, samples].T, columns[3:6, samples].T
        axis = np.cross(m, n)
        sine = np.linalg.norm(axis, axis=1, keepdims=True)
        sine[~(sine > 1e-3)] = np.nan
        axis /= sine
        from_p = np.einsum("ij,ij->i", np.cross(q - p, n), axis)[:, None] / sine
        from_q = np.einsum("ij,ij->i", np.cross(q - p, m), axis)[:, None] / sine
        return np.hstack([p + from_p * m, axis, (np.abs(from_p) + np.abs(from_q)) / 2])

    @staticmethod
    @simd_kernel
    def squared_distances(
        models: Floats, x: Floats, y: Floats, z: Floats, squares: Floats32
    ) -> None:
        for k in range(len(models)):
            px, py, pz = models[k, 0], models[k, 1], models[k, 2]
            a, b, c, radius = models[k, 3], models[k, 4], models[k, 5], models[k, 6]
            for i in range(len(x)):
                u, v, w = x[i] - px, y[i] - py, z[i] - pz
                reach = math.sqrt(
                    (v * c - w * b) ** 2 + (w * a - u * c) ** 2 + (u * b - v * a) ** 2
                )
                squares[k, i] = (reach - radius) ** 2

    def refit(self, model: Floats, inliers: Floats) -> Floats:
        """Least squares in (x, y, slope x, slope y, radius), in axes along the starting model."""
        axes = square_axes(model[3:6])
        middle = model[:3] + axes[2] * (axes[2] @ (inliers[:3].mean(axis=1) - model[:3]))
        local = axes @ (inliers[:3] - middle[:, None])

        def linearise(values: Floats) -> NormalEquations:
            residuals, jacobian = np.empty(local.shape[1]), np.empty((5, local.shape[1]))
            _linearise(values, local, residuals, jacobian)
            return normal_equations(residuals, jacobian)

        x, y, slope_x, slope_y, radius = minimise(np.append(np.zeros(4), model[6]), linearise)
        axis = np.array([slope_x, slope_y, 1]) @ axes
        point = middle + x * axes[0] + y * axes[1]
        return np.concatenate([point, axis / np.linalg.norm(axis), [radius]])

    def describe(self, model: Floats, frame: Frame) -> Cylinder:
        axis, point = model[3:6] * leading_sign(model[3:6]), model[:3] * frame.scale + frame.origin
        return Cylinder(axis, point, float(model[6] * frame.scale))


class SparseCylinderEstimator(CylinderEstimator):
    """For points too sparse to have normals. Five fix a cylinder, but by no short formula."""

    sample_size = 5

    def solve(self, columns: Floats, samples: Indices) -> Floats:
        """Of many axes, the one along which three points' circle comes closest to the other two."""
        points = columns[:3, samples].transpose(1, 2, 0)
        # A chord is close to the axis of a slender cylinder, where an even spread is too coarse.
        chords = points[:, 3:] - points[:, 1:3] + (0, 0, 1e-30)
        chords /= np.linalg.norm(chords, axis=2, keepdims=True)
        spread = np.broadcast_to(_HEMISPHERE, (len(points), *_HEMISPHERE.shape))
        axes = square_axes(np.concatenate([spread, chords], axis=1))
        flat = np.einsum("kai,kpi->pka", axes[:, :, 0] + 1j * axes[:, :, 1], points - points[:, :1])
        a, b = flat[1:3]
        cross = (a.conj() * b).imag
        cross[np.abs(cross) <= 1e-9 * np.abs(a * b)] = np.nan  # collinear
        centers = (a * abs(b) ** 2 - b * abs(a) ** 2) * (0.5 / cross) * 1j
        misses = np.abs(np.abs(flat[3:] - centers) - np.abs(centers)).sum(axis=0)
        best = np.arange(len(points)), np.nan_to_num(misses, nan=np.inf).argmin(axis=1)
        center, (right, up, axis) = centers[best][:, None], axes[best].swapaxes(0, 1)
        return np.hstack([points[:, 0] + center.real * right + center.imag * up, axis, abs(center)])


CYLINDER, SPARSE_CYLINDER = CylinderEstimator(), SparseCylinderEstimator()


@simd_kernel
def _linearise(values: Floats, local: Floats, residuals: Floats, jacobian: Floats) -> None:
    x, y, a, b, radius = values[0], values[1], values[2], values[3], values[4]
    for i in range(local.shape[1]):
        u, v, w = local[0, i] - x, local[1, i] - y, local[2, i]
        along = (u * a + v * b + w) / (a * a + b * b + 1)
        u, v, w = u - along * a, v - along * b, w - along
        reach = math.sqrt(u * u + v * v + w * w) + 1e-300
        residuals[i] = reach - radius
        jacobian[0, i], jacobian[1, i] = -u / reach, -v / reach
        jacobian[2, i], jacobian[3, i] = -along * u / reach, -along * v / reach
        jacobian[4, i] = -1.0
