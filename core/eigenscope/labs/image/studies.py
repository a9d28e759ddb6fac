"""The image lab's longer experiments."""

from typing import Any

import cv2

from eigenscope.arrays import Array
from eigenscope.labs.image import METHODS, PUBLISHED, ImageParams
from eigenscope.labs.image.sizes import size_chart
from eigenscope.text import tr
from eigenscope.vision.codec.compression import compress_image
from eigenscope.workflow.inputs.loading import load_image
from eigenscope.workflow.result import Column, Listing, Note, Report
from eigenscope.workflow.setup import Setup

_SIDE = 256
_COUNTS = (4, 8, 16)


def published_table(setup: Setup[ImageParams]) -> Report:
    image = _grey_square(load_image(setup.input))
    contestants: dict[str, dict[str, Any]] = {
        METHODS[method]: {"method": method} for method in ("pca", "dct", "sanger", "apex")
    }
    contestants[tr("Sanger at a constant rate")] = PUBLISHED
    results = {
        label: [compress_image(image, m, seed=setup.params.seed, **how) for m in _COUNTS]
        for label, how in contestants.items()
    }
    columns = (
        Column("components", "M"),
        Column("method", tr("Method")),
        Column("snr", tr("SNR"), "dB", ".2f"),
        Column("psnr", tr("PSNR"), "dB", ".2f"),
        Column("ssim", tr("SSIM"), format=".4f"),
        Column("ratio", tr("Ratio")),
    )
    rows = [
        (count, label, row[index].snr, row[index].psnr, row[index].ssim, row[index].ratio)
        for index, count in enumerate(_COUNTS)
        for label, row in results.items()
    ]
    title = tr("Networks against the DCT")
    return Report(
        listings=(Listing("published_table", title, columns, rows),),
        notes=(Note(tr("These ratios count numbers, not bytes, and leave out PCA's basis.")),),
    )


def rate_distortion(setup: Setup[ImageParams]) -> Report:
    chart = size_chart(load_image(setup.input), setup.params.block)
    columns = (
        Column("method", tr("Method")),
        Column("bits_per_pixel", tr("Bits per pixel"), format=".3f"),
        Column("psnr", tr("PSNR"), "dB", ".2f"),
    )
    rows = [(s.label, x, y) for s in chart.series for x, y in zip(s.x, s.y, strict=True)]
    return Report((chart,), (Listing("rate_distortion", chart.title, columns, rows),))


def _grey_square(image: Array) -> Array:
    """The middle of the image, as the published experiment would have it."""
    side = min(image.shape[:2])
    top, left = (image.shape[0] - side) // 2, (image.shape[1] - side) // 2
    square = image[top : top + side, left : left + side]
    grey = cv2.cvtColor(square, cv2.COLOR_RGB2GRAY) if square.ndim == 3 else square
    how = cv2.INTER_AREA if side >= _SIDE else cv2.INTER_CUBIC
    return cv2.resize(grey, (_SIDE, _SIDE), interpolation=how)
