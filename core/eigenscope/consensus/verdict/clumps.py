"""A tight clump of points fits every model that passes through it, so it is evidence for none."""

from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.estimator import Estimator
from eigenscope.consensus.inliers import select
from eigenscope.consensus.subsample import PROBE_SIZE, Subsample

_MOSTLY = 0.75  # of the inliers. A Gaussian streak three times as long as wide has 0.68.
_FRINGE = 1.5  # thresholds cleared around a clump


def beyond_clump(
    estimator: Estimator[Any], model: Floats, subsample: Subsample, threshold: float
) -> Indices:
    """The subsample's rows, less the model's inliers' clump if they lie mostly in one place."""
    probe = np.ascontiguousarray(subsample.columns[:, :PROBE_SIZE])
    inliers = select(probe, estimator.squares(model, probe), threshold)[: estimator.coordinates]
    count = inliers.shape[1]
    if not inliers.size:
        return subsample.index
    ordered = np.sort(inliers)
    if max(row[3 * count // 4] - row[count // 4] for row in ordered) > 2 * threshold:
        return subsample.index  # the usual answer, found without measuring any distance
    middle = ordered[:, count // 2, None]
    if np.mean(np.linalg.norm(inliers - middle, axis=0) <= threshold) < _MOSTLY:
        return subsample.index
    reach = np.linalg.norm(subsample.columns[: estimator.coordinates] - middle, axis=0)
    return subsample.index[reach > _FRINGE * threshold]
