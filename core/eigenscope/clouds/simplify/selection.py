"""Choosing which points to keep, by any of the methods."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, Indices, as_choice, as_count, as_positive, as_rows
from eigenscope.clouds.curvature.estimate import estimate_curvature
from eigenscope.clouds.simplify.curvature_pca import rank_by_curvature
from eigenscope.clouds.simplify.greedy import Greedy
from eigenscope.clouds.simplify.spacing import spaced_apart
from eigenscope.clouds.simplify.surface import SurfacePoints, find_surface, surface_error
from eigenscope.clouds.simplify.voxels import Voxels
from eigenscope.clouds.spatial.tree import build_tree
from eigenscope.display import Displayed
from eigenscope.errors import InputError
from eigenscope.text import tr

METHODS = ("auto", "curvature-pca", "voxel", "random")
_GRID_SLACK = 0.03  # between grids closer in count than this, the largest error is down to luck


class Picker(Protocol):
    def first(self, count: int) -> Indices:
        """The positions in the surface of the `count` points to keep."""


@dataclass(frozen=True, eq=False)
class Simplified(Displayed):
    """The errors are measured when first asked for."""

    indices: Indices  # the rows kept, ascending
    surface: SurfacePoints = field(repr=False)
    picks: Indices = field(repr=False)  # positions in the surface

    @property
    def strays(self) -> Indices:
        """The rows that were taken for strays."""
        return self.surface.strays

    @cached_property
    def error(self) -> Floats:
        """Each row's distance to the tangent plane at its nearest kept point."""
        return self._distances[0]

    @cached_property
    def gap(self) -> Floats:
        """Each row's distance to its nearest kept point."""
        return self._distances[1]

    @cached_property
    def _distances(self) -> tuple[Floats, Floats]:
        surface = self.surface
        errors, gaps = map(surface.per_row, surface_error(surface, self.picks))
        if len(surface.strays):
            tree = build_tree(surface.adrift)
            rows = surface.strays[tree.order]
            errors[rows], gaps[rows] = surface_error(surface, self.picks, tree)
            errors[self.indices] = gaps[self.indices] = 0
        return errors, gaps


def simplify_cloud(
    xyz: ArrayLike,
    keep: float = 0.1,
    method: str = "auto",
    *,
    count: int | None = None,
    tolerance: float | None = None,
    spacing: float | None = None,
    drop_strays: bool = True,
    seed: int = 0,
    cells: int | None = None,
    threshold: float = 0.1,
    floor: int = 2,
    features: str = "all",
) -> Simplified:
    """Choose the share `keep` of the points `xyz` (n, 3): exactly round(keep · n), at least one.

    Instead of a share, give a `count`, or a `tolerance` in the units of `xyz` that no point's
    surface error may exceed, or the least `spacing` between kept points, which needs no `method`.
    Strays are the first to go, and then repeated points. Rows with a NaN are neither counted nor
    kept.

    `method` is "auto" (error-driven), "curvature-pca", "voxel" or "random". The last four
    arguments belong to "curvature-pca": see `rank_by_curvature`.

    >>> from eigenscope.clouds.synthetic import torus
    >>> len(simplify_cloud(torus(5000).points, keep=0.05).indices)
    250
    """
    method, keep = as_choice(method, "method", METHODS), as_positive(keep, "keep", 1)
    if sum(amount is not None for amount in (count, tolerance, spacing)) > 1:
        raise InputError(tr("Give only one of count, tolerance and spacing."))
    count = None if count is None else as_count(count, "count")
    tolerance = None if tolerance is None else as_positive(tolerance, "tolerance")
    surface = find_surface(as_rows(xyz, "xyz", 3), drop_strays)
    if spacing is not None:
        return select_spaced(surface, as_positive(spacing, "spacing"))
    picker: Picker
    if method == "curvature-pca":
        points = surface.tree.points
        curvature = estimate_curvature(points)
        picker = rank_by_curvature(points, curvature, cells, threshold, floor, features, seed)
    else:
        picker = plain_picker(surface, method, tolerance is not None, seed)
    if tolerance is not None:
        count = count_within(surface, picker, tolerance)
    return select(surface, picker, count or share_of(surface, keep))


def plain_picker(surface: SurfacePoints, method: str, strict: bool, seed: int) -> Picker:
    """Any method but "curvature-pca". A `strict` one is to be asked for a tolerance."""
    if method == "auto":
        return Greedy(surface, strict)
    if method == "voxel":
        return Voxels(surface.tree.points)
    return Shuffled(np.random.default_rng(as_count(seed, "seed", 0)).permutation(len(surface.rows)))


@dataclass(frozen=True, eq=False)
class Shuffled:
    order: Indices

    def first(self, count: int) -> Indices:
        return self.order[:count]


def share_of(surface: SurfacePoints, keep: float) -> int:
    return max(1, round(keep * surface.total))


def count_within(surface: SurfacePoints, picker: Picker, tolerance: float) -> int:
    """A count that meets `tolerance`, where one point fewer does not (for voxels, 3% fewer)."""
    if isinstance(picker, Greedy):
        return picker.count_within(tolerance)

    def met(count: int) -> bool:
        return bool(surface_error(surface, picker.first(count))[0].max() <= tolerance)

    # Large counts cost the most to try, so halve the ratio, not the difference.
    slack = _GRID_SLACK if isinstance(picker, Voxels) else 0
    failed, enough = 0, len(surface.rows)
    while enough - failed > max(1, slack * enough):
        count = max(math.isqrt(max(failed, 1) * enough), failed + 1)
        failed, enough = (failed, count) if met(count) else (count, enough)
    return enough


def select_spaced(surface: SurfacePoints, spacing: float) -> Simplified:
    picks = spaced_apart(surface.tree, spacing)
    return Simplified(np.sort(surface.rows[picks]), surface, picks)


def select(surface: SurfacePoints, picker: Picker, count: int) -> Simplified:
    """Keep `count` rows. Repeats, and then strays, make up what the surface cannot supply."""
    picks = picker.first(min(count, len(surface.rows)))
    rows = surface.rows[picks]
    if count > len(rows):
        rows = np.concatenate([rows, surface.copies[0], surface.strays])[:count]
    return Simplified(np.sort(rows), surface, picks)
