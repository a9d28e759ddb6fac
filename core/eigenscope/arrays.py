"""Checks on the arrays and numbers that callers pass in."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eigenscope.errors import InputError
from eigenscope.text import tr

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
    array = as_real(values, name)
    if array.ndim != 2 or columns not in (None, array.shape[1]):
        message = tr("{name} must have shape (n, {columns}), not {shape}.")
        raise InputError(message.format(name=name, columns=columns or "d", shape=array.shape))
    return np.require(array, np.float64, ["C", "A", "W"])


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
