"""A slice: the points between two parallel planes, and where they lie on the sheet."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.region import Region, slab
from eigenscope.labs.scan import ScanParams

_SAMPLE = 20_000
# Rows: the sheet's right and up, and the normal along which the position counts.
_AXES = {"z": [0, 1, 2], "x": [1, 2, 0], "y": [0, 2, 1]}


@dataclass(frozen=True, eq=False)
class Slice:
    axes: Floats  # rows: right, up and the normal
    origin: Floats  # zero along the world's axes, so that the sheet keeps survey coordinates
    names: tuple[str, str]  # of right and up
    bearing: float | None
    position: float
    thickness: float
    bounds: Floats  # (2, 3): the cloud's least and greatest along `axes`, less its strays

    @property
    def region(self) -> Region:
        middle = self.position + self.axes[2] @ self.origin
        return slab(self.axes[2], middle - self.thickness / 2, middle + self.thickness / 2)

    @property
    def frame(self) -> Floats:
        """A closed rectangle round the cloud, in the slice's plane."""
        right, up = self.bounds[[0, 1, 1, 0, 0], 0], self.bounds[[0, 0, 1, 1, 0], 1]
        return self.origin + np.c_[right, up, np.full(5, self.position)] @ self.axes

    def flat(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.axes[:2].T


def place_slice(points: Floats, params: ScanParams) -> Slice:
    sample = points[detail_order(len(points), _SAMPLE)]
    sample = sample[np.isfinite(sample).all(axis=1)]
    origin, bearing = np.zeros(3), None
    if params.slice == "upright":
        origin[:2] = np.median(sample[:, :2], axis=0)
        bearing = _long_side(sample - origin) if params.bearing is None else params.bearing
        east, north = math.sin(math.radians(bearing)), math.cos(math.radians(bearing))
        axes, names = np.array([[north, -east, 0], [0, 0, 1], [east, north, 0]]), ("offset", "z")
    else:
        right, up, _ = order = _AXES[params.slice]
        axes, names = np.eye(3)[order], ("xyz"[right], "xyz"[up])
    placed = (sample - origin) @ axes.T
    bounds = np.quantile(placed, [0.001, 0.999], axis=0, method="nearest")
    extent = np.ptp(bounds[:, 2]) or np.ptp(bounds, axis=0).max() or 1.0
    thickness = params.thickness or float(f"{extent / 100:.1g}")
    position = params.position
    if position is None:  # at the point nearest the middle, so that the slice is never empty
        nearest = placed[np.abs(placed[:, 2] - bounds[:, 2].mean()).argmin(), 2]
        position = round(float(nearest), 1 - math.floor(math.log10(thickness)))
    return Slice(axes, origin, names, bearing, position, thickness, bounds)


def _long_side(offsets: Floats) -> float:
    """The bearing of the first principal axis, seen from above."""
    reach = np.hypot(offsets[:, 0], offsets[:, 1])
    (xx, xy), (_, yy) = np.cov(offsets[reach <= 3 * np.quantile(reach, 0.9), :2].T, bias=True)
    return round(90 - math.degrees(math.atan2(2 * xy, xx - yy)) / 2, 1)
