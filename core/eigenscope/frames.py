"""The columns of a DataFrame, an Arrow table, a record array or a mapping. None is imported."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenscope.errors import InputError
from eigenscope.text import tr

Column = NDArray[Any]  # (n,) numbers, datetime64, timedelta64, or objects that are all str

_TIMES = (dt.date, dt.time, dt.timedelta, np.datetime64, np.timedelta64)
_SAMPLE = 200  # cells that tell whether text is meant as numbers


def named_columns(values: Any) -> dict[str, Any] | None:
    """The columns by name, as they are; None for what has no names."""
    if hasattr(type(values), "by_name"):
        lone = len(values.names) == 1  # a Table's one measurement goes with its dates
        return {**(values.times if lone else {}), **values.by_name()}
    if isinstance(values, Mapping) or (hasattr(values, "columns") and hasattr(values, "items")):
        types = set(getattr(values, "dtypes", ()))
        plain = len(types) == 1 and isinstance(only := types.pop(), np.dtype) and only.kind in "iuf"
        # A Series for each of thousands of columns takes seconds to make.
        pairs = list(zip(values, np.asarray(values).T, strict=True) if plain else values.items())
    else:
        names = getattr(getattr(values, "dtype", None), "names", None)
        names = names or getattr(values, "column_names", getattr(values, "columns", None))
        if names is None:
            return None
        pairs = [(name, values[name]) for name in names]
    seen: Counter[str] = Counter()
    columns = {}
    for key, column in pairs:
        name = " ".join(map(str, key)).strip() if isinstance(key, tuple) else str(key)
        seen[name] += 1
        columns[name if seen[name] == 1 else f"{name} ({seen[name]})"] = column
    if len({np.shape(column)[:1] for column in columns.values()}) > 1:
        raise InputError(tr("The columns must be of equal length."))
    return columns


def split_columns(named: dict[str, Any]) -> tuple[dict[str, Column], dict[str, Column]]:
    """The columns of numbers, and the others: text, categories and times. Empty ones are lost."""
    numbers, others = {}, {}
    for name, column in named.items():
        category = getattr(getattr(column, "dtype", None), "name", "") == "category"
        cells = _as_text(*_objects(column)) if category else as_column(column, name)
        if cells.dtype.kind != "f":
            others[name] = cells
        elif not (np.isnan(cells[:1]).all() and np.isnan(cells).all()):
            numbers[name] = cells
    return numbers, others


def as_column(column: Any, name: str) -> Column:
    """One column as floats, datetime64, timedelta64 or text. Gaps are NaN, NaT or empty."""
    if getattr(getattr(column, "dtype", None), "tz", None):  # pandas would make an object of each
        column = column.to_numpy("M8[us]")
    cells = np.asanyarray(column)
    if cells.ndim != 1 or cells.dtype.kind in "cV":
        raise InputError(tr("Column {name} must hold one real value for each row.", name=name))
    if cells.dtype.kind in "biuf":
        floats = cells if cells.dtype.kind == "f" else cells.astype(np.float64)
        return np.ma.filled(floats, np.nan) if hasattr(floats, "mask") else floats
    if cells.dtype.kind in "mM":
        return cells
    cells, known = _objects(column)
    if known.any() and isinstance(cells[known.argmax()], _TIMES):
        times = [_as_time(cell) if isinstance(cell, _TIMES) else None for cell in cells[known]]
        if len(set(map(type, times))) > 1:
            raise InputError(tr("Column {name} mixes dates with other values.", name=name))
        found = np.full(len(cells), "NaT", times[0].dtype)  # type: ignore[union-attr]
        found[known] = times
        return found
    try:
        return np.where(known, cells, np.nan).astype(np.float64)
    except (TypeError, ValueError):
        _refuse_spoilt_numbers(cells, known, name)
        return _as_text(cells, known)


def _objects(column: Any) -> tuple[Column, NDArray[np.bool_]]:
    """The cells as objects, and which of them are no gaps."""
    cells = np.asarray(column)
    if hasattr(column, "isna"):
        cells, known = column.to_numpy(object), ~np.asarray(column.isna())
    else:
        cells = cells.astype(str if cells.dtype.kind == "S" else cells.dtype).astype(object)
        known = np.array([not _is_gap(cell) for cell in cells], bool)
    known[known] = cells[known] != ""
    return cells, known


def _is_gap(cell: Any) -> bool:
    try:
        return bool(cell is None or cell != cell)
    except (TypeError, ValueError):  # pandas' NA is neither equal nor unequal to itself
        return np.ndim(cell) == 0


def _as_text(cells: Column, known: NDArray[np.bool_]) -> Column:
    return np.array([str(cell).strip() for cell in np.where(known, cells, "")], object)


def _as_time(cell: Any) -> Any:
    if isinstance(cell, dt.time):
        return _as_time(dt.datetime.combine(dt.date(1970, 1, 1), cell)) - np.datetime64(0, "D")
    if isinstance(cell, dt.datetime) and cell.tzinfo:
        cell = cell.astimezone(dt.UTC).replace(tzinfo=None)
    if isinstance(cell, dt.timedelta | np.timedelta64):
        return np.timedelta64(cell, "us")
    return np.datetime64(cell, "us")


def _refuse_spoilt_numbers(cells: Column, known: NDArray[np.bool_], name: str) -> None:
    """One typing slip must not turn a measurement into a label, which would then be passed over."""
    sample = cells[known][:: known.sum() // _SAMPLE + 1]
    if 2 * sum(map(_is_number, sample)) > len(sample):
        row = next(row for row in np.flatnonzero(known) if not _is_number(cells[row]))
        message = tr("Row {row}, column {name}: “{text}” is not a number.")
        raise InputError(message.format(row=row + 1, name=name, text=str(cells[row])[:60]))


def _is_number(cell: Any) -> bool:
    try:
        float(cell)
    except (TypeError, ValueError):
        return False
    return True
