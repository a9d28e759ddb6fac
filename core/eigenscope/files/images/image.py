"""Photographs and scans as upright arrays of 8 or 16 bits."""

import re
import warnings
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from eigenscope.arrays import Array, as_pixels
from eigenscope.errors import InputError
from eigenscope.files.atomic import atomic_write
from eigenscope.files.images.levels import (
    as_16_bits,
    damaged_pixels,
    require_pixels,
    to_full_range,
    too_many_pixels,
    upright,
)
from eigenscope.files.kinds import (
    HEIF_START,
    TIFF_START,
    WRITABLE_IMAGE_SUFFIXES,
    PathLike,
    writable_suffix,
)
from eigenscope.files.reading import reading, report
from eigenscope.text import tr

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "PPM", "GIF", "AVIF")
_DEEP_SUFFIXES = (".png", ".tif", ".tiff", ".pgm", ".ppm", ".pnm")
_OPTIONS: dict[str, dict[str, Any]] = {".webp": {"lossless": True}}
_OPTIONS |= {suffix: {"quality": 95, "subsampling": 0} for suffix in (".jpg", ".jpeg", ".jfif")}

# `read_image` checks the free memory itself. A filter around each read would not be thread-safe.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def read_image(path: PathLike) -> Array:
    """An upright (h, w) or RGB (h, w, 3) array of uint8 or uint16. Transparency becomes white."""
    path = Path(path)
    # Given a name, Pillow maps the file, and scrambles a TIFF that has to be turned.
    with reading(path), path.open("rb") as stream:
        report(None)
        start, pixels = stream.read(64), None
        stream.seek(0)
        if TIFF_START.match(start):
            from eigenscope.files.images import tiff

            pixels = tiff.read(stream, path.stat().st_size)
        elif HEIF_START.match(start) and not re.search(rb"avi[fs]", start):
            pixels = _heif(stream)
        if pixels is None:
            pixels = _through_pillow(path, stream)
        report(1.0)
        return _on_white(pixels)


def _heif(stream: IO[bytes]) -> Array:
    """libheif turns the picture upright, and stretches 10 or 12 bits to 16."""
    from pi_heif import open_heif

    image = open_heif(stream, convert_hdr_to_8bit=False)
    require_pixels(image.size[0], image.size[1], 8)
    return np.array(image)


def _through_pillow(path: Path, stream: IO[bytes]) -> Array:
    try:
        image = Image.open(stream, formats=_FORMATS)
    except UnidentifiedImageError as error:
        raise InputError(tr("It is not an image of a known format.")) from error
    except Image.DecompressionBombError as error:
        raise too_many_pixels() from error
    with image:
        require_pixels(image.width, image.height, len(image.getbands()))
        if image.format == "AVIF" and (bits := _avif_bits(data := path.read_bytes())) > 8:
            from imagecodecs import avif_decode

            return upright(
                to_full_range(avif_decode(data, index=0), 2**bits - 1), _orientation(image)
            )
        return _deep_color(path, image) if _has_deep_color(image) else _pixels(image)


def _avif_bits(data: bytes) -> int:
    """Pillow gives 8, whatever the two flags in the codec's configuration say."""
    flags = data[data.index(b"av1C") + 6]
    return 12 if flags & 0x20 else 10 if flags & 0x40 else 8


def _orientation(image: Image.Image) -> int:
    return image.getexif().get(ExifTags.Base.Orientation, 1)


def _pixels(image: Image.Image) -> Array:
    """Grey or RGB, with alpha last if there is any."""
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode[0] in "IF":
        return as_16_bits(np.array(image))
    grey = image.mode in ("1", "L", "LA")
    if image.mode == "P":
        palette = np.reshape(image.getpalette() or [], (-1, 3))
        grey = bool((palette == palette[:, :1]).all())
    mode = ("L" if grey else "RGB") + ("A" if image.has_transparency_data else "")
    return np.array(image if image.mode == mode else image.convert(mode))


def _has_deep_color(image: Image.Image) -> bool:
    """Whether the file has 16-bit colour, which Pillow would cut to 8 bits."""
    if image.mode not in ("RGB", "RGBA", "LA") or not getattr(image, "tile", None):
        return False
    arguments = image.tile[0].args  # type: ignore[attr-defined]
    if image.format == "PPM":
        return isinstance(arguments, tuple) and arguments[-1] > 255
    return ";16" in str(arguments) and image.format == "PNG"


def _deep_color(path: Path, image: Image.Image) -> Array:
    import cv2

    pixels = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise damaged_pixels()
    arguments = image.tile[0].args  # type: ignore[attr-defined]
    if image.format == "PPM":
        pixels = to_full_range(pixels, arguments[-1])
    else:
        pixels = upright(pixels, _orientation(image))
        if "LA" in str(arguments):
            return pixels[..., [0, 3]]
    return pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]


def _on_white(pixels: Array) -> Array:
    if pixels.ndim == 3 and pixels.shape[2] in (2, 4):
        white = np.iinfo(pixels.dtype).max
        pixels, alpha = pixels[..., :-1], pixels[..., -1:]
        if alpha.min() < white:
            ink = ((white - pixels).astype(np.uint32) * alpha + white // 2) // white
            pixels = (white - ink).astype(alpha.dtype)
        pixels = pixels[..., 0] if pixels.shape[2] == 1 else pixels
    return np.ascontiguousarray(pixels)


def write_image(path: PathLike, array: ArrayLike) -> None:
    """Write (h, w) or RGB (h, w, 3) pixels in the format that the suffix names.

    uint16 keeps its depth in PNG, TIFF and PGM/PPM. Other types are rounded and clipped to 0..255.
    """
    pixels, suffix = as_pixels(array, "image", (3,)), writable_suffix(path, WRITABLE_IMAGE_SUFFIXES)
    if pixels.dtype == np.uint16 and suffix not in _DEEP_SUFFIXES:
        pixels = pixels / 257
    if pixels.dtype not in (np.uint8, np.uint16):
        levels = pixels * 255 if pixels.dtype == bool else np.nan_to_num(pixels)
        pixels = np.rint(levels.astype(np.float64)).clip(0, 255).astype(np.uint8)
    with atomic_write(path) as temporary:
        if pixels.dtype == np.uint16 and pixels.ndim == 3:
            import cv2

            encoder = ".ppm" if suffix == ".pgm" else suffix
            temporary.write_bytes(cv2.imencode(encoder, pixels[..., ::-1])[1].data)
        else:
            try:
                Image.fromarray(pixels).save(temporary, **_OPTIONS.get(suffix, {}))
            except ValueError as error:  # such as a size that the format cannot hold
                message = tr("Cannot write {file}: {cause}", file=Path(path).name, cause=error)
                raise InputError(message) from error
