"""The deviations of columns in any units, and which of them are only rounding."""

import numpy as np
from numpy.typing import DTypeLike

from eigenscope.arrays import Array, Floats

# Spreadsheets keep 15 digits, and a sum of many terms loses one more.
_DOUBLE_ROUNDING = 1e-14


def rounding(dtype: DTypeLike) -> float:
    """The deviation, as a share of their size, that rounding gives numbers of this type."""
    own = float(np.finfo(dtype).eps) if np.dtype(dtype).kind == "f" else 0.0
    return max(own, _DOUBLE_ROUNDING)


def standardize(centred: Floats, freedom: Array | int, least: Floats) -> Floats:
    """Divide each column by its standard deviation, in place, and return the divisors.

    One whose deviation is at most `least` (d,) is constant: it becomes zero, and its divisor is 1.
    """
    size = np.maximum(centred.max(axis=0), -centred.min(axis=0))
    size[size == 0] = 1.0
    centred /= size  # so that no square overflows or underflows
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / np.maximum(freedom, 1))
    varies = size * deviation > least
    centred /= np.where(varies, deviation, np.inf)
    return np.where(varies, size * deviation, 1.0)
