"""One face on its way through the pipeline, as uint8 pictures."""

import numpy as np

from eigenscope.arrays import Array
from eigenscope.vision.faces.planes import to_pixels, to_planes, wavelet_bands
from eigenscope.vision.faces.recognition import Recognition


def planes_of(image: Array, found: Recognition) -> Array:
    """(p, h, w) of one image of the set's size."""
    steps = found.pipeline
    return to_planes(image[None], steps.wavelet, steps.levels, steps.color)[0].astype(np.float32)


def picture(planes: Array, found: Recognition) -> Array:
    return levels(to_pixels(planes, found.pipeline.color))


def levels(values: Array) -> Array:
    return np.rint(values).clip(0, 255).astype(np.uint8)


def signed(values: Array) -> Array:
    """Mid-grey is zero, and the contrast ignores the largest few values."""
    return levels(128 + 127 * values / max(float(np.quantile(np.abs(values), 0.99)), 1))


def band_mosaic(image: Array, found: Recognition) -> Array:
    """The low band at the top left, and each level's dropped detail around it."""
    steps = found.pipeline
    mosaic = levels(to_planes(image[None], steps.wavelet, steps.levels, "grey")[0, 0])
    grey = to_planes(image[None], steps.wavelet, 0, "grey")[0, 0].astype(np.float32)
    for details in reversed(wavelet_bands(grey, steps.wavelet, steps.levels)):
        horizontal, vertical, diagonal = signed(np.array(details))
        low = mosaic[: len(diagonal), : diagonal.shape[1]]  # an odd side was rounded up
        mosaic = np.block([[low, vertical], [horizontal, diagonal]])
    return mosaic
