"""Many models against many points, in blocks that stay in the processor's cache."""

from collections.abc import Callable
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Floats32
from eigenscope.consensus.estimator import Estimator
from eigenscope.runtime.kernels import simd_kernel
from eigenscope.runtime.threads import map_chunks

_BLOCK_POINTS = 1024
_BLOCK_RESIDUALS = 131_072


def tally(
    estimator: Estimator[Any],
    models: Floats,
    columns: Floats,
    size: int,
    add: Callable[[Floats32, Any], None],
    totals: Any,
) -> None:
    """Call `add(squares, totals of those models)` over `models` and the first `size` points."""
    group = min(len(models), _BLOCK_RESIDUALS // min(size, _BLOCK_POINTS))
    width = min(size, _BLOCK_RESIDUALS // group)

    def work(first: int, last: int) -> None:
        some, their_totals = models[first:last], totals[first:last]
        buffer = np.empty(len(some) * width, np.float32)
        for start in range(0, size, width):
            stop = min(start + width, size)
            squares = buffer[: len(some) * (stop - start)].reshape(len(some), -1)
            estimator.measure(some, columns, start, stop, squares)
            add(squares, their_totals)

    if group == len(models):
        work(0, group)
    else:
        map_chunks(work, len(models), group)


def count_and_gain(
    estimator: Estimator[Any], models: Floats, columns: Floats, size: int, threshold: float
) -> tuple[Floats, Floats]:
    """Per model, the inliers and the MSAC gain Σ max(0, 1 − r²/t²), which rewards closeness too."""
    totals = np.zeros((len(models), 2))
    limit = squared_limit(threshold)
    tally(estimator, models, columns, size, lambda squares, out: _add(squares, limit, out), totals)
    return totals[:, 0], totals[:, 1] / float(limit)


def squared_limit(threshold: float) -> np.float32:
    """The threshold as squared residuals are compared with it."""
    return np.float32(min(max(threshold, 1e-18), 1e15) ** 2)


@simd_kernel
def _add(squares: Floats32, limit: np.float32, totals: Floats) -> None:
    for model in range(len(squares)):
        count = total = np.float32(0)
        for i in range(squares.shape[1]):
            count += np.float32(squares[model, i] <= limit)
            total += max(np.float32(0), limit - squares[model, i])  # 0 for NaN too
        totals[model, 0] += count
        totals[model, 1] += total
