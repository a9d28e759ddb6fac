"""A table with gaps, as the scatter that its whole rows would be expected to have."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.subspace.gaps.covariance import Covariance, estimate_covariance
from eigenscope.subspace.gaps.factors import Factors, estimate_factors
from eigenscope.subspace.scaling import standardize

# A whole covariance costs each row d² a step, and the cube of its number of gaps. Beyond these,
# the factors are many times quicker, and there are so many columns that they are as accurate.
MOST_COLUMNS = 64
_MOST_GAPS = 24
# With under two rows a column, a whole covariance overfits. But so few columns have no few factors.
_FEW_COLUMNS = 16


@dataclass(frozen=True, eq=False)
class Completion:
    """The covariance is rootᵀ root + diag(lacking), of columns that were divided by `unit`."""

    mean: Floats  # (d,) in the table's own units
    unit: Floats  # (d,)
    root: Floats  # (r, d)
    lacking: Floats  # (d,)
    spread: Covariance | Factors  # fills the gaps of centred rows that were divided by `unit`


def complete(rows: Floats, least_spread: Floats) -> Completion:
    """`rows` (n, d) have NaN where cells are missing, and at least one known cell each.

    A column whose deviation is at most `least_spread` (d,) of its mean is constant.
    """
    missing = np.isnan(rows)
    length, width = rows.shape
    known = length - missing.sum(axis=0)
    origin = np.nan_to_num(rows[missing.argmin(axis=0), np.arange(width)])
    shifted = np.where(missing, 0.0, rows - origin)  # first, so that a constant is exactly zero
    shift = np.ones(length) @ shifted / known.clip(1)
    np.subtract(shifted, shift, out=shifted, where=~missing)
    unit = standardize(shifted, known - 1, least_spread * np.abs(origin + shift))
    missing &= shifted.any(axis=0)  # a constant or empty column has nothing to estimate
    gaps = missing.sum(axis=1, dtype=np.float64)
    spread: Covariance | Factors
    shown = length > width * (1 if width <= _FEW_COLUMNS else 2)
    if shown and width <= MOST_COLUMNS and np.mean(gaps**3) <= _MOST_GAPS**3:
        np.copyto(shifted, np.nan, where=missing)
        mean, spread = estimate_covariance(shifted, missing)
        root, lacking = spread.root(), np.zeros(width)
    else:
        mean, spread, lacking = estimate_factors(shifted, missing)
        root = shifted / np.sqrt(length - 1)
    return Completion(origin + shift + mean * unit, unit, root, lacking, spread)
