"""Polynomial patches: height above the PCA plane, fitted by weighted least squares.

A patch is w = Σ cᵢⱼ uⁱ vʲ over i + j ≤ degree, where u, v and w are measured from its anchor in
units of its reach. Patches are fitted `WIDTH` at a time, one in each lane.
"""

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32
from eigenscope.clouds.spatial.normals import least_axis
from eigenscope.runtime.kernels import kernel
from eigenscope.runtime.simd import WIDTH, Vector, if_less, load, root, spread, store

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
RIM = 1.1  # the reach, over the distance to the farthest sample
_SAMPLES_NEEDED = np.array([6, 6, 6, 20, 30])  # by degree
_THINNEST = 0.02  # variance across a neighbourhood over that along it, below which it is a line


def fit_patches(
    samples: Floats,
    weights: Floats32,
    anchors: Floats,
    found: Array,
    barred: Array,
    degree: int,
    radius: float,
) -> Floats:
    """Fit a patch at each of `anchors` (m, 3) to the `samples` that `found` (m, k) lists.

    Samples beyond `radius` are left out, and those whose bit is set in the int64 `barred` (m), so
    k is at most 64. Where few remain the higher terms are 0. Returns (⌈m / WIDTH⌉, rows, WIDTH).
    """
    terms = (degree + 1) * (degree + 2) // 2
    patches = np.empty((-(-len(anchors) // WIDTH), TERMS + terms, WIDTH))
    near = np.empty((found.shape[1], 4, WIDTH))
    moments = np.empty((2, 2 * degree + 1, 2 * degree + 1, WIDTH))
    system = np.empty((terms + 1, terms + 1, WIDTH))
    _fit(samples, weights, anchors, found, barred, radius, patches, near, moments, system)
    return patches


def raise_noise(patches: Floats, least: float) -> None:
    """Believe no patch that claims less noise than `least`, a length."""
    with np.errstate(all="ignore"):
        factor = np.maximum(least / (patches[:, NOISE] * patches[:, REACH]), 1)
    patches[:, NOISE] *= factor
    patches[:, ERROR] *= factor


def patch_row(patches: Floats, row: int, count: int) -> Floats:
    """One figure of each of the first `count` patches."""
    return patches[:, row].ravel()[:count]


@kernel
def _fit(
    samples: Floats,
    weights: Floats32,
    anchors: Floats,
    found: Array,
    barred: Array,
    radius: float,
    patches: Floats,
    near: Floats,
    moments: Floats,
    system: Floats,
) -> None:
    for batch in range(len(patches)):
        for lane in range(WIDTH):
            i = np.uint64(min(batch * WIDTH + lane, len(anchors) - 1))
            x, y, z, bars = anchors[i, 0], anchors[i, 1], anchors[i, 2], barred[i]
            for j in range(len(near)):
                row = found[i, j]
                near[j, 0, lane] = samples[row, 0] - x
                near[j, 1, lane] = samples[row, 1] - y
                near[j, 2, lane] = samples[row, 2] - z
                near[j, 3, lane] = 0 if bars >> j & 1 else weights[row]
        patch = patches[batch]
        used, tapers = _weigh(near, radius, patch)
        _turn_to_plane(near, patch)
        _set_up(near, moments, system)
        _solve(system, used, tapers, patch)


@kernel
def _weigh(near: Floats, radius: float, patch: Floats) -> tuple[Vector, Vector]:
    """Scale the samples to the reach, and fade their weights towards the rim so that one which
    comes or goes makes no step. Returns how many count, and the sum of their tapers."""
    x, y, z = _offset(near, len(near) - 1)
    reach = RIM * root(x * x + y * y + z * z)
    reach = if_less(reach, radius, reach, radius)
    scale = 1 / reach
    count = used = tapers = spread(0)
    for j in range(len(near)):
        x, y, z = _offset(near, j)
        x, y, z = x * scale, y * scale, z * scale
        square = x * x + y * y + z * z
        weight = if_less(square, 1, load(near, (j, 3)), 0)
        taper = if_less(0, weight, 1 - square * square * square, 0)
        count, used, tapers = count + weight, used + if_less(0, weight, 1, 0), tapers + taper
        store(near, (j, 0), x)
        store(near, (j, 1), y)
        store(near, (j, 2), z)
        store(near, (j, 3), weight * taper)
    store(patch, REACH, reach)
    store(patch, COUNT, count)
    return used, tapers


@kernel
def _offset(near: Floats, j: int) -> tuple[Vector, Vector, Vector]:
    return load(near, (j, 0)), load(near, (j, 1)), load(near, (j, 2))


@kernel
def _turn_to_plane(near: Floats, patch: Floats) -> None:
    """Find the samples' plane by PCA, and replace their x, y and z by u, v and w."""
    total = sx = sy = sz = xx = xy = xz = yy = yz = zz = spread(0)
    for j in range(len(near)):
        (x, y, z), weight = _offset(near, j), load(near, (j, 3))
        wx, wy, wz = weight * x, weight * y, weight * z
        total, sx, sy, sz = total + weight, sx + wx, sy + wy, sz + wz
        xx, xy, xz = xx + wx * x, xy + wx * y, xz + wx * z
        yy, yz, zz = yy + wy * y, yz + wy * z, zz + wz * z
    nx, ny, nz, variation = least_axis(
        xx * total - sx * sx,
        xy * total - sx * sy,
        xz * total - sx * sz,
        yy * total - sy * sy,
        yz * total - sy * sz,
        zz * total - sz * sz,
    )
    sign = if_less(nz, 0, -1, 1)
    slope = nx / (1 + sign * nz)
    ux, uy, uz = 1 - nx * slope, 0 - ny * slope, 0 - sign * nx
    vx, vy, vz = ny * uz - nz * uy, nz * ux - nx * uz, nx * uy - ny * ux
    for row, value in enumerate((nx, ny, nz, ux, uy, uz)):
        store(patch, NORMAL + row, value)
    store(patch, VARIATION, variation)
    for j in range(len(near)):
        x, y, z = _offset(near, j)
        store(near, (j, 0), x * ux + y * uy + z * uz)
        store(near, (j, 1), x * vx + y * vy + z * vz)
        store(near, (j, 2), x * nx + y * ny + z * nz)


@kernel
def _set_up(near: Floats, moments: Floats, system: Floats) -> None:
    """Fill the lower triangle of the normal equations, with the heights as a last row.

    Their entries repeat, so first moments[p, i, j] = Σ weight · wᵖ uⁱ vʲ is summed.
    """
    terms, squares = len(system) - 1, spread(0)
    for j in range(len(near)):
        (u, v, w), weight = _offset(near, j), load(near, (j, 3))
        squares += weight * w * w
        for p in range(2):
            top = (moments.shape[1] - 1) >> p
            left = weight * w if p else weight
            for a in range(top + 1):
                term = left
                for b in range(top + 1 - a):
                    store(moments, (p, a, b), load(moments, (p, a, b)) + term if j else term)
                    term *= v
                left *= u
    for p in range(terms):
        a, b = POWERS[p, 0], POWERS[p, 1]
        for q in range(p + 1):
            store(system, (p, q), load(moments, (0, a + POWERS[q, 0], b + POWERS[q, 1])))
        store(system, (terms, p), load(moments, (1, a, b)))
    store(system, (terms, terms), squares)


@kernel
def _solve(system: Floats, used: Vector, tapers: Vector, patch: Floats) -> None:
    """Sweep every term. That leaves minus the inverse in the matrix, the coefficients in the last
    row, and the residual sum of squares in the corner."""
    terms = len(system) - 1
    total, u, v = load(system, (0, 0)), load(system, (1, 0)), load(system, (2, 0))
    uu, vv = load(system, (1, 1)) - u * u / total, load(system, (2, 2)) - v * v / total
    uv = load(system, (2, 1)) - u * v / total
    narrow = 0.5 * (uu + vv) - root(0.25 * (uu - vv) * (uu - vv) + uv * uv)
    sound, freedom = if_less(_THINNEST * (uu + vv), narrow, 1, np.nan), used

    for pivot in range(terms):
        # A term that the samples cannot fix stays 0; without a quadric there is no answer.
        diagonal = load(system, (pivot, pivot))
        inverse = if_less(1e-7 * total, diagonal, 1 / diagonal, 0)
        inverse = if_less(used, _SAMPLES_NEEDED[POWERS[pivot, 0] + POWERS[pivot, 1]], 0, inverse)
        freedom -= if_less(0, inverse, 1, 0)
        sound = if_less(0, inverse, sound, np.nan) if pivot < 6 else sound
        for p in range(terms + 1):
            if p != pivot:
                at = max(p, pivot), min(p, pivot)
                factor = load(system, at)
                store(system, at, factor * inverse)
                for q in range(p + 1):
                    if q != pivot:
                        change = factor * load(system, (max(q, pivot), min(q, pivot)))
                        store(system, (p, q), load(system, (p, q)) - change)
        store(system, (pivot, pivot), 0 - inverse)

    for p in range(terms):
        store(patch, TERMS + p, load(system, (terms, p)))
    residual, freedom = load(system, (terms, terms)), freedom * tapers / used
    variance = _at_least(residual / _at_least(freedom, 0.5), 1e-14)
    gain = -2 * (load(system, (3, 3)) + load(system, (5, 5))) - 0.5 * load(system, (4, 4))
    height = load(patch, TERMS)
    own = height * height / _at_least(1 + load(system, (0, 0)), 1e-6)  # over 1 − leverage
    store(patch, NOISE, root(variance))
    store(patch, ERROR, root(variance * gain) * sound)
    store(patch, SURPRISE, root(own * (freedom - 1) / _at_least(residual - own, 1e-14)))
    store(patch, BLUR, variance * tapers / narrow)


@kernel
def _at_least(value: Vector, least: float) -> Vector:
    return if_less(value, least, least, value)
