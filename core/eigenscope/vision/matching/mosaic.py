"""Two registered photos in one picture."""

import math
from typing import Literal

import cv2
import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.vision.matching.warps import corners, outline, shift, warp

Style = Literal["blend", "checker", "stitch"]

_REACH = 1.5  # how many of its own sides a stitched picture may extend beyond the second photo
_SQUARES = 10  # along the longer side of a checkerboard
_FEATHER_GRID = 8  # seam weights are smooth, so they are worked out on every eighth pixel


def canvas(
    first: Array, second: Array, matrix: Floats, style: Style
) -> tuple[Floats, tuple[int, int]]:
    """The shift from the second photo into the combined picture, and that picture's shape."""
    if style != "stitch":
        return np.eye(3), second.shape[:2]
    own, reach = corners(second.shape), _REACH * max(second.shape[:2])
    box = np.array([own[0] - reach, own[2] + reach])
    both = np.rint(np.vstack([own, outline(first.shape, matrix, box)]))
    width, height = np.ptp(both, axis=0) + 1
    return shift(*-both.min(axis=0)), (int(height), int(width))


def combine(
    photos: tuple[Array, Array],
    matrices: tuple[Floats, Floats],
    shape: tuple[int, ...],
    style: Style,
) -> tuple[Array, Array]:
    """Both photos, each taken by its matrix into a picture of `shape`, and the mask of their union.

    Where they overlap, "blend" averages them, "checker" alternates them, and "stitch" fades each
    towards its own edges.
    """
    (first, in_first), (second, in_second) = (
        warp(photo, matrix, shape) for photo, matrix in zip(photos, matrices, strict=True)
    )
    first, second = _alike(first, second)
    overlap = cv2.bitwise_and(in_first, in_second)
    if style == "blend":
        mixed = cv2.addWeighted(first, 0.5, second, 0.5, 0)
    elif style == "checker":
        mixed = cv2.copyTo(first, _checkerboard(photos[1].shape, matrices[1], shape), second.copy())
    else:
        one, two = (_depth(p.shape, m, shape) for p, m in zip(photos, matrices, strict=True))
        mixed = _weigh(first, second, one / (one + two))
    pixels = cv2.copyTo(mixed, overlap, cv2.copyTo(first, in_first, second))
    return pixels, cv2.bitwise_or(in_first, in_second)


def stitch(first: Array, second: Array, matrix: Floats) -> Array:
    """Both photos at the second's resolution. `matrix` takes the first onto the second."""
    placed, shape = canvas(first, second, matrix, "stitch")
    return combine((first, second), (placed @ matrix, placed), shape, "stitch")[0]


def rgba(photo: Array) -> Array:
    """An opaque uint8 copy (h, w, 4)."""
    pixels = (photo >> 8).astype(np.uint8) if photo.dtype == np.uint16 else photo
    return cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGBA if photo.ndim == 2 else cv2.COLOR_RGB2RGBA)


def _alike(*photos: Array) -> list[Array]:
    """The photos in colour if any is, and in 16 bits if any is."""
    if any(photo.ndim == 3 for photo in photos):
        photos = tuple(p if p.ndim == 3 else cv2.cvtColor(p, cv2.COLOR_GRAY2RGB) for p in photos)
    deep = any(photo.dtype == np.uint16 for photo in photos)
    return [p * np.uint16(257) if deep and p.dtype == np.uint8 else p for p in photos]


def _checkerboard(source: tuple[int, ...], placed: Floats, shape: tuple[int, ...]) -> Array:
    """Squares that are fixed to a photo which is only scaled and shifted."""
    side = max(source[:2]) / _SQUARES
    columns, rows = (
        ((np.arange(length) - placed[axis, 2]) / placed[axis, axis] + 0.5) // side % 2 == 1
        for axis, length in enumerate((shape[1], shape[0]))
    )
    return (rows[:, None] ^ columns).view(np.uint8)


def _depth(source: tuple[int, ...], matrix: Floats, shape: tuple[int, ...]) -> Array:
    """On a coarse grid: how far inside a warped photo each point lies, as a share of its sides."""
    rows, columns = (
        (np.arange(count := math.ceil(side / _FEATHER_GRID)) + 0.5) * side / count - 0.5
        for side in shape[:2]
    )
    grid = np.stack(np.meshgrid(columns, rows), axis=-1)
    share = (cv2.perspectiveTransform(grid, np.linalg.inv(matrix)) + 0.5) / source[1::-1]
    return np.minimum(share, 1 - share).min(axis=-1).clip(1e-4).astype(np.float32)


def _weigh(first: Array, second: Array, coarse_share: Array) -> Array:
    share = cv2.resize(coarse_share, first.shape[1::-1])
    if first.dtype == np.uint8:
        return cv2.blendLinear(first, second, share, 1 - share)
    mixed = np.subtract(first, second, dtype=np.float32)
    mixed *= share[..., None] if first.ndim == 3 else share
    mixed += second
    return np.rint(mixed, out=mixed).astype(first.dtype)
