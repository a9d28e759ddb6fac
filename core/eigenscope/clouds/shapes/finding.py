"""Planes, spheres and cylinders in a cloud of any size: found on a sample, then measured on all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats, Floats32, as_choice, as_count, as_positive, as_rows
from eigenscope.clouds.shapes.candidates import grazes
from eigenscope.clouds.shapes.extraction import extract_shapes
from eigenscope.clouds.shapes.normal_aware import KINDS
from eigenscope.clouds.shapes.primitives import Primitive, assign
from eigenscope.clouds.spatial.oriented_sample import sample_with_normals
from eigenscope.consensus.fit import CONFIDENCE, ITERATIONS, Fit, RansacOptions
from eigenscope.consensus.models.cylinder import Cylinder
from eigenscope.consensus.models.plane import PLANE, Plane
from eigenscope.consensus.models.sphere import Sphere
from eigenscope.consensus.ransac import find_model
from eigenscope.display import Displayed

SAMPLE_SIZE = 60_000
MOST_SHAPES = 100


@dataclass(frozen=True, eq=False)
class Shapes(Displayed):
    surfaces: tuple[Primitive, ...]  # each has .kind, .model, .threshold, .center and .size
    support: Array  # points on each
    rms: Floats  # of their distances
    labels: Array  # (n,) int8: the surface that each point lies on, or −1
    distances: Floats32  # (n,) signed, to that surface; NaN where there is none


def find_shapes(
    xyz: ArrayLike,
    kind: str = "any",
    *,
    count: int = 12,
    support: float = 0.01,
    threshold: float | None = None,
    iterations: int = 1000,
    confidence: float = CONFIDENCE,
    seed: int = 0,
) -> Shapes:
    """Up to `count` shapes in `xyz` (n, 3), each with at least the share `support` of the points.

    `kind` is "any", "plane", "cylinder" or "sphere". The other options are those of `fit_plane`;
    with no `threshold`, each shape takes its own from its noise.

    >>> from eigenscope.clouds.synthetic import tunnel
    >>> sorted(each.kind for each in find_shapes(tunnel(5000, floor=True).points).surfaces)
    ['cylinder', 'plane']
    """
    kinds = kinds_of(as_choice(kind, "kind", ("any", *KINDS)))
    count = int(as_positive(as_count(count, "count"), "count", most=MOST_SHAPES))
    support = as_positive(support, "support", most=1)
    options = RansacOptions(threshold, iterations, confidence, seed)
    points = as_rows(xyz, "xyz", 3)
    found = list(
        islice(
            extract_shapes(sample_with_normals(points, SAMPLE_SIZE), kinds, options, support), count
        )
    )
    found[0][1].accepted()
    return measure_shapes(points, [surface for surface, _ in found])


def fit_plane(
    xyz: ArrayLike,
    *,
    threshold: float | None = None,
    iterations: int = ITERATIONS,
    confidence: float = CONFIDENCE,
    seed: int = 0,
) -> Fit[Plane]:
    """Fit a plane to `xyz` (n, 3) by RANSAC, with the options of `fit_line`.

    >>> fit = fit_plane([(0, 0, 2), (1, 0, 2), (0, 1, 2), (3, 2, 2), (2, 5, 2), (1, 1, 7)])
    >>> round(fit.model.offset, 6)
    -2.0
    """
    options = RansacOptions(threshold, iterations, confidence, seed)
    points = as_rows(xyz, "xyz", 3)
    fit = find_model(PLANE, points, options)
    sample = points[:: 1 + len(points) // 10_000]
    if fit.refused or (threshold is None and grazes(fit.model.distances(sample) / fit.threshold)):
        # A real plane may be small, or second to one that only touches a curved surface.
        return _fit_one("plane", points, 3, options)
    return fit


def fit_sphere(
    xyz: ArrayLike,
    *,
    threshold: float | None = None,
    iterations: int = ITERATIONS,
    confidence: float = CONFIDENCE,
    seed: int = 0,
) -> Fit[Sphere]:
    """The best sphere in `xyz` (n, 3), looking past planes and cylinders. See `fit_plane`.

    >>> round(fit_sphere(np.vstack([np.eye(3), -np.eye(3)]) * 2).model.radius, 6)
    2.0
    """
    return _fit_one("sphere", xyz, 4, RansacOptions(threshold, iterations, confidence, seed))


def fit_cylinder(
    xyz: ArrayLike,
    *,
    threshold: float | None = None,
    iterations: int = ITERATIONS,
    confidence: float = CONFIDENCE,
    seed: int = 0,
) -> Fit[Cylinder]:
    """The best cylinder in `xyz` (n, 3), looking past planes and spheres. See `fit_plane`.

    >>> from eigenscope.clouds.synthetic import tunnel
    >>> round(fit_cylinder(tunnel(5000, floor=True).points).model.radius, 2)
    2.75
    """
    return _fit_one("cylinder", xyz, 6, RansacOptions(threshold, iterations, confidence, seed))


def kinds_of(kind: str) -> tuple[str, ...]:
    return tuple(KINDS) if kind == "any" else (kind,)


def measure_shapes(points: Floats, surfaces: Sequence[Primitive]) -> Shapes:
    labels, distances, sums = assign(points, surfaces)
    rms = np.sqrt(sums[:, 1] / np.maximum(sums[:, 0], 1))
    return Shapes(tuple(surfaces), sums[:, 0].astype(np.int64), rms, labels, distances)


def _fit_one(kind: str, xyz: ArrayLike, needed: int, options: RansacOptions) -> Fit[Any]:
    points = as_rows(xyz, "xyz", 3)
    surface, fit = next(
        extract_shapes(sample_with_normals(points, SAMPLE_SIZE, needed), (kind,), options)
    )
    fit.accepted()
    shapes = measure_shapes(points, [replace(surface, margin=math.inf)])
    skipped = int(np.count_nonzero(np.isnan(points).any(axis=1)))
    return replace(fit, inliers=shapes.labels == 0, rms=float(shapes.rms[0]), skipped=skipped)
