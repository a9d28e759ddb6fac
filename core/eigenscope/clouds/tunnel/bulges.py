"""Patches of the lining that stand in or out of the tunnel's own shape."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, Mask
from eigenscope.clouds.tunnel.bore import Bore
from eigenscope.clouds.tunnel.rings import ring_radius
from eigenscope.clouds.tunnel.unrolled import Unrolled, crown_angle, place_on_wall
from eigenscope.consensus.regression.refinement import NormalEquations, minimise, normal_equations
from eigenscope.runtime import tasks

MOST_BULGES = 100
_SHALLOWEST = 0.003  # radii: the default tolerance, unless the map is noisier
_FEWEST_POINTS = 12


@dataclass(frozen=True, eq=False)
class Bulge:
    chainage: float
    angle: float  # degrees clockwise from the crown, facing up the chainage
    position: Floats  # in world coordinates
    depth: float  # into the tunnel; negative for a hollow
    length: float  # along the tunnel, and round it, of the part past the tolerance
    width: float


def usual_tolerance(bore: Bore, unrolled: Unrolled) -> float:
    known = np.abs(unrolled.relief[np.isfinite(unrolled.relief)])
    noise = 1.48 * float(np.median(known)) if len(known) else 0.0
    return float(f"{max(_SHALLOWEST * bore.radius, 4 * noise):.2g}")


def find_bulges(bore: Bore, unrolled: Unrolled, tolerance: float) -> tuple[Bulge, ...]:
    """The deepest patches of the map that are more than `tolerance` in or out, deepest first."""
    from scipy.ndimage import find_objects, label

    side = unrolled.chainage[1] - unrolled.chainage[0]
    patches = []
    for sign in 1, -1:
        past = -sign * unrolled.relief > tolerance
        seam = int(past.sum(axis=0).argmin())  # cut the ring open where no bulge is split
        labels = np.roll(label(np.roll(past, -seam, axis=1), np.ones((3, 3)))[0], seam, axis=1)
        sizes = np.bincount(labels.ravel())
        depths = np.zeros(len(sizes))
        np.maximum.at(depths, labels[past], np.abs(unrolled.relief[past]))
        for number, (rows, _) in enumerate(find_objects(labels), 1):
            length = rows.stop - rows.start
            cable = length * side > 4 * bore.radius and sizes[number] < 2.5 * length
            if sizes[number] >= 2 and not cable:
                patches.append((depths[number], sign, rows, labels, number))
    patches.sort(key=lambda patch: -patch[0])
    measured = (
        _measure(bore, unrolled, sign, rows, labels[rows] == number, tolerance)
        for _, sign, rows, labels, number in patches[: 2 * MOST_BULGES]
    )
    return tuple(sorted(filter(None, measured), key=lambda bulge: -abs(bulge.depth))[:MOST_BULGES])


def _measure(
    bore: Bore, unrolled: Unrolled, sign: int, rows: slice, patch: Mask, tolerance: float
) -> Bulge | None:
    """From the points themselves, since a cell's median flattens a summit."""
    tasks.checkpoint()
    columns, side = len(unrolled.angle), unrolled.chainage[1] - unrolled.chainage[0]
    first, last = np.searchsorted(bore.local[:, 2], [rows.start * side, rows.stop * side])
    cells = (unrolled.cells[first:last] - rows.start * columns).clip(0, patch.size - 1)
    depths, relief = -sign * unrolled.offsets[first:last], -sign * unrolled.relief[rows]
    top = np.quantile(relief[patch], 0.95)
    agreed = patch.ravel()[cells] & (np.abs(depths - relief.ravel()[cells]) < 0.8 * top)
    if np.count_nonzero(agreed & (depths > tolerance)) < _FEWEST_POINTS / 2:
        return None
    upper = agreed & (relief.ravel()[cells] > 0.5 * top)
    chosen = upper if np.count_nonzero(upper) >= 10 * _FEWEST_POINTS else agreed
    local, depths = bore.local[first:last][chosen], depths[chosen]
    facing = unrolled.angle[np.where(patch, relief, 0).max(axis=0).argmax()]
    places = np.array([local[:, 2], (crown_angle(local) - facing + 180) % 360 - 180])
    chainage, angle, depth = _summit(places, depths)
    angle = (angle + facing + 180) % 360 - 180
    wall = ring_radius(bore.rings_at(chainage), np.radians(90 - angle))
    position = place_on_wall(bore, chainage, angle, wall - sign * depth)
    width = 2 * math.pi * bore.radius * patch.any(axis=0).mean()
    return Bulge(chainage, angle, position, sign * depth, len(patch) * side, width)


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
