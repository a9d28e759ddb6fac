"""Polynomial patches: height above the PCA plane, fitted by weighted least squares.

A patch is w = Σ cᵢⱼ uⁱ vʲ over i + j ≤ degree, where u, v and w are measured from its anchor in
units of its reach. Patches are fitted a batch at a time, with the batch as the innermost loop, so
that every step is a vector instruction.
"""

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32
from eigenscope.clouds.normals import least_axis
from eigenscope.kernels import kernel, simd_kernel

# The rows that describe a patch. NORMAL and ACROSS (the u axis) take three each.
NORMAL, ACROSS = 0, 3
REACH = 6
VARIATION = 7
COUNT = 8  # points that the samples stand for
NOISE = 9  # standard deviation of one point about the patch, in reaches
ERROR = 10  # standard error of a curvature, in 1 / reach; NaN if the samples fix no patch
SURPRISE = 11  # how many of the others' deviations a sample at the anchor lies off their patch
BLUR = 12  # variance about the patch over that along its narrower side: near 1 in a blob or rod
TERMS = 13  # the coefficients, in the order of POWERS

POWERS = np.array([(total - j, j) for total in range(5) for j in range(total + 1)])
BATCH = 64
RIM = 1.1  # the reach, over the distance to the farthest sample
_SAMPLES_NEEDED = np.array([6, 6, 6, 20, 30])  # by degree
_THINNEST = 0.02  # variance across a neighbourhood over that along it, below which it is a line


def fit_patches(
    samples: Floats, weights: Floats32, anchors: Floats, found: Array, degree: int, radius: float
) -> Floats:
    """Fit a patch at each of `anchors` (m, 3) to the `samples` that `found` (m, k) lists.

    Samples beyond `radius` are left out, and where few remain so are the higher terms. Returns
    (⌈m / BATCH⌉, rows, BATCH).
    """
    terms = (degree + 1) * (degree + 2) // 2
    patches = np.empty((-(-len(anchors) // BATCH), TERMS + terms, BATCH))
    _fit(
        samples,
        weights,
        anchors,
        found,
        radius,
        patches,
        np.empty((found.shape[1], 4, BATCH)),
        np.empty((12, BATCH)),
        np.empty((2, 2 * degree + 1, 2 * degree + 1, BATCH)),
        np.empty((terms + 1, terms + 1, BATCH)),
    )
    return patches


def patch_row(patches: Floats, row: int, count: int) -> Floats:
    """One figure of each of the first `count` patches."""
    return patches[:, row].ravel()[:count]


@kernel
def _fit(
    samples: Floats,
    weights: Floats32,
    anchors: Floats,
    found: Array,
    radius: float,
    patches: Floats,
    near: Floats,
    sums: Floats,
    moments: Floats,
    system: Floats,
) -> None:
    for batch in range(len(patches)):
        patch = patches[batch]
        for b in range(BATCH):
            i = min(batch * BATCH + b, len(anchors) - 1)
            x, y, z = anchors[i, 0], anchors[i, 1], anchors[i, 2]
            for j in range(len(near)):
                row = found[i, j]
                near[j, 0, b] = samples[row, 0] - x
                near[j, 1, b] = samples[row, 1] - y
                near[j, 2, b] = samples[row, 2] - z
                near[j, 3, b] = weights[row]
        _choose_frames(near, radius, patch, sums)
        _sum_moments(near, patch, sums, moments)
        _solve(moments, patch, sums, system)


@simd_kernel
def _choose_frames(near: Floats, radius: float, patch: Floats, sums: Floats) -> None:
    """Scale and weigh the samples, and find their plane. Leaves their number in `sums[0]`, and
    the sum of their tapers in `sums[1]`."""
    for b in range(BATCH):
        farthest = np.sqrt(near[-1, 0, b] ** 2 + near[-1, 1, b] ** 2 + near[-1, 2, b] ** 2)
        patch[REACH, b] = min(RIM * farthest, radius)
        patch[COUNT, b] = 0.0
        for row in range(12):
            sums[row, b] = 0.0
    for j in range(len(near)):
        for b in range(BATCH):
            scale = 1 / patch[REACH, b]
            x, y, z = near[j, 0, b] * scale, near[j, 1, b] * scale, near[j, 2, b] * scale
            near[j, 0, b], near[j, 1, b], near[j, 2, b] = x, y, z
        for b in range(BATCH):
            # Weights fade towards the rim, so that a sample that comes or goes makes no step.
            square = near[j, 0, b] ** 2 + near[j, 1, b] ** 2 + near[j, 2, b] ** 2
            weight = near[j, 3, b] if square < 1 else 0.0
            taper = 1 - square**3 if weight > 0 else 0.0
            patch[COUNT, b] += weight
            sums[0, b] += 1.0 if weight > 0 else 0.0
            sums[1, b] += taper
            near[j, 3, b] = weight * taper
        for b in range(BATCH):
            x, y, z, weight = near[j, 0, b], near[j, 1, b], near[j, 2, b], near[j, 3, b]
            sums[2, b] += weight
            sums[3, b] += weight * x
            sums[4, b] += weight * y
            sums[5, b] += weight * z
            sums[6, b] += weight * x * x
            sums[7, b] += weight * x * y
            sums[8, b] += weight * x * z
            sums[9, b] += weight * y * y
            sums[10, b] += weight * y * z
            sums[11, b] += weight * z * z
    for b in range(BATCH):
        share, x, y, z = 1 / sums[2, b], sums[3, b], sums[4, b], sums[5, b]
        x, y, z, patch[VARIATION, b] = least_axis(
            sums[6, b] - x * x * share,
            sums[7, b] - x * y * share,
            sums[8, b] - x * z * share,
            sums[9, b] - y * y * share,
            sums[10, b] - y * z * share,
            sums[11, b] - z * z * share,
        )
        patch[NORMAL, b], patch[NORMAL + 1, b], patch[NORMAL + 2, b] = x, y, z
        patch[ACROSS, b], patch[ACROSS + 1, b], patch[ACROSS + 2, b] = tangent(x, y, z)


@kernel
def tangent(x: float, y: float, z: float) -> tuple[float, float, float]:
    """A unit vector square to the unit vector (x, y, z)."""
    sign = 1.0 if z >= 0 else -1.0
    scale = x / (1 + sign * z)
    return 1 - x * scale, -y * scale, -sign * x


@simd_kernel
def _sum_moments(near: Floats, patch: Floats, sums: Floats, moments: Floats) -> None:
    """moments[p, i, j] = Σ weight · wᵖ uⁱ vʲ, and Σ weight · w² in `sums[2]`."""
    for j in range(len(near)):
        for b in range(BATCH):
            x, y, z = near[j, 0, b], near[j, 1, b], near[j, 2, b]
            nx, ny, nz = patch[NORMAL, b], patch[NORMAL + 1, b], patch[NORMAL + 2, b]
            ux, uy, uz = patch[ACROSS, b], patch[ACROSS + 1, b], patch[ACROSS + 2, b]
            near[j, 0, b] = x * ux + y * uy + z * uz
            near[j, 1, b] = (
                x * (ny * uz - nz * uy) + y * (nz * ux - nx * uz) + z * (nx * uy - ny * ux)
            )
            near[j, 2, b] = x * nx + y * ny + z * nz
    flat = moments.reshape(-1)
    for at in range(len(flat)):
        flat[at] = 0.0
    for b in range(BATCH):
        sums[2, b] = 0.0
    for j in range(len(near)):
        for power in range(2):
            top = (moments.shape[1] - 1) // (power + 1)
            for b in range(BATCH):
                sums[3, b] = near[j, 3, b] * (near[j, 2, b] if power else 1.0)
            if power:
                for b in range(BATCH):
                    sums[2, b] += sums[3, b] * near[j, 2, b]
            for i in range(top + 1):
                for b in range(BATCH):
                    term = sums[3, b]
                    moments[power, i, 0, b] += term
                    sums[3, b], sums[4, b] = term * near[j, 0, b], term
                for other in range(1, top + 1 - i):
                    for b in range(BATCH):
                        term = sums[4, b] * near[j, 1, b]
                        moments[power, i, other, b] += term
                        sums[4, b] = term


@simd_kernel
def _solve(moments: Floats, patch: Floats, sums: Floats, system: Floats) -> None:
    """Sweep the normal equations, bordered by the heights and stored below the diagonal.

    Sweeping leaves minus the inverse in the matrix, the coefficients in the border, and the
    residual sum of squares in the corner.
    """
    terms = len(system) - 1
    for p in range(terms):
        for q in range(p + 1):
            i, j = POWERS[p, 0] + POWERS[q, 0], POWERS[p, 1] + POWERS[q, 1]
            for b in range(BATCH):
                system[p, q, b] = moments[0, i, j, b]
        for b in range(BATCH):
            system[terms, p, b] = moments[1, POWERS[p, 0], POWERS[p, 1], b]
    for b in range(BATCH):
        system[terms, terms, b], sums[2, b] = sums[2, b], sums[0, b]  # degrees of freedom
        total, u, v = system[0, 0, b], system[1, 0, b], system[2, 0, b]
        uu, vv = system[1, 1, b] - u * u / total, system[2, 2, b] - v * v / total
        uv = system[2, 1, b] - u * v / total
        narrow = (uu + vv) / 2 - np.sqrt((uu - vv) ** 2 / 4 + uv * uv)
        patch[BLUR, b] = sums[1, b] / narrow
        sums[5, b] = 1.0 if narrow > _THINNEST * (uu + vv) else np.nan

    for pivot in range(terms):
        needed = _SAMPLES_NEEDED[POWERS[pivot, 0] + POWERS[pivot, 1]]
        for b in range(BATCH):
            # A term that the samples cannot fix stays 0; without a quadric there is no answer.
            fixed = (sums[0, b] >= needed) & (system[pivot, pivot, b] > 1e-7 * moments[0, 0, 0, b])
            sums[3, b] = 1 / system[pivot, pivot, b] if fixed else 0.0
            sums[2, b] -= 1.0 if fixed else 0.0
            sums[5, b] = sums[5, b] if fixed | (pivot >= 6) else np.nan
        for p in range(terms + 1):
            if p != pivot:
                p1, p2 = max(p, pivot), min(p, pivot)
                for b in range(BATCH):
                    sums[4, b] = system[p1, p2, b]
                    system[p1, p2, b] *= sums[3, b]
                for q in range(p + 1):
                    if q != pivot:
                        q1, q2 = max(q, pivot), min(q, pivot)
                        for b in range(BATCH):
                            system[p, q, b] -= sums[4, b] * system[q1, q2, b]
        for b in range(BATCH):
            system[pivot, pivot, b] = -sums[3, b]

    for p in range(terms):
        for b in range(BATCH):
            patch[TERMS + p, b] = system[terms, p, b]
    for b in range(BATCH):
        residual, freedom = system[terms, terms, b], sums[2, b] * sums[1, b] / sums[0, b]
        variance = max(residual / max(freedom, 0.5), 1e-14)
        spread = -(2 * system[3, 3, b] + 2 * system[5, 5, b] + system[4, 4, b] / 2)
        patch[NOISE, b] = np.sqrt(variance)
        patch[BLUR, b] *= variance
        patch[ERROR, b] = np.sqrt(variance * spread) * sums[5, b]
        own = system[terms, 0, b] ** 2 / max(1 + system[0, 0, b], 1e-6)  # 1 − leverage
        patch[SURPRISE, b] = np.sqrt(own * max(freedom - 1, 0.0) / max(residual - own, 1e-14))
