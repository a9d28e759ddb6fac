"""Regions of space as flat tuples of numbers, so that a project file can hold them.

Each five numbers (nx, ny, nz, low, high) are a slab, low ≤ n·p ≤ high in world coordinates. A
region is what its slabs have in common, so adding two tuples intersects their regions.
"""

from collections.abc import Sequence

import numpy as np

from eigenscope.arrays import Floats, Mask
from eigenscope.errors import InputError
from eigenscope.text import tr

Region = tuple[float, ...]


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
