"""A tight clump of points fits every model that passes through it, so it is evidence for none."""

from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.inliers import select
from eigenscope.consensus.pool import PROBE_SIZE, Pool
from eigenscope.consensus.shape import Shape

_MOSTLY = 0.75  # of the inliers. A Gaussian streak three times as long as wide has 0.68.
_FRINGE = 1.5  # thresholds cleared around a clump


def beyond_clump(shape: Shape[Any], model: Floats, pool: Pool, threshold: float) -> Indices:
    """The pool's rows, less the model's inliers' clump if they lie mostly in one place."""
    probe = np.ascontiguousarray(pool.columns[:, :PROBE_SIZE])
    inliers = select(probe, shape.squares(model, probe), threshold)[: shape.coordinates]
    count = inliers.shape[1]
    if not count:
        return pool.index
    ordered = np.sort(inliers)
    if max(row[3 * count // 4] - row[count // 4] for row in ordered) > 2 * threshold:
        return pool.index  # the usual answer, found without measuring any distance
    middle = ordered[:, count // 2, None]
    if np.mean(np.linalg.norm(inliers - middle, axis=0) <= threshold) < _MOSTLY:
        return pool.index
    reach = np.linalg.norm(pool.columns[: shape.coordinates] - middle, axis=0)
    return pool.index[reach > _FRINGE * threshold]
