"""Random minimal samples. Draw number i depends only on the seed and on i."""

import math

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.runtime.kernels import kernel


def draws_needed(inlier_share: float, sample_size: int, confidence: float) -> float:
    """⌈ln(1 − p) / ln(1 − wˢ)⌉: draws that hold a sample of inliers alone with probability p.

    >>> draws_needed(0.5, 2, 0.99)
    17
    """
    clean = inlier_share**sample_size
    if confidence >= 1 or clean <= 0:
        return math.inf
    return 1 if clean >= 1 else math.ceil(math.log1p(-confidence) / math.log1p(-clean))


def draw_samples(
    positions: Floats, sample_size: int, seed: int, start: int, stop: int, local: bool
) -> Indices:
    """Draws `start` to `stop`, each of `sample_size` different columns of `positions` (d, n)."""
    samples = np.empty((stop - start, sample_size), np.int64)
    _draw(positions, seed % 2**63, start, local, samples)
    return samples


@kernel
def _mix(state: np.uint64) -> np.uint64:
    """One step of SplitMix64."""
    state = state + np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel
def _draw(positions: Floats, seed: int, start: int, local: bool, samples: Indices) -> None:
    total = positions.shape[1]
    for row in range(len(samples)):
        draw = start + row
        state = _mix(_mix(np.uint64(seed)) + np.uint64(draw))
        # The nearest of 4 to 128 random points is a neighbour at some scale, and needs no tree.
        rivals = min(4 << (draw // 2 % 6), 1 + total // 8) if local and draw % 2 else 1
        for slot in range(samples.shape[1]):
            nearest, left = np.inf, rivals if slot else 1
            while left:
                state = _mix(state)
                point = np.int64(state % np.uint64(total))
                fresh = True
                for earlier in range(slot):
                    fresh &= samples[row, earlier] != point
                if not fresh:
                    continue
                left -= 1
                gap = 0.0
                for axis in range(len(positions) if slot else 0):
                    gap += abs(positions[axis, point] - positions[axis, samples[row, 0]])
                if not gap > nearest:
                    nearest, samples[row, slot] = gap, point
