"""An image held as the scores of its blocks, from which any part can be rebuilt at any scale."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.text import tr
from eigenscope.vision.codec.bases import Basis
from eigenscope.vision.codec.blocks import (
    cut_blocks,
    grid_of,
    join_blocks,
    map_strips,
    working_type,
)

_DEPTHS = {"B": cv2.CV_8U, "H": cv2.CV_16U, "d": cv2.CV_64F}
_CACHED_CELLS = 1 << 16


@dataclass(frozen=True, eq=False)
class CodedImage:
    shape: tuple[int, ...]
    dtype: np.dtype
    basis: Basis
    scores: Array  # (m, blocks down, blocks across); component first, so that fewer is a prefix
    spreads: Floats  # (m,) the root mean square of each component's scores
    step: float = 0.0  # scores count as rounded to multiples of this, in pixel values

    def first(self, count: int) -> "CodedImage":
        return replace(
            self,
            basis=self.basis.first(count),
            scores=self.scores[:count],
            spreads=self.spreads[:count],
        )

    def levels(self, scores: Array) -> Array:
        """Some of the scores as whole numbers of steps, or as they are if there is no step."""
        if not self.step:
            return scores
        levels = scores * (1 / self.step)
        return np.rint(levels, out=levels)

    def rebuild(self, down: slice, across: slice, shrink: int = 1, average: bool = True) -> Array:
        """The pixels (h, w, channels) of some blocks, `shrink` ≤ block times smaller.

        Shrinking the patterns instead of the picture leaves only the pixels asked for to compute.
        Each is the average of those it stands for, or else the first of them.
        """
        side = self.basis.block // shrink
        scores = self.scores[:, down, across]
        patterns = np.vstack([self.basis.mean, self.basis.axes * (self.step or 1.0)])
        if shrink > 1:
            cells = patterns.reshape(len(patterns), side, shrink, side, shrink, -1)
            small = cells.mean(axis=(2, 4)) if average else cells[:, :, 0, :, 0]
            patterns = small.reshape(len(patterns), -1)
        patterns = patterns.astype(scores.dtype)
        count, high, wide = scores.shape
        lines = max(1, min(high, _CACHED_CELLS // (wide * max(patterns.shape))))
        means = np.tile(patterns[0], (lines, wide))
        rows = np.empty((high, means.shape[1]), self.dtype)
        for top in range(0, high, lines):
            out = rows[top : top + lines]
            levels = self.levels(scores[:, top : top + lines]).reshape(count, len(out) * wide)
            sums = (levels.T @ patterns[1:]).reshape(out.shape)
            # OpenCV adds, rounds and clips in one pass.
            cv2.add(sums, means[: len(out)], out, dtype=_DEPTHS[self.dtype.char])
        return join_blocks(rows.reshape(high * wide, -1), wide, side)

    def decode(self) -> Array:
        """The whole image, in its own shape and dtype."""
        image = np.empty(self.shape, self.dtype)
        block = self.basis.block

        def fill(first: int, last: int) -> None:
            strip = np.atleast_3d(image)[first * block : last * block]
            strip[:] = self.rebuild(slice(first, last), slice(None))[: len(strip), : self.shape[1]]

        map_strips(fill, self.shape, block, tr("Rebuilding the image"))
        return image


def encode(image: Array, basis: Basis) -> CodedImage:
    """Project every block of a checked image on the basis."""
    dtype, block = working_type(image.dtype), basis.block
    down, across = grid_of(image.shape, block)
    axes = basis.axes.astype(dtype)
    offsets = (basis.axes @ basis.mean).astype(dtype)[:, None]
    scores = np.empty((len(axes), down * across), dtype)

    def project(first: int, last: int) -> Array:
        rows = cut_blocks(image[first * block : last * block], block).astype(dtype)
        part = np.subtract(axes @ rows.T, offsets, out=scores[:, first * across : last * across])
        return np.vecdot(part, part)

    energies = map_strips(project, image.shape, block, tr("Projecting the blocks"))
    spreads = np.sqrt(np.sum(energies, axis=0, dtype=np.float64) / (down * across))
    return CodedImage(image.shape, image.dtype, basis, scores.reshape(-1, down, across), spreads)
