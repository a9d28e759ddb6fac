"""LZF decompression, for compressed PCD files."""

from typing import Any

import numpy as np

from eigenscope.arrays import Array
from eigenscope.runtime.kernels import kernel


@kernel
def decompress(source: Array, target: Array) -> int:
    """Fill the bytes of `target` from `source`. Returns how many, or -1 for damaged input."""
    read = written = 0
    while read < len(source):
        control: Any = np.int64(source[read])
        read += 1
        if control < 32:  # a run of literal bytes
            length = control + 1
            if read + length > len(source) or written + length > len(target):
                return -1
            for offset in range(length):
                target[written + offset] = source[read + offset]
            read += length
        else:  # a copy of earlier output
            length = (control >> 5) + 2
            if length == 9 and read < len(source):
                length += source[read]
                read += 1
            if read >= len(source):
                return -1
            earlier = written - ((control & 31) << 8) - source[read] - 1
            read += 1
            if earlier < 0 or written + length > len(target):
                return -1
            for offset in range(length):
                target[written + offset] = target[earlier + offset]
        written += length
    return written
