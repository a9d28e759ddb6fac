"""How close one image is to another of the same shape and dtype."""

import math

import cv2
import numpy as np

from eigenscope.arrays import Array
from eigenscope.runtime import threads
from eigenscope.text import tr

_RADIUS, _SIGMA = 5, 1.5  # of SSIM's Gaussian window, in pixels
_STRIP_ROWS = 96


def mean_square(image: Array, minus: Array | None = None) -> float:
    """The mean of image², or of (image − minus)²."""
    flat = [part.reshape(len(image), -1) for part in (image, minus) if part is not None]
    return float(cv2.norm(*flat, cv2.NORM_L2SQR)) / image.size


def decibels(signal: float, noise: float) -> float:
    """10·log₁₀(signal / noise), infinite without noise. PSNR's signal is peak², SNR's mean I²."""
    if noise == 0:
        return math.inf
    return 10 * math.log10(signal / noise) if signal else -math.inf


def ssim(original: Array, copy: Array, peak: float) -> float:
    """The mean structural similarity over all channels, with an 11×11 Gaussian window.

    It is (2μₓμᵧ + c₁)(2σₓᵧ + c₂) / ((μₓ² + μᵧ² + c₁)(σₓ² + σᵧ² + c₂)), and 1 for equal images.
    The window shrinks to fit a smaller image.
    """
    radius = min(_RADIUS, (min(original.shape[:2]) - 1) // 2)
    height, width = original.shape[0] - 2 * radius, original.shape[1] - 2 * radius

    def blur(values: Array) -> Array:
        blurred = cv2.GaussianBlur(values, (2 * radius + 1,) * 2, _SIGMA)
        return blurred[radius : len(values) - radius, radius : radius + width]

    def total(first: int, last: int) -> float:
        x, y = (
            np.multiply(image[first : last + 2 * radius], 1 / peak, dtype=np.float32)
            for image in (original, copy)
        )
        # In sums and differences the ratios are (s − d) / (s + d), and need four blurs, not five.
        plus, minus = x + y, x - y
        mean_plus, mean_minus = blur(plus) ** 2, blur(minus) ** 2
        spread_plus = blur(plus * plus) - mean_plus + 2 * 0.03**2
        spread_minus = blur(minus * minus) - mean_minus
        mean_plus += 2 * 0.01**2
        above = (mean_plus - mean_minus) * (spread_plus - spread_minus)
        above /= (mean_plus + mean_minus) * (spread_plus + spread_minus)
        return float(above.mean()) * (last - first)

    return sum(threads.map_chunks(total, height, _STRIP_ROWS, tr("Measuring SSIM"))) / height
