"""What the image lab shows. The methods do further work on request, off the window's thread."""

from dataclasses import dataclass, replace

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.files.images.image import write_image
from eigenscope.labs.image import ImageParams, coding
from eigenscope.labs.image.sizes import size_chart
from eigenscope.runtime import tasks
from eigenscope.subspace.training import Training
from eigenscope.text import tr
from eigenscope.vision.codec.bases import Basis, BlockStatistics
from eigenscope.vision.codec.blocks import peak_of
from eigenscope.vision.codec.coded_image import CodedImage, encode
from eigenscope.vision.codec.quality import decibels
from eigenscope.workflow.cache import stage
from eigenscope.workflow.result import Chart, Export, Result


@dataclass(frozen=True, eq=False)
class Progress:
    """How near a network was to exact PCA at each of its frames."""

    angles: Floats  # (frames, m) degrees
    psnr: Floats  # (frames,) dB, before rounding to whole pixel values
    best_psnr: float


@dataclass(frozen=True, kw_only=True, eq=False)
class ImageResult(Result):
    image: Array
    params: ImageParams
    coded: CodedImage
    training: Training | None
    shares: Floats  # of the blocks' variance along each component
    error_range: float  # where white is 255; fixed for the image, so that errors are seen to fade

    def rival(self, method: str) -> coding.Coding:
        """The same image and settings under another method."""
        return coding.code(self.image, replace(self.params, method=method))

    def at_frame(self, training: Training, frame: int) -> CodedImage:
        """The image as the network would have rebuilt it at one moment of its training."""
        return encode(self.image, replace(self.coded.basis, axes=training.filters(frame)))

    def progress(self, training: Training) -> Progress:
        statistics = coding.statistics(self.image, self.params.block)
        return _progress(statistics, training, self.coded.basis.mean, peak_of(self.image))

    def sizes(self) -> Chart:
        return size_chart(self.image, self.params.block)

    def exports(self) -> tuple[Export, ...]:
        return (
            Export(
                "reconstruction",
                tr("Reconstruction"),
                (".png", ".tif"),
                lambda path: write_image(path, self.coded.decode()),
            ),
        )


@stage
def _progress(
    statistics: BlockStatistics, training: Training, mean: Floats, peak: float
) -> Progress:
    def psnr(basis: Basis) -> float:
        tasks.checkpoint()
        # No worse than rounding to whole values, so that a perfect fit stays on the chart.
        return decibels(peak**2, max(statistics.errors(basis)[-1], 1 / 12))

    exact = coding.whole_basis(statistics, "pca").first(training.neurons)
    frames = range(len(training.steps))
    curve = [psnr(Basis(statistics.block, mean, training.filters(frame))) for frame in frames]
    return Progress(training.angles(exact.axes), np.array(curve), psnr(exact))
