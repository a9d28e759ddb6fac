"""Normals by PCA: the direction in which a point's neighbours spread least."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.clouds.neighbours import map_neighbours
from eigenscope.clouds.tree import Tree
from eigenscope.kernels import kernel, simd_kernel
from eigenscope.text import tr


@dataclass(frozen=True)
class Planes:
    """Each point's tangent plane. All but `reach` is NaN where the neighbours lie on a line."""

    normals: Floats  # (n, 3) of unit length, pointing to either side
    variation: Floats  # λ₀ / (λ₀ + λ₁ + λ₂): 0 on a plane, 1/3 in a ball
    reach: Floats  # distance to the farthest neighbour


def fit_planes(tree: Tree, k: int = 20, queries: Tree | None = None) -> Planes:
    """The plane through the `k` points nearest to each query, by default the tree's own points.

    Results are in the order of the array that the queries' tree was built from.

    >>> from eigenscope.clouds.tree import build_tree
    >>> abs(fit_planes(build_tree(np.eye(3))).normals[0]).round(3).tolist()
    [0.577, 0.577, 0.577]
    """
    asking = queries or tree
    planes = np.empty((len(asking.points), 5))

    def fit(start: int, stop: int, found: Array) -> None:
        _fit_planes(tree.points, asking.points[start:stop], found, asking.order[start:stop], planes)

    map_neighbours(fit, tree, k, asking, tr("Estimating normals"))
    return Planes(np.ascontiguousarray(planes[:, :3]), planes[:, 3].copy(), planes[:, 4].copy())


@simd_kernel
def _fit_planes(points: Floats, queries: Floats, found: Array, rows: Array, planes: Floats) -> None:
    k = found.shape[1]
    for i in range(len(found)):
        sx = sy = sz = xx = xy = xz = yy = yz = zz = x = y = z = 0.0
        for j in range(k):
            x = points[found[i, j], 0] - queries[i, 0]
            y = points[found[i, j], 1] - queries[i, 1]
            z = points[found[i, j], 2] - queries[i, 2]
            sx, sy, sz = sx + x, sy + y, sz + z
            xx, xy, xz = xx + x * x, xy + x * y, xz + x * z
            yy, yz, zz = yy + y * y, yz + y * z, zz + z * z
        xx, xy, xz = xx - sx * sx / k, xy - sx * sy / k, xz - sx * sz / k
        yy, yz, zz = yy - sy * sy / k, yz - sy * sz / k, zz - sz * sz / k
        row = rows[i]
        planes[row, 0], planes[row, 1], planes[row, 2], planes[row, 3] = least_axis(
            xx, xy, xz, yy, yz, zz
        )
        planes[row, 4] = np.sqrt(x * x + y * y + z * z)


@kernel
def least_axis(
    xx: float, xy: float, xz: float, yy: float, yz: float, zz: float
) -> tuple[float, float, float, float]:
    """The last principal axis of a 3×3 covariance, and its share of the variance.

    The adjugate has the same axes with that one leading, and each squaring doubles its lead.
    """
    scale = 1 / (xx + yy + zz)
    xx, xy, xz, yy, yz, zz = xx * scale, xy * scale, xz * scale, yy * scale, yz * scale, zz * scale
    a, b, c = yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy
    d, e, f = xx * zz - xz * xz, xy * xz - xx * yz, xx * yy - xy * xy
    scale = 1 / (a + d + f) if a + d + f > 1e-10 else np.nan  # else the points lie on a line
    a, b, c, d, e, f = a * scale, b * scale, c * scale, d * scale, e * scale, f * scale
    for _ in range(6):
        a, b, c, d, e, f = (
            a * a + b * b + c * c,
            a * b + b * d + c * e,
            a * c + b * e + c * f,
            b * b + d * d + e * e,
            b * c + d * e + e * f,
            c * c + e * e + f * f,
        )
    x, y, z = (a, b, c) if a >= max(d, f) else (b, d, e) if d >= f else (c, e, f)
    scale = 1 / np.sqrt(x * x + y * y + z * z)
    x, y, z = x * scale, y * scale, z * scale
    share = xx * x * x + yy * y * y + zz * z * z + 2 * (xy * x * y + xz * x * z + yz * y * z)
    return x, y, z, abs(share)
