"""The image lab's result: the picture first, and on a large image its exact measures after."""

import numpy as np

from eigenscope.arrays import Array
from eigenscope.labs.image import ImageParams, coding
from eigenscope.labs.image.coding import Coding, Measures
from eigenscope.labs.image.result import ImageResult
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.vision.codec.bases import BlockStatistics
from eigenscope.vision.codec.blocks import peak_of
from eigenscope.vision.codec.quality import decibels
from eigenscope.workflow.cache import stage
from eigenscope.workflow.common_params import ONE_NEURON
from eigenscope.workflow.inputs.describe import describe
from eigenscope.workflow.inputs.loading import load_image
from eigenscope.workflow.result import Metric, Note
from eigenscope.workflow.setup import Setup

_QUICK_CELLS = 300_000  # a smaller image is measured within a frame
load = load_image


def run(setup: Setup[ImageParams]) -> ImageResult:
    image = load(setup.input)
    made = coding.code(image, setup.params)
    if image.size > _QUICK_CELLS:
        if tasks.dragging():
            return _result(image, setup.params, made, None)
        tasks.preview(lambda: _result(image, setup.params, made, None))
    return _result(image, setup.params, made, coding.measure(image, made.coded))


def _result(
    image: Array, params: ImageParams, made: Coding, measures: Measures | None
) -> ImageResult:
    statistics = coding.statistics(image, params.block)
    size, count = len(statistics.mean), len(made.coded.scores)
    notes = []
    if params.method == "oja":
        notes.append(ONE_NEURON)
    elif count < params.components:
        notes.append(Note(tr("A block has only {count} components.", count=size), "warning"))
    return ImageResult(
        image=image,
        params=params,
        coded=made.coded,
        training=made.training,
        shares=_shares(statistics, "dct" if params.method == "dct" else "pca"),
        error_range=_error_range(image, statistics),
        metrics=_metrics(image, made, measures or _estimate(image, statistics, made)),
        notes=tuple(notes),
        description=describe(image),
        no_model=made.training.failure if made.training else None,
        preview=measures is None,
        chosen={"epochs": made.training.epochs} if made.training else {},
        spans={"components": (1, size)},
        unused=frozenset({"components"} if params.method == "oja" else ()),
    )


def _metrics(image: Array, made: Coding, measures: Measures) -> tuple[Metric, ...]:
    count, size = made.coded.basis.axes.shape
    metrics = (
        Metric("psnr", tr("PSNR"), measures.psnr, "dB", ".2f", lead=True),
        Metric("ratio", tr("Ratio"), size / count, ": 1", ".3g", lead=not made.coded.step),
        Metric("ssim", tr("SSIM"), measures.ssim, format=".4f"),
        Metric("snr", tr("SNR"), measures.snr, "dB", ".2f"),
        Metric("components", tr("Components"), count),
    )
    if not made.coded.step:
        return metrics
    stored, pixels = measures.size, image.shape[0] * image.shape[1]
    return (
        *metrics,
        Metric("bytes", tr("Size with basis"), stored, "B", lead=True),
        Metric("bits_per_pixel", tr("Bits per pixel"), stored and 8 * stored / pixels, "", ".3f"),
        Metric("byte_ratio", tr("Ratio in bytes"), stored and image.nbytes / stored, ": 1", ".1f"),
    )


def _estimate(image: Array, statistics: BlockStatistics, made: Coding) -> Measures:
    """From the covariance alone. Rounding a score adds step²/12, or loses it if it is smaller."""
    coded, size = made.coded, len(statistics.mean)
    rounding = np.minimum(coded.step**2 / 12, coded.spreads**2).sum() / size
    error = made.errors[len(coded.scores)] + rounding
    signal = (statistics.covariance.trace() + statistics.mean @ statistics.mean) / size
    return Measures(decibels(peak_of(image) ** 2, error), decibels(signal, error))


@stage
def _shares(statistics: BlockStatistics, method: str) -> Array:
    axes = coding.whole_basis(statistics, method).axes
    variances = np.vecdot(axes @ statistics.covariance, axes).clip(0)
    return variances / (variances.sum() or 1.0)


def _error_range(image: Array, statistics: BlockStatistics) -> float:
    """Five times the RMS error of eight exact components, in whole 8-bit levels."""
    left = _shares(statistics, "pca")[8:].sum() * statistics.covariance.diagonal().mean()
    return float(np.ceil(max(5 * np.sqrt(abs(left)) * 255 / peak_of(image), 4)))
