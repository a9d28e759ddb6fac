"""From photos to the planes that are compared: a wavelet's low band, in a colour space."""

import numpy as np
import pywt

from eigenscope.arrays import Array, Floats32
from eigenscope.files.images.faces import LUMA
from eigenscope.runtime import tasks
from eigenscope.text import tr

_I = (0.596, -0.274, -0.322)
_Q = (0.211, -0.523, 0.312)
# Each row makes one plane from red, green and blue.
COLORS = {
    "grey": np.array([LUMA], np.float32),
    "rgb": np.eye(3, dtype=np.float32),
    "yiq": np.array([LUMA, _I, _Q], np.float32),
    "riq": np.array([(1, 0, 0), _I, _Q], np.float32),
}
_EDGES = "periodization"  # the one mode in which a band is exactly half as long
_PIXELS_AT_ONCE = 1 << 19


def to_planes(images: Array, wavelet: str, levels: int, color: str) -> Array:
    """The planes (n, p, h', w') of images (n, h, w[, 3]), on a scale where white is 255.

    Each level halves the sides. Grey images have one plane in every colour space, because their
    others are empty or the same.

    >>> to_planes(np.array([[[0, 2], [4, 6]]], np.uint8), "haar", 1, "riq").round(4)
    array([[[[3.]]]], dtype=float32)
    """
    grey = images.ndim == 3
    if grey and not levels and images.dtype == np.uint8:
        return images[:, None]
    down, across = (_low_pass(side, wavelet, levels) for side in images.shape[1:3])
    mix = np.ones((1, 1), np.float32) if grey else COLORS[color]
    mix = mix * (255 / np.iinfo(images.dtype).max)
    planes = np.empty((len(images), len(mix), len(down), len(across)), np.float32)
    step = max(1, _PIXELS_AT_ONCE // images[0].size)
    for start in range(0, len(images), step):
        tasks.progress(tr("Transforming the faces"), start / len(images))
        part = images[start : start + step].astype(np.float32)
        channels = part.reshape(len(part), -1, mix.shape[1]).swapaxes(1, 2)
        part = (channels * mix if grey else mix @ channels).reshape(-1, len(mix), *part.shape[1:3])
        planes[start : start + step] = down @ part @ across.T if levels else part
    return planes


def to_pixels(planes: Array, color: str) -> Floats32:
    """Planes (…, p, h, w) back as grey (…, h, w) or RGB (…, h, w, 3) levels."""
    if planes.shape[-3] == 1:
        return planes[..., 0, :, :].astype(np.float32)
    return np.moveaxis(planes, -3, -1) @ np.linalg.inv(COLORS[color]).T


def most_levels(shape: tuple[int, ...]) -> int:
    """The deepest level that leaves images of `shape` (h, w, …) two pixels each way."""
    return max(0, (min(shape[:2]) - 1).bit_length() - 1)


def wavelet_bands(plane: Array, wavelet: str, levels: int) -> list[tuple[Array, Array, Array]]:
    """The horizontal, vertical and diagonal detail that each level drops, finest first."""
    details = []
    for _ in range(levels):
        plane, dropped = pywt.dwt2(plane, wavelet, _EDGES)
        details.append(dropped)
    return details


def _low_pass(length: int, wavelet: str, levels: int) -> Floats32:
    """The transform is linear, so its matrix is the transform of the identity."""
    matrix = np.eye(length)
    for _ in range(levels):
        matrix = pywt.dwt(matrix, wavelet, _EDGES, axis=0)[0] / np.sqrt(2)
    return matrix.astype(np.float32)
