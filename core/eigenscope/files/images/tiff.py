"""TIFF, through tifffile, with what its tags say that the samples mean."""

import logging
from typing import IO, Any

import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFile

from eigenscope.arrays import Array, Mask
from eigenscope.files.images.levels import (
    as_16_bits,
    damaged_pixels,
    require_pixels,
    to_full_range,
    upright,
)

_GREYS = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
_ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # damage is raised, not printed


def read(stream: IO[bytes], size: int) -> Array | None:
    """Upright grey or RGB, with alpha last if there is any. None for other colour spaces."""
    with TiffFile(stream) as file:
        page = file.pages.first
        if page.is_reduced:  # a thumbnail may come before the picture
            page = next(
                (each for each in (*(page.pages or ()), *file.pages) if not each.is_reduced), page
            )
        jpeg = page.photometric == PHOTOMETRIC.YCBCR and page.compression == COMPRESSION.JPEG
        if not jpeg and page.photometric not in (*_GREYS, PHOTOMETRIC.RGB, PHOTOMETRIC.PALETTE):
            return None
        require_pixels(
            page.imagewidth,
            page.imagelength * page.imagedepth,
            page.nbytes // max(page.size, 1) * page.samplesperpixel,
        )
        if max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))) > size:
            raise damaged_pixels()
        planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]  # (planes, h, w, samples)
        bands = planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)
        return upright(_pixels(page, bands), page.tags.valueof("Orientation", 1))


def _pixels(page: Any, bands: Array) -> Array:
    base = bands.shape[2] - len(page.extrasamples)
    alpha = next((at for at, kind in enumerate(page.extrasamples, base) if kind in _ALPHAS), None)
    shown = [at for at in range(bands.shape[2]) if at != alpha]
    # Three bands or more are colour whatever the tag says, as GDAL calls 16-bit colour grey.
    samples = bands[..., shown[:3]] if len(shown) >= 3 else bands[..., shown[0]]
    missing = _no_data(page, samples)
    if page.photometric == PHOTOMETRIC.PALETTE:
        pixels = _palette(page.colormap)[samples.astype(np.uint16)]
    else:
        pixels = _levels(page, samples, missing)
    white = np.iinfo(pixels.dtype).max
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        pixels = white - pixels
    if missing is not None:
        pixels[missing] = 0
    if alpha is None:
        return pixels
    opacity = _levels(page, bands[..., alpha], None)
    if page.extrasamples[alpha - base] == EXTRASAMPLE.ASSOCALPHA:  # colours are multiplied already
        clear = (white - opacity).reshape(opacity.shape + (1,) * (pixels.ndim - 2))
        return np.minimum(pixels, white - clear) + clear
    return np.dstack([pixels, opacity])


def _no_data(page: Any, samples: Array) -> Mask | None:
    if (text := page.tags.valueof("GDAL_NODATA")) is None:
        return None
    with np.errstate(over="ignore"):
        missing = samples == float(text.replace(",", "."))
    return missing if missing.ndim == 2 else missing.all(axis=2)


def _levels(page: Any, samples: Array, missing: Mask | None) -> Array:
    bits = page.bitspersample if isinstance(page.bitspersample, int) else 8 * samples.itemsize
    if samples.dtype.kind in "bu" and bits <= 16:
        return to_full_range(samples, 2**bits - 1)
    return as_16_bits(
        samples, missing[..., None] if missing is not None and samples.ndim == 3 else missing
    )


def _palette(colormap: Array) -> Array:
    """The standard's entries have 16 bits; some writers store 8."""
    colors = (colormap.T >> 8 if colormap.max() > 255 else colormap.T).astype(np.uint8)
    return colors[:, 0] if (colors == colors[:, :1]).all() else colors
