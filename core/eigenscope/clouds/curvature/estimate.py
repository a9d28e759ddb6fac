"""Signed curvature of a scanned surface."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import (
    Array,
    Floats,
    Floats32,
    Indices,
    Mask,
    as_choice,
    as_count,
    as_positive,
    as_rows,
)
from eigenscope.clouds.curvature import scales
from eigenscope.clouds.curvature.biquadratic import TERMS, fit_biquadratic
from eigenscope.clouds.curvature.neighbourhoods import Neighbourhoods, fit_neighbourhoods
from eigenscope.clouds.curvature.orientation import orient
from eigenscope.clouds.curvature.tensors import diagonalise
from eigenscope.clouds.spatial.distinct import FEWEST, DistinctPoints, distinct_points
from eigenscope.display import Displayed
from eigenscope.errors import InputError
from eigenscope.runtime import threads
from eigenscope.text import tr

METHODS = ("auto", "biquadratic")


class SurfaceType(IntEnum):
    """The kinds of surface that the signs of H and K tell apart."""

    UNKNOWN = -1
    PIT = 0
    VALLEY = 1
    SADDLE_VALLEY = 2
    MINIMAL = 3
    FLAT = 4
    SADDLE_RIDGE = 5
    RIDGE = 6
    PEAK = 7


@dataclass(frozen=True)
class Curvature(Displayed, first="valid"):
    """One row for each input point. A point with no answer has NaN throughout."""

    k1: Floats  # the larger principal curvature, in 1 / length; positive on a dome
    k2: Floats
    normals: Floats32  # (n, 3)
    direction1: Floats32  # (n, 3): the tangent along which the curvature is k1
    variation: Floats32  # λ₀ / (λ₀ + λ₁ + λ₂) of the neighbourhood
    radius: Floats32  # of the neighbourhood that was used
    error: Floats32  # standard error of k1 and k2; 0 for `biquadratic`, which estimates none
    piece: Array  # points with the same label were given their side together

    def take(self, rows: Indices) -> "Curvature":
        return Curvature(*(values.take(rows, 0) for values in vars(self).values()))

    def flipped(self, row: int) -> "Curvature":
        """With the other side as the outside, all over the piece that holds point `row`."""
        turn = self.piece == self.piece[row]
        return replace(
            self,
            k1=np.where(turn, -self.k2, self.k1),
            k2=np.where(turn, -self.k1, self.k2),
            normals=np.where(turn[:, None], -self.normals, self.normals),
            direction1=np.where(turn[:, None], self.direction2, self.direction1),
        )

    @property
    def valid(self) -> Mask:
        return ~np.isnan(self.k1)

    @property
    def mean(self) -> Floats:
        return (self.k1 + self.k2) / 2

    @property
    def gaussian(self) -> Floats:
        return self.k1 * self.k2

    @property
    def direction2(self) -> Floats32:
        return np.cross(self.normals, self.direction1)

    @property
    def shape_index(self) -> Floats:
        """−1 in a pit, −½ in a valley, 0 on a saddle, ½ on a ridge and 1 on a peak."""
        return np.arctan2(self.k1 + self.k2, self.k1 - self.k2) * (2 / np.pi)

    @property
    def surface_type(self) -> Array:
        """A `SurfaceType` code. A curvature within four errors of 0, or under a twentieth of the
        other, counts as 0."""
        larger = np.maximum(abs(self.k1), abs(self.k2))
        doubt = np.clip(4 * self.error, 1e-6 / self.radius, 0.3 / self.radius)
        zero = np.maximum(doubt, larger / 20)
        up1, up2, down1, down2 = self.k1 > zero, self.k2 > zero, self.k1 < -zero, self.k2 < -zero
        saddle, mean = up1 & down2, self.mean
        cases = {
            SurfaceType.UNKNOWN: ~self.valid,
            SurfaceType.PEAK: up2,
            SurfaceType.PIT: down1,
            SurfaceType.SADDLE_RIDGE: saddle & (mean > zero),
            SurfaceType.SADDLE_VALLEY: saddle & (mean < -zero),
            SurfaceType.MINIMAL: saddle,
            SurfaceType.RIDGE: up1,
            SurfaceType.VALLEY: down2,
        }
        codes = [np.int8(kind) for kind in cases]
        return np.select(list(cases.values()), codes, np.int8(SurfaceType.FLAT))


def estimate_curvature(
    xyz: ArrayLike,
    radius: float | None = None,
    neighbors: int | None = None,
    method: str = "auto",
    *,
    viewpoint: ArrayLike | None = None,
) -> Curvature:
    """Principal curvatures and oriented normals at each of the points `xyz` (n, 3).

    The default method chooses its scale, place by place, from the noise and the spacing. Either
    `radius` (in the units of `xyz`) or a count of `neighbors` overrides that. `biquadratic` is a
    parametric fit of nine terms, to ten neighbours unless told otherwise.

    Normals point away from the enclosed side, so that a sphere has H = +1/r. Ground faces +z, and
    any open surface the scanner's `viewpoint` (x, y, z) if it is given. Vegetation has no answer.

    >>> from eigenscope.clouds.synthetic import torus
    >>> round(float(np.median(estimate_curvature(torus(20_000, minor=0.5).points).k1)), 1)
    2.0
    """
    cloud = distinct_points(as_rows(xyz, "xyz", 3))
    eye = None if viewpoint is None else as_rows(np.atleast_2d(viewpoint), "viewpoint", 3)[0]
    return measure(cloud, radius, neighbors, method, eye)


def measure(
    cloud: DistinctPoints,
    radius: float | None,
    neighbors: int | None,
    method: str,
    viewpoint: Floats | None = None,
    fitted: Callable[[DistinctPoints], Neighbourhoods] = fit_neighbourhoods,
    gridded: Callable[[Neighbourhoods, int], scales.Cells] = scales.grid,
) -> Curvature:
    """`estimate_curvature` on a cloud that is already indexed. The two functions may remember."""
    if radius is not None and neighbors is not None:
        raise InputError(tr("Give either radius or neighbors, not both."))
    radius = None if radius is None else as_positive(radius, "radius")
    if as_choice(method, "method", METHODS) == "biquadratic":
        count = neighbors if radius is None else fitted(cloud).usual_count(radius, TERMS - 1)
        around, tensors = fit_biquadratic(cloud, count)
    elif neighbors is not None and as_count(neighbors, "neighbors", FEWEST) <= scales.SAMPLES:
        around, tensors = scales.from_nearest(cloud, int(neighbors))
    else:
        around = fitted(cloud)
        if neighbors is not None:
            tensors = scales.at_count(around, int(neighbors))
        elif radius is not None:
            tensors = scales.at_radius(around, radius, gridded=gridded)
        else:
            tensors = scales.at_best_scale(around)
    sides = orient(cloud.tree.points, tensors, around.reach, around.links, viewpoint)
    del around  # makes room for the results
    return _principal(cloud, tensors, *sides)


def measure_some(
    around: Neighbourhoods,
    radius: float,
    rows: Indices,
    some: DistinctPoints,
    viewpoint: Floats | None,
    gridded: Callable[[Neighbourhoods, int], scales.Cells],
) -> Curvature:
    """The curvature within `radius` at the input's `rows` alone, from all the points round them.

    `some` is the index of those rows' points.
    """
    at = around.cloud.places[rows[some.rows]]
    tensors = scales.at_radius(around, radius, at, gridded)
    sides = orient(some.tree.points, tensors, around.reach[at], some.links, viewpoint)
    return _principal(replace(some, unit=around.cloud.unit), tensors, *sides)


def _principal(cloud: DistinctPoints, tensors: Floats32, sides: Array, pieces: Array) -> Curvature:
    """Principal curvatures and directions in the input's order."""
    rows = cloud.rows
    values, rest = np.empty((cloud.count, 2)), np.empty((cloud.count, 9), np.float32)
    if len(rows) + len(cloud.copies[0]) < cloud.count:
        values[:] = rest[:] = np.nan
    threads.map_chunks(
        lambda start, stop: diagonalise(
            tensors[start:stop], sides[start:stop], rows[start:stop], cloud.unit, values, rest
        ),
        len(rows),
        1 << 16,
    )
    copies, originals = cloud.copies
    values[copies], rest[copies] = values[originals], rest[originals]
    piece = np.full(cloud.count, -1, np.int32)
    piece[rows] = pieces
    piece[copies] = piece[originals]
    (k1, k2), (variation, radius, error) = values.T, rest[:, 6:].T
    return Curvature(k1, k2, rest[:, :3], rest[:, 3:6], variation, radius, error, piece)
