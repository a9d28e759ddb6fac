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
    gaps, pull = np.empty(width, np.int64), np.empty(width)
    lower, inverse = np.empty((width, width)), np.empty((width, width))
    for row in range(len(rows)):
        count = 0
        for j in range(width):
            gaps[count] = j
            count += np.isnan(rows[row, j])
        for a in range(count):
            rows[row, gaps[a]] = 0.0
        # P_mm = L Lᵀ, a row at a time. The diagonal of `lower` holds reciprocals.
        for a in range(count):
            for b in range(a + 1):
                total = precision[gaps[a], gaps[b]]
                for c in range(b):
                    total -= lower[a, c] * lower[b, c]
                lower[a, b] = total * lower[b, b] if b < a else 1.0 / np.sqrt(total)
        # Forward substitution gives −L⁻¹ P_mo x_o, and L⁻¹ itself.
        for a in range(count):
            total = 0.0
            for j in range(width):
                total -= precision[gaps[a], j] * rows[row, j]
            for c in range(a):
                total -= lower[a, c] * pull[c]
            pull[a], inverse[a, a] = total * lower[a, a], lower[a, a]
            for b in range(a):
                total = 0.0
                for c in range(b, a):
                    total -= lower[a, c] * inverse[c, b]
                inverse[a, b] = total * lower[a, a]
        for a in range(count - 1, -1, -1):
            total = pull[a]
            for c in range(a + 1, count):
                total -= lower[c, a] * rows[row, gaps[c]]
            rows[row, gaps[a]] = total * lower[a, a]
            for b in range(a + 1):
                total = 0.0
                for c in range(a, count):
                    total += inverse[c, a] * inverse[c, b]
                doubt[gaps[a], gaps[b]] += total
