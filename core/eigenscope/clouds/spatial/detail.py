"""The order in which a cloud's points are drawn: any prefix of it is an even sample."""

import numpy as np

from eigenscope.arrays import Indices

_MULTIPLIERS = (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35)  # odd, so invertible modulo a power of two


def detail_order(total: int, count: int) -> Indices:
    """The first `count` entries of one fixed shuffle of `range(total)`, in time O(count).

    >>> sorted(detail_order(4, 10).tolist())
    [0, 1, 2, 3]
    """
    bits = max(2, (total - 1).bit_length())
    order = _scramble(np.arange(min(count, total), dtype=np.uint32), bits)
    # Cycle walking: scrambling again whatever lands past the end keeps the map one-to-one.
    beyond = np.flatnonzero(order >= total)
    while beyond.size:
        order[beyond] = again = _scramble(order[beyond], bits)
        beyond = beyond[again >= total]
    return order.astype(np.int64)


def _scramble(numbers: np.ndarray, bits: int) -> np.ndarray:
    """A one-to-one map of the integers of `bits` bits."""
    for multiplier in _MULTIPLIERS:
        numbers = ((numbers + 1) * np.uint32(multiplier)) & np.uint32((1 << bits) - 1)
        numbers ^= numbers >> (bits // 2)
    return numbers
