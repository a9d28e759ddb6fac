"""What neighbouring matches say about a homography. Pairs are rows (n, 4) of x, y, u and v.

Noise differs from one match to the next. The error of a wrong model, or the parallax of another
surface, hardly does. And matches within one small patch are right or wrong together.
"""

import math

import numpy as np

from eigenscope.arrays import Array, Floats, Indices, Mask
from eigenscope.consensus.verdict.significance import divergence, log_tests
from eigenscope.runtime.kernels import kernel, simd_kernel
from eigenscope.text import tr

_JUDGED = 128  # points that stand for all of them
COMPARED = 600  # among which neighbours are sought
_AMPLE = 40  # patches: with as many, counting them once changes no verdict
_PATCH = 0.05  # of a picture's extent: about what one descriptor covers
_ALIKE = 0.25  # of the gap between two neighbours, by which their parallax may differ
_BY_CHANCE = _ALIKE**2 / 2  # the share of false matches that are as alike as that


def local_noise(pairs: Floats, residuals: Floats) -> float:
    """σ along each axis, from how the `residuals` (n, 2) of neighbouring inliers differ."""
    pairs, residuals = evenly(pairs, COMPARED), evenly(residuals, COMPARED)
    some = evenly(np.arange(len(pairs)))
    steps = residuals[some] - residuals[_neighbours(pairs, some, 0.0)]
    return float(np.median(np.hypot(*steps.T)) / math.sqrt(4 * math.log(2)))


def share_on_other_surfaces(pairs: Floats, residuals: Floats, outliers: Mask) -> float:
    """The share of all pairs that miss the model just as the outlier beside them does."""
    rows = np.flatnonzero(outliers & np.isfinite(residuals[:, 0] + residuals[:, 1]))
    if len(rows) < 2:
        return 0.0
    own, some = residuals[rows], evenly(np.arange(len(rows)))
    beside = _neighbours(pairs[rows], some, 1.0)
    apart = np.hypot(*(pairs[rows[some], 2:] - pairs[rows[beside], 2:]).T)
    alike = np.hypot(*(own[some] - own[beside]).T) < _ALIKE * apart
    return float((alike.mean() > 3 * _BY_CHANCE) * (alike.mean() - _BY_CHANCE) * outliers.mean())


def independent_places(
    inliers: Floats, outliers: int, sides: Floats, threshold: float
) -> tuple[int, bool]:
    """How many patches hold `inliers`, and whether that many would beat chance as single matches.

    `sides` (4,) are the extents of all the pairs.
    """
    first, second = _PATCH * max(sides[:2]) + 1e-300, _PATCH * max(sides[2:]) + 1e-300
    places = _count_patches(evenly(inliers, COMPARED) / (first, first, second, second), _AMPLE)
    if places == _AMPLE or places <= 4:
        return places, places > 4
    free, chance = places + outliers - 4, math.pi * threshold**2 / (sides[2] * sides[3] + 1e-300)
    share = (places - 4) / free
    return places, bool(
        share > chance and free * divergence(share, chance + 1e-300) > log_tests(free + 4, 4)
    )


def count_places(points: Floats, cell: float) -> int:
    """How many squares of side `cell` hold any of `points` (n, 2)."""
    cells = np.floor(points / cell)
    return len(set((cells[:, 0] + 1j * cells[:, 1]).tolist()))


def too_few_places(places: int) -> str:
    return tr("Too few distinct places agree ({count}) to rule out chance.", count=places)


def evenly(rows: Array, most: int = _JUDGED) -> Array:
    return rows[:: 1 + len(rows) // most]


def _neighbours(pairs: Floats, some: Indices, second: float) -> Indices:
    """The nearest pair that is no repeat of either point. Gaps in dst count `second` times."""
    x, y, u, v = np.ascontiguousarray(pairs.T)
    nearest = some.copy()
    _nearest(x, y, u, v, second, nearest)
    return nearest


@simd_kernel
def _nearest(x: Floats, y: Floats, u: Floats, v: Floats, second: float, rows: Indices) -> None:
    for place in range(len(rows)):
        i, least = rows[place], np.inf
        for j in range(len(x)):
            gap = (x[j] - x[i]) ** 2 + (y[j] - y[i]) ** 2
            other = (u[j] - u[i]) ** 2 + (v[j] - v[i]) ** 2
            if gap + second * other < least and gap > 0 and other > 0:
                least, rows[place] = gap + second * other, j


@kernel
def _count_patches(pairs: Floats, most: int) -> int:
    """Pairs within 1 of an earlier patch, in both pictures, belong to it. Reorders them."""
    count = 0
    for i in range(len(pairs)):
        for j in range(count + 1):
            if j == count:
                for axis in range(4):
                    pairs[count, axis] = pairs[i, axis]
                count += 1
                break
            first = math.hypot(pairs[i, 0] - pairs[j, 0], pairs[i, 1] - pairs[j, 1])
            if max(first, math.hypot(pairs[i, 2] - pairs[j, 2], pairs[i, 3] - pairs[j, 3])) < 1:
                break
        if count == most:
            break
    return count


@kernel
def on_a_line(x: Floats, y: Floats, noise: float) -> bool:
    """Whether all but a few points are, within `noise`, on a line. Reorders them.

    A line fixes five of the eight parameters, and the rest can be bent to suit some outliers.
    """
    for count in range(len(x), len(x) - 1 - min(4, (len(x) - 1) // 4), -1):
        mx = my = xx = xy = yy = 0.0
        for i in range(count):
            mx, my = mx + x[i] / count, my + y[i] / count
        for i in range(count):
            dx, dy = x[i] - mx, y[i] - my
            xx, xy, yy = xx + dx * dx, xy + dx * dy, yy + dy * dy
        along = (xx + yy) / 2 + math.hypot((xx - yy) / 2, xy)
        if xx + yy - along <= max(count * (1.5 * noise) ** 2, 4e-6 * along):
            return True
        stray, most = 0, 0.0  # the point of greatest leverage goes next
        for i in range(count):
            dx, dy = x[i] - mx, y[i] - my
            leverage = yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy
            if leverage > most:
                stray, most = i, leverage
        x[stray], y[stray] = x[count - 1], y[count - 1]
    return False
