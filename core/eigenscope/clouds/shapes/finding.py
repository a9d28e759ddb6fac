"""Planes, spheres and cylinders in a cloud of any size: found on a sample, then measured on all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats, Floats32, as_choice, as_count, as_positive, as_rows
from eigenscope.clouds.shapes.extraction import Search
from eigenscope.clouds.shapes.graph import SAMPLE_SIZE, scan_graph
from eigenscope.clouds.shapes.growing import Region
from eigenscope.clouds.shapes.held import Held
from eigenscope.clouds.shapes.normal_aware import KINDS
from eigenscope.clouds.shapes.placed import shape_near
from eigenscope.clouds.shapes.primitives import Primitive, assign
from eigenscope.consensus.fit import CONFIDENCE, ITERATIONS, Fit, RansacOptions
from eigenscope.consensus.models.cylinder import Cylinder
from eigenscope.consensus.models.plane import PLANE, Plane
from eigenscope.consensus.models.sphere import Sphere
from eigenscope.consensus.problem import FEWEST_TO_TEST
from eigenscope.consensus.ransac import find_model
from eigenscope.display import Displayed
from eigenscope.errors import InputError, NoModelError
from eigenscope.text import tr

MOST_SHAPES = 100
_CHECKED = 10_000  # points on which a plain fit is checked against the local noise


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
    count: int = 40,
    support: float = 0.002,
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
    search = Search(scan_graph(points, SAMPLE_SIZE), options)
    surfaces = surfaces_of(search, search.everywhere(kinds, support)[:count], Held())
    if is_refused(search, surfaces[0]):
        raise NoModelError(surfaces[0].reason)
    return measure_shapes(points, surfaces)


def fit_plane(
    xyz: ArrayLike,
    *,
    near: ArrayLike | None = None,
    direction: str | ArrayLike | None = None,
    threshold: float | None = None,
    iterations: int = ITERATIONS,
    confidence: float = CONFIDENCE,
    seed: int = 0,
) -> Fit[Plane]:
    """Fit a plane to `xyz` (n, 3) by RANSAC, with the options of `fit_line`.

    `near` (x, y, z) asks for the surface at that place. `direction` holds it "level", "plumb" or
    square to a vector. The round shapes can hold a `radius` too.

    >>> fit = fit_plane([(0, 0, 2), (1, 0, 2), (0, 1, 2), (3, 2, 2), (2, 5, 2), (1, 1, 7)])
    >>> round(fit.model.offset, 6)
    -2.0
    """
    options = RansacOptions(threshold, iterations, confidence, seed)
    points = as_rows(xyz, "xyz", 3)
    if near is None and direction is None:
        fit = find_model(PLANE, points, options)
        if not fit.refused and (fit.weak or threshold or _is_one_surface(fit, points)):
            return fit
    return _fit_one("plane", points, 3, options, near, Held.of(direction, None))


def fit_sphere(
    xyz: ArrayLike,
    *,
    near: ArrayLike | None = None,
    radius: float | None = None,
    threshold: float | None = None,
    iterations: int = ITERATIONS,
    confidence: float = CONFIDENCE,
    seed: int = 0,
) -> Fit[Sphere]:
    """The best sphere in `xyz` (n, 3), looking past planes and cylinders. See `fit_plane`.

    >>> round(fit_sphere(np.vstack([np.eye(3), -np.eye(3)]) * 2).model.radius, 6)
    2.0
    """
    options = RansacOptions(threshold, iterations, confidence, seed)
    return _fit_one("sphere", xyz, 4, options, near, Held.of(None, radius))


def fit_cylinder(
    xyz: ArrayLike,
    *,
    near: ArrayLike | None = None,
    direction: str | ArrayLike | None = None,
    radius: float | None = None,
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
    options = RansacOptions(threshold, iterations, confidence, seed)
    return _fit_one("cylinder", xyz, 6, options, near, Held.of(direction, radius))


def kinds_of(kind: str) -> tuple[str, ...]:
    return tuple(KINDS) if kind == "any" else (kind,)


def measure_shapes(points: Floats, surfaces: Sequence[Primitive]) -> Shapes:
    labels, distances, sums = assign(points, surfaces)
    rms = np.sqrt(sums[:, 1] / np.maximum(sums[:, 0], 1))
    return Shapes(tuple(surfaces), sums[:, 0].astype(np.int64), rms, labels, distances)


def surfaces_of(search: Search, regions: Sequence[Region], held: Held) -> list[Primitive]:
    """Those of `regions` that can be `held`, in the scan's coordinates."""
    surfaces: list[Primitive | None] = [search.primitive(region) for region in regions]
    if held:
        points = (search.graph.points[region.members] for region in regions)
        surfaces = [
            each and held.applied(each, own) for each, own in zip(surfaces, points, strict=True)
        ]
    if not any(surfaces):
        raise NoModelError(tr("No shape is near the direction or the radius that is held."))
    return [each for each in surfaces if each]


def is_refused(search: Search, surface: Primitive) -> bool:
    """A weak shape stands if the band was given, or if the points are too few to judge by."""
    return bool(surface.reason) and not search.band and len(search.held) >= FEWEST_TO_TEST


def _is_one_surface(fit: Fit[Plane], points: Floats) -> bool:
    """Whether the band is noise, and not stairs or a roof seen from afar."""
    search = Search(scan_graph(points, _CHECKED), RansacOptions())
    frame, normal = search.graph.frame, fit.model.normal
    model = Plane(normal, float(fit.model.distances(frame.origin)) / frame.scale)
    band = fit.threshold / frame.scale
    inliers = abs(model.distances(search.graph.rows[:, :3])) <= band
    region = search.confirmed("plane", replace(fit, model=model, inliers=inliers, threshold=band))
    return bool(region and not region.reason and band < 1.5 * region.band)


def _fit_one(
    kind: str,
    xyz: ArrayLike,
    needed: int,
    options: RansacOptions,
    near: ArrayLike | None,
    held: Held,
) -> Fit[Any]:
    points = as_rows(xyz, "xyz", 3)
    if near is None:
        search = Search(scan_graph(points, SAMPLE_SIZE, needed), options)
        regions = search.everywhere((kind,))
    else:
        place = as_rows(np.atleast_2d(near), "near", 3)
        if len(place) != 1 or np.isnan(place).any():
            raise InputError(tr("near must be one place: x, y and z."))
        search, region = shape_near(points, place[0], (kind,), options)
        regions = [region]
    surface = surfaces_of(search, regions if held else regions[:1], held)[0]
    shapes = measure_shapes(
        points, [replace(surface, margin=math.inf) if near is None else surface]
    )
    skipped = int(np.count_nonzero(np.isnan(points).any(axis=1)))
    measured = shapes.labels == 0, surface.threshold, search.drawn, float(shapes.rms[0]), skipped
    return Fit(surface.model, *measured, surface.reason, is_refused(search, surface)).accepted()
