"""Curves among points whose two axes share a unit: one, or several in turn."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Indices, Mask
from eigenscope.consensus.estimator import Estimator, M
from eigenscope.consensus.fit import Fit, RansacOptions
from eigenscope.consensus.models.line import VERTICAL
from eigenscope.consensus.problem import FEWEST_TO_TEST
from eigenscope.consensus.ransac import find_model
from eigenscope.consensus.sequential import FRINGE, in_turn
from eigenscope.consensus.subsample import usable_rows
from eigenscope.consensus.textbook import textbook_ransac
from eigenscope.errors import NoModelError

_FINER = 1.6  # times; two estimates of one curve's noise differ by less
_INNER_DRAWS = 1000  # enough for a curve with a tenth of a band's points


def find_curve(
    estimator: Estimator[M],
    rows: Floats,
    method: str,
    options: RansacOptions,
    among: Indices | None = None,
) -> Fit[M]:
    """The curve that the points' box explains least or, failing that, the sharpest one."""
    if method == "textbook":
        return textbook_ransac(estimator, rows, options, among)
    fit = find_model(estimator, rows, options, among)
    if fit.refused and options.threshold is None:
        sharp = find_model(
            estimator, rows, replace(options, local=True, contrast_up_to=math.inf), among
        )
        return fit if sharp.weak else sharp
    return fit


def find_curves(
    estimator: Estimator[M], rows: Floats, method: str, options: RansacOptions
) -> Iterator[Fit[M]]:
    """Yield curves until the next is weak; the first even if it is."""
    usable, options = usable_rows(rows, estimator.sample_size), replace(options, local=True)
    brief = RansacOptions(
        None, min(options.iterations, _INNER_DRAWS), seed=options.seed, local=True
    )
    spare = np.zeros(len(rows), np.bool_)
    bands: list[float] = []

    def measure(fit: Fit[Any], left: Indices) -> Floats:
        signed = fit.model.residuals if estimator is VERTICAL else fit.model.distances
        return np.abs(signed(rows[left]))

    def finest(left: Indices) -> Fit[M]:
        """The best curve, unless its band is only a crowd of thinner ones."""
        fit = find_curve(estimator, rows, method, options, left)
        automatic = method == "ransac" and options.threshold is None
        while automatic and np.count_nonzero(fit.inliers) >= FEWEST_TO_TEST:
            narrow = replace(brief, contrast_up_to=fit.threshold / _FINER)
            try:
                inner = find_model(estimator, rows, narrow, np.flatnonzero(fit.inliers))
            except NoModelError:
                break
            if inner.weak or _FINER * inner.threshold > fit.threshold:
                break
            distances, inliers = measure(inner, left), np.zeros(len(rows), np.bool_)
            inliers[left] = within = distances <= inner.threshold
            fit = replace(inner, inliers=inliers, rms=math.sqrt(np.mean(distances[within] ** 2)))
        return replace(fit, skipped=len(rows) - len(usable))

    def next_curve(left: Indices) -> Fit[M]:
        """Where many curves cross, the last ones need the points that they have in fringes."""
        fit = finest(left)
        if not (fit.weak and spare.any()):
            return fit
        again = finest(np.union1d(left, np.flatnonzero(spare)))
        # A wider band would be the earlier curves' fringes themselves, lined up.
        return again if again.threshold < 2 * max(bands) else fit

    def claims(fit: Fit[M], left: Indices) -> Mask:
        off = measure(fit, left) / fit.threshold
        fringe, beyond = np.histogram(off, [1, FRINGE, 4 * FRINGE - 3])[0]
        if fringe <= beyond / 3 + 3 * math.sqrt(beyond / 3):  # no tails, only clutter
            spare[left[off <= FRINGE]] = True
        spare[fit.inliers] = False
        bands.append(fit.threshold)
        return off <= FRINGE

    fits = in_turn(usable, next_curve, claims)
    yield (first := next(fits))
    if not first.weak:
        yield from takewhile(lambda fit: not fit.weak, fits)
