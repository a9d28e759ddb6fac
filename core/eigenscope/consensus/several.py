"""Several models in one set of points, found in turn."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.engine import FEWEST_TO_JUDGE, find_model
from eigenscope.consensus.fit import Fit, Search
from eigenscope.consensus.pool import usable_rows
from eigenscope.consensus.shape import M, Shape
from eigenscope.errors import NoModelError

_FRINGE = 1.5  # thresholds cleared around a model, or its fringe would be found as the next one


def find_models(
    shape: Shape[M], rows: Floats, search: Search, distances: Callable[[M, Floats], Floats]
) -> Iterator[Fit[M]]:
    """Yield models, each from the points that the earlier ones left, until the next is weak.

    The first is yielded even if it is weak. `distances(model, rows)` may be signed.
    """
    left = usable_rows(rows, shape.sample_size)
    skipped = len(rows) - len(left)
    search = replace(search, local=True)
    fit = _finest(shape, rows, search, left)
    while True:
        yield replace(fit, skipped=skipped)
        left = left[np.abs(distances(fit.model, rows[left])) > _FRINGE * fit.threshold]
        if fit.weak or len(left) < FEWEST_TO_JUDGE:
            return
        try:
            fit = _finest(shape, rows, search, left)
        except NoModelError:
            return
        if fit.weak:
            return


def _finest(shape: Shape[M], rows: Floats, search: Search, left: Indices) -> Fit[M]:
    """The best model, unless its band is only a crowd of much thinner ones."""
    fit = find_model(shape, rows, search, left)
    if search.threshold is not None or fit.weak:
        return fit
    # Gaussian noise is at its densest as if it were spread evenly over about one threshold.
    brief = Search(iterations=min(search.iterations, 500), seed=search.seed, local=True)
    inner = find_model(shape, rows, brief, np.flatnonzero(fit.inliers), room=fit.threshold)
    if inner.weak or inner.threshold > fit.threshold / 4:
        return fit
    finer = find_model(shape, rows, replace(search, threshold=inner.threshold), left)
    return fit if finer.weak else finer
