"""The best shape of one kind among the points that are left, and whether it is a real surface."""

from dataclasses import replace
from typing import Any

import numpy as np

from eigenscope.arrays import Array, Floats, Indices
from eigenscope.clouds.shapes.normal_aware import KINDS
from eigenscope.clouds.shapes.primitives import Model, assign, bound
from eigenscope.clouds.spatial.neighbours import nearest
from eigenscope.clouds.spatial.oriented_sample import OrientedSample
from eigenscope.clouds.spatial.tree import build_tree
from eigenscope.consensus.estimator import Estimator
from eigenscope.consensus.fit import Fit, RansacOptions
from eigenscope.consensus.models.cylinder import SPARSE_CYLINDER
from eigenscope.consensus.ransac import find_model
from eigenscope.errors import NoModelError
from eigenscope.runtime import tasks
from eigenscope.text import tr

# Points in the next band out, for each inlier. Noise gives 0.003, and an even fog 1.
_CLUTTERED = 0.35
# Among the many lines of a scan, a few short arcs always lie on some cylinder.
_SLIVER, _SLIVER_SHARE = 100, 0.002
_SPARSE_DRAWS = 500  # or a quarter of those allowed: each tries fifty axes


def best_candidate(
    kind: str, oriented: OrientedSample, left: Indices, options: RansacOptions
) -> Fit[Model] | None:
    """Among the rows `left` of the sample. The fit is weak if it is no surface of that kind."""
    fit, trusted = None, oriented.rows[left, 6].mean()
    if kind != "cylinder" or trusted:
        fit = _fit_surface(kind, KINDS[kind], oriented, left, options)
    # A pipe that is thin for the spacing of its points has no normals to draw it from.
    if kind == "cylinder" and (fit is None or (fit.weak and trusted < 0.7)):
        draws = min(options.iterations, max(_SPARSE_DRAWS, options.iterations // 4))
        sparse = _fit_surface(
            kind, SPARSE_CYLINDER, oriented, left, replace(options, iterations=draws, local=False)
        )
        return sparse if fit is None or (sparse is not None and not sparse.weak) else fit
    return fit


def as_clutter(fit: Fit[Model], options: RansacOptions) -> Fit[Model]:
    reason = tr("The points form clutter or other shapes, not the kind that was asked for.")
    return replace(fit, reason=reason, refused=options.threshold is None)


def _fit_surface(
    kind: str,
    estimator: Estimator[Any],
    oriented: OrientedSample,
    left: Indices,
    options: RansacOptions,
) -> Fit[Model] | None:
    if len(left) < estimator.sample_size:
        return None
    try:
        fit = tasks.quietly(lambda: find_model(estimator, oriented.rows, options, left))
    except NoModelError:
        return None
    return (
        as_clutter(fit, options)
        if not fit.weak and _is_clutter(kind, fit, oriented, options)
        else fit
    )


def _is_clutter(
    kind: str, fit: Fit[Model], oriented: OrientedSample, options: RansacOptions
) -> bool:
    """Clutter is denser than chance too, but it is not thin, or it goes on outside the band."""
    inliers = np.flatnonzero(fit.inliers)
    if kind == "cylinder" and len(inliers) < min(_SLIVER, _SLIVER_SHARE * len(oriented.rows)):
        return True
    surface = bound(kind, fit, oriented.points[inliers[:500]])
    thickness = fit.rms / (np.median(surface.size) + 1e-300)
    if thickness > (1 / 24 if kind == "plane" else 1 / 16):
        return True
    if kind != "plane" and thickness > 1 / 50 and _is_misfit(fit, oriented.points[inliers[:2000]]):
        return True
    if options.threshold is not None:  # a given band may well be narrower than the noise
        return False
    wider = replace(surface, threshold=2 * fit.threshold)
    distances = assign(np.ascontiguousarray(oriented.points), [wider])[1]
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
