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

FINER = 3  # a curve displaces one that holds more points only if its band is this much thinner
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

    def measure(fit: Fit[Any], left: Indices) -> Floats:
        signed = fit.model.residuals if estimator is VERTICAL else fit.model.distances
        return np.abs(signed(rows[left]))

    def finest(left: Indices) -> Fit[M]:
        """The best curve, unless its band is only a crowd of thinner ones."""
        fit = find_curve(estimator, rows, method, options, left)
        automatic = method == "ransac" and options.threshold is None
        while automatic and np.count_nonzero(fit.inliers) >= FEWEST_TO_TEST:
            narrow = replace(brief, contrast_up_to=fit.threshold / FINER)
            try:
                inner = find_model(estimator, rows, narrow, np.flatnonzero(fit.inliers))
            except NoModelError:
                break
            if inner.weak or FINER * inner.threshold > fit.threshold:
                break
            distances, inliers = measure(inner, left), np.zeros(len(rows), np.bool_)
            inliers[left] = within = distances <= inner.threshold
            fit = replace(inner, inliers=inliers, rms=math.sqrt(np.mean(distances[within] ** 2)))
        return replace(fit, skipped=len(rows) - len(usable))

    def claims(fit: Fit[M], left: Indices) -> Mask:
        """Its fringe goes too, unless that holds only as many as the clutter beyond would put
        there: then they are the points of curves that cross it."""
        off = measure(fit, left) / fit.threshold
        fringe, beyond = np.histogram(off, [1, FRINGE, 4 * FRINGE - 3])[0]
        expected = beyond / 3
        return off <= (FRINGE if fringe > expected + 3 * math.sqrt(expected) else 1)

    fits = in_turn(usable, finest, claims)
    yield (first := next(fits))
    if not first.weak:
        yield from takewhile(lambda fit: not fit.weak, fits)
