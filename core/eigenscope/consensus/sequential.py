"""Sequential RANSAC: several models in one set of points, each among those that the last left."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

import numpy as np

from eigenscope.arrays import Floats, Indices, Mask
from eigenscope.consensus.estimator import Estimator, M
from eigenscope.consensus.fit import Fit, RansacOptions
from eigenscope.consensus.problem import FEWEST_TO_TEST
from eigenscope.consensus.ransac import find_model
from eigenscope.consensus.subsample import usable_rows
from eigenscope.errors import NoModelError

T = TypeVar("T")
Finder = Callable[..., Fit[M]]  # `find_model` or `textbook_ransac`

FRINGE = 1.5  # thresholds cleared around a model, or its fringe would be found as the next one


def in_turn(
    left: Indices,
    find: Callable[[Indices], T],
    claims: Callable[[T, Indices], Mask],
    fewest: int = 0,
) -> Iterator[T]:
    """Yield `find(left)` and remove the rows that it `claims`, until too few are left.

    `NoModelError` ends it too, and is raised only if nothing has been found.
    """
    found = find(left)
    while True:
        yield found
        left = left[~claims(found, left)]
        if len(left) < max(fewest, FEWEST_TO_TEST):
            return
        try:
            found = find(left)
        except NoModelError:
            return


def find_models(
    estimator: Estimator[M],
    rows: Floats,
    options: RansacOptions,
    distances: Callable[[M, Floats], Floats],
    find: Finder[M] = find_model,
) -> Iterator[Fit[M]]:
    """Yield models until the next is weak; the first even if it is. `distances` may be signed."""
    usable, options = usable_rows(rows, estimator.sample_size), replace(options, local=True)

    def finest(left: Indices) -> Fit[M]:
        """The best model, unless its band is only a crowd of much thinner ones."""
        fit = find(estimator, rows, options, left)
        if options.threshold is None and not fit.weak:
            # Gaussian noise is at its densest as if it were spread evenly over one threshold.
            brief = RansacOptions(
                iterations=min(options.iterations, 500), seed=options.seed, local=True
            )
            inner = find_model(estimator, rows, brief, np.flatnonzero(fit.inliers), fit.threshold)
            if not inner.weak and inner.threshold <= fit.threshold / 4:
                finer = find(estimator, rows, replace(options, threshold=inner.threshold), left)
                fit = fit if finer.weak else finer
        return replace(fit, skipped=len(rows) - len(usable))

    def claims(fit: Fit[M], left: Indices) -> Mask:
        return np.abs(distances(fit.model, rows[left])) <= FRINGE * fit.threshold

    fits = in_turn(usable, finest, claims)
    yield (first := next(fits))
    if not first.weak:
        yield from takewhile(lambda fit: not fit.weak, fits)
