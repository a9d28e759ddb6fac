"""PCA of a table as people have it: any size, any units, and with gaps. The method is in `pca`."""

from contextlib import nullcontext
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, as_count, as_rows, as_unchecked_rows
from eigenscope.errors import InputError
from eigenscope.runtime import tasks, threads
from eigenscope.runtime.blas import single_threaded_blas
from eigenscope.subspace.pca import eigen_axes, fix_signs, principal_axes
from eigenscope.text import tr

# A scatter matrix squares the data, so an eigenvalue this far below the first keeps only ten of
# its sixteen digits. Smaller ones come from an SVD.
_WELL_SCALED = 1e-6
_CHUNK_CELLS = 1 << 16


@dataclass(frozen=True)
class PCA:
    """The principal axes of a table of d columns."""

    mean: Floats  # (d,)
    scale: Floats  # (d,) what each centred column was divided by: ones unless standardised
    components: Floats  # (k, d) orthonormal rows, each with its largest entry positive
    variances: Floats  # (k,) along each component, largest first, with divisor n − 1
    total_variance: float  # of all d columns
    rows_left_out: int = 0  # because they had missing cells
    cells_filled: int = 0  # missing cells taken to be their column's mean

    @property
    def explained(self) -> Floats:
        """Each component's share of the total variance."""
        return self.variances / (self.total_variance or 1.0)

    def centre(self, values: ArrayLike) -> Floats:
        """Rows (n, d) centred and scaled as for the fit. A missing cell counts as the mean."""
        centred = as_rows(values, "values", len(self.mean)) - self.mean
        centred /= self.scale
        centred[np.isnan(centred)] = 0.0
        return centred

    def transform(self, values: ArrayLike) -> Floats:
        """The scores (n, k) of rows (n, d)."""
        return self.centre(values) @ self.components.T

    def inverse_transform(self, scores: ArrayLike) -> Floats:
        """Rows (n, d) rebuilt from their first m ≤ k scores (n, m), in the table's own units."""
        kept = as_rows(scores, "scores")
        check_count(kept.shape[1], len(self.components))
        return kept @ (self.components[: kept.shape[1]] * self.scale) + self.mean


def fit_pca(values: ArrayLike, components: int | None = None, standardize: bool = False) -> PCA:
    """Find the directions along which the rows of `values` (n, d) vary most.

    `components` is at most min(n, d), which None asks for. `standardize` first divides each column
    by its standard deviation; a constant column stays zero. Rows with missing cells (NaN) are left
    out of the fit, unless that would lose most rows: then the cells take their column's mean.

    >>> fit_pca([[0, 0], [3, 4], [6, 8]], components=1).components
    array([[0.6, 0.8]])
    """
    table = as_unchecked_rows(values, "values")
    if len(table) < 2 or table.shape[1] == 0:
        raise too_small()
    count = min(table.shape) if components is None else as_count(components, "components")
    with np.errstate(over="ignore", invalid="ignore"):
        # Most tables are clean, and the covariance shows at no cost whether this one is.
        if pca := _by_covariance(table, check_count(count, min(table.shape)), standardize):
            return pca
        least_rows = 2 if components is None else max(2, count)
        rows, filled = _without_gaps(as_rows(table, "values"), least_rows)
        count = min(rows.shape) if components is None else check_count(count, min(rows.shape))
        pca = None if rows is table else _by_covariance(rows, count, standardize)
        pca = pca or _by_centring(rows, count, standardize)
    return replace(pca, rows_left_out=len(table) - len(rows), cells_filled=filled)


def _by_covariance(rows: Floats, count: int, standardize: bool) -> PCA | None:
    """One pass over a tall table, with no copy of it. None if that is not accurate enough."""
    length, columns = rows.shape
    if length < columns:
        return None
    # Sums about a typical row keep survey digits, and are exactly zero for a constant column.
    origin = np.median(rows[:: 1 + length // 64], axis=0)
    step = min(length, max(_CHUNK_CELLS // columns, 8 * columns))
    origins, ones = np.tile(origin, (step, 1)), np.ones(step)

    def sums(start: int, stop: int) -> tuple[Floats, Floats]:
        with np.errstate(over="ignore", invalid="ignore"):
            shifted = rows[start:stop] - origins[: stop - start]
            return ones[: stop - start] @ shifted, shifted.T @ shifted

    with single_threaded_blas() if length > step else nullcontext():
        parts = threads.map_chunks(sums, length, step, tr("Finding the components"))
    total, products = (np.sum(terms, axis=0) for terms in zip(*parts, strict=True))
    shift = total / length
    covariance = (products - np.outer(total, shift)) / (length - 1)
    spread = covariance.diagonal()
    squarable = (
        np.isfinite(covariance).all() and (spread.min if standardize else spread.max)() > 1e-280
    )
    if not squarable or (shift**2 > 100 * spread).any():
        return None
    scale = np.sqrt(spread) if standardize else np.ones(columns)
    covariance = covariance / np.outer(scale, scale)
    axes, variances = eigen_axes(covariance, count)
    pca = PCA(origin + shift, scale, axes, variances, float(covariance.trace()))
    return pca if _well_scaled(variances) else None


def _by_centring(rows: Floats, count: int, standardize: bool) -> PCA:
    centred = rows - rows[0]  # first, so that a constant column is exactly zero
    shift = np.ones(len(rows)) @ centred / len(rows)
    centred -= shift
    scale = _standardize(centred) if standardize else np.ones(rows.shape[1])
    total = float(np.vdot(centred, centred)) / (len(rows) - 1)
    if not np.isfinite(total):
        raise InputError(tr("The values are too large to square. Rescale or standardise them."))
    if total < 1e-280 and centred.any():
        raise InputError(tr("The values are too small to square. Rescale or standardise them."))
    gram = principal_axes(centred, count) if count < len(rows) < rows.shape[1] else None
    axes, variances = gram if gram and _well_scaled(gram[1]) else _singular_axes(centred, count)
    return PCA(rows[0] + shift, scale, axes, variances, total)


def _well_scaled(variances: Floats) -> bool:
    return bool(variances[-1] > _WELL_SCALED * variances[0])


def _singular_axes(centred: Floats, count: int) -> tuple[Floats, Floats]:
    """The axes by SVD. A tall table first shrinks, chunk by chunk, to the R of its QR."""
    rows, columns = centred.shape
    step = max(_CHUNK_CELLS // columns, 8 * columns)
    factor = centred[:step]
    for start in range(step, rows, step):
        tasks.progress(tr("Finding the components"), start / rows)
        factor = np.asarray(np.linalg.qr(np.vstack([factor, centred[start : start + step]]), "r"))
    axes, singular, _ = np.linalg.svd(factor.T, full_matrices=False)  # faster when wide
    return fix_signs(axes.T[:count].copy()), singular[:count] ** 2 / (rows - 1)


def _without_gaps(table: Floats, least_rows: int) -> tuple[Floats, int]:
    """The rows to fit, free of NaN, and the number of cells that were filled in."""
    missing = np.isnan(table)
    if not missing.any():
        return table, 0
    present = ~missing.all(axis=1)
    # An empty column says nothing about any row.
    complete = present & ~missing[:, ~missing.all(axis=0)].any(axis=1)
    kept = complete if complete.sum() >= max(least_rows, present.sum() / 2) else present
    if kept.sum() < 2:
        raise too_small()
    table, missing = table[kept], missing[kept]
    first = np.nan_to_num(table[missing.argmin(axis=0), np.arange(table.shape[1])])
    means = first + np.nansum(table - first, axis=0) / np.maximum((~missing).sum(axis=0), 1)
    return np.where(missing, means, table), int(missing.sum())


def _standardize(centred: Floats) -> Floats:
    """Divide each column by its standard deviation, in place, and return the divisors."""
    size = np.abs(centred).max(axis=0)
    varies = size > 0
    size[~varies] = 1.0
    centred /= size  # so that no square overflows or underflows
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / (len(centred) - 1))
    deviation[~varies] = 1.0
    centred /= deviation
    return size * deviation


def check_count(count: int, most: int) -> int:
    if count > most:
        message = tr("These data have {most} components, not {count}.")
        raise InputError(message.format(most=most, count=count))
    return count


def too_small() -> InputError:
    return InputError(tr("PCA needs at least two rows and one column of numbers."))
