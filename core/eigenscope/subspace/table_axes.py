"""A table's principal axes by the quickest route that keeps their digits."""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, Mask
from eigenscope.errors import InputError
from eigenscope.runtime import tasks, threads
from eigenscope.runtime.blas import single_threaded_blas
from eigenscope.subspace.gaps.completion import MOST_COLUMNS, complete
from eigenscope.subspace.gaps.covariance import Covariance
from eigenscope.subspace.gaps.factors import Factors, factors_of
from eigenscope.subspace.pca import eigen_axes, fix_signs, principal_axes
from eigenscope.subspace.scaling import standardize
from eigenscope.text import tr

# A scatter matrix squares the data, so an eigenvalue this far below the first keeps only ten of
# its sixteen digits. Smaller ones come from an SVD.
_WELL_SCALED = 1e-6
_TINY = 1e-280  # a variance below it has lost digits to underflow
_CHUNK_CELLS = 1 << 16


@dataclass(frozen=True, eq=False)
class Axes:
    mean: Floats
    scale: Floats
    components: Floats
    variances: Floats
    total_variance: float
    constant: Mask
    unit: Floats  # (d,) of the centred columns in which `spread` fills gaps
    spread: Covariance | Factors


def by_covariance(rows: Floats, count: int, scaled: bool, rounding: Floats) -> Axes | None:
    """One pass over a tall table, with no copy of it. None if that is not accurate enough."""
    length, columns = rows.shape
    if length < columns:
        return None
    # Sums about a typical row keep survey digits, and are exactly zero for a constant column.
    origin = np.median(rows[:: 1 + length // 64], axis=0)
    if np.isnan(origin).any():
        return None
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
    spread = covariance.diagonal().copy()
    squarable = np.isfinite(covariance).all() and (spread.min if scaled else spread.max)() > _TINY
    if not squarable or (shift**2 > 100 * spread).any():
        return None
    constant = np.sqrt(spread) <= rounding * np.abs(origin)
    covariance[constant] = covariance[:, constant] = 0.0
    scale = np.where(constant | (not scaled), 1.0, np.sqrt(spread))
    covariance /= np.outer(scale, scale)
    axes, variances = eigen_axes(covariance, count)
    if not _well_scaled(variances):
        return None
    variance = float(covariance.trace())
    filler: Covariance | Factors = Covariance(covariance, length)
    if columns > MOST_COLUMNS:
        filler = factors_of(axes, variances, variance, length)
    return Axes(origin + shift, scale, axes, variances, variance, constant, scale, filler)


def by_centring(rows: Floats, count: int, scaled: bool, rounding: Floats) -> Axes:
    length, columns = rows.shape
    centred = rows - rows[0]  # first, so that a constant column is exactly zero
    shift = np.ones(length) @ centred / length
    centred -= shift
    mean = rows[0] + shift
    least = rounding * np.abs(mean)
    scale = standardize(centred, length - 1, least) if scaled else np.ones(columns)
    variance = np.einsum("ij,ij->j", centred, centred) / (length - 1)
    _require_squarable(variance.sum(), centred)
    constant = np.sqrt(variance) <= least / scale
    centred[:, constant] = 0.0
    total = float(variance[~constant].sum())
    axes, scatter = _root_axes(centred, count)
    variances = scatter / (length - 1)
    filler: Covariance | Factors = factors_of(axes, variances, total, length)
    if columns < length and columns <= MOST_COLUMNS:
        filler = Covariance(centred.T @ centred / (length - 1), length)
    return Axes(mean, scale, axes, variances, total, constant, scale, filler)


def by_completion(rows: Floats, count: int, scaled: bool, rounding: Floats) -> Axes:
    """For rows with gaps."""
    found = complete(rows, rounding)
    deviation = np.sqrt(np.einsum("ij,ij->j", found.root, found.root) + found.lacking)
    constant = deviation == 0
    scale = np.where(constant | (not scaled), 1.0, found.unit * deviation)
    root, lacking = found.root * (found.unit / scale), found.lacking * (found.unit / scale) ** 2
    total = float(np.vdot(root, root) + lacking.sum())
    _require_squarable(total, root)
    rank = min(len(rows) - 1, rows.shape[1])
    axes, variances = _root_axes(root, max(count, rank))
    # What the guesses lack goes to each axis as it weighs the columns. The rest lies outside all
    # the axes of a wide table, whose whole rows would have spread it evenly over them.
    added = axes[:rank] ** 2 @ lacking
    variances[:rank] += added + max(lacking.sum() - added.sum(), 0) / rank
    order = np.argsort(-variances, kind="stable")[:count]
    return Axes(
        found.mean, scale, axes[order], variances[order], total, constant, found.unit, found.spread
    )


def _require_squarable(total: float, centred: Floats) -> None:
    if not np.isfinite(total):
        raise InputError(tr("The values are too large to square. Rescale or standardise them."))
    if total < _TINY and centred.any():
        raise InputError(tr("The values are too small to square. Rescale or standardise them."))


def _well_scaled(variances: Floats) -> bool:
    return bool(variances[-1] > _WELL_SCALED * variances[0])


def _root_axes(root: Floats, count: int) -> tuple[Floats, Floats]:
    """The first eigenvectors and eigenvalues of rootᵀ root."""
    rows, columns = root.shape
    if count < rows < columns:
        axes, variances = principal_axes(root, count)
        if _well_scaled(variances):
            return axes, variances * (rows - 1)
    # A tall table first shrinks, chunk by chunk, to the R of its QR.
    step = max(_CHUNK_CELLS // columns, 8 * columns)
    factor = root[:step]
    for start in range(step, rows, step):
        tasks.progress(tr("Finding the components"), start / rows)
        factor = np.asarray(np.linalg.qr(np.vstack([factor, root[start : start + step]]), "r"))
    axes, singular, _ = np.linalg.svd(factor.T, full_matrices=False)  # faster when wide
    return fix_signs(axes.T[:count].copy()), singular[:count] ** 2
