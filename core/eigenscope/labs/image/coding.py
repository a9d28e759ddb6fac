"""The stages from an image to its scores. Moving `components` only takes a prefix of them."""

from dataclasses import dataclass

from eigenscope.arrays import Array, Floats
from eigenscope.labs.image import NETWORKS, ImageParams
from eigenscope.subspace.training import Training
from eigenscope.vision.codec import bases, coded_image, packing
from eigenscope.vision.codec.bases import Basis, BlockStatistics
from eigenscope.vision.codec.blocks import channels_of
from eigenscope.vision.codec.coded_image import CodedImage
from eigenscope.vision.codec.compression import assess
from eigenscope.workflow.cache import stage

_SCORES_AHEAD = 64  # exact components are projected this many at least, or else all
_NEURONS_AHEAD = 16  # networks are trained with this many neurons at least, doubling as needed

statistics = stage(bases.block_statistics)


@dataclass(frozen=True, eq=False)
class Coding:
    """An image under one method and one number of components."""

    coded: CodedImage
    errors: Floats  # mean squared, with 0, 1, 2 … components, before any rounding
    training: Training | None


@dataclass(frozen=True)
class Measures:
    psnr: float
    snr: float
    ssim: float | None = None
    size: int | None = None


def code(image: Array, params: ImageParams) -> Coding:
    block = params.block
    size = block * block * channels_of(image)
    count = 1 if params.method == "oja" else min(params.components, size)
    training = None
    if params.method in NETWORKS:
        ahead = min(size, max(_NEURONS_AHEAD, 1 << (count - 1).bit_length()))
        how = (params.method, params.rate, params.epochs, params.seed)
        training, basis = _learn(image, block, ahead, *how)
        if training.failure:  # perhaps only in a neuron that was not asked for
            training, basis = _learn(image, block, count, *how)
    else:
        ahead = size if count > _SCORES_AHEAD else _SCORES_AHEAD
        basis = whole_basis(statistics(image, block), params.method)
    step = packing.step_of(params.quantization, image)
    errors = _errors(statistics(image, block), basis)
    return _keep(_encode(image, basis, ahead), errors, training, count, step)


@stage
def whole_basis(statistics: BlockStatistics, method: str) -> Basis:
    """Every component of "pca" or of "dct"."""
    if method == "pca":
        return bases.pca_basis(statistics)
    return bases.dct_basis(statistics.block, len(statistics.mean) // statistics.block**2)


@stage
def measure(image: Array, coded: CodedImage) -> Measures:
    result = assess(image, coded)
    return Measures(result.psnr, result.snr, result.ssim, result.size)


@stage
def _learn(
    image: Array,
    block: int,
    neurons: int,
    rule: str,
    rate: float | None,
    epochs: int | None,
    seed: int,
) -> tuple[Training, Basis]:
    training, mean = bases.learn_blocks(image, block, neurons, rule, rate, epochs, seed)
    return training, Basis(block, mean, training.filters())


@stage
def _encode(image: Array, basis: Basis, count: int) -> CodedImage:
    return coded_image.encode(image, basis.first(count))


@stage
def _errors(statistics: BlockStatistics, basis: Basis) -> Floats:
    return statistics.errors(basis)


@stage
def _keep(
    coded: CodedImage, errors: Floats, training: Training | None, count: int, step: float
) -> Coding:
    kept = coded.first(count)
    return Coding(
        packing.quantise(kept, step) if step else kept, errors, training and training.first(count)
    )
