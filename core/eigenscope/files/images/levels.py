"""Pixels of any type and orientation as upright levels of 8 or 16 bits."""

import numpy as np

from eigenscope.arrays import Array, Mask
from eigenscope.errors import InputError
from eigenscope.files.reading import require_memory
from eigenscope.text import tr

MOST_MEGAPIXELS = 178  # Pillow's own limit


def as_16_bits(pixels: Array, missing: Mask | None = None) -> Array:
    """Whole numbers that fit are kept. Fractions of one, or else the whole range, fill 16 bits.

    Pixels that are `missing` or not finite take no part in the range, and become black.
    """
    known = np.isfinite(pixels) if missing is None else np.isfinite(pixels) & ~missing
    values = pixels if known.all() else pixels[known]
    low, high = (float(values.min()), float(values.max())) if values.size else (0, 1)
    if pixels.dtype.kind != "f" and low >= 0 and high <= 65535:
        return np.where(known, pixels, 0).astype(np.uint16)
    if low >= 0 and (high <= 1 or pixels.ndim == 3):  # moving black would change the hues
        low, high = 0, max(high, 1)
    halves = np.where(known, pixels, low).astype(np.float64) / 2  # whose range cannot overflow
    return np.rint((halves - low / 2) / (high / 2 - low / 2 or 1) * 65535).astype(np.uint16)


def to_full_range(pixels: Array, top: int) -> Array:
    """Levels from 0 to `top`, stretched to 8 bits or, if they are finer, to 16."""
    dtype, white = (np.uint8, 255) if top <= 255 else (np.uint16, 65535)
    if top != white:
        pixels = np.rint(np.minimum(pixels, top) * (white / top))
    return pixels.astype(dtype, copy=False)


def upright(pixels: Array, orientation: int) -> Array:
    """`orientation` is EXIF's, from 1 to 8."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    down, across = (-1 if orientation in flipped else 1 for flipped in ((3, 4, 7, 8), (2, 3, 6, 7)))
    return pixels[::down, ::across]


def require_pixels(width: int, height: int, size: int) -> None:
    """Refuse, before decoding it, an image that is too large. A pixel has `size` bytes."""
    if width * height > MOST_MEGAPIXELS * 10**6:
        raise too_many_pixels()
    require_memory(4 * width * height * size)


def too_many_pixels() -> InputError:
    return InputError(tr("It has more than {most} megapixels.", most=MOST_MEGAPIXELS))


def damaged_pixels() -> InputError:
    return InputError(tr("The pixels are damaged or cut short."))
