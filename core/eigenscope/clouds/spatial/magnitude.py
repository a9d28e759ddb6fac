"""The range of coordinates that the scan methods can compute with."""

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.errors import InputError
from eigenscope.text import tr

# Results are kept in single precision, which ends at 1e±38: this leaves room for a cloud's details.
_SMALLEST_SPAN, _FARTHEST = 1e-30, 1e30
_NO_DATA = 1e36  # files mark a missing value by the largest number that they can hold
_SAMPLE = 2000


def within_range(points: Floats) -> Floats:
    """`points` (n, 3), unless the bulk of them is too small or too far out for arithmetic.

    A point that is marked as missing, by 3.4e38 or 1.8e308, becomes NaN.
    """
    sample = points[detail_order(len(points), _SAMPLE)]
    sample = sample[~np.isnan(sample).any(axis=1)]
    if len(sample):
        low, high = np.quantile(sample, [0.1, 0.9], axis=0, method="nearest")
        if (reach := np.abs([low, high]).max()) > _FARTHEST:
            raise InputError(tr("The coordinates reach {size:.1e}; change their unit.", size=reach))
        if 0 < (span := (high - low).max()) < _SMALLEST_SPAN:
            raise InputError(tr("The points span only {size:.1e}; change their unit.", size=span))
    lowest, highest = (end.reduce(points, axis=None, initial=0) for end in (np.fmin, np.fmax))
    if max(-lowest, highest) > _NO_DATA:
        return np.where((np.abs(points) > _NO_DATA).any(axis=1, keepdims=True), np.nan, points)
    return points
