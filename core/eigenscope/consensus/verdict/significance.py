"""Is a consensus better than chance, and how noisy is it? Both from a histogram of residuals.

The a-contrario rule: if points were spread evenly over their box, a band would hold a share α of
them. Holding a share q > α of n has probability under exp(−n·KL(q‖α)). A model's evidence is that
exponent at its most surprising band, less the logarithm of the number of models and bands that
could have been tried. Above 0, chance would not be expected to do as well even once.
"""

import math
from typing import Any

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32
from eigenscope.consensus.estimator import Estimator
from eigenscope.consensus.scoring import tally
from eigenscope.consensus.subsample import Subsample
from eigenscope.runtime.kernels import kernel

# The leading nine bits of a float32 are a logarithmic bin number: two bins to each power of two.
_SHIFT, _FIRST_BIN, _BINS = 22, 62, 208
EDGES = np.sqrt(
    (np.arange(_FIRST_BIN + 1, _FIRST_BIN + _BINS + 1, dtype=np.uint32) << _SHIFT).view(np.float32),
    dtype=np.float64,
)  # the largest residual in each bin; the last bin takes all that is larger
_BANDS_TRIED = 10
_CLEAR, _WITHIN_BOX = 5.0, 1e6  # clear structure inside the box outranks the thinness of the box


def log_significance(
    estimator: Estimator[Any], models: Floats, subsample: Subsample, size: int
) -> Floats:
    """Rows (3, k): each model's evidence among the first `size` points, its band, and its count."""
    histograms = residual_histograms(estimator, models, subsample, size)
    widths = estimator.chance_widths(models, subsample.background_widths, subsample.columns)
    sizes = size, estimator.sample_size, estimator.residual_dims
    found = np.empty((3, len(models)))
    _most_surprising(histograms, *sizes, widths, subsample.resolution, log_tests(*sizes[:2]), found)
    return found


def residual_histograms(
    estimator: Estimator[Any], models: Floats, subsample: Subsample, size: int
) -> Array:
    """(k, bins) of the first `size` points, between `EDGES`."""
    histograms = np.zeros((len(models), _BINS), np.int32)
    tally(estimator, models, subsample.dithered, size, _add_to_histograms, histograms)
    return histograms


def log_tests(size: int, sample_size: int) -> float:
    """The logarithm of the number of models and bands that could be tried."""
    return math.log(_BANDS_TRIED * math.comb(size, sample_size))


@kernel
def divergence(share: float, chance: float) -> float:
    """KL(share ‖ chance): the surprise, for each point, that a band holds so large a share."""
    surprise = share * math.log(share / chance)
    return surprise + (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else surprise


def noise_threshold(estimator: Estimator[Any], squares: Floats32, threshold: float) -> float:
    """The band that holds 99.7% of a model's own points, starting from a rough `threshold`.

    Expectation-maximisation splits the nearby residuals into Gaussian noise and an even background,
    so outliers that happen to lie in the band do not widen it.
    """
    histogram = np.zeros((1, _BINS), np.int32)
    _add_to_histograms(squares[None], histogram)
    return _separate_noise(histogram[0], estimator.sample_size, estimator.residual_dims, threshold)


def _add_to_histograms(squares: Floats32, histograms: Array) -> None:
    _count_bins(squares.view(np.uint32), histograms)


@kernel
def _count_bins(bits: Array, histograms: Array) -> None:
    for model in range(len(bits)):
        for i in range(bits.shape[1]):
            slot = min(max(int(bits[model, i] >> _SHIFT) - _FIRST_BIN, 0), _BINS - 1)
            histograms[model, slot] += 1


@kernel
def _most_surprising(
    histograms: Array,
    size: int,
    sample_size: int,
    dims: int,
    widths: Floats,
    resolution: float,
    tried: float,
    found: Floats,
) -> None:
    free = size - sample_size  # a sample's own points are no evidence
    # A few points can agree closely by luck, the more so after a refit.
    fewest = max(min(2 * sample_size + 2, (size + sample_size + 1) // 2), sample_size + 1)
    for model in range(len(histograms)):
        best, best_band, best_count = -np.inf, resolution, size
        count = 0
        for slot in range(_BINS - 1):
            count += histograms[model, slot]
            if histograms[model, slot] == 0 or count < fewest:
                continue
            band, share = max(EDGES[slot], resolution), (count - sample_size) / free
            for box in range(2 if widths[model, 1] > widths[model, 0] else 1):
                chance = band / widths[model, box]
                chance = chance if dims == 1 else chance * chance
                # Bands that chance explains still need an order: the fuller the better.
                evidence = -chance / share - tried
                if share > chance:
                    evidence = free * divergence(share, chance) - tried
                if box == 0 and evidence > _CLEAR:
                    evidence += _WITHIN_BOX
                if evidence > best:
                    best, best_band, best_count = evidence, band, count
        found[0, model], found[1, model], found[2, model] = best, best_band, best_count


@kernel
def _separate_noise(histogram: Array, sample_size: int, dims: int, threshold: float) -> float:
    z = 3.0 if dims == 1 else 3.44
    sigma, own_share = threshold / z, 0.8
    for _ in range(25):
        window = 2.5 * threshold
        # Densities at residual 0, in units of the even background's over the window.
        peak = 0.7979 * window / sigma if dims == 1 else 0.5 * (window / sigma) ** 2
        near = own = spread = 0.0
        for slot in range(_BINS - 1):
            residual = 0.92 * EDGES[slot] if slot else 0.0  # the middle of the bin
            if residual > window:
                break
            if histogram[slot]:
                density = own_share * peak * math.exp(-0.5 * (residual / sigma) ** 2)
                weight = histogram[slot] * density / (density + 1 - own_share)
                near += histogram[slot]
                own += weight
                spread += weight * residual**2
        if own < sample_size + 0.5:
            break
        freedom = max(dims * (own - sample_size), 1.0)
        own_share = min(own / near, 0.999)
        sigma = max(math.sqrt(spread / freedom), EDGES[0])
        # Student's t in place of z, because few points pin the noise down poorly.
        threshold = sigma * z * (1 + 2.5 / freedom + 5.75 / freedom**2)
    return threshold
