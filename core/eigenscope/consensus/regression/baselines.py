"""The fits that RANSAC is compared with. Each uses every point, and returns a line (a, b, c)."""

import math
from collections.abc import Callable

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.consensus.estimator import Estimator, M
from eigenscope.consensus.fit import Fit
from eigenscope.consensus.inliers import classify
from eigenscope.consensus.regression.least_squares import least_squares, same_x, total_least_squares
from eigenscope.consensus.sampling import draw_samples
from eigenscope.consensus.subsample import take_subsample, usable_rows
from eigenscope.errors import NoModelError
from eigenscope.runtime import tasks
from eigenscope.runtime.kernels import kernel, simd_kernel
from eigenscope.text import tr

Regression = Callable[[Floats, int], Floats]  # (columns, seed) to a model's vector

_HUBER = 1.345  # standard deviations; 95% as efficient as least squares on Gaussian noise
_EXACT_UP_TO, _RANDOM_PAIRS = 1000, 100_000


def regress(estimator: Estimator[M], rows: Floats, regression: Regression, seed: int) -> Fit[M]:
    """Run `regression` on the complete rows, centred and scaled."""
    index = usable_rows(rows, estimator.sample_size)
    frame = take_subsample(estimator, rows, index, 0, distinct=False).frame
    with np.errstate(all="ignore"):
        model = regression(frame.columns(rows, index), seed)
    if not np.isfinite(model).all():
        raise NoModelError(tr("A point is too far off for its squared error to be computed."))
    inliers, _, rms = classify(estimator, estimator.normalised(model), rows, index, frame, math.inf)
    described = estimator.describe(model, frame)
    return Fit(described, inliers, math.inf, 0, rms * frame.scale, len(rows) - len(index))


def _huber(columns: Floats, seed: int) -> Floats:
    """Reweighted least squares, in which a residual's pull stops growing at 1.345 σ."""
    x, y = columns
    slope, intercept = least_squares(columns)
    for _ in range(100):
        tasks.checkpoint()
        errors = np.abs(y - slope * x - intercept)
        bend = _HUBER * _median(errors) / 0.6745  # σ from the median absolute residual
        if bend == 0:
            break
        turn, shift = _reweighted_step(x, y, slope, intercept, bend)
        slope, intercept = slope + turn, intercept + shift
        if abs(turn) + abs(shift) < 1e-5 * bend:
            break
    return line_vector(slope, intercept)


def _theil_sen(columns: Floats, seed: int) -> Floats:
    """The median slope of all pairs, or of random pairs if there are very many."""
    x, y = columns
    if len(x) <= _EXACT_UP_TO:
        slopes = np.empty(math.comb(len(x), 2))
        _all_slopes(x, y, slopes)
    else:
        first, second = draw_samples(columns, 2, seed, 0, _RANDOM_PAIRS, False).T
        slopes = (y[second] - y[first]) / (x[second] - x[first])
    slopes = slopes[np.isfinite(slopes)]
    if not len(slopes):
        raise same_x()
    slope = _median(slopes)
    return line_vector(slope, _median(y - slope * x))


REGRESSIONS: dict[str, Regression] = {
    "ols": lambda columns, _: line_vector(*least_squares(columns)),
    "tls": lambda columns, _: total_least_squares(columns),
    "huber": _huber,
    "theil-sen": _theil_sen,
}


def _median(values: Floats) -> float:
    """As `np.median`, but in place and several times faster."""
    middle = len(values) // 2
    values.partition(middle)
    return float(
        values[middle] if len(values) % 2 else (values[middle] + values[:middle].max()) / 2
    )


def line_vector(slope: float, intercept: float) -> Floats:
    """y = slope·x + intercept as (a, b, c)."""
    return np.array([-slope, 1, -intercept]) / math.hypot(slope, 1)


@kernel
def _all_slopes(x: Floats, y: Floats, slopes: Floats) -> None:
    pair = 0
    for i in range(len(x)):
        for j in range(i):
            slopes[pair] = (y[i] - y[j]) / (x[i] - x[j])
            pair += 1


@simd_kernel
def _reweighted_step(
    x: Floats, y: Floats, slope: float, intercept: float, bend: float
) -> tuple[float, float]:
    """The weighted least-squares line through the residuals."""
    w = wx = wxx = wr = wxr = 0.0
    for i in range(len(x)):
        residual = y[i] - slope * x[i] - intercept
        weight = bend / max(abs(residual), bend)
        w += weight
        wx += weight * x[i]
        wxx += weight * x[i] * x[i]
        wr += weight * residual
        wxr += weight * x[i] * residual
    turn = (w * wxr - wx * wr) / (w * wxx - wx * wx)
    return turn, (wr - turn * wx) / w
