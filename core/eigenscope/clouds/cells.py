"""Points gathered into the cubes of a grid. Only occupied cubes cost memory."""

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Array, Floats
from eigenscope.kernels import kernel

_CHUNK = 1 << 20
_UPRIGHT = np.eye(3)


def cell_labels(points: Floats, size: float, axes: Floats = _UPRIGHT) -> tuple[Array, int]:
    """The cube of side `size` that each point lies in, numbered as met, and how many there are.

    The grid has a corner at the origin, and its edges along the rows of `axes`.

    >>> cell_labels(np.array([[0.1, 0, 0], [5, 0, 0], [0.9, 0, 0]]), 1.0)
    (array([0, 1, 0], dtype=int32), 2)
    """
    labels = np.empty(len(points), np.int32)
    table = np.zeros(1 << (len(points) * 3 // 2).bit_length(), np.int32)
    corners = np.empty((len(points), 3))
    count = 0
    for start in range(0, len(points), _CHUNK):
        tasks.checkpoint()
        part = slice(start, start + _CHUNK)
        count = _label(points[part], axes / size, table, corners, count, labels[part])
    return labels, count


def centroids(points: Floats, weights: Array, labels: Array, count: int) -> tuple[Floats, Array]:
    """The weighted mean (count, 3) and the total float32 weight of the points of each label."""
    means, totals = np.zeros((count, 3)), np.zeros(count, np.float32)
    _average(points, weights.astype(np.float32, copy=False), labels, means, totals)
    return means, totals


@kernel
def _label(
    points: Floats, axes: Floats, table: Array, corners: Floats, count: int, labels: Array
) -> int:
    """Look each cube up in an open hash `table`, which holds labels plus one."""
    last = len(table) - 1
    for i in range(len(points)):
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        a = np.floor(axes[0, 0] * x + axes[0, 1] * y + axes[0, 2] * z)
        b = np.floor(axes[1, 0] * x + axes[1, 1] * y + axes[1, 2] * z)
        c = np.floor(axes[2, 0] * x + axes[2, 1] * y + axes[2, 2] * z)
        slot = 0
        for value in (a, b, c):
            slot = (slot ^ np.float64(value + 0.0).view(np.int64)) * 0x2545F4914F6CDD1D
            slot ^= slot >> 32
        slot = (slot * 0x2545F4914F6CDD1D >> 24) & last
        while table[slot]:
            seen = table[slot] - 1
            if corners[seen, 0] == a and corners[seen, 1] == b and corners[seen, 2] == c:
                break
            slot = (slot + 1) & last
        if not table[slot]:
            corners[count, 0], corners[count, 1], corners[count, 2] = a, b, c
            count += 1
            table[slot] = count
        labels[i] = table[slot] - 1
    return count


@kernel
def _average(points: Floats, weights: Array, labels: Array, means: Floats, totals: Array) -> None:
    for i in range(len(points)):
        if weights[i] > 0:
            cell = labels[i]
            totals[cell] += weights[i]
            share = np.float64(weights[i]) / totals[cell]  # a running mean keeps every digit
            for c in range(3):
                means[cell, c] += share * (points[i, c] - means[cell, c])
