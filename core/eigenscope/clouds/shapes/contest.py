"""Shapes found in turn: the best plane, cylinder and sphere compete, and the winner's points go.

Kinds that are not wanted compete too. Otherwise a table would be reported as a huge cylinder, and
hide the mug that stands on it.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import LARGEST, Floats, as_positive
from eigenscope.clouds.scout import Scout
from eigenscope.clouds.shapes.candidates import best_candidate, doubted
from eigenscope.clouds.shapes.facing import KINDS
from eigenscope.clouds.shapes.surfaces import Model, Surface, assign, bound
from eigenscope.consensus.engine import FEWEST_TO_JUDGE, degenerate
from eigenscope.consensus.fit import Fit, Search
from eigenscope.consensus.sphere import Sphere
from eigenscope.text import tr

_RIVAL_DRAWS = 300  # enough for a shape so large that it is in the way
_FRINGE = 1.5  # thresholds cleared around a shape, or its fringe would be found as the next one
_FIRST_PATIENCE, _PATIENCE = 3, 8  # weak winners in a row: clutter can be in the way of a wall
_MOST_UNWANTED = 20


def shapes_in_turn(
    scout: Scout, wanted: tuple[str, ...], search: Search, support: float = 0.0
) -> Iterator[tuple[Surface, Fit[Model]]]:
    """Yield the `wanted` kinds that hold at least the share `support` of the scout.

    If there are none, the best candidate is yielded, weak and with the reason.
    """
    points, left = scout.points, np.arange(len(scout.rows))
    extents = np.subtract(*np.quantile(points[:2000], [0.9, 0.1], axis=0))
    as_positive(extents.max() or 1, "xyz", most=LARGEST)
    room = 2 * float(np.linalg.norm(extents))
    search = replace(search, local=True, min_inliers=math.ceil(support * len(points)))
    brief = replace(search, iterations=_RIVAL_DRAWS, confidence=0.99)
    candidates: dict[str, Fit[Model]] = {}
    taken: list[Surface] = []
    patience = _FIRST_PATIENCE
    while True:
        tasks.progress(tr("Looking for shapes"), 1 - len(left) / len(points))
        for kind in KINDS:
            fit = candidates.get(kind) or best_candidate(
                kind, scout, left, search if kind in wanted else brief
            )
            if fit is not None:
                candidates[kind] = fit
        if len(left) == len(points):
            first = {kind: fit for kind, fit in candidates.items() if kind in wanted}
        if not candidates:
            break
        kind = max(candidates, key=lambda kind: _merit(candidates[kind], room, kind in wanted))
        fit = candidates.pop(kind)
        own = points[fit.inliers]
        if not len(own):
            break
        surface = bound(kind, fit, own)
        if fit.weak:
            patience -= 1
        elif not _is_rounded_range(fit, points) and not any(_is_fringe(own, s) for s in taken):
            taken.append(surface)
            patience = _PATIENCE
            if kind in wanted:
                yield surface, fit
        widened = replace(surface, threshold=_FRINGE * fit.threshold)
        gone = fit.inliers[left] | (assign(points[left], [widened])[0] == 0)
        for rival in candidates.values():  # a tight speck would hide larger shapes of its kind
            if fit.weak and rival.inliers.sum() < search.min_inliers:
                gone |= rival.inliers[left]
        cleared, left = left[gone], left[~gone]
        candidates = {k: fit for k, fit in candidates.items() if not fit.inliers[cleared].any()}
        unwanted = sum(each.kind not in wanted for each in taken)
        spent = not patience or unwanted == _MOST_UNWANTED
        if spent or len(left) < max(search.min_inliers, FEWEST_TO_JUDGE):
            break
    if not any(each.kind in wanted for each in taken):
        yield _least_bad(first, points, room, search)


def _merit(fit: Fit[Model], room: float, wanted: bool = True) -> tuple[bool, float]:
    """Roughly the log-likelihood that the shape gains over points spread through the `room`."""
    closeness = 1 - (fit.rms / fit.threshold) ** 2 + 0.03 * wanted  # which settles a near tie
    return not fit.weak, fit.inliers.sum() * closeness * math.log1p(room / fit.threshold)


def _is_fringe(points: Floats, earlier: Surface) -> bool:
    return bool(np.quantile(np.abs(earlier.model.distances(points)), 0.8) < 3 * earlier.threshold)


def _is_rounded_range(fit: Fit[Model], points: Floats) -> bool:
    """A scanner that rounds its ranges leaves perfect spheres about itself, one inside another."""
    if not isinstance(fit.model, Sphere) or fit.threshold > 1e-4 * fit.model.radius:
        return False
    others = np.sort(fit.model.distances(points[~fit.inliers]))
    shells = np.searchsorted(others, others + 2 * fit.threshold) - np.arange(len(others))
    return bool(shells.max(initial=0) > max(fit.inliers.sum() / 4, 20))


def _least_bad(
    fits: dict[str, Fit[Model]], points: Floats, room: float, search: Search
) -> tuple[Surface, Fit[Model]]:
    fits = {kind: fit for kind, fit in fits.items() if fit.inliers.any()}
    if not fits:
        raise degenerate()
    kind = max(fits, key=lambda kind: _merit(fits[kind], room))
    fit = fits[kind] if fits[kind].weak else doubted(fits[kind], search)
    return bound(kind, fit, points[fit.inliers]), fit
