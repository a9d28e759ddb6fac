"""How far a surface departs from its shape: measured at every point over it, and on a map."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, Floats32, Mask
from eigenscope.clouds.shapes.primitives import Primitive
from eigenscope.consensus.models.plane import leading_sign

_PER_CELL = 25  # points: their median has a quarter of the noise of one
_MOST_CELLS = 256  # along a side
_BANDS, _DEPTH = (
    10,
    0.02,
)  # a point is over a shape within so many bands, or this share of its width
_SUPPORTS = 16  # places along a straightedge at which it may rest


@dataclass(frozen=True, eq=False)
class Defect:
    place: Floats  # in the scan's coordinates
    on_map: Floats
    peak: float  # signed
    area: float


@dataclass(frozen=True, eq=False)
class Deviations:
    """Positive on a plane's normal side, and outside a round shape."""

    surface: Primitive
    distances: Floats32  # (n,) with NaN for the points that are not over the shape
    heights: Floats  # (rows, columns): the median of each cell of the unrolled shape, or NaN
    places: Floats  # (rows, columns, 3): the middle of each cell's points
    cell: float

    def share_within(self, tolerance: float) -> float:
        over = int(np.count_nonzero(~np.isnan(self.distances)))
        return int(np.count_nonzero(abs(self.distances) <= tolerance)) / max(over, 1)

    def defects(self, tolerance: float) -> list[Defect]:
        """The connected parts of the map beyond `tolerance`, worst first."""
        from scipy import ndimage

        found = []
        for sign in 1, -1:
            heights = np.nan_to_num(sign * self.heights)
            labels, count = ndimage.label(heights > tolerance, np.ones((3, 3)))
            areas = np.bincount(labels.ravel())[1:] * self.cell**2
            peaks = ndimage.maximum_position(heights, labels, np.arange(1, count + 1))
            for at, area in zip(peaks, areas.tolist(), strict=True):
                on_map = (np.array(at) + 0.5) * self.cell
                found.append(Defect(self.places[at], on_map, float(self.heights[at]), area))
        return sorted(found, key=lambda defect: -abs(defect.peak))

    def gap_under(self, length: float) -> float | None:
        """The widest gap between the supports of a straightedge, laid along or across a plane, or
        along a cylinder."""
        maps = {"plane": [self.heights, self.heights.T], "cylinder": [self.heights], "sphere": []}
        gaps = []
        for heights in maps[self.surface.kind]:
            count = len(heights)
            span = int(min(length / self.cell, count - 1))
            marks = np.unique(np.linspace(0, span, _SUPPORTS + 1).astype(int))[1:].tolist()
            for under, end in ((a, b) for a in marks for b in marks if a < b):
                first, last = heights[: count - end], heights[end:]
                gap = first + (last - first) * under / end - heights[under : count - end + under]
                gaps.append(np.fmax.reduce(gap, axis=None, initial=0))
        return float(max(gaps)) if gaps else None


def measure_deviations(points: Floats, surface: Primitive, elsewhere: Mask) -> Deviations:
    """Of all `points` (n, 3) over `surface`, less those that lie `elsewhere`, on other shapes."""
    local = (points - surface.origin) @ surface.axes.T
    distances = surface.model.distances(points)
    depth = max(_BANDS * surface.threshold, _DEPTH * float(np.median(surface.size)))
    depth = min(depth, max(surface.radius / 2, surface.threshold)) if surface.radius else depth
    outside = np.maximum(surface.box[0] - local, local - surface.box[1]) > surface.threshold
    bounded = {"plane": [0, 1], "cylinder": [2], "sphere": []}[surface.kind]
    over = (abs(distances) <= depth) & ~elsewhere & ~outside[:, bounded].any(axis=1)
    every = np.where(over, distances, np.nan).astype(np.float32)
    if not over.any():
        return Deviations(surface, every, np.full((1, 1), np.nan), np.zeros((1, 1, 3)), depth)
    flat, values = _unrolled(local[over], surface), distances[over]
    flat -= flat.min(axis=0)
    sides = flat.max(axis=0) + surface.threshold
    cell = max(math.sqrt(sides.prod() * _PER_CELL / len(flat)), sides.max() / _MOST_CELLS)
    shape = tuple((sides // cell).astype(int) + 1)
    cells = np.ravel_multi_index(tuple((flat // cell).astype(int).T), shape)
    counts = np.bincount(cells, minlength=math.prod(shape))
    values, starts = values[np.lexsort((values, cells))], np.cumsum(counts) - counts
    low, middle, high = (values.take(starts + counts * q // 4, mode="clip") for q in (1, 2, 3))
    # Whatever stands on the surface fills its cell's depth, as the surface itself does not.
    sound = (counts >= min(_PER_CELL // 5, counts.max())) & (high - low < depth / 4)
    sums = np.column_stack([np.bincount(cells, axis, len(counts)) for axis in local[over].T])
    places = (sums / np.maximum(counts, 1)[:, None]) @ surface.axes + surface.origin
    heights = np.where(sound, middle, np.nan).reshape(shape)
    return Deviations(surface, every, heights, places.reshape(*shape, 3), cell)


def _unrolled(local: Floats, surface: Primitive) -> Floats:
    """(m, 2): a plane as it is, a cylinder along and round, a sphere in Lambert's equal areas."""
    x, y, z = local.T
    y = y * np.sign(np.linalg.det(surface.axes))  # as seen from the positive side, not mirrored
    if surface.kind == "plane":
        return np.column_stack([x, y]) * leading_sign(surface.axes[0])
    if surface.kind == "cylinder":
        return np.column_stack([z, -surface.radius * np.arctan2(y, x)])
    chord = surface.radius * np.sqrt(abs(2 - 2 * z / np.linalg.norm(local, axis=1)))
    turn = np.arctan2(y, x)
    return np.column_stack([chord * np.cos(turn), chord * np.sin(turn)])


def tilt(surface: Primitive) -> float | None:
    """Out of level or out of plumb, whichever is nearer, in mm/m."""
    rise, run = abs(surface.axes[2, 2]), math.hypot(*surface.axes[2, :2])
    return None if surface.kind == "sphere" else float(1000 * min(rise, run) / max(rise, run))
