"""The best shape of one kind among the points that are left, and whether it is a real surface."""

from dataclasses import replace
from typing import Any

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Array, Floats, Indices
from eigenscope.clouds.neighbours import nearest
from eigenscope.clouds.scout import Scout
from eigenscope.clouds.shapes.facing import KINDS
from eigenscope.clouds.shapes.surfaces import Model, assign, bound
from eigenscope.clouds.tree import build_tree
from eigenscope.consensus.cylinder import SPARSE_CYLINDER
from eigenscope.consensus.engine import find_model
from eigenscope.consensus.fit import Fit, Search
from eigenscope.consensus.shape import Shape
from eigenscope.errors import NoModelError
from eigenscope.text import tr

# Points in the next band out, for each inlier. Noise gives 0.003, and an even fog 1.
_CLUTTERED = 0.35
# Among the many lines of a scan, a few short arcs always lie on some cylinder.
_SLIVER, _SLIVER_SHARE = 100, 0.002
_SPARSE_DRAWS = 500  # or a quarter of those allowed: each tries fifty axes


def best_candidate(kind: str, scout: Scout, left: Indices, search: Search) -> Fit[Model] | None:
    """Among the rows `left` of the scout. The fit is weak if it is no surface of that kind."""
    fit, trusted = None, scout.rows[left, 6].mean()
    if kind != "cylinder" or trusted:
        fit = _vetted(kind, KINDS[kind], scout, left, search)
    # A pipe that is thin for the spacing of its points has no normals to draw it from.
    if kind == "cylinder" and (fit is None or (fit.weak and trusted < 0.7)):
        draws = min(search.iterations, max(_SPARSE_DRAWS, search.iterations // 4))
        sparse = _vetted(
            kind, SPARSE_CYLINDER, scout, left, replace(search, iterations=draws, local=False)
        )
        return sparse if fit is None or (sparse is not None and not sparse.weak) else fit
    return fit


def doubted(fit: Fit[Model], search: Search) -> Fit[Model]:
    reason = tr("The points form clutter or other shapes, not the kind that was asked for.")
    return replace(fit, reason=reason, refused=search.threshold is None)


def _vetted(
    kind: str, shape: Shape[Any], scout: Scout, left: Indices, search: Search
) -> Fit[Model] | None:
    if len(left) < shape.sample_size:
        return None
    try:
        fit = tasks.quietly(lambda: find_model(shape, scout.rows, search, left))
    except NoModelError:
        return None
    return doubted(fit, search) if not fit.weak and _is_clutter(kind, fit, scout, search) else fit


def _is_clutter(kind: str, fit: Fit[Model], scout: Scout, search: Search) -> bool:
    """Clutter is denser than chance too, but it is not thin, or it goes on outside the band."""
    inliers = np.flatnonzero(fit.inliers)
    if kind == "cylinder" and len(inliers) < min(_SLIVER, _SLIVER_SHARE * len(scout.rows)):
        return True
    surface = bound(kind, fit, scout.points[inliers[:500]])
    thickness = fit.rms / (np.median(surface.size) + 1e-300)
    if thickness > (1 / 24 if kind == "plane" else 1 / 16):
        return True
    if kind != "plane" and thickness > 1 / 50 and _is_misfit(fit, scout.points[inliers[:2000]]):
        return True
    if search.threshold is not None:  # a given band may well be narrower than the noise
        return False
    wider = replace(surface, threshold=2 * fit.threshold)
    distances = assign(np.ascontiguousarray(scout.points), [wider])[1]
    fringe = np.count_nonzero(np.abs(distances) > fit.threshold)
    return bool(fringe > _CLUTTERED * len(inliers)) or grazes(distances / fit.threshold)


def _is_misfit(fit: Fit[Model], points: Floats) -> bool:
    """Noise differs from one point to the next; the distance to a wrong shape hardly does."""
    distances = fit.model.distances(points)
    neighbours = nearest(build_tree(points), 2)[1][:, 1]
    return bool(np.std(distances - distances[neighbours]) < 0.6 * distances.std())


def grazes(distances: Array) -> bool:
    """Whether the surface leaves the band on one side, as a curve leaves its tangent.

    `distances` are signed, in thresholds.
    """
    below, within, above = np.histogram(distances, [-2, -1, 1, 2])[0]
    return bool(max(below, above) > max(0.22 * within, 20 * min(below, above), 20))
