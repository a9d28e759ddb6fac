"""A closed outline in the plane of a section, and where points lie against it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats, as_rows
from eigenscope.errors import InputError
from eigenscope.runtime.kernels import kernel
from eigenscope.text import tr

Shape = Literal["ellipse", "arch", "horseshoe", "box"]
_ARC = 181  # vertices in a half circle, which then keeps within 0.004% of its radius
MOST_VERTICES = 2000  # of a design; an index of this many takes a few hundredths of a second
_GRID = 64  # cells along each side of the index


@dataclass(frozen=True, eq=False)
class Outline:
    """It runs clockwise as seen facing up the chainage: up the left wall and down the right."""

    vertices: Floats  # (m, 2) right, up; the last joins the first

    @classmethod
    def of(cls, points: ArrayLike, name: str) -> "Outline":
        """From a user's vertices in either direction, closed or not."""
        vertices = as_rows(points, name, 2)
        vertices = vertices[~np.isnan(vertices).any(axis=1)]
        vertices = vertices[(vertices != np.roll(vertices, 1, axis=0)).any(axis=1)]
        if len(vertices) > MOST_VERTICES:
            vertices = cls(vertices).resampled(MOST_VERTICES).vertices
        area = cls(vertices).area if len(vertices) > 2 else 0.0
        if not area or _crosses_itself(vertices):
            message = tr("{name} must be one outline, in order, that does not cross itself.")
            raise InputError(message.format(name=name))
        return cls(np.ascontiguousarray(vertices if area > 0 else vertices[::-1]))

    @classmethod
    def circle(cls, radius: float) -> "Outline":
        return cls(radius * directions(np.linspace(-np.pi, np.pi, 360, endpoint=False)))

    @cached_property
    def closed(self) -> Floats:
        return np.vstack([self.vertices, self.vertices[:1]])

    @cached_property
    def arc(self) -> Floats:
        """The distance round to each of `closed`."""
        return np.append(0, np.hypot(*np.diff(self.closed, axis=0).T).cumsum())

    @property
    def girth(self) -> float:
        return float(self.arc[-1])

    @cached_property
    def _fans(self) -> Floats:
        (x, y), (next_x, next_y) = self.closed[:-1].T, self.closed[1:].T
        return (next_x * y - x * next_y) / 2

    @property
    def area(self) -> float:
        return float(self._fans.sum())

    @property
    def centroid(self) -> Floats:
        return self._fans @ (self.closed[:-1] + self.closed[1:]) / (3 * self.area)

    @property
    def size(self) -> float:
        """The radius of the circle of the same area. Every other length is scaled by it."""
        return float(np.sqrt(abs(self.area) / np.pi))

    def at(self, around: ArrayLike, offset: ArrayLike = 0.0) -> Floats:
        """The points (..., 2) that lie so far round, and so far outwards."""
        return self._on(around) + np.asarray(offset)[..., None] * self.normals(around)

    def normals(self, around: ArrayLike) -> Floats:
        """Outwards, from a chord long enough to bridge the jitter of learned vertices."""
        reach = self.girth / 200
        chord = self._on(np.add(around, reach)) - self._on(np.subtract(around, reach))
        return chord[..., ::-1] * [-1, 1] / np.linalg.norm(chord, axis=-1, keepdims=True)

    def middles(self, count: int) -> Floats:
        """How far round the middles of `count` equal sectors are."""
        return (np.arange(count) + 0.5) * self.girth / count

    def sectors(self, around: Array, count: int) -> Array:
        return (around * (count / self.girth)).astype(np.int64).clip(0, count - 1)

    def resampled(self, count: int) -> "Outline":
        return Outline(self._on(np.arange(count) * self.girth / count))

    def moved(self, shift: ArrayLike) -> "Outline":
        return Outline(self.vertices + np.asarray(shift))

    def measure(self, points: Array) -> tuple[Floats, Floats]:
        """For rows that start (right, up): the distance outwards, and how far round its foot is."""
        found = np.empty((2, len(points)))
        _measure(np.ascontiguousarray(points, float), *self._index, self.arc, found)
        return found[0], found[1]

    def _on(self, around: ArrayLike) -> Floats:
        wrapped = np.mod(around, self.girth)
        return np.stack([np.interp(wrapped, self.arc, axis) for axis in self.closed.T], axis=-1)

    @cached_property
    def _index(self) -> tuple[Floats, Floats, float, Array, Array]:
        """The edges, and a grid of which each cell lists those that may be nearest within it."""
        steps = np.diff(self.closed, axis=0)
        squares = np.maximum((steps * steps).sum(axis=1), 1e-300)
        normals = steps[:, ::-1] * [-1, 1] / np.sqrt(squares)[:, None]
        bisectors = normals + np.roll(normals, 1, axis=0)
        edges = np.column_stack([self.vertices, steps, 1 / squares, bisectors])
        low, high = self.vertices.min(axis=0), self.vertices.max(axis=0)
        cell = 1.5 * float((high - low).max()) / _GRID
        corner = (low + high - _GRID * cell) / 2
        starts, listed = np.zeros(_GRID**2 + 1, np.int64), np.empty(_GRID**2 * len(edges), np.int16)
        _list_edges(edges, corner, cell, np.empty(len(edges)), starts, listed)
        return edges, corner, cell, starts, listed[: starts[-1]].copy()


def standard_profile(shape: Shape, width: float, height: float) -> Floats:
    """Vertices (m, 2), with the origin in the middle of the floor, or of an ellipse.

    An arch is a half circle on upright walls; a horseshoe's walls are arcs of twice that radius.
    Where the height is less than half the width, the roof is flattened to fit.

    >>> round(Outline.of(standard_profile("arch", 5, 5), "profile").area, 2)
    22.32
    """
    half = width / 2
    if shape == "box":
        return np.array([[-half, 0], [-half, height], [half, height], [half, 0]])
    if shape == "ellipse":
        return Outline.circle(1.0).vertices * [half, height / 2]
    rise = min(half, height)
    roof = directions(np.linspace(-np.pi / 2, np.pi / 2, _ARC)) * [half, rise] + [0, height - rise]
    drops = np.linspace(0, height - rise, _ARC // 4 if shape == "horseshoe" else 2)[1:]
    bend = max(width, 2 * drops[-1]) if shape == "horseshoe" else np.inf
    inset = drops**2 / (bend + np.sqrt(bend**2 - drops**2))
    wall = np.column_stack([np.maximum(half - inset, half / 4), height - rise - drops])
    return np.vstack([wall[::-1] * [-1, 1], roof, wall])


def directions(angles: ArrayLike) -> Floats:
    """Unit vectors (..., 2) at angles in radians, clockwise from the crown."""
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1)


def crown_angle(local: Array) -> Floats:
    """Degrees clockwise from the crown, of rows that start (right, up)."""
    return np.degrees(np.arctan2(local[..., 0], local[..., 1]))


def _crosses_itself(vertices: Floats) -> bool:
    start = (vertices - vertices.mean(axis=0)) @ [1, 1j]
    step = np.roll(start, -1) - start
    sides = ((start - start[:, None]) * step[:, None].conj()).imag
    straddles = sides * np.roll(sides, -1, axis=1) < -1e-18 * np.abs(start).max() ** 4
    return bool((straddles & straddles.T).any())


@kernel
def _foot(edges: Floats, j: int, x: float, y: float) -> tuple[float, float]:
    """The squared distance from an edge, and the share of the way along it."""
    x, y = x - edges[j, 0], y - edges[j, 1]
    share = min(max((x * edges[j, 2] + y * edges[j, 3]) * edges[j, 4], 0.0), 1.0)
    return (x - share * edges[j, 2]) ** 2 + (y - share * edges[j, 3]) ** 2, share


@kernel
def _list_edges(
    edges: Floats, corner: Floats, cell: float, squares: Floats, starts: Array, listed: Array
) -> None:
    count = 0
    for place in range(_GRID * _GRID):
        x, y = corner[0] + (place // _GRID + 0.5) * cell, corner[1] + (place % _GRID + 0.5) * cell
        least = np.inf
        for j in range(len(edges)):
            squares[j] = _foot(edges, j, x, y)[0]
            least = min(least, squares[j])
        reach = (np.sqrt(least) + 1.415 * cell) ** 2  # a cell's diagonal
        for j in range(len(edges)):
            if squares[j] <= reach:
                listed[count] = j
                count += 1
        starts[place + 1] = count


@kernel
def _measure(
    points: Floats,
    edges: Floats,
    corner: Floats,
    cell: float,
    starts: Array,
    listed: Array,
    arc: Floats,
    found: Floats,
) -> None:
    for i in range(len(points)):
        x, y = points[i, 0], points[i, 1]
        if np.isnan(x + y):
            found[0, i] = found[1, i] = np.nan
            continue
        column, row = (x - corner[0]) / cell, (y - corner[1]) / cell
        gridded = 0 <= column < _GRID and 0 <= row < _GRID
        first, last = 0, len(edges)
        if gridded:
            place = int(column) * _GRID + int(row)
            first, last = starts[place], starts[place + 1]
        least, best = np.inf, 0
        for k in range(first, last):
            j = int(listed[k]) if gridded else k
            square = _foot(edges, j, x, y)[0]
            if square < least:
                least, best = square, j
        share = _foot(edges, best, x, y)[1]
        if 0 < share < 1:
            side = (y - edges[best, 1]) * edges[best, 2] - (x - edges[best, 0]) * edges[best, 3]
        else:  # at a vertex, only its bisector tells inside from outside
            j = (best + int(share)) % len(edges)
            side = (x - edges[j, 0]) * edges[j, 5] + (y - edges[j, 1]) * edges[j, 6]
        found[0, i] = np.sqrt(least) if side >= 0 else -np.sqrt(least)
        found[1, i] = arc[best] + share * (arc[best + 1] - arc[best])
