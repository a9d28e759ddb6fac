"""Closer looks at a result: a box of points, a brushed range of values, and one point."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Mask
from eigenscope.clouds.curvature.estimate import Curvature
from eigenscope.clouds.spatial.region import Region, inside
from eigenscope.labs.curvature.result import CurvatureResult, values_of
from eigenscope.workflow.cache import stage

Brush = Mapping[str, tuple[float, float]]  # the range allowed to each quantity

_NEIGHBOURS_SHOWN = 300
_SIGMAS_PER_MAD = 1.4826


@dataclass(frozen=True)
class Gaussian:
    mean: float
    deviation: float

    @classmethod
    def fit(cls, values: Array) -> "Gaussian":
        """To the bulk of one or more finite `values`: an edge or a stray must not widen it."""
        apart = abs(values - np.median(values))
        bulk = values[apart <= 5 * _SIGMAS_PER_MAD * np.median(apart)]
        return cls(float(bulk.mean()), float(bulk.std()))

    def density(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):  # NaN, and so no curve, if all the values are alike
            z = (x - self.mean) / self.deviation
            return np.exp(-z * z / 2) / (self.deviation * np.sqrt(2 * np.pi))


@dataclass(frozen=True)
class Box:
    """The points in a region that have an answer."""

    mask: Mask
    centre: Floats
    values: Array
    gaussian: Gaussian


@dataclass(frozen=True)
class Spot:
    """One point, with its neighbourhood and patch if it has an answer."""

    point: Floats
    curvature: Curvature  # of one row
    neighbours: Floats  # some hundreds at most
    count: int  # of all the neighbours
    patch: Floats  # (rings, spokes, 3); spoke 0 runs along the first principal direction


def probe_box(result: CurvatureResult, region: Region, quantity: str) -> Box | None:
    points = shown_points(result)
    mask = _inside(points, region) & result.curvature.valid
    if not mask.any():
        return None
    values = values_of(result.curvature, quantity)[mask]
    return Box(mask, points[mask].mean(axis=0), values, Gaussian.fit(values))


def brushed(curvature: Curvature, brush: Brush) -> Mask:
    mask = curvature.valid
    for quantity, (low, high) in brush.items():
        values = values_of(curvature, quantity)
        mask &= (values >= low) & (values <= high)
    return mask


def probe_point(result: CurvatureResult, row: int) -> Spot:
    """The patch is the paraboloid with the point's own curvatures, at its neighbours' height."""
    points, own = result.cloud.points, result.curvature.take(np.array([row]))
    point, radius = points[row], float(own.radius[0])
    near = points[abs(points[:, 0] - point[0]) <= radius]
    near = near[np.linalg.norm(near - point, axis=1) <= radius]
    axes = np.concatenate([own.direction1, own.direction2, own.normals]).astype(float)

    def height(u: Floats, v: Floats) -> Floats:
        return -(own.k1 * u * u + own.k2 * v * v) / 2

    u, v, w = axes @ (near - point).T
    lift = np.median(w - height(u, v)) if len(near) else np.nan
    # Where the surface bends sharply, the patch stops at the same distance through space.
    angles = np.linspace(0, 2 * np.pi, 33)
    bend = height(np.cos(angles), np.sin(angles)) * radius
    rim = radius * np.sqrt(2 / (1 + np.sqrt(1 + 4 * bend**2)))
    reach = np.linspace(0, 1, 7)[:, None] * rim
    u, v = reach * np.cos(angles), reach * np.sin(angles)
    patch = point + np.stack([u, v, height(u, v) + lift], axis=-1) @ axes
    return Spot(point, own, near[:: 1 + len(near) // _NEIGHBOURS_SHOWN], len(near), patch)


def shown_points(result: CurvatureResult) -> Floats:
    """The points that `result.curvature` belongs to."""
    return result.cloud.points if result.rows is None else result.cloud.points[result.rows]


_inside = stage(inside)
