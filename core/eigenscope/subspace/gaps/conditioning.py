"""A Gaussian row's missing cells m, given its known ones o. With P the inverse of the covariance,

    E[x_m | x_o] = −P_mm⁻¹ P_mo x_o,    Cov[x_m | x_o] = P_mm⁻¹

so each row costs only a system as large as its gaps.
"""

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.runtime.kernels import kernel


def condition(rows: Floats, precision: Floats) -> Floats:
    """Fill the NaN in centred `rows` (n, d), in place. Returns their covariances' sum (d, d)."""
    doubt = np.zeros(precision.shape)
    _condition(rows, precision, doubt)
    return doubt + np.tril(doubt, -1).T


@kernel
def _condition(rows: Floats, precision: Floats, doubt: Floats) -> None:
    width = rows.shape[1]
    gaps, pull, inverse = np.empty(width, np.int64), np.empty(width), np.empty((width, width))
    column = np.empty(width)
    for row in range(len(rows)):
        count = 0
        for j in range(width):
            gaps[count] = j
            count += np.isnan(rows[row, j])
        for a in range(count):
            rows[row, gaps[a]] = 0.0
        for a in range(count):
            total = 0.0
            for j in range(width):
                total -= precision[gaps[a], j] * rows[row, j]
            pull[a] = total
        # P_mm⁻¹ grows by one row and column at a time, through Schur's complement.
        for a in range(count):
            rest = precision[gaps[a], gaps[a]]
            for b in range(a):
                total = 0.0
                for c in range(a):
                    total += inverse[b, c] * precision[gaps[a], gaps[c]]
                column[b] = total
                rest -= total * precision[gaps[a], gaps[b]]
            inverse[a, a] = pivot = 1.0 / rest
            for b in range(a):
                weight = column[b] * pivot
                inverse[a, b] = inverse[b, a] = -weight
                for c in range(a):
                    inverse[b, c] += weight * column[c]
        for a in range(count):
            total = 0.0
            for b in range(count):
                total += inverse[a, b] * pull[b]
            rows[row, gaps[a]] = total
            for b in range(a + 1):
                doubt[gaps[a], gaps[b]] += inverse[a, b]
