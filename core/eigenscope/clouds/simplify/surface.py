"""A cloud sorted into its surface and the rest, and how well a subset stands for that surface."""

from dataclasses import dataclass, replace

import numpy as np

from eigenscope.arrays import Array, Floats, Indices, Mask
from eigenscope.clouds.curvature.neighbourhoods import fit_neighbourhoods
from eigenscope.clouds.spatial.distinct import DistinctPoints, distinct_points
from eigenscope.clouds.spatial.neighbours import map_neighbours
from eigenscope.clouds.spatial.normals import fit_planes
from eigenscope.clouds.spatial.scan_lines import thin_lines
from eigenscope.clouds.spatial.strays import confirm_strays
from eigenscope.clouds.spatial.tree import Tree, build_tree
from eigenscope.text import tr


@dataclass(frozen=True, eq=False)
class SurfacePoints:
    """The distinct points of a cloud that are not strays. Arrays follow `tree.points`."""

    tree: Tree
    rows: Indices  # in the input
    normals: Floats  # NaN where the neighbours lie on a line
    doubtful: Mask  # a little off the surface: kept in, but no reason for a pick
    copies: tuple[Indices, Indices]  # input rows that repeat another, and the rows they repeat
    strays: Indices  # input rows
    count: int  # rows in the input
    adrift: Floats  # the points of the strays

    @property
    def total(self) -> int:
        """How many of the input's rows are finite."""
        return len(self.rows) + len(self.copies[0]) + len(self.strays)

    def per_row(self, values: Floats) -> Floats:
        """`values` in the input's order, with NaN at the strays."""
        spread = np.full(self.count, np.nan)
        spread[self.rows] = values
        spread[self.copies[0]] = spread[self.copies[1]]
        return spread


def find_surface(points: Floats, drop_strays: bool = True) -> SurfacePoints:
    """Set aside the repeats and strays of `points` (n, 3), and give the rest tangent planes."""
    cloud = distinct_points(points)
    spaced, lined = thin_lines(cloud.tree)
    strays, doubtful = np.zeros((2, len(spaced)), bool)
    if drop_strays:
        judged, at = _part(cloud, spaced)
        suspect = fit_neighbourhoods(judged).weights == 0
        strays[at], doubtful[at] = confirm_strays(judged.tree.points, suspect)
        strays &= ~lined
    kept, at = _part(cloud, ~strays)
    support = kept if spaced.all() else _part(cloud, spaced & ~strays)[0]
    normals = fit_planes(support.tree, queries=kept.tree).normals.take(kept.tree.order, axis=0)
    left_out = _left_out(cloud, kept.rows)
    return SurfacePoints(
        kept.tree, kept.rows, normals, doubtful[at], *left_out, cloud.count, points[left_out[1]]
    )


def surface_error(
    surface: SurfacePoints, kept: Indices, queries: Tree | None = None
) -> tuple[Floats, Floats]:
    """Each point's distance to the tangent plane at its nearest kept point, and to that point.

    `kept` holds positions in `surface.tree.points`. The results follow the points of `queries`,
    by default the surface's own. Where a kept point has no plane the two distances are the same.
    """
    asking, tree = queries or surface.tree, build_tree(surface.tree.points.take(kept, axis=0))
    normals = surface.normals.take(kept[tree.order], axis=0)
    errors, gaps = np.empty((2, len(asking.points)))

    def measure(start: int, stop: int, found: Array) -> None:
        offsets = asking.points[start:stop] - tree.points.take(found[:, 0], axis=0)
        heights = np.einsum("ij,ij->i", offsets, normals.take(found[:, 0], axis=0))
        gaps[start:stop] = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        errors[start:stop] = np.fmin(np.abs(heights), gaps[start:stop])

    map_neighbours(measure, tree, 1, asking, tr("Measuring the error"))
    return errors, gaps


def _part(cloud: DistinctPoints, chosen: Mask) -> tuple[DistinctPoints, Indices | slice]:
    """The `chosen` points with a tree of their own, and where they are in the cloud's."""
    if chosen.all():
        return cloud, slice(None)
    at = np.flatnonzero(chosen)
    tree = build_tree(cloud.tree.points.take(at, axis=0))
    at = at[tree.order]
    return replace(cloud, tree=tree, rows=cloud.rows[at]), at


def _left_out(cloud: DistinctPoints, rows: Indices) -> tuple[tuple[Indices, Indices], Indices]:
    """The repeats of `rows`, and the strays with their repeats."""
    stray = np.zeros(cloud.count, bool)
    stray[cloud.rows] = True
    stray[rows] = False
    copies, originals = cloud.copies
    stray[copies] = adrift = stray[originals]
    return (copies[~adrift], originals[~adrift]), np.flatnonzero(stray)
