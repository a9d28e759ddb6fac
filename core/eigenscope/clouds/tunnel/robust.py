"""Medians of cells, and linear fits that a minority of wild values cannot move."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Mask

MAD = 1.4826  # standard deviations of normal noise in its median absolute value
TUKEY = 4.685  # standard deviations at which Tukey's weight reaches 0


def quantiles(cells: Array, values: Floats, count: int, share: float = 0.5) -> tuple[Floats, Array]:
    """Of the finite `values` in each of `count` cells, NaN in an empty one; and the cells' sizes.

    One sort orders the cells and the values within each.

    >>> quantiles(np.array([0, 0, 0, 2]), np.array([1.0, 9, 2, 5]), 3)[0].round(6).tolist()
    [2.0, nan, 5.0]
    """
    span = 2.5 * np.abs(values).max(initial=1e-300)
    keys = np.append(np.sort(cells + values / span), np.nan)
    sizes = np.bincount(cells, minlength=count)
    place = sizes.cumsum() - sizes + share * np.maximum(sizes - 1, 0)
    middle = (keys[np.floor(place).astype(int)] + keys[np.ceil(place).astype(int)]) / 2
    return np.where(sizes > 0, (middle - np.arange(count)) * span, np.nan), sizes


def spread_rows(starts: Array, stops: Array, most: int) -> tuple[Array, Array]:
    """Up to `most` evenly spread rows from each range: the number of its range, and the row."""
    taken = np.minimum(stops - starts, most)
    owner = np.repeat(np.arange(len(taken)), taken)
    rank = np.arange(len(owner)) - (taken.cumsum() - taken)[owner]
    return owner, starts[owner] + rank * (stops - starts)[owner] // taken[owner]


def row_quantiles(values: Floats, share: float = 0.5) -> Floats:
    """Of each row, less its NaNs; NaN if that is all of it."""
    last = np.maximum(np.isfinite(values).sum(axis=1) - 1, 0)
    ordered, rows = np.sort(values, axis=1), np.arange(len(values))
    low, high = (ordered[rows, end(share * last).astype(int)] for end in (np.floor, np.ceil))
    return (low + high) / 2


def spread(values: Floats) -> float:
    """The standard deviation about 0 of the tight part of `values`, if that is a third or more."""
    sizes = np.abs(values.ravel())
    sizes = np.sort(sizes[np.isfinite(sizes)][:: 1 + sizes.size // 20_000])
    if not len(sizes):
        return 0.0
    deviation = sizes[len(sizes) // 4] / 0.3186  # the lower quartile of normal noise
    for _ in range(4):
        deviation = MAD * sizes[np.searchsorted(sizes, 3.5 * deviation, "right") // 2]
    return float(deviation)


def tukey(residuals: Floats, band: Floats | float) -> Floats:
    return np.maximum(1 - (residuals / band) ** 2, 0) ** 2


@dataclass(frozen=True, eq=False)
class RowFits:
    values: Floats  # (m, p)
    residuals: Floats  # (m, k)
    variances: Floats  # (m, p) of the values, for cells of unit variance


def fit_rows(cells: Floats, terms: Floats, finest: float) -> RowFits:
    """Each row of `cells` (m, k), less its NaNs, as a sum of `terms` (k, p).

    Least absolute deviations give the start, and Tukey's weights the end. Residuals below `finest`
    are taken as noise.
    """
    known, count = np.isfinite(cells), terms.shape[1]
    filled, weights = np.where(known, cells, 0), 1.0 * known
    products = (terms[:, :, None] * terms[:, None]).reshape(len(terms), -1)
    for turn in range(10):
        # The ridge leaves at 0 what a row cannot tell.
        normal = (weights @ products).reshape(-1, count, count) + 1e-6 * np.eye(count)
        values = np.linalg.solve(normal, ((weights * filled) @ terms)[..., None])[..., 0]
        residuals = cells - values @ terms.T
        noise = np.fmax(MAD * row_quantiles(np.abs(residuals)), finest)[:, None]
        misses = np.abs(filled - values @ terms.T)
        weights = noise / np.maximum(misses, noise) if turn < 6 else tukey(misses, TUKEY * noise)
        weights *= known
    variances = np.linalg.inv(normal).diagonal(axis1=1, axis2=2)
    return RowFits(np.asarray(values, float), residuals, np.asarray(variances, float))


def fit_majority(
    terms: Floats,
    values: Floats,
    share: float,
    finest: float,
    allowed: Callable[[Floats], Mask] | None = None,
) -> tuple[Floats, Mask]:
    """The sum of `terms` (k, p) that fits a `share` of `values` best, and all that agree with it.

    It is RANSAC scored by that quantile of the residuals, so it needs no threshold.
    """
    draws = np.random.default_rng(0).integers(len(values), size=(600, terms.shape[1]))
    tried = (np.linalg.pinv(terms[draws]) @ values[draws][..., None])[..., 0]
    misses = np.abs(tried @ terms.T - values)
    scores = row_quantiles(misses, share)
    if allowed is not None:
        scores[~allowed(tried)] += scores.max()
    agree = misses[scores.argmin()] <= max(scores.min(), finest)
    for _ in range(20):
        fit = np.linalg.lstsq(terms[agree], values[agree], rcond=None)[0]
        misses = np.abs(terms @ fit - values)
        agree = misses <= max(3 * np.sqrt(np.mean(misses[agree] ** 2)), finest)
    return fit, agree
