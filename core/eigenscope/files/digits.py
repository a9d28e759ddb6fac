"""Long runs of plain decimal numbers, parsed by a kernel and rounded exactly as `float` does."""

from fractions import Fraction
from typing import Any

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.kernels import kernel

_MOST_EXPONENT = 60
_MOST_DIGITS = 19  # fit in 64 bits
_SPACE, _TAB, _NEWLINE, _RETURN, _PLUS, _MINUS, _ZERO, _NINE, _E = b" \t\n\r+-09e"


def _powers_of_ten() -> Floats:
    """Each power as the sum of two doubles, good to 106 bits."""
    exact = [Fraction(10) ** power for power in range(-_MOST_EXPONENT, _MOST_EXPONENT + 1)]
    return np.array([(float(power), float(power - Fraction(float(power)))) for power in exact])


_POWERS = _powers_of_ten()


def parse_rows(text: bytes, separator: str, decimal: str, width: int) -> Floats | None:
    """The (n, width) numbers in `text`, with NaN for empty cells. None if it holds anything else.

    >>> parse_rows(b"1,5;-2e3\\n;4\\n", ";", ",", 2).tolist()
    [[1.5, -2000.0], [nan, 4.0]]
    """
    characters = np.frombuffer(text + b"\n", np.uint8)
    values = np.empty(len(characters) + width)
    count = _parse(characters, ord(separator), ord(decimal), width, values)
    return values[:count].reshape(-1, width) if count >= 0 else None


@kernel
def _parse(text: Array, separator: int, decimal: int, width: int, out: Floats) -> int:
    """Fill `out` and return how many values there are, or -1. The text ends in a newline."""
    tab = _TAB if separator != _TAB else _SPACE
    at = count = column = filled = 0
    while at < len(text):
        while text[at] == _SPACE or text[at] == tab:
            at += 1
        if text[at] == separator or text[at] == _NEWLINE or text[at] == _RETURN:
            out[count] = np.nan
        else:
            out[count], at = _number(text, at, decimal)
            if at < 0:
                return -1
            filled += 1
        count, column, end = count + 1, column + 1, at
        while text[at] == _SPACE or text[at] == tab or text[at] == _RETURN:
            at += 1
        if text[at] == _NEWLINE:
            if filled == 0:
                count -= column
            elif column != width:
                return -1
            at, column, filled = at + 1, 0, 0
        elif text[at] == separator:
            at += 1
        elif separator != _SPACE or at == end:
            return -1
    return count


@kernel
def _number(text: Array, start: int, decimal: int) -> tuple[float, int]:
    """The number at `start` and where it ends, or -1 for the end if it is not plain."""
    one = np.uint64(1)  # unsigned positions spare a check for negative ones
    negative = text[start] == _MINUS
    at = first = np.uint64(start + (negative or text[start] == _PLUS))
    point: Any = -1
    mantissa, digits = np.uint64(0), 0
    while True:
        if _ZERO <= text[at] <= _NINE:
            digits += digits > 0 or text[at] != _ZERO
            mantissa = mantissa * np.uint64(10) + np.uint64(text[at] - _ZERO)
        elif text[at] == decimal and point < 0:
            point = np.int64(at)
        else:
            break
        at += one
    if digits > _MOST_DIGITS or np.int64(at - first) == (point >= 0):
        return 0.0, -1
    end: Any = np.int64(at)
    exponent = point + 1 - end if point >= 0 else 0
    if text[end] | 32 == _E:
        sign = -1 if text[end + 1] == _MINUS else 1
        end += 1 + (sign < 0 or text[end + 1] == _PLUS)
        power, before = 0, end
        while _ZERO <= text[end] <= _NINE and power < 1000:
            power, end = power * 10 + text[end] - _ZERO, end + 1
        exponent = exponent + sign * power if end > before and power < 1000 else 1000
    if abs(exponent) > _MOST_EXPONENT:
        return 0.0, -1
    value = _scale(mantissa, exponent)
    return (-value if negative else value), (end if value == value else -1)


@kernel
def _scale(mantissa: np.uint64, exponent: int) -> float:
    """mantissa × 10^exponent, correctly rounded; NaN if that is too close to call."""
    if mantissa < np.uint64(2**53) and -22 <= exponent <= 0:  # both are exact (Clinger)
        return np.int64(mantissa) / _POWERS[_MOST_EXPONENT - exponent, 0]
    a = float(mantissa)
    a_rest = float(np.int64(mantissa - np.uint64(a)))
    b, b_rest = _POWERS[_MOST_EXPONENT + exponent, 0], _POWERS[_MOST_EXPONENT + exponent, 1]
    # Dekker's product: halves of 26 bits multiply without rounding.
    a_high = 134217729.0 * a - (134217729.0 * a - a)
    b_high = 134217729.0 * b - (134217729.0 * b - b)
    a_low, b_low, product = a - a_high, b - b_high, a * b
    rest = ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low
    rest += a * b_rest + a_rest * b
    value = product + rest
    left_over = rest - (value - product)
    return value if value + left_over * (1 + 2.0**-40) == value else np.nan
