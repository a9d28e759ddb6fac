"""Gaps in a table too wide for its whole covariance: a few factors, and noise in each cell.

In turn, the leading components of the completed table are found, and the missing cells are rebuilt
from them. Each is first shrunk by as much as noise has added to it, so that one which noise alone
could have made has no say. With γ = d/n and noise σ², a component of variance λ keeps the share

    w = √((λ − λ₊)(λ − λ₋)) / λ,    λ± = σ²(1 ± √γ)²,    or 0 below λ₊
"""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, Mask
from eigenscope.runtime import tasks
from eigenscope.text import tr

_MOST_FACTORS = 40  # what lies beyond counts as noise; a step's cost grows with their number
_SETTLED = 1e-2  # a step's root-mean-square change of the guesses, in deviations of the noise
_MOST_STEPS = 100  # twice what a table with no noise needs
# The noise falls no faster than this, or spare factors would learn the errors of early guesses.
_COOLING = 0.7
_LEAST_NOISE = 1e-8  # of a standardised column's variance; it keeps a row's system solvable
_SOLVED = 1e-16  # the share of its squared residual at which a row's system counts as solved


@dataclass(frozen=True, eq=False)
class Factors:
    """Centred rows are scores on a few orthogonal axes, plus noise."""

    axes: Floats  # (k, d); the square of each one's length is its share w

    def fill(self, centred: Floats) -> None:
        """Replace the NaN in rows (n, d) by what the scores that suit the known cells give."""
        missing, axes = np.isnan(centred), self.axes
        # Conjugate gradients on (I − A_m A_mᵀ) z = A_o x_o, for all rows at once.
        residual = np.where(missing, 0.0, centred) @ axes.T
        scores, direction = np.zeros(residual.shape), residual.copy()
        size = first = np.vecdot(residual, residual)
        for _ in range(2 * len(axes)):
            if not (busy := size > _SOLVED * first).any():
                break
            image = direction - (direction @ axes * missing) @ axes.T
            step = busy * size / np.where(busy, np.vecdot(direction, image), 1.0)
            scores += step[:, None] * direction
            residual -= step[:, None] * image
            size, before = np.vecdot(residual, residual), np.where(busy, size, 1.0)
            direction = residual + (busy * size / before)[:, None] * direction
        np.copyto(centred, scores @ axes, where=missing)


def factors_of(axes: Floats, variances: Floats, total: float, length: int) -> Factors:
    """From the first principal axes of `length` whole rows, whose variances sum to `total`."""
    width = axes.shape[1]
    count = min(len(axes), _factor_count((length - 1) * width, length, width))
    left = (total - variances[:count].sum()) / max(width - count, 1)
    noise = max(left * (length - 1) / max(length - 1 - count, 1), _LEAST_NOISE * total / width)
    return _factors(axes[:count], _shares(variances[:count], noise or 1.0, length, width))


def estimate_factors(rows: Floats, missing: Mask) -> tuple[Floats, Factors, Floats]:
    """Complete and centre standardised `rows` (n, d) in place.

    Returns the mean that was taken out, the factors, and the variance that the guesses lack in
    each column (d,).
    """
    length, width = rows.shape
    cells = np.flatnonzero(missing)
    rows.put(cells, 0.0)
    gaps, ones = missing.sum(axis=0), np.ones(length)
    freedom = max(rows.size - len(cells) - width, 1)
    count = _factor_count(freedom, length, width)
    scores = rows @ np.random.default_rng(0).normal(size=(width, count))
    mean, noise, first, rebuilt = np.zeros(width), 1.0, 0.0, np.empty(rows.shape)
    for _ in range(_MOST_STEPS):
        tasks.progress(tr("Estimating the missing cells"))
        scores, axes, variances = _power_step(rows, scores)
        # Only the known cells bring noise into the completed table.
        shares = _shares(variances, noise * (1 - len(cells) / rows.size), length, width)
        np.matmul(scores * shares, axes, out=rebuilt)
        guesses = rebuilt.take(cells)
        moved = np.sum((guesses - rows.take(cells)) ** 2)
        rows.put(cells, guesses)
        rebuilt -= rows
        errors = np.einsum("ij,ij->j", rebuilt, rebuilt)
        used = min(shares.sum() * (length + width - shares.sum()) / freedom, 0.5)
        measured = max(errors.sum() / (freedom * (1 - used)), _LEAST_NOISE)
        shift = ones @ rows / length
        rows -= shift
        mean += shift
        found = abs(variances.max() - first) <= _SETTLED**2 * first and measured > _COOLING * noise
        if found and moved <= _SETTLED**2 * noise * len(cells):
            break
        noise, first = max(measured, _COOLING * noise), variances.max()
    lacking = errors / np.maximum(length - gaps - 1, 1) / (1 - used) ** 2 * gaps / length
    return mean, _factors(axes, shares), lacking


def _factor_count(freedom: int, length: int, width: int) -> int:
    """As many as leave half of the known cells to measure the noise by."""
    return min(_MOST_FACTORS, max(1, freedom // (2 * (length + width))))


def _factors(axes: Floats, shares: Floats) -> Factors:
    return Factors((axes * np.sqrt(shares)[:, None])[shares > 0])


def _shares(variances: Floats, noise: float, length: int, width: int) -> Floats:
    low, high = noise * (1 + np.array([-1, 1]) * np.sqrt(width / (length - 1))) ** 2
    above = np.maximum(variances, high)
    return np.sqrt((1 - high / above) * (1 - low / above))


def _power_step(rows: Floats, scores: Floats) -> tuple[Floats, Floats, Floats]:
    """Scores (n, k), axes (k, d) and variances one step of subspace iteration nearer the first."""
    axes = np.linalg.qr((np.linalg.qr(scores)[0].T @ rows).T)[0].T
    scores = rows @ axes.T
    scatter, turn = np.linalg.eigh(scores.T @ scores)
    return scores @ turn, turn.T @ axes, scatter.clip(0) / (len(rows) - 1)
