"""The MM estimate: a regression that half the points cannot spoil, and that wastes few of the rest.

With Tukey's biweight ρ(u) = 1 − (1 − u²)³ for |u| < 1, and 1 beyond:

1. Find the line whose residuals r have the least scale σ, where mean ρ(r / 1.548σ) = ½.
2. Hold that σ, and from that line minimise Σ ρ(r / 4.685σ) by reweighted least squares.

V. J. Yohai, "High breakdown-point and high efficiency robust estimates for regression", The Annals
of Statistics 15(2), 642–656, 1987.
"""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.runtime import tasks
from eigenscope.runtime.kernels import simd_kernel

_ROBUST, EFFICIENT = 1.548, 4.685  # break down at half; 95% as efficient as least squares
_STARTS = 6  # of the drawn lines are followed to their least scale
_STARTING_POINTS = 500
_ERROR_POINTS = 20_000  # that tell a standard error to within a per cent


@dataclass(frozen=True)
class Regression:
    slope: float
    intercept: float
    scale: float  # σ


def least_scale(columns: Floats, lines: Floats, floor: float) -> Regression:
    """Step 1, from `lines` (k, 2) of slope and intercept, best first. σ is at least `floor`."""
    some = np.ascontiguousarray(columns[:, :_STARTING_POINTS])
    followed = [_follow(some, slope, intercept, floor) for slope, intercept in lines[:_STARTS]]
    best = min(followed, key=lambda line: line.scale)
    return (
        best if some.shape == columns.shape else _follow(columns, best.slope, best.intercept, floor)
    )


def efficient(columns: Floats, start: Regression) -> Regression:
    """Step 2."""
    x, y = columns
    line = _reweigh(x, y, start.slope, start.intercept, start.scale, EFFICIENT, math.nan)
    return Regression(*line)


def standard_errors(columns: Floats, line: Regression) -> tuple[float, float, float]:
    """The slope's, the weighted mean of x, and that of y there. With ψ = ρ′, the noise that
    counts is σ·√mean(ψ²) / mean(ψ′)."""
    x, y = columns[:, :: 1 + columns.shape[1] // _ERROR_POINTS]
    u = np.minimum(np.abs(y - line.slope * x - line.intercept) / (EFFICIENT * line.scale), 1)
    weights = (1 - u * u) ** 2
    total, gain = weights.sum(), ((1 - u * u) * (1 - 5 * u * u)).sum()
    mean_x = weights @ x / total
    spare = math.sqrt(total / max(total - 2, 1))
    at_mean = EFFICIENT * line.scale * spare * np.linalg.norm(u * weights) / gain
    at_mean *= math.sqrt(len(x) / columns.shape[1])
    with np.errstate(all="ignore"):
        return at_mean / np.sqrt(weights @ (x - mean_x) ** 2 / total), mean_x, at_mean


def _follow(columns: Floats, slope: float, intercept: float, floor: float) -> Regression:
    tasks.checkpoint()
    x, y = columns
    misses = np.abs(y - slope * x - intercept)
    misses.partition(len(x) // 2)
    scale = max(misses[len(x) // 2] / 0.6745, floor)
    return Regression(*_reweigh(x, y, slope, intercept, scale, _ROBUST, floor))


@simd_kernel
def _reweigh(
    x: Floats, y: Floats, slope: float, intercept: float, scale: float, tuning: float, floor: float
) -> tuple[float, float, float]:
    """Weighted least squares until it settles. σ follows too, unless its `floor` is NaN."""
    half = max(len(x) - 2, 1) / 2  # the line takes two degrees of freedom
    for _ in range(300):
        w = wx = wxx = wr = wxr = rho = 0.0
        for i in range(len(x)):
            residual = y[i] - slope * x[i] - intercept
            near = max(1 - (residual / (tuning * scale)) ** 2, 0.0)
            weight = near * near
            rho += 1 - weight * near
            w += weight
            wx += weight * x[i]
            wxx += weight * x[i] * x[i]
            wr += weight * residual
            wxr += weight * x[i] * residual
        if not w * wxx - wx * wx > 1e-12 * w * wxx:
            break
        turn = (w * wxr - wx * wr) / (w * wxx - wx * wx)
        shift, before = (wr - turn * wx) / w, scale
        slope, intercept = slope + turn, intercept + shift
        if floor == floor:
            scale = max(scale * math.sqrt(rho / half), floor)
        if abs(turn) + abs(shift) + abs(scale - before) < 1e-6 * scale:
            break
    return slope, intercept, scale
