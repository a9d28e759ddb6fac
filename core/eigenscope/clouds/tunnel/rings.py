"""Robust ellipses through slabs of points, by iteratively reweighted least squares.

A ring is the vector (x, y, slope x, slope y, R, c, s). Its centre at the offset w along the slab
is (x, y) + w × slope, and its radius at the angle θ is R / √(1 − 2c cos 2θ − 2s sin 2θ).
"""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, Indices, Mask
from eigenscope.runtime.kernels import kernel, simd_kernel
from eigenscope.runtime.threads import map_chunks

CENTER, SLOPE, RADIUS, OVAL = slice(0, 2), slice(2, 4), 4, slice(5, 7)
# How many points' worth of pull holds the slope and the ovality at their starting values.
FREE, LOCKED = 1e-6, 1e12
FEWEST_POINTS, LEAST_COVERAGE, ROUGHEST = 24, 0.3, 0.03  # the last is an RMS, in radii

_START_BANDS = (0.025, 0.12)  # in radii: one that shuts out a shallow floor, one that forgives
_SECTORS = 72
_COUNT, _WEIGHT, _SPREAD, _SQUARES, _ALONG, _COVERAGE = range(6)


@dataclass(frozen=True, eq=False)
class Slabs:
    local: Floats  # (n, 3): right, up, along
    starts: Indices  # (m,) slab i is local[starts[i]:stops[i]]
    stops: Indices
    middles: Floats

    @classmethod
    def cut(cls, local: Floats, middles: Floats, thickness: float) -> "Slabs":
        """`local` is sorted along the tunnel."""
        ends = np.searchsorted(local[:, 2], [middles - thickness / 2, middles + thickness / 2])
        return cls(local, ends[0], ends[1], middles)


@dataclass(frozen=True, eq=False)
class Rings:
    values: Floats  # (m, 7)
    errors: Floats  # (m, 7) standard errors
    band: Floats  # the largest residual of an inlier
    rms: Floats
    count: Floats  # inliers
    coverage: Floats  # share of the circumference that they cover
    along: Floats  # their mean position
    sound: Mask  # whether they are enough to trust the ring


def fit_rings(slabs: Slabs, guesses: Floats, slope: float = LOCKED, oval: float = FREE) -> Rings:
    """A ring for each slab, from `guesses` (m, 7), with those pulls on the slope and ovality."""
    count, tries = len(guesses), len(_START_BANDS)
    radii = guesses[:, RADIUS]
    pulls = np.full((count, 7), FREE)
    pulls[:, SLOPE], pulls[:, OVAL] = slope * radii[:, None] ** 2, oval * radii[:, None] ** 2

    both = np.tile(np.arange(count), tries)
    values, bands = guesses[both], np.outer(_START_BANDS, radii).ravel()
    sums, _ = _iterate(slabs, both, values, bands, guesses[both], pulls[both], 9, 400)
    merit = sums[:, _WEIGHT] * np.log(0.25 * radii[both] / bands)
    best = merit.reshape(tries, count).argmax(axis=0) * count + np.arange(count)
    values, bands = values[best], bands[best]
    sums, normal = _iterate(slabs, both[:count], values, bands, guesses, pulls, 4, 10_000)

    inliers = np.maximum(sums[:, _COUNT], 1)
    rms = np.sqrt(sums[:, _SQUARES] / inliers)
    errors = rms[:, None] * np.sqrt(np.abs(np.linalg.inv(normal).diagonal(axis1=1, axis2=2)))
    strides = 1 + (slabs.stops - slabs.starts) // 10_000
    counts, coverage = sums[:, _COUNT] * strides, sums[:, _COVERAGE]
    sound = (counts >= np.maximum(FEWEST_POINTS, (slabs.stops - slabs.starts) / 8)) & (
        (coverage >= LEAST_COVERAGE)
        & (rms <= ROUGHEST * radii)
        & (np.abs(values[:, RADIUS] / radii - 1) < 0.3)
    )
    along = slabs.middles + sums[:, _ALONG] / inliers
    return Rings(values, errors, bands, rms, counts, coverage, along, sound)


def ring_radius(rings: Floats, angles: Floats) -> Floats:
    """The radius of `rings` (..., 7) at `angles`, about their own centres."""
    squash = rings[..., 5] * np.cos(2 * angles) + rings[..., 6] * np.sin(2 * angles)
    return rings[..., RADIUS] / np.sqrt(1 - 2 * squash)


def semi_axes(rings: Floats) -> tuple[Floats, Floats]:
    """The longer and the shorter."""
    squash = 2 * np.hypot(rings[..., 5], rings[..., 6])
    return rings[..., RADIUS] / np.sqrt(1 - squash), rings[..., RADIUS] / np.sqrt(1 + squash)


def _iterate(
    slabs: Slabs,
    which: Indices,
    values: Floats,
    bands: Floats,
    guesses: Floats,
    pulls: Floats,
    rounds: int,
    most_points: int,
) -> tuple[Floats, Floats]:
    """Gauss-Newton steps on `values` while `bands` close in on the noise, both in place."""
    starts, stops, middles = slabs.starts[which], slabs.stops[which], slabs.middles[which]
    sums, normal = np.empty((len(which), 6)), np.empty((len(which), 8, 8))

    def work(first: int, last: int) -> None:
        part = slice(first, last)
        ring, band, total, system = values[part], bands[part], sums[part], normal[part]
        diagonal = system.reshape(-1, 64)[:, :63:9]
        spans = starts[part], stops[part], middles[part]
        radii = guesses[part, RADIUS]
        for left in reversed(range(rounds)):
            _accumulate(slabs.local, *spans, most_points, not left, ring, band, system, total)
            diagonal += pulls[part]
            if not left:
                return
            system[:, :7, 7] += pulls[part] * (guesses[part] - ring)
            ring += np.linalg.solve(system[:, :7, :7], system[:, :7, 7:])[:, :, 0]
            ring[:, OVAL] = np.minimum(np.maximum(ring[:, OVAL], -0.25), 0.25)
            # Tukey's band is 4.7 deviations, each 1.4 weighted mean absolute residuals.
            wanted = 6.5 * total[:, _SPREAD] / np.maximum(total[:, _WEIGHT] - 6, 1e-9)
            wanted = np.maximum(wanted, np.maximum(band / 2.5, 1e-6 * radii))
            band[:] = np.minimum(wanted, np.minimum(band * 1.5, 0.12 * radii))

    map_chunks(work, len(which), min(max(len(which) // 4, 16), 64))
    return sums, normal[:, :7, :7]


@simd_kernel
def _accumulate(
    local: Floats,
    starts: Indices,
    stops: Indices,
    middles: Floats,
    most_points: int,
    covering: bool,
    rings: Floats,
    bands: Floats,
    normal: Floats,
    sums: Floats,
) -> None:
    """Per slab, the normal equations under Tukey's biweight, with their right side appended."""
    sectors, rows = np.empty(_SECTORS, np.int64), np.empty((8, most_points))
    for k in range(len(rings)):
        x, y, slope_x, slope_y = rings[k, 0], rings[k, 1], rings[k, 2], rings[k, 3]
        radius, c, s, band = rings[k, 4], rings[k, 5], rings[k, 6], bands[k]
        sectors.fill(0)
        count, weights, spread, squares, along = 0, 0.0, 0.0, 0.0, 0.0
        for i in range(starts[k], stops[k], 1 + (stops[k] - starts[k]) // most_points):
            w = local[i, 2] - middles[k]
            u, v = local[i, 0] - x - w * slope_x, local[i, 1] - y - w * slope_y
            reach = math.sqrt(u * u + v * v)
            u, v = u / reach, v / reach
            cos2, sin2 = u * u - v * v, 2 * u * v
            swell = 1 / math.sqrt(1 - 2 * (c * cos2 + s * sin2))
            residual = reach - radius * swell
            if not abs(residual) < band:
                continue
            root, lever = 1 - (residual / band) ** 2, radius * swell**3  # root: of the weight
            row = (u, v, w * u, w * v, swell, lever * cos2, lever * sin2, residual)
            for a in range(8):
                rows[a, count] = root * row[a]
            count, weights, along = count + 1, weights + root * root, along + w
            spread, squares = spread + root * root * abs(residual), squares + residual * residual
            if covering:
                sectors[int((math.atan2(v, u) / (2 * math.pi) + 1) * _SECTORS) % _SECTORS] += 1
        for a in range(7):
            for b in range(a, 8):
                total = 0.0
                for i in range(count):
                    total += rows[a, i] * rows[b, i]
                normal[k, a, b] = normal[k, b, a] = total
        sums[k, _COUNT], sums[k, _WEIGHT], sums[k, _SPREAD] = count, weights, spread
        sums[k, _SQUARES], sums[k, _ALONG] = squares, along
        sums[k, _COVERAGE] = _coverage(sectors, count)


@kernel
def _coverage(sectors: Indices, count: int) -> float:
    """Gaps as short as chance leaves among `count` points are counted as covered."""
    forgiven = min(5 * _SECTORS / (count + 1), 8)
    bare = gap = 0
    for i in range(2 * _SECTORS):  # twice round, so that every gap is met from its start
        if sectors[i % _SECTORS] > 0.02 * count / _SECTORS:
            bare += gap if i >= _SECTORS and gap > forgiven else 0
            gap = 0
        else:
            gap += 1
    return 1 - bare / _SECTORS if count else 0.0
