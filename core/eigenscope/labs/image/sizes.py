"""Quality against real bytes, for PCA, the DCT and JPEG."""

import math

import cv2
import numpy as np

from eigenscope.arrays import Array
from eigenscope.labs.image import METHODS, coding
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.vision.codec.blocks import peak_of
from eigenscope.vision.codec.coded_image import encode
from eigenscope.vision.codec.compression import assess
from eigenscope.vision.codec.packing import quantise, step_of
from eigenscope.vision.codec.quality import decibels, mean_square
from eigenscope.workflow.cache import stage
from eigenscope.workflow.result import Chart, Series

_STEPS = (160, 96, 56, 32, 20, 12, 8)
_JPEG_QUALITIES = (5, 10, 20, 40, 60, 80, 90)
_JPEG_LONGEST_SIDE = 65_500


@stage
def size_chart(image: Array, block: int) -> Chart:
    """Every component is kept and the step varies: a coarse step drops the weak ones by itself."""
    curves = {METHODS[method]: _coded_curve(image, block, method) for method in ("pca", "dct")}
    if max(image.shape) <= _JPEG_LONGEST_SIDE:
        curves["JPEG"] = [_jpeg(image, quality) for quality in _JPEG_QUALITIES]
    pixels = image.shape[0] * image.shape[1]
    series = []
    for label, curve in curves.items():
        lossy = [(size, psnr) for size, psnr in curve if math.isfinite(psnr)]
        series.append(Series(label, [8 * p[0] / pixels for p in lossy], [p[1] for p in lossy]))
    return Chart(tr("Quality against size"), tr("Bits per pixel"), "PSNR (dB)", tuple(series))


def _coded_curve(image: Array, block: int, method: str) -> list[tuple[int, float]]:
    coded = encode(image, coding.whole_basis(coding.statistics(image, block), method))
    results = (assess(image, quantise(coded, step_of(step, image))) for step in _STEPS)
    return [(result.size or 0, result.psnr) for result in results]


def _jpeg(image: Array, quality: int) -> tuple[int, float]:
    tasks.progress("JPEG")
    unit = round(peak_of(image) / 255)  # JPEG holds 8 bits
    narrow = image if unit == 1 else np.rint(image / np.float32(unit)).astype(np.uint8)
    if narrow.ndim == 3:
        narrow = cv2.cvtColor(narrow, cv2.COLOR_RGB2BGR)
    # Not Pillow, which fails where an optimised file has more bytes than the image has pixels.
    how = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    file = cv2.imencode(".jpg", narrow, how)[1]
    copy = np.asarray(cv2.imdecode(file, cv2.IMREAD_UNCHANGED), image.dtype) * unit
    copy = copy[..., ::-1] if copy.ndim == 3 else copy
    return len(file), decibels(peak_of(image) ** 2, mean_square(image, copy))
