"""SIFT keypoints and descriptors. OpenCV finds them, on a grey copy of bounded size.

Pixel coordinates are OpenCV's: x runs right, y runs down, and pixel centres are whole numbers.
"""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats, Floats32, Indices, as_pixels
from eigenscope.consensus.models.homography import Homography
from eigenscope.errors import InputError
from eigenscope.runtime import tasks
from eigenscope.text import tr

LENGTH = 128  # 4 × 4 cells of 8 directions
MOST_PIXELS = 1_200_000
MOST_KEYPOINTS = 8000
_MOST_GAIN = 8  # of contrast, or the grain of a blank picture would become features


@dataclass(frozen=True, eq=False)
class Features:
    """The n keypoints of one picture."""

    points: Floats  # (n, 2) in the pixels of the original image
    descriptors: Floats32  # (n, 128)
    grey: Array  # the uint8 picture that SIFT saw
    to_image: Homography  # from `grey` to the original
    pixel: float  # original pixels to one of the bounded copy
    frames: Floats  # (n, 4) in `grey`: x, y, diameter, and degrees clockwise from +x
    levels: Indices  # (n, 2) in the pyramid: octave from −1, and layer from 1 to 3

    def __len__(self) -> int:
        return len(self.points)

    def enlarged(self, back: Homography) -> "Features":
        """The same keypoints, where the image was itself a small copy that `back` enlarges."""
        return replace(
            self,
            points=back.apply(self.points),
            to_image=Homography(back.matrix @ self.to_image.matrix),
            pixel=self.pixel * back.matrix[0, 0],
        )


def detect(image: ArrayLike, name: str = "image") -> Features:
    """The features of a grey (h, w) or RGB (h, w, 3) image of any size, type and range.

    >>> len(detect(np.zeros((64, 64))))
    0
    """
    pixels = as_pixels(image, name, (1, 3, 4))
    tasks.progress(tr("Finding keypoints"))
    small, to_image = shrink(_grey(pixels, name), MOST_PIXELS)
    return sift(_full_contrast(small), to_image, to_image[0, 0])


def sift(grey: Array, to_image: Floats, pixel: float, mask: Array | None = None) -> Features:
    """The strongest keypoints of `grey` within `mask`. `to_image` (3, 3) leads to the original."""
    tasks.checkpoint()
    # Without the precise upscale, every keypoint lies a quarter of a pixel off.
    finder = cv2.SIFT_create(MOST_KEYPOINTS, enable_precise_upscale=True)
    found, descriptors = finder.detectAndCompute(grey, mask) if min(grey.shape) > 5 else ((), None)
    # A regular pattern ties in strength, and OpenCV then keeps more than it was asked for.
    step = max(1, math.ceil(len(found) / (1.1 * MOST_KEYPOINTS)))
    table = np.array([(*k.pt, k.size, k.angle, k.octave) for k in found[::step]]).reshape(-1, 5)
    packed = table[:, 4].astype(np.int64)
    levels = np.column_stack([packed.astype(np.int8), packed >> 8 & 255])
    back = Homography(to_image)
    descriptors = np.empty((0, LENGTH), np.float32) if descriptors is None else descriptors[::step]
    return Features(back.apply(table[:, :2]), descriptors, grey, back, pixel, table[:, :4], levels)


def shrink(image: Array, most_pixels: float) -> tuple[Array, Floats]:
    """`image` with at most about that many pixels, and the matrix that leads back to it."""
    return resize(image, min(1.0, math.sqrt(most_pixels / math.prod(image.shape[:2]))))


def resize(image: Array, factor: float) -> tuple[Array, Floats]:
    """`image` at `factor` times its size, and the matrix that leads back to it."""
    height, width = image.shape[:2]
    size = (max(1, round(width * factor)), max(1, round(height * factor)))
    x, y = width / size[0], height / size[1]
    if size != (width, height):
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA if x > 1 else cv2.INTER_CUBIC)
    return image, np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def _grey(pixels: Array, name: str) -> Array:
    if pixels.dtype not in (np.uint8, np.uint16):
        low, high = float(pixels.min()), float(pixels.max())
        if not math.isfinite(high - low):
            raise InputError(tr("{name} must hold finite numbers only.", name=name))
        offsets = np.subtract(pixels, low, dtype=np.result_type(pixels, np.float32))
        pixels = (offsets / (high - low or 1)).astype(np.float32, copy=False)
    pixels = np.ascontiguousarray(pixels)
    if pixels.shape[2:] in ((3,), (4,)):
        return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    return pixels.reshape(pixels.shape[:2])


def _full_contrast(grey: Array) -> Array:
    """uint8 that fills its range. SIFT's contrast threshold is absolute, and would starve dusk."""
    low, high = np.percentile(grey[::3, ::3], [0.1, 99.9])
    if high == low:  # a small mark on a plain ground
        low, high = float(grey.min()), float(grey.max())
    span = max(high - low, 1e-30 if grey.dtype.kind == "f" else 255 / _MOST_GAIN)
    return np.rint(np.clip((grey - np.float32(low)) * np.float32(255 / span), 0, 255)).astype(
        np.uint8
    )
