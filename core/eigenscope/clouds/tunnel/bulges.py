"""Patches of the lining that stand in or out of the tunnel's own shape."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, Mask
from eigenscope.clouds.tunnel.bore import Bore
from eigenscope.clouds.tunnel.outline import crown_angle
from eigenscope.clouds.tunnel.robust import MAD, row_quantiles, spread
from eigenscope.clouds.tunnel.unrolled import Unrolled
from eigenscope.consensus.regression.refinement import NormalEquations, minimise, normal_equations
from eigenscope.runtime import tasks

MOST_BULGES = 500
_SHALLOWEST = 0.003  # of the size: the default tolerance, unless the lining is rougher
_FEWEST_POINTS = 12  # twice the terms of a bell


@dataclass(frozen=True, eq=False)
class Bulge:
    chainage: float
    angle: float  # degrees clockwise from the crown, facing up the chainage
    position: Floats  # in world coordinates
    depth: float  # into the tunnel; negative for a hollow
    length: float  # along the tunnel, and round it, of the part past the tolerance
    width: float
    around: float  # how far round the profile


def usual_tolerance(bore: Bore, unrolled: Unrolled) -> float:
    return float(f"{max(_SHALLOWEST * bore.size, _chance(unrolled) * spread(unrolled.relief)):.2g}")


def find_bulges(bore: Bore, unrolled: Unrolled, tolerance: float) -> tuple[Bulge, ...]:
    """The patches of the map that are more than `tolerance` in or out, deepest first."""
    from scipy.ndimage import binary_dilation, find_objects, label

    relief, touching = unrolled.relief, np.ones((3, 3), bool)
    # Ballast, a cable or a sharp corner makes a strip that is rougher than the rest all along.
    strips = MAD * np.nan_to_num(row_quantiles(np.abs(relief[:: 1 + len(relief) // 400]).T))
    least = np.where(strips > 1.5 * spread(relief), _chance(unrolled) * strips, 0).clip(tolerance)
    patches = []
    for sign in 1, -1:
        past = -sign * relief > least
        if not past.any():
            continue
        seam = int(past.sum(axis=0).argmin())  # cut the ring open where no bulge is split
        past, depths = np.roll(past, -seam, axis=1), np.roll(-sign * relief, -seam, axis=1)
        # A patch reaches down to half the tolerance and across a shadow, so it is listed once.
        joined = binary_dilation(past, touching, 2, np.isnan(depths)) | (
            depths > np.roll(least, -seam) / 2
        )
        labels = np.roll(label(joined, touching)[0] * past, seam, axis=1)
        deepest = np.zeros(labels.max() + 1)
        np.maximum.at(deepest, labels[labels > 0], np.abs(relief[labels > 0]))
        for number, box in enumerate(find_objects(labels), 1):
            if box:
                patches.append((deepest[number], sign, box[0], labels, number))
    patches.sort(key=lambda patch: -patch[0])
    measured = (
        _measure(bore, unrolled, sign, rows, labels[rows] == number, tolerance)
        for _, sign, rows, labels, number in patches[:MOST_BULGES]
    )
    return tuple(sorted(filter(None, measured), key=lambda bulge: -abs(bulge.depth)))


def _chance(unrolled: Unrolled) -> float:
    """Standard deviations that no cell of a sound lining reaches: √(2 ln n), and a margin."""
    return math.sqrt(2 * math.log(unrolled.relief.size)) + 0.5


def _measure(
    bore: Bore, unrolled: Unrolled, sign: int, rows: slice, patch: Mask, tolerance: float
) -> Bulge | None:
    """From the points themselves, since a cell's median flattens a summit."""
    tasks.checkpoint()
    outline, columns = bore.outline, len(unrolled.around)
    side = bore.length / len(unrolled.chainage)
    ends = bore.start + side * np.array([rows.start, rows.stop])
    first, last = np.searchsorted(bore.local[:, 2], ends)
    cells = (unrolled.cells[first:last] - rows.start * columns).clip(0, patch.size - 1)
    own = np.flatnonzero(patch.ravel()[cells])
    relief = -sign * unrolled.relief[rows]
    depths, levels = -sign * unrolled.reliefs[first + own], relief.ravel()[cells[own]]
    top = np.quantile(relief[patch], 0.95)
    agreed = (np.abs(depths - levels) < 0.8 * top) & (depths > 0)
    # Strays now and then agree within one cell, but hardly in two that touch.
    if np.count_nonzero(agreed & (depths > tolerance)) < _FEWEST_POINTS / min(patch.sum(), 2):
        return None
    upper = agreed & (levels > 0.5 * top)
    chosen = upper if np.count_nonzero(upper) >= 10 * _FEWEST_POINTS else agreed
    kept = np.flatnonzero(chosen)[:: 1 + np.count_nonzero(chosen) // 2000]
    opposite = unrolled.around[patch.sum(axis=0).argmax()] + outline.girth / 2
    taken = first + own[kept]
    places = np.array([bore.local[taken, 2], (bore.around[taken] - opposite) % outline.girth])
    chainage, around, depth = _summit(places, depths[kept])
    around = (around + opposite) % outline.girth
    summit = outline.at(around, -sign * depth)
    position, width = bore.line.place(chainage, *summit), outline.girth * patch.any(axis=0).mean()
    angle = float(crown_angle(summit))
    return Bulge(chainage, angle, position, sign * depth, len(patch) * side, width, around)


def _summit(places: Floats, depths: Floats) -> Floats:
    """The place and the height of a bell, exp(quadratic), fitted to `depths` at `places` (2, k)."""
    middle = np.average(places, axis=1, weights=depths**2)
    unit, spread = np.quantile(depths, 0.9), places.std(axis=1) + 1e-300
    if len(depths) < _FEWEST_POINTS:
        return np.append(middle, unit)
    x, y = (places - middle[:, None]) / spread[:, None]
    terms = np.array([np.ones(len(x)), x, y, x * x, x * y, y * y])
    kept = np.ones(len(x))

    def misfit(bell: Floats) -> tuple[Floats, Floats]:
        heights = np.exp(np.minimum(bell @ terms, 5))
        return kept * (heights - depths / unit), terms * (kept * heights)

    def linearise(bell: Floats) -> NormalEquations:
        return normal_equations(*misfit(bell))

    bell = minimise(np.zeros(6), linearise)
    misses = np.abs(misfit(bell)[0])
    kept = 1.0 * (misses <= 5 * np.median(misses))
    bell = minimise(bell, linearise)
    hessian = np.array([[2 * bell[3], bell[4]], [bell[4], 2 * bell[5]]])
    peak = np.linalg.lstsq(hessian, -bell[1:3], rcond=None)[0]
    if np.linalg.eigvalsh(hessian)[1] >= 0 or np.hypot(*peak) > 1.5:  # a ridge or a plateau
        return np.append(middle, unit)
    height = unit * math.exp(min(bell[0] + bell[1:3] @ peak / 2, 5))
    # A bell overshoots a flat top. Only where points are few may it rise above them.
    highest = np.quantile(depths[kept > 0], 0.99) * (1 + 2 / len(depths))
    return np.append(middle + peak * spread, min(height, highest))
