"""A band against its own flanks: a test of chance that needs no box, no units and no orientation.

Where the points' density varies slowly, a point within w of a curve lies within t of it with
probability t / w. So a thin structure shows in uneven clutter and among other structures, where
`significance` would have to allow for the worst case.
"""

from typing import Any

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.consensus.estimator import Estimator
from eigenscope.consensus.subsample import Subsample
from eigenscope.consensus.verdict.significance import (
    EDGES,
    divergence,
    log_tests,
    residual_histograms,
)
from eigenscope.runtime.kernels import kernel

FAR = 4.0  # thresholds to the typical outlier of clutter; even in Cauchy noise it lies at 2
# The middle of a smooth hump, such as a Gaussian cloud, is up to 1.75 times as dense as its flanks.
_DENSER = 2.0
_FLANK, _LEAST_FLANK = 4.0, 2.0  # thresholds to which flanks reach, and to which the points must
_FLANK_BINS, _LEAST_FLANK_BINS = 10, 6  # the same for a band of 2σ, at four bins to a doubling
_FLANK_POINTS = 10  # flanks widen until they hold enough to measure a density
_TENTH = 0.6  # thresholds that a tenth of a curve spans; that of two Gaussian clumps, 0.4


def log_contrast(
    estimator: Estimator[Any], models: Floats, subsample: Subsample, size: int, widest: float
) -> Floats:
    """As `log_significance`, with each band up to `widest` judged against its flanks."""
    histograms = residual_histograms(estimator, models, subsample, size)
    tests, found = log_tests(size, estimator.sample_size), np.empty((3, len(models)))
    bands = subsample.resolution, widest
    _sharpest(histograms, size, estimator.sample_size, bands, tests, found)
    return found


def stands_out(
    estimator: Estimator[Any], model: Floats, subsample: Subsample, threshold: float
) -> bool:
    """Whether the band is denser than either flank, beyond chance, and is long for its width."""
    signed = estimator.signed(model, subsample.dithered)
    if signed is None:
        return False
    distances = np.abs(signed)
    ordered, core = np.sort(distances), 2 / 3 * threshold  # 2σ, which holds most for its width
    inside, held = np.searchsorted(ordered, [core, threshold], "right")
    extent = ordered[-1 - max(len(ordered) // 40, 1)]  # beyond the points, a flank is empty anyway
    if extent < _LEAST_FLANK * threshold or inside < 2 * estimator.sample_size:
        return False
    reach = min(max(_FLANK * threshold, ordered[: held + _FLANK_POINTS][-1]), extent)
    beside = signed[(distances > threshold) & (distances <= reach)]
    fuller = max(np.count_nonzero(beside > 0), np.count_nonzero(beside < 0))
    own, width = inside - estimator.sample_size, reach - threshold
    if own / (2 * core) < _DENSER * fuller / width:
        return False
    total = own + len(beside)
    evidence = total * divergence(own / total, core / (core + width))
    significant = evidence > log_tests(subsample.size, estimator.sample_size)
    return significant and is_long(subsample.columns[:2, distances <= threshold], threshold)


def is_long(inliers: Floats, threshold: float) -> bool:
    """Whether the typical tenth of them is a stretch of curve, and not part of a clump or two."""
    ordered = np.sort(inliers[:, :1000])
    deciles = ordered[:, np.arange(1, 10) * ordered.shape[1] // 10]
    return bool(np.median(np.hypot(*np.diff(deciles))) > _TENTH * threshold)


@kernel
def _sharpest(
    histograms: Array,
    size: int,
    sample_size: int,
    bands: tuple[float, float],
    tests: float,
    found: Floats,
) -> None:
    within, (resolution, widest) = np.empty(len(EDGES), np.int64), bands
    for model in range(len(histograms)):
        count = last = 0
        for slot in range(len(EDGES)):
            last = slot if count < 0.9 * size else last  # the flanks end where the points do
            count += histograms[model, slot]
            within[slot] = count
        best, best_band, best_count = -tests - EDGES[last], EDGES[last], float(within[last])
        for slot in range(last - _LEAST_FLANK_BINS + 1):
            if EDGES[slot] > widest:
                break
            if histograms[model, slot] == 0 or within[slot] < 2 * sample_size + 2:
                continue
            outer = min(slot + _FLANK_BINS, last)
            while outer < last and within[outer] < within[slot] + _FLANK_POINTS:
                outer += 1
            band, total = max(EDGES[slot], resolution), within[outer] - sample_size
            share, chance = (within[slot] - sample_size) / total, band / EDGES[outer]
            if chance < 1 and share * (1 - chance) >= _DENSER * (1 - share) * chance:
                evidence = total * divergence(share, chance) - tests
                if evidence > best:
                    own = total * (share - chance) / (1 - chance)  # beyond the clutter in the band
                    best, best_band, best_count = evidence, band, own + sample_size
        found[0, model], found[1, model], found[2, model] = best, best_band, best_count
