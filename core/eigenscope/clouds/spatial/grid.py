"""Points gathered into the cubes of a grid. Only occupied cubes cost memory."""

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.runtime import tasks
from eigenscope.runtime.kernels import kernel

_CHUNK = 1 << 20
_MIXER = 0x2545F4914F6CDD1D
_UPRIGHT = np.eye(3)


def cell_labels(points: Floats, size: float, axes: Floats = _UPRIGHT) -> tuple[Array, int]:
    """The cube of side `size` that each point lies in, numbered as met, and how many there are.

    The grid has a corner at the origin, and its edges along the rows of `axes`.

    >>> cell_labels(np.array([[0.1, 0, 0], [5, 0, 0], [0.9, 0, 0]]), 1.0)
    (array([0, 1, 0], dtype=int32), 2)
    """
    labels = np.empty(len(points), np.int32)
    table = np.zeros(1 << (len(points) * 3 // 2).bit_length(), np.int32)
    turn, count = tuple((axes / size).ravel().tolist()), 0
    for start in range(0, len(points), _CHUNK):
        tasks.checkpoint()
        count = _label(points[: start + _CHUNK], start, turn, table, count, labels)
    return labels, count


def centroids(points: Floats, weights: Array, labels: Array, count: int) -> tuple[Floats, Array]:
    """The weighted mean (count, 3) and the total float32 weight of the points of each label."""
    means, totals = np.zeros((count, 3)), np.zeros(count, np.float32)
    _average(points, weights.astype(np.float32, copy=False), labels, means, totals)
    return means, totals


@kernel
def _label(
    points: Floats, start: int, turn: tuple[float, ...], table: Array, count: int, labels: Array
) -> int:
    """Look each cube up in an open hash `table`, which holds its first point's row plus one."""
    last, before = len(table) - 1, (np.nan, np.nan, np.nan)
    for i in range(start, len(points)):
        cube, slot = _cube(turn, points[i, 0], points[i, 1], points[i, 2]), 0
        if cube == before:  # as it mostly is, in a tree's order
            labels[i] = labels[i - 1]
            continue
        before = cube
        for value in cube:
            slot = (slot ^ int(np.float64(value + 0.0).view(np.int64))) * _MIXER
            slot ^= slot >> 32
        slot = (slot * _MIXER >> 24) & last
        seen = table[slot] - 1
        while seen >= 0 and _cube(turn, points[seen, 0], points[seen, 1], points[seen, 2]) != cube:
            slot = (slot + 1) & last
            seen = table[slot] - 1
        if seen < 0:
            table[slot], labels[i] = i + 1, count
            count += 1
        else:
            labels[i] = labels[seen]
    return count


@kernel
def _cube(turn: tuple[float, ...], x: float, y: float, z: float) -> tuple[float, float, float]:
    return (
        np.floor(turn[0] * x + turn[1] * y + turn[2] * z),
        np.floor(turn[3] * x + turn[4] * y + turn[5] * z),
        np.floor(turn[6] * x + turn[7] * y + turn[8] * z),
    )


@kernel
def _average(points: Floats, weights: Array, labels: Array, means: Floats, totals: Array) -> None:
    for i in range(len(points)):
        if weights[i] > 0:
            cell = labels[i]
            totals[cell] += weights[i]
            share = np.float64(weights[i]) / totals[cell]  # a running mean keeps every digit
            for c in range(3):
                means[cell, c] += share * (points[i, c] - means[cell, c])
