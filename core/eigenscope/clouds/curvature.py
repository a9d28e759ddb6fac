"""Signed curvature of a scanned surface."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from eigenscope import threads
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
from eigenscope.clouds import scales
from eigenscope.clouds.biquadratic import TERMS, read_biquadratic
from eigenscope.clouds.orientation import orient
from eigenscope.clouds.readings import diagonalise
from eigenscope.clouds.survey import FEWEST, Distinct, Survey, distinct_points, survey
from eigenscope.errors import InputError
from eigenscope.text import tr

METHODS = ("auto", "biquadratic")


class Surface(IntEnum):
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
class Curvature:
    """One row for each input point. A point with no answer has NaN throughout."""

    k1: Floats  # the larger principal curvature, in 1 / length; positive on a dome
    k2: Floats
    normals: Floats32  # (n, 3)
    direction1: Floats32  # (n, 3): the tangent along which the curvature is k1
    variation: Floats32  # λ₀ / (λ₀ + λ₁ + λ₂) of the neighbourhood
    radius: Floats32  # of the neighbourhood that was used
    error: Floats32  # standard error of k1 and k2; 0 for `biquadratic`, which estimates none

    def take(self, rows: Indices) -> "Curvature":
        return Curvature(*(values.take(rows, 0) for values in vars(self).values()))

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
        """A `Surface` code. A curvature within four errors of 0, or under a twentieth of the
        other, counts as 0."""
        larger = np.maximum(abs(self.k1), abs(self.k2))
        doubt = np.clip(4 * self.error, 1e-6 / self.radius, 0.3 / self.radius)
        zero = np.maximum(doubt, larger / 20)
        up1, up2, down1, down2 = self.k1 > zero, self.k2 > zero, self.k1 < -zero, self.k2 < -zero
        saddle, mean = up1 & down2, self.mean
        cases = {
            Surface.UNKNOWN: ~self.valid,
            Surface.PEAK: up2,
            Surface.PIT: down1,
            Surface.SADDLE_RIDGE: saddle & (mean > zero),
            Surface.SADDLE_VALLEY: saddle & (mean < -zero),
            Surface.MINIMAL: saddle,
            Surface.RIDGE: up1,
            Surface.VALLEY: down2,
        }
        codes = [np.int8(kind) for kind in cases]
        return np.select(list(cases.values()), codes, np.int8(Surface.FLAT))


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
    `radius` (in the units of `xyz`) or a count of `neighbors` overrides that. `biquadratic` is the
    published fit of nine terms, to ten neighbours unless told otherwise.

    Normals point away from the enclosed side, so that a sphere has H = +1/r. On an open surface
    they face the scanner's `viewpoint` (x, y, z), or +z without one.

    >>> from eigenscope.clouds.synthetic import torus
    >>> round(float(np.median(estimate_curvature(torus(20_000, minor=0.5).points).k1)), 1)
    2.0
    """
    cloud = distinct_points(as_rows(xyz, "xyz", 3))
    eye = None if viewpoint is None else as_rows(np.atleast_2d(viewpoint), "viewpoint", 3)[0]
    return measure(cloud, radius, neighbors, method, eye)


def measure(
    cloud: Distinct,
    radius: float | None,
    neighbors: int | None,
    method: str,
    viewpoint: Floats | None = None,
    surveyed: Callable[[Distinct], Survey] = survey,
    gridded: Callable[[Survey, int], scales.Cells] = scales.grid,
) -> Curvature:
    """`estimate_curvature` on a cloud that is already indexed. The two functions may remember."""
    if radius is not None and neighbors is not None:
        raise InputError(tr("Give either radius or neighbors, not both."))
    radius = None if radius is None else as_positive(radius, "radius")
    if as_choice(method, "method", METHODS) == "biquadratic":
        count = neighbors if radius is None else surveyed(cloud).usual_count(radius, TERMS - 1)
        scan, readings = read_biquadratic(cloud, count)
    elif neighbors is not None and as_count(neighbors, "neighbors", FEWEST) <= scales.SAMPLES:
        scan, readings = scales.read_nearest(cloud, int(neighbors))
    else:
        scan = surveyed(cloud)
        if neighbors is not None:
            readings = scales.read_many(scan, int(neighbors))
        elif radius is not None:
            readings = scales.read_within(scan, radius, gridded=gridded)
        else:
            readings = scales.read_best(scan)
    sides = orient(cloud.tree.points, readings, scan.reach, scan.links, viewpoint)
    del scan  # makes room for the results
    return _principal(cloud, readings, sides)


def measure_some(
    scan: Survey,
    radius: float,
    rows: Indices,
    some: Distinct,
    viewpoint: Floats | None,
    gridded: Callable[[Survey, int], scales.Cells],
) -> Curvature:
    """The curvature within `radius` at the input's `rows` alone, from all the points round them.

    `some` is the index of those rows' points.
    """
    at = scan.cloud.places[rows[some.rows]]
    readings = scales.read_within(scan, radius, at, gridded)
    sides = orient(some.tree.points, readings, scan.reach[at], some.links, viewpoint)
    return _principal(replace(some, unit=scan.cloud.unit), readings, sides)


def _principal(cloud: Distinct, readings: Floats32, sides: Array) -> Curvature:
    """Principal curvatures and directions in the input's order."""
    rows = cloud.rows
    values, rest = np.empty((cloud.count, 2)), np.empty((cloud.count, 9), np.float32)
    if len(rows) + len(cloud.copies[0]) < cloud.count:
        values[:] = rest[:] = np.nan
    threads.map_chunks(
        lambda start, stop: diagonalise(
            readings[start:stop], sides[start:stop], rows[start:stop], cloud.unit, values, rest
        ),
        len(rows),
        1 << 16,
    )
    copies, originals = cloud.copies
    values[copies], rest[copies] = values[originals], rest[originals]
    (k1, k2), (variation, radius, error) = values.T, rest[:, 6:].T
    return Curvature(k1, k2, rest[:, :3], rest[:, 3:6], variation, radius, error)
