"""Curvature tensors: what patches say about the points under them, blended over scales.

A point's row holds the normal and the curvature tensor k₁ d₁d₁ᵀ + k₂ d₂d₂ᵀ in world axes. Unlike
principal curvatures and directions, these can be averaged.
"""

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32, Indices
from eigenscope.clouds.spatial import patches as fit
from eigenscope.runtime.kernels import kernel, simd_kernel
from eigenscope.runtime.simd import WIDTH

# The columns of a row. Lengths are in a `unit` near the spacing, so that float32 suffices.
NORMAL, TENSOR, VARIATION, RADIUS, ERROR, WEIGHT, COST, COLUMNS = 0, 3, 9, 10, 11, 12, 13, 14
_FARTHEST = 0.35  # an outlier farther off a patch than this share of its reach is not on it
_UNCLEAR = 0.1  # a point with more surface variation than this may be of noise alone
_CLEAR = 0.02  # and one with less is plainly of a surface
_APART = 0.15  # a sample farther off that surface than this share of its radius is on another
_GIVE_UP = 6.0  # a cost this many times the best shows that coarser scales are no use


def blank_tensors(count: int) -> Floats32:
    return np.zeros((count, COLUMNS), np.float32)


@simd_kernel
def blend_patches(
    patches: Floats,
    anchors: Floats,
    costs: Floats,
    barred: Array,
    members: tuple[Array, Array],
    points: Floats,
    unit: float,
    tensors: Floats32,
    hopeful: Array,
    outlying: Array,
) -> None:
    """Blend each patch into the tensors of its points, with a weight of 1 / cost².

    `members` is a linked list: each patch's first point, and each point's next, or −1. A point
    for which the patch is far worse than an earlier one stops being `hopeful`, and one far beyond
    its noise becomes `outlying`.
    """
    first, following = members
    c = np.zeros(len(fit.POWERS))
    for a in range(len(anchors)):
        batch, b, cost = a // WIDTH, a % WIDTH, costs[a]
        if not cost < np.inf:
            continue
        reach = patches[batch, fit.REACH, b]
        nx, ny, nz = patches[batch, 0, b], patches[batch, 1, b], patches[batch, 2, b]
        ux, uy, uz = patches[batch, 3, b], patches[batch, 4, b], patches[batch, 5, b]
        vx, vy, vz = ny * uz - nz * uy, nz * ux - nx * uz, nx * uy - ny * ux
        for term in range(patches.shape[1] - fit.TERMS):
            c[term] = patches[batch, fit.TERMS + term, b]
        after = first[a]
        while after >= 0:
            i = np.uint64(after)
            after = following[i]
            x = (points[i, 0] - anchors[a, 0]) / reach
            y = (points[i, 1] - anchors[a, 1]) / reach
            z = (points[i, 2] - anchors[a, 2]) / reach
            w, wu, wv, wuu, wuv, wvv = _derivatives(
                c, x * ux + y * uy + z * uz, x * vx + y * vy + z * vz
            )
            best = tensors[i, COST] if tensors[i, WEIGHT] > 0 else cost
            off = abs(x * nx + y * ny + z * nz - w)
            outlying[i] = off > max(4.5 * patches[batch, fit.NOISE, b], 0.003)
            if outlying[i] and barred[a] and tensors[i, WEIGHT] > 0:
                outlying[i] = False  # it shares the cell, but lies on one of the other surfaces
                continue
            if (outlying[i] and off > _FARTHEST) or cost > _GIVE_UP * best:
                hopeful[i] = tensors[i, WEIGHT] == 0 or tensors[i, VARIATION] > _UNCLEAR
                continue
            earlier, weight = (
                tensors[i, WEIGHT] * min(cost / best, 1) ** 2,
                min(best / cost, 1) ** 2,
            )
            tensors[i, WEIGHT], tensors[i, COST] = earlier + weight, min(cost, best)

            # The normal m, and the gradients p and q of u and v along the surface.
            tilt = 1 / np.sqrt(1 + wu * wu + wv * wv)
            mx = (nx - wu * ux - wv * vx) * tilt
            my = (ny - wu * uy - wv * vy) * tilt
            mz = (nz - wu * uz - wv * vz) * tilt
            px, py, pz = ux + wu * tilt * mx, uy + wu * tilt * my, uz + wu * tilt * mz
            qx, qy, qz = vx + wv * tilt * mx, vy + wv * tilt * my, vz + wv * tilt * mz
            side = 1.0
            if mx * tensors[i, 0] + my * tensors[i, 1] + mz * tensors[i, 2] < 0:
                side = -1.0
            # The tensor is L ppᵀ + M (pqᵀ + qpᵀ) + N qqᵀ, negated so that a dome is positive.
            scale = -side * tilt * unit / reach
            ll, mm, nn = wuu * scale, wuv * scale, wvv * scale
            rx, ry, rz = ll * px + mm * qx, ll * py + mm * qy, ll * pz + mm * qz
            sx, sy, sz = mm * px + nn * qx, mm * py + nn * qy, mm * pz + nn * qz
            values = (
                side * mx,
                side * my,
                side * mz,
                px * rx + qx * sx,
                px * ry + qx * sy,
                px * rz + qx * sz,
                py * ry + qy * sy,
                py * rz + qy * sz,
                pz * rz + qz * sz,
                patches[batch, fit.VARIATION, b],
                reach / unit,
                patches[batch, fit.ERROR, b] * unit / reach,
            )
            share = weight / (earlier + weight)
            for column in range(WEIGHT):
                tensors[i, column] += share * (values[column] - tensors[i, column])


@simd_kernel
def _derivatives(c: Floats, u: float, v: float) -> tuple[float, float, float, float, float, float]:
    """The height w at (u, v) of the quartic with coefficients `c`, then ∂u, ∂v, ∂uu, ∂uv, ∂vv."""
    # The quadratic, cubic and quartic parts of each second derivative.
    uu2, uv2, vv2 = 2 * c[3], c[4], 2 * c[5]
    uu3, uv3, vv3 = (
        6 * c[6] * u + 2 * c[7] * v,
        2 * (c[7] * u + c[8] * v),
        2 * c[8] * u + 6 * c[9] * v,
    )
    uu4 = 12 * c[10] * u * u + 6 * c[11] * u * v + 2 * c[12] * v * v
    uv4 = 3 * c[11] * u * u + 4 * c[12] * u * v + 3 * c[13] * v * v
    vv4 = 2 * c[12] * u * u + 6 * c[13] * u * v + 12 * c[14] * v * v
    # The rest follows from Euler's theorem: u ∂u + v ∂v multiplies a part by its degree.
    uu, uv, vv = uu2 + uu3 / 2 + uu4 / 3, uv2 + uv3 / 2 + uv4 / 3, vv2 + vv3 / 2 + vv4 / 3
    wu, wv = c[1] + u * uu + v * uv, c[2] + u * uv + v * vv
    uu, uv = uu2 / 2 + uu3 / 6 + uu4 / 12, uv2 / 2 + uv3 / 6 + uv4 / 12
    vv = vv2 / 2 + vv3 / 6 + vv4 / 12
    w = c[0] + c[1] * u + c[2] * v + u * u * uu + 2 * u * v * uv + v * v * vv
    return w, wu, wv, uu2 + uu3 + uu4, uv2 + uv3 + uv4, vv2 + vv3 + vv4


@simd_kernel
def bar_others(
    samples: Floats,
    found: Array,
    heads: Array,
    points: Floats,
    unit: float,
    tensors: Floats32,
    barred: Array,
) -> None:
    """Set a bit for each sample that lies far off the surface found so far at its patch's first
    point. Else a pipe would keep the patches on the wall behind it too small to beat the noise."""
    for a in range(len(heads)):
        i = np.uint64(heads[a])
        r = tensors[i]
        if not (r[WEIGHT] > 0 and r[VARIATION] < _CLEAR):
            continue
        bits, scale = 0, 1 / unit
        for j in range(found.shape[1]):
            x = (samples[found[a, j], 0] - points[i, 0]) * scale
            y = (samples[found[a, j], 1] - points[i, 1]) * scale
            z = (samples[found[a, j], 2] - points[i, 2]) * scale
            bend = x * (r[TENSOR] * x + 2 * (r[TENSOR + 1] * y + r[TENSOR + 2] * z))
            bend += y * (r[TENSOR + 3] * y + 2 * r[TENSOR + 4] * z) + r[TENSOR + 5] * z * z
            off = abs(r[0] * x + r[1] * y + r[2] * z + bend / 2)
            bits |= (off > _APART * r[RADIUS] + r[ERROR] * (x * x + y * y + z * z)) << j
        barred[a] = bits


@kernel
def link_members(chosen: Array, labels: Array, first: Array, following: Array) -> None:
    """Thread the `chosen` points into one list for each label. `first` starts as all −1."""
    for i in range(len(chosen) - 1, -1, -1):
        if chosen[i]:
            following[i], first[labels[i]] = first[labels[i]], i


@simd_kernel
def diagonalise(
    tensors: Floats32, sides: Array, rows: Indices, unit: float, out: Floats, vectors: Floats32
) -> None:
    """Write each tensor, turned by its sign in `sides`, to its row of the results.

    `out` takes k₁ and k₂; `vectors` the normal, d₁, variation, radius and error.
    """
    for i in range(len(tensors)):
        row, side = rows[i], sides[i] if tensors[i, WEIGHT] > 0 else np.nan
        x0, y0, z0 = tensors[i, 0], tensors[i, 1], tensors[i, 2]
        scale = side / np.sqrt(x0 * x0 + y0 * y0 + z0 * z0)
        nx, ny, nz = x0 * scale, y0 * scale, z0 * scale
        ux, uy, uz = (0.0, nz, -ny) if abs(nx) < 0.6 else (-nz, 0.0, nx)  # any tangent
        scale = 1 / np.sqrt(ux * ux + uy * uy + uz * uz)
        ux, uy, uz = ux * scale, uy * scale, uz * scale
        vx, vy, vz = ny * uz - nz * uy, nz * ux - nx * uz, nx * uy - ny * ux
        xx, xy, xz = tensors[i, TENSOR], tensors[i, TENSOR + 1], tensors[i, TENSOR + 2]
        yy, yz, zz = tensors[i, TENSOR + 3], tensors[i, TENSOR + 4], tensors[i, TENSOR + 5]
        x, y, z = (
            xx * ux + xy * uy + xz * uz,
            xy * ux + yy * uy + yz * uz,
            xz * ux + yz * uy + zz * uz,
        )
        uu, uv = side * (x * ux + y * uy + z * uz), side * (x * vx + y * vy + z * vz)
        mean = side * (np.float64(xx) + yy + zz) / 2
        gap = np.sqrt((uu - mean) ** 2 + uv * uv)
        out[row, 0], out[row, 1] = (mean + gap) / unit, (mean - gap) / unit
        along, across = (uu - mean + gap + 1e-100, uv) if uu >= mean else (uv, mean - uu + gap)
        scale = 1 / np.sqrt(along * along + across * across)
        vectors[row, 0], vectors[row, 1], vectors[row, 2] = nx, ny, nz
        vectors[row, 3] = (along * ux + across * vx) * scale
        vectors[row, 4] = (along * uy + across * vy) * scale
        vectors[row, 5] = (along * uz + across * vz) * scale
        vectors[row, 6] = tensors[i, VARIATION] * abs(side)
        vectors[row, 7] = tensors[i, RADIUS] * abs(side) * unit
        vectors[row, 8] = tensors[i, ERROR] * abs(side) / unit
