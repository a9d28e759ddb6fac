"""An image as a table with one row for each square block, and back."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import LARGEST, Array, as_pixels, as_positive
from eigenscope.errors import InputError
from eigenscope.runtime import threads
from eigenscope.runtime.blas import single_threaded_blas
from eigenscope.text import tr

T = TypeVar("T")

_STRIP_CELLS = 1 << 19  # about what the processor's cache holds


def as_image(image: ArrayLike) -> Array:
    """`image` as uint8, uint16 or float64, of shape (h, w), (h, w, 1) or (h, w, 3)."""
    pixels = as_pixels(image, "image", (1, 3))
    dtype: type = np.float64
    if pixels.dtype.kind == "f":
        largest = max(float(pixels.max()), -float(pixels.min()))
        if not np.isfinite(largest):
            raise InputError(tr("The image holds NaN or infinite values."))
        as_positive(largest or 1, "image", most=LARGEST)
    elif pixels.dtype.kind == "u" and pixels.itemsize <= 2:
        dtype = np.uint8 if pixels.itemsize == 1 else np.uint16
    elif pixels.min() >= 0 and pixels.max() < 1 << 16:
        dtype = np.uint8 if pixels.max() < 1 << 8 else np.uint16
    return np.ascontiguousarray(pixels, dtype)


def peak_of(image: Array) -> float:
    """The value of white. For floats it is the first of 1, 255 and 65,535 that roughly fits."""
    if image.dtype.kind == "u":
        return float(np.iinfo(image.dtype).max)
    largest = max(float(image.max()), -float(image.min()))
    return next((peak for peak in (1.0, 255.0, 65535.0) if largest <= 2 * peak), largest)


def channels_of(image: Array) -> int:
    return image.shape[2] if image.ndim == 3 else 1


def grid_of(shape: tuple[int, ...], block: int) -> tuple[int, int]:
    """How many blocks down and across cover an image of `shape`."""
    return -(-shape[0] // block), -(-shape[1] // block)


def working_type(dtype: np.dtype) -> type[np.floating]:
    return np.float32 if dtype == np.uint8 else np.float64


def cut_blocks(image: Array, block: int) -> Array:
    """Rows (blocks, block² · channels), in reading order. Edge pixels fill out partial blocks."""
    down, across = grid_of(image.shape, block)
    extra = (down * block - image.shape[0], across * block - image.shape[1])
    if any(extra):
        image = np.pad(image, [(0, extra[0]), (0, extra[1]), (0, 0)][: image.ndim], mode="edge")
    return _swap_runs(image, down, block, across).reshape(down * across, -1)


def join_blocks(rows: Array, across: int, block: int) -> Array:
    """The inverse of `cut_blocks`: pixels (h, w, channels), whole blocks in both directions."""
    down = len(rows) // across
    return _swap_runs(rows, down, across, block).reshape(down * block, across * block, -1)


def map_strips(
    work: Callable[[int, int], T], shape: tuple[int, ...], block: int, label: str | None = None
) -> list[T]:
    """Call `work(first, last)` on ranges of block rows, each small enough to stay in cache."""
    size = block * block * int(np.prod(shape[2:]))
    down, across = grid_of(shape, block)
    strip = max(1, max(_STRIP_CELLS // size, 2 * size) // across)
    with single_threaded_blas():
        return threads.map_chunks(work, down, strip, label)


def _swap_runs(values: Array, outer: int, first: int, second: int) -> Array:
    """Swap the middle axes of (outer, first, second, run). Moving a run as one item is faster."""
    runs = np.ascontiguousarray(values).reshape(outer, first, second, -1)
    width = runs.shape[3] * runs.itemsize
    items = runs.view(f"u{width}" if width in (1, 2, 4, 8) else f"V{width}")
    return np.ascontiguousarray(items.swapaxes(1, 2)).view(values.dtype)
