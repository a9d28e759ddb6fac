"""Whether a model's inliers lie on it, or on another surface that it only touches."""

import numpy as np

from eigenscope.arrays import Floats

JUDGED = 1000  # inliers; any prefix of them is a fair sample
FEWEST = 60
_STEEPEST = 0.08  # RMS slope of the residuals. A warped wall or an oval pipe has about 0.01.
_FIRST, _SECOND = np.triu_indices(3)


def bends_away(points: Floats, normals: Floats, residuals: Floats) -> bool:
    """Whether a quadratic along the model explains much of the `residuals` (n,), and is steep.

    `points` and the model's unit `normals` there are columns (3, n).
    """
    if len(residuals) < FEWEST:
        return False
    feet = points - normals * residuals
    feet -= feet.mean(axis=1, keepdims=True)
    size = np.abs(feet).max() + 1e-300
    feet /= size
    terms = np.vstack([np.ones(len(residuals)), feet, feet[_FIRST] * feet[_SECOND]])
    weights = np.linalg.lstsq(terms @ terms.T, terms @ residuals, rcond=1e-10)[0]
    form = np.zeros((3, 3))
    form[_FIRST, _SECOND] = weights[4:]
    slopes = (weights[1:4, None] + (form + form.T) @ feet) / size
    slopes -= normals * (normals * slopes).sum(axis=0)
    steep = (slopes**2).sum(axis=0).mean() > _STEEPEST**2
    return bool(steep and (weights @ terms).var() > 0.25 * residuals.var())
