"""Too many 2-D points to draw one by one, as a picture of their density."""

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.runtime.kernels import kernel

_FAINTEST = 0.25  # the opacity of a lone point, which must stay in sight


def density_picture(
    xy: Floats, labels: Array, colors: Array, corners: Floats, size: tuple[int, int]
) -> tuple[Array, int]:
    """An RGBA picture, `size` = (rows, columns), and the number of points in it.

    `labels` (n,) index `colors` (k, 3). `corners` (2, 2) are the low and high corner; row 0 is low.
    """
    sums = np.zeros((*size, 4), np.float32)
    weights = np.column_stack([colors, np.ones(len(colors))]).astype(np.float32)
    points = np.require(xy, np.float64, ["C", "W"])
    _accumulate(points, np.require(labels, np.uint8, ["C", "W"]), weights, corners, sums)
    counts = sums[..., 3:].copy()
    sums /= np.maximum(counts, 1)
    depth = ((counts - 1).clip(0) / max(counts.max() - 1, 1)) ** 0.7
    sums[..., 3:] *= 255 * (_FAINTEST + (1 - _FAINTEST) * depth)
    return sums.astype(np.uint8), int(counts.sum())


@kernel
def _accumulate(xy: Floats, labels: Array, weights: Array, corners: Floats, sums: Array) -> None:
    rows, columns = sums.shape[:2]
    left, bottom = corners[0, 0], corners[0, 1]
    across, up = columns / (corners[1, 0] - left), rows / (corners[1, 1] - bottom)
    for i in range(len(xy)):
        column, row = (xy[i, 0] - left) * across, (xy[i, 1] - bottom) * up
        if 0 <= column < columns and 0 <= row < rows:
            for channel in range(4):
                sums[np.uint64(row), np.uint64(column), channel] += weights[labels[i], channel]
