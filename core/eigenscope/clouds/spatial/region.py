"""Regions of space as flat tuples of numbers, so that a project file can hold them.

Each five numbers (nx, ny, nz, low, high) are a slab, low ≤ n·p ≤ high in world coordinates. A
region is what its slabs have in common, so adding two tuples intersects their regions.

An outline is what a lasso takes: a camera's 3 × 4 matrix by rows, then the corners x, y of a
polygon in its picture. The matrix takes a point to (x w, y w, w); ahead of the camera, w > 0.
"""

from collections.abc import Sequence

import numpy as np

from eigenscope.arrays import Floats, Mask
from eigenscope.errors import InputError
from eigenscope.runtime import tasks
from eigenscope.text import tr

Region = tuple[float, ...]
Outline = tuple[float, ...]


def slab(normal: Floats, low: float, high: float) -> Region:
    return tuple(float(value) for value in (*normal, low, high))


def inside(points: Floats, values: Sequence[float]) -> Mask:
    """Which of `points` (n, 3) lie in the region.

    >>> inside(np.array([[0.0, 0, 1], [0, 0, 3]]), (0, 0, 1, 0.5, 2)).tolist()
    [True, False]
    """
    if len(values) % 5:
        raise InputError(tr("A region needs five numbers for each pair of faces."))
    mask = np.ones(len(points), bool)
    for *normal, low, high in np.reshape(values, (-1, 5)):
        along = points @ np.array(normal, float)
        mask &= (along >= low) & (along <= high)
    return mask


def inside_outline(points: Floats, values: Sequence[float]) -> Mask:
    """Which of `points` (n, 3) are seen within the outline, by the even-odd rule."""
    if len(values) < 18 or len(values) % 2:
        raise InputError(tr("A lasso needs a camera's twelve numbers, and three corners or more."))
    matrix, corners = np.reshape(values[:12], (3, 4)), np.reshape(values[12:], (-1, 2))
    x, y, w = (points @ row[:3] + row[3] for row in matrix)
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    near = (w > 0) & (x >= left * w) & (x <= right * w) & (y >= top * w) & (y <= bottom * w)
    rows = np.flatnonzero(near)
    # In the order of y, the points that are level with an edge follow one another.
    rows = rows[np.argsort(y[rows] / w[rows])]
    x, y, odd = x[rows] / w[rows], y[rows] / w[rows], np.zeros(len(rows), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        tasks.checkpoint()
        if y0 != y1:
            level = slice(*np.searchsorted(y, sorted((y0, y1))))
            odd[level] ^= x[level] < x0 + (y[level] - y0) * ((x1 - x0) / (y1 - y0))
    near[rows] = odd
    return near
