"""Does y depend on x? These tests give the same answer in any units."""

import math

import numpy as np

from eigenscope.arrays import Floats

SIGNIFICANT = 2.6  # standard errors, which chance exceeds once in a hundred
_ANGLES = np.radians(np.arange(0, 180, 0.5))
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_BOX_POINTS = 2000
_SLANT_EVIDENCE = 7.0  # the log-likelihood that a free side gains by chance once in a few hundred
_STRIP = 15.0  # lengths to a width, from which an evenly filled box is a line


def rank_correlation(columns: Floats) -> float:
    """Spearman's ρ of columns (2, n) without ties, in standard errors from none (Fisher's z)."""
    count = columns.shape[1]
    if count < 4:
        return 0.0
    ranks = np.empty((2, count))
    np.put_along_axis(ranks, columns.argsort(axis=1), np.arange(count)[None], axis=1)
    rho = 1 - 6 * np.square(ranks[0] - ranks[1]).sum() / (count**3 - count)
    return math.atanh(rho * (1 - 1e-12)) * math.sqrt((count - 3) / 1.06)


def elongation(columns: Floats) -> float:
    """The spread of columns (2, n) along their principal axis, over that across it."""
    across, along = np.linalg.eigvalsh(np.cov(columns))
    return math.sqrt(along / max(across, 1e-30 * along, 1e-300))


def fills_a_slanted_box(columns: Floats) -> bool:
    """Whether the points are an area that lies askew, which correlates x and y with no law.

    Noise on y leaves a cloud with upright ends, or with tails. So an evenly filled parallelogram
    is compared, by likelihood, with one that has a side along an axis, and with a Gaussian.
    """
    some = columns[:, :_BOX_POINTS]
    if (
        some.shape[1] < 4
        or elongation(some / some.std(axis=1, keepdims=True).clip(1e-300)) > _STRIP
    ):
        return False
    root = np.linalg.cholesky(np.cov(some) + 1e-24 * np.eye(2))
    white = np.linalg.solve(root, some)
    # The directions in which x and y themselves are read, first.
    directions = np.vstack([root / np.hypot(*root.T)[:, None], _DIRECTIONS])
    widths = np.ptp(directions @ white, axis=1)
    sines = np.abs(directions @ (directions[:, ::-1] * (1, -1)).T)
    areas = np.outer(widths, widths) / np.maximum(sines, 1e-12)
    # A unit Gaussian is as likely as an even spread over √(2πe).
    gaussian = math.sqrt(2 * math.pi * math.e)
    rival = min(areas[:2].min(), gaussian * min(gaussian, widths[:2].min()))
    # A box drawn round the points themselves is too small, by about two points to a side.
    return some.shape[1] * math.log(rival / areas.min()) > _SLANT_EVIDENCE + 8 * (
        rival < areas[:2].min()
    )
