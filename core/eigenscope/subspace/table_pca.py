"""PCA of a table as people have it: any size, any units, and with gaps. The method is in `pca`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, Mask, as_count, as_rows, as_unchecked_rows
from eigenscope.display import Displayed, Grid
from eigenscope.errors import InputError
from eigenscope.frames import named_columns, split_columns
from eigenscope.runtime import threads
from eigenscope.runtime.blas import single_threaded_blas
from eigenscope.subspace.gaps.covariance import Covariance
from eigenscope.subspace.gaps.factors import Factors
from eigenscope.subspace.identifiers import is_named_identifier
from eigenscope.subspace.scaling import rounding
from eigenscope.subspace.table_axes import by_centring, by_completion, by_covariance
from eigenscope.text import tr

_CHUNK_CELLS = 1 << 17


@dataclass(frozen=True)
class PCA(Displayed):
    """The principal axes of a table of d columns."""

    mean: Floats  # (d,)
    scale: Floats  # (d,) what each centred column was divided by: ones unless standardised
    components: Floats  # (k, d) orthonormal rows, each with its largest entry positive
    variances: Floats  # (k,) along each component, largest first, with divisor n − 1
    total_variance: float  # of all d columns
    constant: Mask  # (d,) the columns that vary by no more than rounding
    _unit: Floats = field(repr=False)
    _spread: Covariance | Factors = field(repr=False)  # of centred columns, divided by `_unit`
    names: tuple[str, ...] = ()  # (d,) if the table had them
    columns_left_out: tuple[str, ...] = ()  # text, dates and identifiers
    rows_left_out: int = 0  # because they had no known cell
    cells_filled: int = 0  # missing cells, estimated from the rest of their row

    @property
    def explained(self) -> Floats:
        """Each component's share of the total variance."""
        return self.variances / (self.total_variance or 1.0)

    def complete(self, values: ArrayLike) -> Floats:
        """Rows (n, d) in which each missing cell has its likeliest value, given the known ones.

        Columns that have names are found by name, here and in `centre` and `transform`.
        """
        rows = self._rows(values)
        missing = np.isnan(rows)
        if not missing.any():
            return rows
        rows, holed = rows.copy(), np.flatnonzero(missing.any(axis=1))

        def fill(start: int, stop: int) -> None:
            at = holed[start:stop]
            centred = (rows[at] - self.mean) / self._unit
            self._spread.fill(centred)
            rows[at] = np.where(missing[at], centred * self._unit + self.mean, rows[at])

        with single_threaded_blas():
            chunk = 1 + _CHUNK_CELLS // len(self.mean)
            threads.map_chunks(fill, len(holed), chunk, tr("Estimating the missing cells"))
        return rows

    def centre(self, values: ArrayLike) -> Floats:
        """Rows (n, d) completed, centred and scaled as for the fit."""
        centred = self.complete(values) - self.mean
        centred /= self.scale
        return centred

    def transform(self, values: ArrayLike) -> Floats:
        """The scores (n, k) of rows (n, d). A row with gaps is scored from its known cells."""
        return self.centre(values) @ self.components.T

    def inverse_transform(self, scores: ArrayLike) -> Floats:
        """Rows (n, d) rebuilt from their first m ≤ k scores (n, m), in the table's own units."""
        kept = as_rows(scores, "scores")
        check_count(kept.shape[1], len(self.components))
        return kept @ (self.components[: kept.shape[1]] * self.scale) + self.mean

    def _rows(self, values: Any) -> Floats:
        if self.names and (named := named_columns(values)) is not None:
            if absent := [name for name in self.names if name not in named]:
                message = tr("These columns of the fit are missing: {names}.")
                raise InputError(message.format(names=", ".join(absent[:30])))
            values = {name: named[name] for name in self.names}
        return as_rows(values, "values", len(self.mean))

    def _facts(self) -> dict[str, Any]:
        counts = ("names", "columns_left_out", "rows_left_out", "cells_filled")
        return {
            "components": self.components,
            "variances": self.variances.tolist(),
            "explained": self.explained.tolist(),
            **{name: getattr(self, name) for name in counts if getattr(self, name)},
        }

    def _grids(self) -> Iterable[Grid]:
        header = ["", *map(component_name, range(len(self.components)))]
        names = self.names or range(len(self.mean))
        pairs = zip(names, self.components.T, strict=True)
        rows = ([name, *(f"{weight:z.3f}" for weight in column)] for name, column in pairs)
        yield Grid(tr("Loadings"), header, rows, len(names))


def fit_pca(values: ArrayLike, components: float | None = None, standardize: bool = False) -> PCA:
    """Find the directions along which the rows of `values` (n, d) vary most.

    `components` is a count of at most min(n, d), which None asks for, or a share between 0 and 1:
    the fewest that hold so much of the variance. `standardize` first divides each column by its
    standard deviation; a constant column stays zero. Missing cells (NaN) lose no row: the fit uses
    every known cell. Of a DataFrame, text, dates and identifiers are left out.

    >>> fit_pca([[0, 0], [3, 4], [6, 8]], components=0.95).components
    array([[0.6, 0.8]])
    """
    table, rounded, columns = _measurements(values)
    if len(table) < 2 or table.shape[1] == 0:
        raise too_small()
    share = components if isinstance(components, Real) and 0 < components < 1 else None
    wanted = None if share or components is None else as_count(components, "components")

    def count(rows: Floats) -> int:
        return check_count(wanted or min(rows.shape), min(rows.shape))

    rows, filled, how = table, 0, (standardize, rounded)
    with np.errstate(over="ignore", invalid="ignore"):
        # Most tables are clean, and the covariance shows at no cost whether this one is.
        axes = by_covariance(table, count(table), *how)
        if axes is None:
            rows, filled = _without_empty_rows(as_rows(table, "values"))
            if filled:
                axes = by_completion(rows, count(rows), *how)
            elif rows is not table:
                axes = by_covariance(rows, count(rows), *how)
        axes = axes or by_centring(rows, count(rows), *how)
    kept = count_for(share, axes.variances / (axes.total_variance or 1.0)) if share else None
    return PCA(
        axes.mean,
        axes.scale,
        axes.components[:kept],
        axes.variances[:kept],
        axes.total_variance,
        axes.constant,
        axes.unit,
        axes.spread,
        *columns,
        rows_left_out=len(table) - len(rows),
        cells_filled=filled,
    )


def count_for(components: float, shares: Floats) -> int:
    """How many of the components with these `shares` a count, or a share below 1, asks for."""
    if components >= 1:
        return min(int(components), len(shares))
    reached = np.cumsum(shares) >= components * (1 - 1e-12)  # a sum may fall short by rounding
    return int(reached.argmax()) + 1 if reached.any() or not shares.any() else len(shares)


def component_name(index: int) -> str:
    return f"PC{index + 1}"


def _measurements(values: Any) -> tuple[Floats, Floats, tuple[tuple[str, ...], tuple[str, ...]]]:
    """The numbers, each column's `rounding`, and the names of the columns used and left out."""
    named = named_columns(values)
    if named is None:
        table = as_unchecked_rows(values, "values")
        dtype = values.dtype if isinstance(values, np.ndarray) else table.dtype
        return table, np.full(table.shape[1], rounding(dtype)), ((), ())
    numbers = split_columns(named)[0]
    keys = [name for name, cells in numbers.items() if is_named_identifier(name, cells)]
    used: Any = {name: cells for name, cells in numbers.items() if name not in keys} or numbers
    if not used:
        raise too_small()
    rounded = np.array([rounding(cells.dtype) for cells in used.values()])
    left_out = tuple(name for name in named if name not in used)
    return as_unchecked_rows(used, "values"), rounded, (tuple(used), left_out)


def _without_empty_rows(table: Floats) -> tuple[Floats, int]:
    """The rows that have a known cell, and how many cells they miss."""
    missing = np.isnan(table)
    if not missing.any():
        return table, 0
    gaps = missing.sum(axis=1)
    present = gaps < table.shape[1]
    if present.sum() < 2:
        raise too_small()
    return table if present.all() else table[present], int(gaps[present].sum())


def check_count(count: int, most: int) -> int:
    if count > most:
        message = tr("These data have {most} components, not {count}.")
        raise InputError(message.format(most=most, count=count))
    return count


def too_small() -> InputError:
    return InputError(tr("PCA needs at least two rows and one column of numbers."))
