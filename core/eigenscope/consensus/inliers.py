"""One model against all the points: which are its inliers?"""

import math
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Floats32, Indices, Mask
from eigenscope.consensus.estimator import Estimator, Frame
from eigenscope.consensus.scoring import squared_limit
from eigenscope.runtime.kernels import kernel
from eigenscope.runtime.threads import map_chunks

_CHUNK = 16_384


def select(columns: Floats, squares: Floats32, threshold: float) -> Floats:
    """Those of `columns` (d, n) whose squared residuals are within the threshold."""
    limit = squared_limit(threshold)
    chosen = np.empty((len(columns), np.count_nonzero(squares <= limit)))
    _select(columns, squares, limit, chosen)
    return chosen


def gather_inliers(
    estimator: Estimator[Any],
    model: Floats,
    rows: Floats,
    index: Indices,
    frame: Frame,
    threshold: float,
) -> Floats:
    """The inliers among `rows[index]`, as columns in `frame`."""

    def work(start: int, stop: int) -> Floats:
        columns = frame.columns(rows, index[start:stop])
        return select(columns, estimator.squares(model, columns), threshold)

    return np.concatenate(map_chunks(work, len(index), _CHUNK), axis=1)


def classify(
    estimator: Estimator[Any],
    model: Floats,
    rows: Floats,
    index: Indices,
    frame: Frame,
    threshold: float,
) -> tuple[Mask, int, float]:
    """The mask (n,) of the rows in `index` within `threshold`, their number and their RMS."""
    inliers = np.zeros(len(rows), np.bool_)

    def work(start: int, stop: int) -> float:
        squares = estimator.squares(model, frame.columns(rows, index[start:stop]))
        return _mark(squares, squared_limit(threshold), index[start:stop], inliers)

    total = sum(map_chunks(work, len(index), _CHUNK))
    count = int(np.count_nonzero(inliers))
    return inliers, count, math.sqrt(total / max(count, 1))


@kernel
def _select(columns: Floats, squares: Floats32, limit: np.float32, chosen: Floats) -> None:
    # Every point is written and only an inlier moves the cursor: there is no branch to mispredict.
    places = np.empty(chosen.shape[1] + 1, np.uint64)
    cursor = np.uint64(0)
    for i in range(len(squares)):
        places[cursor] = i
        cursor += np.uint64(squares[i] <= limit)
    for axis in range(len(chosen)):
        for i in range(chosen.shape[1]):
            chosen[axis, i] = columns[axis, places[i]]


@kernel
def _mark(squares: Floats32, limit: np.float32, index: Indices, inliers: Mask) -> float:
    total = 0.0
    for i in range(len(squares)):
        inside = squares[i] <= limit
        inliers[np.uint64(index[i])] = inside
        total += float(min(limit, squares[i]) * np.float32(inside))
    return total
