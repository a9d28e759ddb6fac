"""The mean and covariance of rows with gaps, by expectation-maximisation (EM).

E: each missing cell takes its expected value, given the known cells of its row.
M: the covariance is that of the completed rows, plus that of what the guesses cannot know:

    C = (Σ x̂ x̂ᵀ + Σ Cov[x | known cells]) / (n − 1)

Without the second sum, variances would shrink with every gap.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigenscope.arrays import Floats, Indices, Mask
from eigenscope.runtime import tasks, threads
from eigenscope.runtime.blas import single_threaded_blas
from eigenscope.text import tr

_SETTLED = 1e-3  # a step's largest relative change; the sampling error of a million rows
_MOST_STEPS = 200  # reached only along directions that hardly any row shows
_SAMPLE_ROWS = 10_000  # of a long table, on which the many early steps are taken
_LEAST_VARIANCE = 1e-10  # of standardised columns: the inverse keeps six digits
_CHUNK_CELLS = 1 << 16


@dataclass(frozen=True, eq=False)
class Covariance:
    """How d columns vary together, as seen in `count` rows."""

    matrix: Floats  # (d, d)
    count: int

    def fill(self, centred: Floats) -> Floats:
        """Replace the NaN in rows (n, d). Returns the sum of the guesses' covariances (d, d)."""
        from eigenscope.subspace.gaps.conditioning import condition  # loads numba

        return condition(centred, self.whitening @ self.whitening.T)

    @cached_property
    def whitening(self) -> Floats:
        """W (d, d), with W Wᵀ the inverse of the covariance under a weak prior."""
        deviation, variances, axes = self._spectrum()
        ridge = _ridge(variances, self.count - 1)
        return axes * np.sqrt((1 + ridge) / (variances + ridge)) / deviation[:, None]

    def root(self) -> Floats:
        """R (d, d) with RᵀR the covariance. It keeps the digits of columns in any units."""
        _, variances, axes = self._spectrum()
        return (axes * np.sqrt(variances)).T * np.sqrt(self.matrix.diagonal())

    def _spectrum(self) -> tuple[Floats, Floats, Floats]:
        """The deviations, and the eigenvalues and eigenvectors of the correlations."""
        deviation = np.sqrt(self.matrix.diagonal())
        deviation[deviation == 0] = 1.0
        correlations = self.matrix / np.outer(deviation, deviation)
        np.fill_diagonal(correlations, 1.0)
        variances, axes = np.linalg.eigh(correlations)
        return deviation, variances.clip(0), axes


def estimate_covariance(rows: Floats, missing: Mask) -> tuple[Floats, Covariance]:
    """The mean (d,) and the covariance of roughly standardised `rows` (n, d), NaN where missing."""
    mean, spread = np.zeros(rows.shape[1]), Covariance(np.eye(rows.shape[1]), len(rows))
    with single_threaded_blas():
        if len(rows) > 2 * _SAMPLE_ROWS:
            sample = _sample(missing)
            mean, spread = _iterate(rows[sample], missing[sample], mean, spread)
        return _iterate(rows, missing, mean, spread)


def _iterate(
    rows: Floats, missing: Mask, mean: Floats, spread: Covariance
) -> tuple[Floats, Covariance]:
    count, holed = len(rows), missing.any(axis=1)
    whole, partial = rows[~holed], rows[holed]
    whole_sums = whole.sum(axis=0), whole.T @ whole

    def expect(start: int, stop: int) -> tuple[Floats, Floats]:
        part = partial[start:stop] - mean
        doubt = spread.fill(part)
        part += mean
        return np.ones(len(part)) @ part, part.T @ part + doubt * (1 - 1 / count)

    for _ in range(_MOST_STEPS):
        tasks.progress(tr("Estimating the missing cells"))
        whitening, before = spread.whitening, spread.matrix
        parts = threads.map_chunks(expect, len(partial), _CHUNK_CELLS // rows.shape[1] + 1)
        total, products = (np.sum(terms, axis=0) for terms in zip(whole_sums, *parts, strict=True))
        mean = total / count
        spread = Covariance((products - np.outer(total, mean)) / (count - 1), count)
        change = whitening.T @ (spread.matrix - before) @ whitening
        if np.abs(np.linalg.eigvalsh(change)).max() < _SETTLED:
            break
    return mean, spread


def _ridge(variances: Floats, freedom: int) -> float:
    """What the prior adds to the correlations' diagonal: at most one row of unrelated columns.

    With few rows, chance relations among many columns would otherwise be taken for exact. The
    prior is an inverse Wishart with the likeliest scale, which falls to 0 where they are exact.
    """
    width, ridge = len(variances), 1 / freedom
    for _ in range(30):
        likeliest = width / (width + freedom) / np.mean(1 / (variances + ridge))
        if likeliest > 0.99 * ridge:
            break
        ridge = float(likeliest)
    return max(ridge, _LEAST_VARIANCE)


def _sample(missing: Mask) -> Indices:
    """Evenly spaced rows, and more of those that know a column which is mostly missing."""
    rows = np.arange(0, len(missing), len(missing) // _SAMPLE_ROWS)
    rare = np.flatnonzero(missing[rows].mean(axis=0) > 0.5)
    for column in rare:
        known = np.flatnonzero(~missing[:, column])
        rows = np.union1d(rows, known[:: 1 + len(known) * len(rare) // _SAMPLE_ROWS])
    return rows
