"""A smooth line through the sections' centres, and the coordinates that it gives to space."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats
from eigenscope.consensus.models.plane import square_axes
from eigenscope.runtime.kernels import kernel

_NODES_PER_SIZE, _MOST_NODES = 16, 200_000
_OVERHANG = 3.0  # sizes by which the line runs on past its outermost centres
# Centres over which the line may bend. Fewer would follow single rings; more lose precision.
_REACHES = np.geomspace(0.8, 30, 12)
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
        cell = self.step * _NODES_PER_SIZE / 3
        while np.prod(sides // cell + 1) > _MOST_CELLS:
            cell *= 1.25
        grid = np.full((sides // cell + 1).astype(int), -1, np.int64)
        grid[tuple(((self.nodes - corner) // cell).astype(int).T)] = np.arange(len(self.nodes))
        nearest = distance_transform_edt(grid < 0, return_distances=False, return_indices=True)
        return grid[tuple(nearest)], corner, cell


def line_through(points: Floats, size: float) -> Centreline:
    """A cubic spline through two or more `points`, with its chainage 0 at the first."""
    from scipy.interpolate import CubicSpline

    along = distances_along(points)
    spline = CubicSpline(along, points - points[0])
    overhang = _OVERHANG * size
    if along[-1] > 3 * overhang:  # the ends of a loop must not overlap
        overhang = min(overhang, float(np.linalg.norm(points[-1] - points[0])) / 2)
    step = max(size / _NODES_PER_SIZE, along[-1] / _MOST_NODES)
    dense = np.arange(-overhang, along[-1] + overhang + step, step / 2)
    # A cubic soon runs wild beyond its data: from there, go straight on.
    held = dense.clip(0, along[-1])
    fine = spline(held) + (dense - held)[:, None] * spline(held, 1)
    length = distances_along(fine)
    chainage = np.arange(0, length[-1], step)
    nodes = np.column_stack([np.interp(chainage, length, axis) for axis in fine.T])
    tangents = np.gradient(nodes, axis=0)
    tangents /= np.linalg.norm(tangents, axis=1, keepdims=True)
    start = -float(np.interp(0, dense, length))
    return Centreline(nodes + points[0], _section_axes(tangents), step, start)


def distances_along(points: Floats) -> Floats:
    return np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())


def smooth_centres(centres: Floats, weights: Floats) -> Floats:
    """The stiffest course that explains evenly spaced `centres` (m, 3).

    `weights` are inverse variances, and 0 in a gap. Plan and height are smoothed apart, so that a
    curve leaves the grade straight.
    """
    offsets = centres - centres[0]
    parts = [_smoothed(offsets[:, axes], weights) for axes in (slice(2), slice(2, 3))]
    return centres[0] + np.hstack(parts)


def _smoothed(values: Floats, weights: Floats) -> Floats:
    """A line or a parabola if χ² allows, or else Whittaker's smoother of third differences."""
    from scipy.linalg import cho_solve_banded, cholesky_banded

    count, known = len(values), np.count_nonzero(weights)
    for degree in 1, 2:
        terms, roots = np.vander(np.linspace(-1, 1, count), degree + 1), np.sqrt(weights)[:, None]
        trend = terms @ np.linalg.lstsq(terms * roots, values * roots, rcond=None)[0]
        rest, free = values - trend, known - degree - 1
        misses = weights * (rest * rest).sum(axis=1)
        if free < 2 or (misses.sum() < free + 3 * np.sqrt(2 * free) and misses.max() < 16):
            return trend
    third, penalty = np.array([-1.0, 3, -3, 1]), np.zeros((4, count))
    for lag in range(4):
        penalty[lag, : count - lag] = np.convolve(
            np.ones(count - 3), third[lag:] * third[: 4 - lag]
        )

    def fit(reach: float) -> tuple[float, Floats]:
        """Less twice the log of the marginal likelihood, and the curve."""
        stiffness = np.median(weights[weights > 0]) * reach**6
        bands = stiffness * penalty
        bands[0] += weights
        factor = cholesky_banded(bands, lower=True)
        curve = cho_solve_banded((factor, True), weights[:, None] * rest)
        misfit = weights @ ((rest - curve) ** 2).sum(axis=1)
        misfit += stiffness * (np.diff(curve, 3, axis=0) ** 2).sum()
        return misfit + 2 * np.log(factor[0]).sum() - (count - 3) * np.log(stiffness), curve

    return trend + min(map(fit, _REACHES), key=lambda each: each[0])[1]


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
