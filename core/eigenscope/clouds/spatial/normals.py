"""Normals by PCA: the direction in which a point's neighbours spread least."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.clouds.spatial.neighbours import map_neighbours
from eigenscope.clouds.spatial.tree import Tree
from eigenscope.runtime.kernels import kernel, simd_kernel
from eigenscope.runtime.simd import WIDTH, Vector, if_less, load, root, store
from eigenscope.text import tr


@dataclass(frozen=True)
class Planes:
    """Each point's tangent plane. On an exact line, normal and variation are NaN."""

    normals: Floats  # (n, 3) of unit length, pointing to either side
    variation: Floats  # λ₀ / (λ₀ + λ₁ + λ₂): 0 on a plane, 1/3 in a ball
    reach: Floats  # distance to the farthest neighbour
    breadth: Floats  # (λ₀λ₁ + λ₀λ₂ + λ₁λ₂) / (λ₀ + λ₁ + λ₂)²: 0 on a line, 1/4 on a disc


def fit_planes(tree: Tree, k: int = 20, queries: Tree | None = None) -> Planes:
    """The plane through the `k` points nearest to each query, by default the tree's own points.

    Results are in the order of the array that the queries' tree was built from.

    >>> from eigenscope.clouds.spatial.tree import build_tree
    >>> abs(fit_planes(build_tree(np.eye(3))).normals[0]).round(3).tolist()
    [0.577, 0.577, 0.577]
    """
    asking = queries or tree
    normals, measures = np.empty((len(asking.points), 3)), np.empty((3, len(asking.points)))

    def fit(start: int, stop: int, found: Array) -> None:
        rows, sums = asking.order[start:stop], np.empty((6, WIDTH))
        _fit_planes(tree.points, asking.points[start:stop], found, rows, sums, normals, measures)

    map_neighbours(fit, tree, k, asking, tr("Estimating normals"))
    return Planes(normals, *measures)


@simd_kernel
def _fit_planes(
    points: Floats,
    queries: Floats,
    found: Array,
    rows: Array,
    sums: Floats,
    normals: Floats,
    measures: Floats,
) -> None:
    k = found.shape[1]
    for first in range(0, len(found), WIDTH):
        for lane in range(WIDTH):
            i = np.uint64(min(first + lane, len(found) - 1))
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
            for row, value in enumerate((xx, xy, xz, yy, yz, zz)):
                sums[row, lane] = value
            minors = xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz
            measures[1, rows[i]] = np.sqrt(x * x + y * y + z * z)
            measures[2, rows[i]] = minors / (xx + yy + zz) ** 2
        plane = least_axis(
            load(sums, 0), load(sums, 1), load(sums, 2), load(sums, 3), load(sums, 4), load(sums, 5)
        )
        for column in range(4):
            store(sums, column, plane[column])
        for lane in range(min(WIDTH, len(found) - first)):
            for column in range(3):
                normals[rows[first + lane], column] = sums[column, lane]
            measures[0, rows[first + lane]] = sums[3, lane]


@kernel
def least_axis(
    xx: Vector, xy: Vector, xz: Vector, yy: Vector, yz: Vector, zz: Vector
) -> tuple[Vector, Vector, Vector, Vector]:
    """The last principal axis of a 3×3 covariance, and its share of the variance.

    The adjugate has the same axes with that one leading, and each squaring doubles its lead.
    """
    scale = 1 / (xx + yy + zz)
    xx, xy, xz, yy, yz, zz = xx * scale, xy * scale, xz * scale, yy * scale, yz * scale, zz * scale
    a, b, c = yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy
    d, e, f = xx * zz - xz * xz, xy * xz - xx * yz, xx * yy - xy * xy
    scale = if_less(1e-10, a + d + f, 1 / (a + d + f), np.nan)  # else the points lie on a line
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
    # Every row now lies along the axis; the one with the largest diagonal is the most exact.
    x, y, z = if_less(a, d, b, a), if_less(a, d, d, b), if_less(a, d, e, c)
    most = if_less(a, d, d, a)
    x, y, z = if_less(most, f, c, x), if_less(most, f, e, y), if_less(most, f, f, z)
    scale = 1 / root(x * x + y * y + z * z)
    x, y, z = x * scale, y * scale, z * scale
    share = xx * x * x + yy * y * y + zz * z * z + 2 * (xy * x * y + xz * x * z + yz * y * z)
    return x, y, z, if_less(share, 0, 0, share)
