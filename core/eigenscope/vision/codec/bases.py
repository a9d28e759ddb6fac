"""The patterns from which blocks are rebuilt: principal components, cosines, or learned weights."""

from dataclasses import dataclass, replace

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.subspace.pca import eigen_axes
from eigenscope.subspace.training import Training, train_network
from eigenscope.text import tr
from eigenscope.vision.codec.blocks import cut_blocks, map_strips, peak_of, working_type

_TRAINING_CELLS = 1 << 24  # a larger image trains on a random choice of its blocks
# A colour difference takes its turn as if its frequency were this many times higher.
_COLOUR_DELAY = (1.0, 2.6, 2.9)


@dataclass(frozen=True)
class Basis:
    """A block x has the scores y = A(x − mean), and is rebuilt as mean + Aᵀy."""

    block: int
    mean: Floats  # (d,), where d = block² · channels
    axes: Floats  # A (m, d)
    universal: bool = False  # known to every decoder, so that no file has to carry it

    def first(self, count: int) -> "Basis":
        return replace(self, axes=self.axes[:count])


@dataclass(frozen=True)
class BlockStatistics:
    """All that second-order methods can know about an image's blocks."""

    block: int
    mean: Floats  # (d,)
    covariance: Floats  # (d, d), with divisor n

    def moments(self, about: Floats) -> Floats:
        """The mean of (x − about)(x − about)ᵀ."""
        return self.covariance + np.outer(self.mean - about, self.mean - about)

    def errors(self, basis: Basis) -> Floats:
        """The mean squared error (m + 1,) with 0, 1, … m of the axes, before any rounding.

        With y = Ax it is E|x|² − 2·Σᵢ E yᵢ² + Σᵢⱼ (aᵢ·aⱼ) E yᵢyⱼ, which needs no pixels.
        """
        moments = self.moments(basis.mean)
        scores = basis.axes @ moments @ basis.axes.T
        pairs = scores * (basis.axes @ basis.axes.T)
        change = 2 * np.tril(pairs, -1).sum(axis=1) + pairs.diagonal() - 2 * scores.diagonal()
        return np.maximum(np.cumsum([moments.trace(), *change]), 0.0) / len(self.mean)


def block_statistics(image: Array, block: int) -> BlockStatistics:
    dtype = working_type(image.dtype)
    # Sums about a typical value stay small, so single precision loses next to nothing.
    origin = dtype(np.median(image[:: 1 + len(image) // 16, :: 1 + image.shape[1] // 16]))

    def sums(first: int, last: int) -> tuple[int, Array, Array]:
        rows = cut_blocks(image[first * block : last * block], block).astype(dtype)
        rows -= origin
        return len(rows), np.ones(len(rows), dtype) @ rows, rows.T @ rows

    parts = map_strips(sums, image.shape, block, tr("Finding the components"))
    count = sum(part[0] for part in parts)
    mean = np.zeros(len(parts[0][1]))
    moments = np.zeros((len(mean), len(mean)))
    for _, total, products in parts:
        mean += total
        moments += products
    mean /= count
    return BlockStatistics(block, mean + origin, moments / count - np.outer(mean, mean))


def pca_basis(statistics: BlockStatistics) -> Basis:
    return Basis(statistics.block, statistics.mean, eigen_axes(statistics.covariance)[0])


def dct_basis(block: int, channels: int) -> Basis:
    """Cosines in JPEG's zigzag order. Colour is split into brightness and two differences."""
    down, across, colour = np.indices((block, block, channels)).reshape(3, -1)
    diagonal = down + across
    turn = (diagonal + 1) * np.take(_COLOUR_DELAY, colour)
    order = np.lexsort((np.where(diagonal % 2, down, across), colour, turn))
    axes = np.kron(np.kron(_cosines(block), _cosines(block)), _cosines(channels))
    return Basis(block, np.zeros(len(axes)), axes[order], universal=True)


def learn_blocks(
    image: Array,
    block: int,
    neurons: int,
    rule: str,
    rate: float | None = None,
    epochs: int | None = None,
    seed: int = 0,
) -> tuple[Training, Floats]:
    """Train a network on the blocks, scaled to 0–255. Also returns the mean taken off them.

    A constant `rate` goes with uncentred blocks.
    """
    rows = cut_blocks(image, block)
    mean = rows.mean(axis=0, dtype=np.float64) if rate is None else np.zeros(rows.shape[1])
    if rows.size > _TRAINING_CELLS:
        wanted = _TRAINING_CELLS // rows.shape[1]
        rows = rows[np.random.default_rng(seed).choice(len(rows), wanted, replace=False)]
    samples = np.subtract(rows, mean, dtype=working_type(image.dtype))
    samples *= 255 / peak_of(image)
    return train_network(samples, neurons, rule, rate, epochs, seed), mean


def _cosines(size: int) -> Floats:
    """The orthonormal DCT-II matrix: row k is cos(π·k·(n + ½) / size)."""
    rows = np.cos(np.pi / size * np.outer(np.arange(size), np.arange(size) + 0.5))
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
