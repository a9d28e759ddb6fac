"""Spheres."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, Floats32, Indices
from eigenscope.consensus.estimator import Estimator, Frame, M
from eigenscope.consensus.regression.least_squares import moments
from eigenscope.consensus.regression.refinement import fit_round
from eigenscope.runtime.kernels import simd_kernel
from eigenscope.text import tr


@dataclass(frozen=True, eq=False)
class Sphere:
    center: Floats
    radius: float

    def distances(self, xyz: ArrayLike) -> Floats:
        """Signed distances (n,), positive outside."""
        return np.linalg.norm(np.asarray(xyz) - self.center, axis=-1) - self.radius


class RoundEstimator(Estimator[M]):
    """What spheres and cylinders share: the radius ends the vector, and a plane is the limit."""

    coordinates = ambient = 3
    crowding = 3.3  # the inscribed sphere or cylinder, π, with a margin
    shallowest = 0.01  # RMS depth, in radii, of an arc of 30°: flatter ones fix no radius

    def degeneracy(self, model: Floats, inliers: Floats, threshold: float) -> str:
        if self.is_flat(model, inliers):
            return tr("The points lie on planes, so they define no radius.")
        if threshold > model[-1]:
            return tr("The points fill the shape: it has no surface.")
        return ""

    def is_flat(self, model: Floats, inliers: Floats) -> bool:
        """Whether a plane does about as well, or a shallow bend is only a real plane's warp."""
        if model[-1] > 1e6:  # times the cloud's size: distances from it are lost in rounding
            return True
        off_plane = _off_plane(inliers) / inliers.shape[1]
        shallow = off_plane < (0.15 * model[-1]) ** 2  # an arc under about 120°
        if off_plane < (self.shallowest * model[-1]) ** 2:
            return True
        return bool(off_plane <= (16 if shallow else 2) * self.squares(model, inliers).mean())


def _off_plane(columns: Floats) -> float:
    """The sum of squared distances from the best plane."""
    return float(np.linalg.eigvalsh(moments(columns[:3])[1])[0])


class SphereEstimator(RoundEstimator[Sphere]):
    """Vectors (centre, radius)."""

    sample_size = 4
    shallowest = 0.04  # of a cap of 60°. Rings of scan lines lie on flatter ones.

    def solve(self, columns: Floats, samples: Indices) -> Floats:
        """With edges a, b, c from the first point, the centre solves 2 a·x = |a|², and so on."""
        first, *others = columns[:3, samples].T
        edges = others - first
        squares = np.einsum("eki,eki->ek", edges, edges)
        crosses = np.cross(edges[[1, 2, 0]], edges[[2, 0, 1]])
        volume = np.einsum("ki,ki->k", edges[0], crosses[0])
        volume[volume**2 <= 1e-14 * squares.prod(axis=0)] = np.nan  # coplanar
        offsets = np.einsum("ek,eki->ki", squares, crosses) / (2 * volume[:, None])
        return np.column_stack([first + offsets, np.linalg.norm(offsets, axis=1)])

    @staticmethod
    @simd_kernel
    def squared_distances(
        models: Floats, x: Floats, y: Floats, z: Floats, squares: Floats32
    ) -> None:
        for k in range(len(models)):
            a, b, c, radius = models[k, 0], models[k, 1], models[k, 2], models[k, 3]
            for i in range(len(x)):
                reach = math.sqrt((x[i] - a) ** 2 + (y[i] - b) ** 2 + (z[i] - c) ** 2)
                squares[k, i] = (reach - radius) ** 2

    def refit(self, model: Floats, inliers: Floats) -> Floats:
        return fit_round(model, inliers[:3])

    def describe(self, model: Floats, frame: Frame) -> Sphere:
        return Sphere(model[:3] * frame.scale + frame.origin, float(model[3] * frame.scale))


SPHERE = SphereEstimator()
