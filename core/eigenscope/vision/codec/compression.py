"""Image compression by keeping a few components of every block."""

from dataclasses import dataclass, field
from functools import cached_property

from numpy.typing import ArrayLike

from eigenscope.arrays import Array, as_choice, as_count, as_positive
from eigenscope.display import Displayed
from eigenscope.errors import NoModelError
from eigenscope.subspace.table_pca import check_count
from eigenscope.vision.codec import quality
from eigenscope.vision.codec.bases import (
    Basis,
    block_statistics,
    dct_basis,
    learn_blocks,
    pca_basis,
)
from eigenscope.vision.codec.blocks import as_image, channels_of, peak_of
from eigenscope.vision.codec.coded_image import CodedImage, encode
from eigenscope.vision.codec.packing import pack, quantise, step_of

METHODS = ("pca", "dct", "oja", "sanger", "apex")
BLOCKS = (4, 8, 16)


@dataclass(frozen=True)
class Compression(Displayed):
    """A rebuilt image and its quality. The slower measures are taken when first asked for."""

    original: Array = field(repr=False)
    reconstruction: Array = field(repr=False)  # the original's shape; rounded unless it is float
    coded: CodedImage = field(repr=False)
    psnr: float  # dB; infinite for an exact copy
    snr: float  # dB
    ratio: float  # values in a block over components kept

    @cached_property
    def ssim(self) -> float:
        return quality.ssim(self.original, self.reconstruction, peak_of(self.original))

    @cached_property
    def size(self) -> int | None:
        """Bytes once deflated, with the basis counted. None unless the scores were quantised."""
        return len(pack(self.coded)) if self.coded.step else None


def compress_image(
    image: ArrayLike,
    components: int = 8,
    block: int = 8,
    method: str = "pca",
    *,
    quantization: float = 0.0,
    rate: float | None = None,
    epochs: int | None = None,
    seed: int = 0,
) -> Compression:
    """Rebuild `image`, (h, w) or (h, w, 3), from `components` numbers for each block.

    `block` is 4, 8 or 16 pixels, and a block's channels share its components. `method` is "pca",
    "dct", or a network: "sanger", "apex", or "oja", which has one neuron. A network's `rate` is
    a constant η on uncentred 0–255 values, and raises `NoModelError` if it diverges;
    None adapts it. `quantization` rounds the scores to that step, on a scale where white is 255.

    >>> import numpy as np
    >>> ramp = np.add.outer(np.arange(64), np.arange(64)).astype(np.uint8)
    >>> compress_image(ramp, components=1).psnr
    inf
    """
    pixels = as_image(image)
    method = as_choice(method, "method", METHODS)
    block = as_count(block, "block")
    as_choice(block, "block", tuple(map(str, BLOCKS)))
    components = check_count(as_count(components, "components"), block**2 * channels_of(pixels))
    step = step_of(as_positive(quantization, "quantization"), pixels) if quantization else 0

    if method == "pca":
        basis = pca_basis(block_statistics(pixels, block))
    elif method == "dct":
        basis = dct_basis(block, channels_of(pixels))
    else:
        seed = as_count(seed, "seed", 0)
        training, mean = learn_blocks(pixels, block, components, method, rate, epochs, seed)
        if training.failure:
            raise NoModelError(training.failure)
        basis = Basis(block, mean, training.filters())
    coded = encode(pixels, basis.first(components))
    return assess(pixels, quantise(coded, step) if step else coded)


def assess(original: Array, coded: CodedImage) -> Compression:
    """Decode, and compare with the original."""
    rebuilt = coded.decode()
    error = quality.mean_square(original, rebuilt)
    return Compression(
        original,
        rebuilt,
        coded,
        psnr=quality.decibels(peak_of(original) ** 2, error),
        snr=quality.decibels(quality.mean_square(original), error),
        ratio=len(coded.basis.mean) / len(coded.scores),
    )
