"""Simplification by a voxel grid, with its size searched for so that the count is exact."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Indices
from eigenscope.clouds.spatial.grid import cell_labels, centroids
from eigenscope.runtime import tasks
from eigenscope.text import tr

_SLACK = 1.005  # the search stops when it has at most this many times the cells wanted
_TRIES = 40


@dataclass(frozen=True, eq=False)
class Voxels:
    points: Floats  # distinct

    def first(self, count: int) -> Indices:
        """The point nearest the centroid of each voxel. Spare voxels go, the emptiest first."""
        if count >= len(self.points):
            return np.arange(len(self.points))
        labels, cells = grid_of(self.points, count)
        means, sizes = centroids(self.points, np.ones(len(labels), np.float32), labels, cells)
        offsets = self.points - means.take(labels, axis=0)
        squares, least = np.vecdot(offsets, offsets), np.full(cells, np.inf)
        np.minimum.at(least, labels, squares)
        central = np.flatnonzero(squares == least[labels])
        chosen = np.full(cells, len(labels))
        np.minimum.at(chosen, labels[central], central)
        return chosen[np.argsort(-sizes, kind="stable")[:count]]


def grid_of(points: Floats, cells: int) -> tuple[Array, int]:
    """Each point's cube, and the number of cubes, in a grid with just `cells` or more occupied.

    >>> grid_of(np.mgrid[:8, :8, :1].reshape(3, -1).T * 1.0, 16)[1]
    16
    """
    offsets = points - points.min(axis=0)
    low, high = np.quantile(offsets[:: 1 + len(points) // 4096], [0.05, 0.95], axis=0)
    size = float((high - low).max() or offsets.max()) / math.sqrt(cells)
    best = np.arange(len(points), dtype=np.int32), len(points)
    fine, coarse = 0.0, math.inf
    for attempt in range(_TRIES):
        tasks.progress(tr("Sizing the grid"))
        labels, found = cell_labels(offsets, size)
        if found >= cells:
            fine, best = size, (labels, found) if found < best[1] else best
        else:
            coarse = size
        if best[1] <= cells * _SLACK + 1 or coarse < fine * 1.001:
            break
        # On a surface the count goes as 1 / size². If that fails to close in, bisect.
        size *= (found / (cells * math.sqrt(_SLACK))) ** (0.5 if attempt < 4 else 2)
        if fine and coarse < math.inf and (attempt > 3 or not fine < size < coarse):
            size = math.sqrt(fine * coarse)
    return best
