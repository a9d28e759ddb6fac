"""Shapes found in turn: the best plane, cylinder and sphere compete, and the winner's points go.

Kinds that are not wanted compete too. Otherwise a table would be reported as a huge cylinder, and
hide the mug that stands on it.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eigenscope.arrays import Floats, Indices, Mask
from eigenscope.clouds.shapes.candidates import as_clutter, best_candidate
from eigenscope.clouds.shapes.normal_aware import KINDS
from eigenscope.clouds.shapes.primitives import Model, Primitive, assign, bound
from eigenscope.clouds.spatial.oriented_sample import OrientedSample
from eigenscope.consensus.fit import Fit, RansacOptions
from eigenscope.consensus.hypotheses import degenerate
from eigenscope.consensus.models.sphere import Sphere
from eigenscope.consensus.sequential import FRINGE, in_turn
from eigenscope.runtime import tasks
from eigenscope.text import tr

_RIVAL_DRAWS = 300  # enough for a shape so large that it is in the way
_FIRST_PATIENCE, _PATIENCE = 3, 8  # weak winners in a row: clutter can be in the way of a wall
_MOST_UNWANTED = 20


def extract_shapes(
    oriented: OrientedSample, wanted: tuple[str, ...], options: RansacOptions, support: float = 0.0
) -> Iterator[tuple[Primitive, Fit[Model]]]:
    """Yield the `wanted` kinds that hold at least the share `support` of the sample.

    If there are none, the best candidate is yielded, weak and with the reason.
    """
    points = oriented.points
    extents = np.subtract(*np.quantile(points[:2000], [0.9, 0.1], axis=0))
    extent = 2 * float(np.linalg.norm(extents))
    options = replace(options, local=True, min_inliers=math.ceil(support * len(points)))
    brief = replace(options, iterations=_RIVAL_DRAWS, confidence=0.99)
    candidates: dict[str, Fit[Model]] = {}
    first: dict[str, Fit[Model]] = {}  # the wanted kinds' candidates among all the points

    def winner(left: Indices) -> tuple[Primitive, Fit[Model]]:
        tasks.progress(tr("Looking for shapes"), 1 - len(left) / len(points))
        for kind in KINDS:
            how = options if kind in wanted else brief
            if fit := candidates.get(kind) or best_candidate(kind, oriented, left, how):
                candidates[kind] = fit
        if len(left) == len(points):
            first.update((kind, fit) for kind, fit in candidates.items() if kind in wanted)
        held = [kind for kind, fit in candidates.items() if fit.inliers.any()]
        if not held:
            raise degenerate()
        kind = max(held, key=lambda kind: _merit(candidates[kind], extent, kind in wanted))
        fit = candidates.pop(kind)
        return bound(kind, fit, points[fit.inliers]), fit

    def claims(found: tuple[Primitive, Fit[Model]], left: Indices) -> Mask:
        surface, fit = found
        widened = replace(surface, threshold=FRINGE * fit.threshold)
        gone = fit.inliers[left] | (assign(points[left], [widened])[0] == 0)
        for rival in candidates.values():  # a tight speck would hide larger shapes of its kind
            if fit.weak and rival.inliers.sum() < options.min_inliers:
                gone |= rival.inliers[left]
        for kind in [kind for kind, rival in candidates.items() if rival.inliers[left[gone]].any()]:
            del candidates[kind]
        return gone

    taken: list[Primitive] = []
    patience = _FIRST_PATIENCE
    for surface, fit in in_turn(np.arange(len(points)), winner, claims, options.min_inliers):
        own = points[fit.inliers]
        if fit.weak:
            patience -= 1
        elif not _is_rounded_range(fit, points) and not any(_is_fringe(own, s) for s in taken):
            taken.append(surface)
            patience = _PATIENCE
            if surface.kind in wanted:
                yield surface, fit
        if not patience or sum(each.kind not in wanted for each in taken) == _MOST_UNWANTED:
            break
    if not any(each.kind in wanted for each in taken):
        yield _least_bad(first, points, extent, options)


def _merit(fit: Fit[Model], extent: float, wanted: bool = True) -> tuple[bool, float]:
    """Roughly the log-likelihood that the shape gains over points spread through the `extent`."""
    closeness = 1 - min(fit.rms / fit.threshold, 1) ** 2 + 0.03 * wanted  # settles a near tie
    gain = math.log(extent + fit.threshold) - math.log(fit.threshold)  # a ratio might overflow
    return not fit.weak, fit.inliers.sum() * closeness * gain


def _is_fringe(points: Floats, earlier: Primitive) -> bool:
    return bool(np.quantile(np.abs(earlier.model.distances(points)), 0.8) < 3 * earlier.threshold)


def _is_rounded_range(fit: Fit[Model], points: Floats) -> bool:
    """A scanner that rounds its ranges leaves perfect spheres about itself, one inside another."""
    if not isinstance(fit.model, Sphere) or fit.threshold > 1e-4 * fit.model.radius:
        return False
    others = np.sort(fit.model.distances(points[~fit.inliers]))
    shells = np.searchsorted(others, others + 2 * fit.threshold) - np.arange(len(others))
    return bool(shells.max(initial=0) > max(fit.inliers.sum() / 4, 20))


def _least_bad(
    fits: dict[str, Fit[Model]], points: Floats, extent: float, options: RansacOptions
) -> tuple[Primitive, Fit[Model]]:
    fits = {kind: fit for kind, fit in fits.items() if fit.inliers.any()}
    if not fits:
        raise degenerate()
    kind = max(fits, key=lambda kind: _merit(fits[kind], extent))
    fit = fits[kind] if fits[kind].weak else as_clutter(fits[kind], options)
    return bound(kind, fit, points[fit.inliers]), fit
