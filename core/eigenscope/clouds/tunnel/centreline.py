"""A smooth line through ring centres, and the coordinates that it gives to the space around it."""

import math
import warnings
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats
from eigenscope.consensus.models.plane import square_axes
from eigenscope.runtime.kernels import kernel

_NODES_PER_RADIUS = 16
_OVERHANG = 3.0  # radii by which the line runs on past its outermost centres
_WORST_MISS = 4.0  # standard errors
_MOST_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class Centreline:
    """Local coordinates are (right, up, chainage), as seen facing up the chainage."""

    nodes: Floats  # (m, 3) in world coordinates
    axes: Floats  # (m, 3, 3) rows: right, up, forward
    step: float  # between nodes
    start: float  # the chainage of the first node

    def place(self, chainage: ArrayLike, right: ArrayLike = 0.0, up: ArrayLike = 0.0) -> Floats:
        """World coordinates (..., 3) of local ones."""
        at = (np.asarray(chainage, float) - self.start) / self.step
        node = np.nan_to_num(at).clip(0, len(self.nodes) - 2).astype(np.int64)
        share = (at - node)[..., None]
        across, above = np.asarray(right)[..., None], np.asarray(up)[..., None]
        before, after = (
            self.nodes[i] + across * self.axes[i, 0] + above * self.axes[i, 1]
            for i in (node, node + 1)
        )
        return before + share * (after - before)

    def locate(self, points: Floats) -> Floats:
        """Local coordinates (n, 3) of C-ordered float64 world `points`."""
        local = np.empty((len(points), 3))
        _locate(points, self.nodes, self.axes, self.step, self.start, *self._lookup, local)
        return local

    def from_chainage(self, zero: float) -> "Centreline":
        """The same line, with its chainage counted from `zero`."""
        return replace(self, start=self.start - zero)

    @cached_property
    def _lookup(self) -> tuple[Array, Floats, float]:
        """A coarse grid that holds a nearby node for every place, its corner, and its cell size."""
        from scipy.ndimage import distance_transform_edt

        corner, sides = self.nodes.min(axis=0), np.ptp(self.nodes, axis=0)
        cell = self.step * _NODES_PER_RADIUS / 3
        while np.prod(sides // cell + 1) > _MOST_CELLS:
            cell *= 1.25
        grid = np.full((sides // cell + 1).astype(int), -1, np.int64)
        grid[tuple(((self.nodes - corner) // cell).astype(int).T)] = np.arange(len(self.nodes))
        nearest = distance_transform_edt(grid < 0, return_distances=False, return_indices=True)
        return grid[tuple(nearest)], corner, cell


def smooth_line(centres: Floats, errors: Floats, forward: Floats, radius: float) -> Centreline:
    """The stiffest line that passes the ordered `centres` (m, 3) within their standard `errors`.

    `forward` is the direction to take if there is only one centre.
    """
    origin = centres[0]
    offsets = centres - origin
    if len(centres) == 1:
        offsets, errors = np.array([offsets[0], radius * forward]), errors[[0, 0]]
    fine = _resample(offsets, errors, radius)
    length = np.append(0, np.linalg.norm(np.diff(fine, axis=0), axis=1).cumsum())
    step = radius / _NODES_PER_RADIUS
    chainage = np.arange(0, length[-1], step)
    nodes = np.column_stack([np.interp(chainage, length, axis) for axis in fine.T])
    tangents = np.gradient(nodes, axis=0)
    tangents /= np.linalg.norm(tangents, axis=1, keepdims=True)
    return Centreline(nodes + origin, _section_axes(tangents), step, 0.0)


def _resample(centres: Floats, errors: Floats, radius: float) -> Floats:
    """Close points on a straight line if that fits, or else on a smoothing spline."""
    from scipy.interpolate import splev, splprep

    along = np.append(0, np.linalg.norm(np.diff(centres, axis=0), axis=1).cumsum())
    overhang = _OVERHANG * radius
    if along[-1] > 3 * overhang:  # the ends of a loop must not overlap
        overhang = min(overhang, float(np.linalg.norm(centres[-1] - centres[0])) / 2)
    dense = np.arange(-overhang, along[-1] + overhang, radius / 64)
    allowed = 2.0 * len(centres)  # χ² expected of misses in two dimensions
    slope, base = np.polyfit(along, centres, 1, w=1 / errors)
    misses = np.linalg.norm(centres - base - along[:, None] * slope, axis=1) / errors
    straight = misses @ misses <= allowed and misses.max() <= _WORST_MISS
    if straight or len(centres) < 4 or along[-1] < radius:
        return base + dense[:, None] * slope
    weights = 1 / errors
    for _ in range(5):  # χ² is a sum: in a long line it would let one stretch go far astray
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)  # χ² need not be met exactly
            spline, _ = splprep(centres.T, weights, along, s=allowed)
        misses = np.linalg.norm(centres.T - splev(along, spline), axis=0) / errors
        if misses.max() <= _WORST_MISS:
            break
        weights = weights * np.maximum(2 * misses / _WORST_MISS, 1)
    # A cubic soon runs wild beyond its data: from there, go straight on.
    held = dense.clip(-radius / 4, along[-1] + radius / 4)
    return np.transpose(splev(held, spline) + (dense - held) * np.array(splev(held, spline, 1)))


def _section_axes(tangents: Floats) -> Floats:
    """Up follows gravity. From a steep stretch on, where that fails, it is carried along."""
    axes = square_axes(tangents)
    steep = np.flatnonzero(np.abs(tangents[:, 2]) > 0.9)
    for i in range(max(steep[0], 1), len(axes)) if len(steep) else ():
        up = axes[i - 1, 1] - tangents[i] * (axes[i - 1, 1] @ tangents[i])
        axes[i, 1] = up / math.sqrt(up @ up)
    axes[:, 0] = np.cross(tangents, axes[:, 1])
    return axes


@kernel
def _offset(points: Floats, i: int, nodes: Floats, axes: Floats, node: int, axis: int) -> float:
    return (
        (points[i, 0] - nodes[node, 0]) * axes[node, axis, 0]
        + (points[i, 1] - nodes[node, 1]) * axes[node, axis, 1]
        + (points[i, 2] - nodes[node, 2]) * axes[node, axis, 2]
    )


@kernel
def _apart(points: Floats, i: int, nodes: Floats, node: int) -> float:
    total = 0.0
    for axis in range(3):
        total += (points[i, axis] - nodes[node, axis]) ** 2
    return total


@kernel
def _cell(value: float, count: int) -> int:
    return int(min(value, count - 1.0)) if value > 0 else 0


@kernel
def _locate(
    points: Floats,
    nodes: Floats,
    axes: Floats,
    step: float,
    start: float,
    grid: Array,
    corner: Floats,
    cell: float,
    local: Floats,
) -> None:
    """Slide to the two section planes that enclose each point, and interpolate between them."""
    for i in range(len(points)):
        node = grid[
            _cell((points[i, 0] - corner[0]) / cell, grid.shape[0]),
            _cell((points[i, 1] - corner[1]) / cell, grid.shape[1]),
            _cell((points[i, 2] - corner[2]) / cell, grid.shape[2]),
        ]
        ahead = node = min(node, len(nodes) - 2)
        share = 0.0
        for _ in range(8):
            node = ahead
            past = _offset(points, i, nodes, axes, node, 2)
            share = past / max(past - _offset(points, i, nodes, axes, node + 1, 2), step / 8)
            ahead = _cell(node + share, len(nodes) - 1)
            if ahead == node and not 0 <= share <= 1:  # past an end: in a loop, try the other
                other = len(nodes) - 2 - node
                if _apart(points, i, nodes, other) < _apart(points, i, nodes, node):
                    ahead = other
            if ahead == node:
                break
        for axis in range(2):
            before = _offset(points, i, nodes, axes, node, axis)
            after = _offset(points, i, nodes, axes, node + 1, axis)
            local[i, axis] = before + min(max(share, 0.0), 1.0) * (after - before)
        local[i, 2] = start + (node + share) * step
