"""Checks on the arrays and numbers that callers pass in."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eigenscope.errors import InputError
from eigenscope.frames import as_column, named_columns
from eigenscope.text import tr
from eigenscope.time_spelling import holds_times, parse_times

Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
Array = NDArray[Any]

LARGEST = 1e100  # beyond it, sums of squares and cubes overflow


def as_real(values: ArrayLike, name: str) -> Array:
    """`values` as an array of its own real dtype. Masked entries become NaN."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O":
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        message = tr("{name} must be a rectangular array of numbers.", name=name)
        raise InputError(message) from error
    if array.dtype.kind not in "biuf":
        message = tr("{name} must hold real numbers, not {dtype}.")
        raise InputError(message.format(name=name, dtype=array.dtype))
    if hasattr(values, "mask") and np.ma.is_masked(values):
        return np.where(np.ma.getmaskarray(np.asanyarray(values)), np.nan, array)
    return array


def as_rows(values: ArrayLike, name: str, columns: int | None = None) -> Floats:
    """`values` as float64 (n, columns), copied only if need be. NaN passes; infinity does not.

    It takes DataFrames, OpenCV's (n, 1, 2) points and objects with `.points`; dates become days.
    The array is C-ordered and flagged writable, so that kernels see one signature. It may be the
    caller's own: never write to it.
    """
    rows = as_unchecked_rows(values, name, columns)
    if np.isinf(rows).any():
        row = int(np.isinf(rows).any(axis=1).argmax())
        raise InputError(tr("{name} holds an infinity in row {row}.", name=name, row=row + 1))
    return rows


def as_unchecked_rows(values: ArrayLike, name: str, columns: int | None = None) -> Floats:
    """`as_rows` without its pass over the values, for a caller that will notice an infinity."""
    if (named := named_columns(values)) is not None:
        return _named_rows(named, name, columns)
    array = as_real(_with_days(getattr(values, "points", values)), name)
    if (
        array.ndim == 3 and array.shape[1] == 1 and columns in (None, array.shape[2])
    ):  # OpenCV's points
        array = array[:, 0]
    if array.ndim != 2 or columns not in (None, array.shape[1]):
        message = tr("{name} must have shape (n, {columns}), not {shape}.")
        raise InputError(message.format(name=name, columns=columns or "d", shape=array.shape))
    return np.require(array, np.float64, ["C", "A", "W"])


def as_days(times: ArrayLike) -> Floats:
    """Dates as days since 1970-01-01 UTC; times of day and durations as days. Gaps become NaN.

    >>> from datetime import datetime
    >>> as_days([datetime(1970, 1, 3, 12), None])
    array([2.5, nan])
    """
    array: Any = times if isinstance(times, np.ndarray | np.generic) else as_column(times, "times")
    if array.dtype.kind not in "mMf":
        array = as_column(array, "times")
        array = parse_times(array, "times") if array.dtype.kind == "O" else array
    if array.dtype.kind == "M":
        # Months and years are of no one length until they are put on the calendar.
        array = array.astype(np.promote_types(array.dtype, "M8[D]")) - np.datetime64(0, "D")
    return np.asarray(array / np.timedelta64(1, "D") if array.dtype.kind == "m" else array, float)


def _with_days(values: Any) -> Any:
    """Rows such as (datetime, number), with their dates as days."""
    try:
        array = np.asanyarray(values)
    except (TypeError, ValueError):
        return values
    if array.dtype.kind == "m" and array is not values:  # NumPy made durations of whole numbers
        array = np.array([list(row) for row in values], object) if array.ndim == 2 else array
    if array.dtype.kind in "mM":
        return as_days(array)
    if array.dtype.kind != "O" or array.ndim != 2 or not array.size:
        return array
    columns = [as_column(column, str(at + 1)) for at, column in enumerate(array.T)]
    return np.column_stack([as_days(c) if _is_measured(c) else c for c in columns])


def _is_measured(column: Array) -> bool:
    return column.dtype.kind != "O" or holds_times(column)


def _named_rows(named: dict[str, Any], name: str, count: int | None) -> Floats:
    """The columns of numbers and dates, in order; of more than `count`, those called x, y and z."""
    axes = [key for axis in "xyz"[: count or 0] for key in named if key.casefold() == axis]
    keys = axes if len(axes) == count and len(named) > len(axes) else list(named)
    columns = {key: as_column(named[key], key) for key in keys}
    columns = {key: column for key, column in columns.items() if _is_measured(column)}
    if not columns or count not in (None, len(columns)):
        message = tr("{name} must have {count} columns of numbers or dates. It has: {names}.")
        names = ", ".join(list(columns)[:30]) or "0"
        raise InputError(message.format(name=name, count=count or "d", names=names))
    days = [
        as_days(parse_times(c, key) if c.dtype.kind == "O" else c) for key, c in columns.items()
    ]
    return np.ascontiguousarray(np.array(days).T)


def as_count(value: object, name: str, least: int = 1) -> int:
    """`value` as a whole number of at least `least`."""
    whole = isinstance(value, Integral) or (isinstance(value, Real) and float(value).is_integer())
    if not whole or int(value) < least:  # type: ignore[call-overload]
        message = tr("{name} must be a whole number of at least {least}, not {value!r}.")
        raise InputError(message.format(name=name, least=least, value=value))
    return int(value)  # type: ignore[call-overload]


def as_positive(value: object, name: str, most: float = math.inf) -> float:
    """`value` as a finite number above 0 and at most `most`."""
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        message = tr("{name} must be a number above 0, not {value!r}.")
        raise InputError(message.format(name=name, value=value))
    if float(value) > most:
        message = tr("{name} must be at most {most:g}, not {value}.")
        raise InputError(message.format(name=name, most=most, value=value))
    return float(value)


def as_choice(value: object, name: str, choices: tuple[str, ...]) -> str:
    """`value` as one of `choices`, in any letter case."""
    for choice in choices:
        if str(value).casefold() == choice.casefold():
            return choice
    message = tr("{name} must be one of {choices}, not {value!r}.")
    raise InputError(message.format(name=name, choices=", ".join(choices), value=value))


def as_pixels(image: ArrayLike, name: str, channels: tuple[int, ...]) -> Array:
    """`image` in its own real dtype: (h, w), or (h, w, c) with c among `channels`."""
    pixels = as_real(image, name)
    allowed = [(), *((count,) for count in channels)]
    if pixels.ndim < 2 or pixels.shape[2:] not in allowed or not pixels.size:
        message = tr("An image must have shape (h, w) or (h, w, 3), not {shape}.")
        raise InputError(message.format(shape=pixels.shape))
    return pixels


def sampled_quantile(values: Array, share: float) -> float:
    return float(np.quantile(values[:: len(values) // 10_000 + 1], share))
