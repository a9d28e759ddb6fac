"""Warping pictures by homographies, and changing a photo in known ways to test a matcher."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.consensus.models.homography import Homography
from eigenscope.runtime import tasks

_CAMERA_DISTANCE = 2.0  # in lengths of the photo's longer side
_RIM = 5  # pixels at the edge of a warped picture where its border would pass for a feature


@dataclass(frozen=True)
class Change:
    """How a second photo differs from the first."""

    rotation: float = 0.0  # degrees anticlockwise
    scale: float = 1.0
    light: float = 1.0  # multiplies every level; white clips
    blur: float = 0.0  # Gaussian σ in pixels
    noise: float = 0.0  # Gaussian σ as a share of white
    tilt: float = 0.0  # degrees by which the photo is turned about its vertical axis

    def homography(self, shape: tuple[int, ...]) -> Homography:
        """Tilt, then rotation and scale, all about the middle of a picture of `shape`.

        >>> Change(rotation=90).homography((11, 11)).apply([(10, 5)]).round(9) + 0
        array([[5., 0.]])
        """
        x, y = (shape[1] - 1) / 2, (shape[0] - 1) / 2
        turn, slant = math.radians(self.rotation), math.radians(self.tilt)
        depth = math.sin(slant) / (_CAMERA_DISTANCE * max(shape[:2]))
        tilted = np.array([[math.cos(slant), 0, 0], [0, 1, 0], [depth, 0, 1]])
        cos, sin = self.scale * math.cos(turn), self.scale * math.sin(turn)
        turned = np.array([[cos, sin, x], [-sin, cos, y], [0, 0, 1]])
        return Homography.scaled(turned @ tilted @ shift(-x, -y))


def change_photo(image: Array, change: Change, seed: int = 0) -> Array:
    """A uint8 or uint16 photo after `change`, at the same size."""
    pixels = warp(image, change.homography(image.shape).matrix, image.shape)[0]
    if change.blur:
        pixels = cv2.GaussianBlur(pixels, (0, 0), change.blur)
    if change.light == 1 and not change.noise:
        return pixels
    white, random = np.iinfo(image.dtype).max, np.random.default_rng(seed)
    for start in range(0, len(pixels), 128):
        tasks.checkpoint()
        levels = pixels[start : start + 128] * np.float32(change.light)
        if change.noise:
            levels += white * change.noise * random.standard_normal(levels.shape, np.float32)
        pixels[start : start + 128] = np.rint(levels.clip(0, white))
    return pixels


def warp(
    image: Array, matrix: Floats, shape: tuple[int, ...], extend: bool = False
) -> tuple[Array, Array]:
    """`image` taken by `matrix` into a picture of `shape`, and a uint8 mask of where it lies.

    The rest is black, or with `extend` continues the edge, which the mask then leaves out.
    """
    size = (int(shape[1]), int(shape[0]))
    border = cv2.BORDER_REPLICATE if extend else cv2.BORDER_CONSTANT
    pixels = cv2.warpPerspective(_prefilter(image, matrix), matrix, size, borderMode=border)
    mask = footprint(image.shape, matrix, shape)
    if extend:
        return pixels, cv2.erode(mask, np.ones((2 * _RIM + 1,) * 2, np.uint8))
    return cv2.copyTo(pixels, mask), mask


def footprint(source: tuple[int, ...], matrix: Floats, shape: tuple[int, ...]) -> Array:
    """A uint8 mask of `shape`: 255 where `matrix` puts a picture of shape `source`."""
    mask = np.zeros(shape[:2], np.uint8)
    polygon = outline(source, matrix, corners(shape))
    if len(polygon):
        cv2.fillConvexPoly(mask, np.rint(polygon * 16).astype(np.int32), 255, shift=4)
    return mask


def outline(source: tuple[int, ...], matrix: Floats, box: Floats) -> Floats:
    """The polygon (k, 2) of a warped picture, cut to the bounds of the points `box`.

    It is cut before dividing by w, so the part that is behind the camera drops out too.
    """
    facing = matrix if np.linalg.det(matrix) > 0 else -matrix
    polygon = list(np.column_stack([corners(source), np.ones(4)]) @ facing.T)
    (left, top), (right, bottom) = box.min(axis=0), box.max(axis=0)
    for side in np.array([(1, 0, -left), (-1, 0, right), (0, 1, -top), (0, -1, bottom)]):
        kept = []
        for start, end in zip(polygon, polygon[1:] + polygon[:1], strict=True):
            here, there = side @ start, side @ end
            if here >= 0:
                kept.append(start)
            if (here >= 0) != (there >= 0):
                kept.append(start + (end - start) * here / (here - there))
        polygon = kept
    return np.array([point[:2] / point[2] for point in polygon if point[2] > 0]).reshape(-1, 2)


def corners(shape: tuple[int, ...]) -> Floats:
    """The centres (4, 2) of the corner pixels, clockwise from the top left."""
    right, bottom = shape[1] - 1.0, shape[0] - 1.0
    return np.array([(0, 0), (right, 0), (right, bottom), (0, bottom)])


def corner_error(found: Homography, truth: Homography, shape: tuple[int, ...]) -> float:
    """The mean distance between where the two put the corners of a picture of `shape`."""
    return float(found.distances(corners(shape), truth.apply(corners(shape))).mean())


def shift(x: float, y: float) -> Floats:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1.0]])


def local_slopes(shape: tuple[int, ...], matrix: Floats) -> Floats:
    """The linear map (2, 2) that a warp is, at the middle of a picture of `shape`."""
    middle = np.array([shape[1] / 2, shape[0] / 2])
    here, right, below = Homography(matrix).apply(middle + np.array([(0, 0), (1, 0), (0, 1)]))
    return np.nan_to_num(np.column_stack([right - here, below - here]), posinf=1, neginf=1)


def _prefilter(image: Array, matrix: Floats) -> Array:
    """Blur along the directions that the warp shrinks, judged at the middle, against aliasing."""
    _, gains, directions = np.linalg.svd(local_slopes(image.shape, matrix))
    if gains[1] > 0.8:
        return image
    sigmas = 0.5 * np.sqrt(np.maximum(np.maximum(gains, 1 / 16) ** -2 - 1, 0.2))
    offsets = np.arange(-math.ceil(2.5 * sigmas[1]), math.ceil(2.5 * sigmas[1]) + 1)
    along = np.stack(np.meshgrid(offsets, offsets), axis=-1) @ directions.T / sigmas
    weights = np.exp(-0.5 * np.square(along).sum(axis=-1))
    return cv2.filter2D(image, -1, weights / weights.sum())
