"""Where a cloud lies and how it is best seen, judged on a small sample and without its strays."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope_app.scene.camera import Camera

_SAMPLE = 8192
_PER_CELL = 8


@dataclass(frozen=True, eq=False)
class Extent:
    body: Floats  # the sample, less its strays
    center: Floats
    radius: float
    area: float  # of the surface that the points cover

    @classmethod
    def of(cls, points: Floats) -> "Extent":
        sample = points[detail_order(len(points), _SAMPLE)]
        sample = sample[np.isfinite(sample).all(axis=1)]
        if not len(sample):
            sample = np.zeros((1, 3))
        low, high = np.quantile(sample, [0.02, 0.98], axis=0, method="nearest")
        reach = 0.4 * (high - low) + 0.1 * (high - low).max()
        near = ((sample >= low - reach) & (sample <= high + reach)).all(axis=1)
        body = sample[near] if near.any() else sample
        low, high = body.min(axis=0), body.max(axis=0)
        radius = float(np.linalg.norm(high - low)) / 2 or 1.0
        cell = radius / 16
        for _ in range(3):
            cells = len(np.unique(_cell_keys(body - low, cell)))
            area = cells * cell**2
            cell = max(math.sqrt(area * _PER_CELL / len(body)), radius / 4096)
        return cls(body, (low + high) / 2, radius, area)

    def resembles(self, other: "Extent") -> bool:
        """Whether a camera that suits one suits the other."""
        moved = np.linalg.norm(self.center - other.center) + abs(self.radius - other.radius)
        return bool(moved < 0.2 * self.radius)

    def home(self) -> Camera:
        """From above and aside, the long side across the screen; a range image from its sensor."""
        offsets = self.body - self.center
        if self._is_range_image(offsets):
            # Depth cameras sit at the origin and look along +z with y down.
            ahead = self.body[:, 2].min() > 0 and math.hypot(*self.center[:2]) < self.center[2] / 2
            ahead = ahead and self.center[2] > self.radius / 2
            return Camera(azimuth=8, elevation=8, pole="-y" if ahead else "y").framing(self.body)
        return Camera(azimuth=self._heading() - 35, elevation=30).framing(self.body)

    def nearest_axis(self, direction: Floats, lengthwise: bool = False) -> Floats:
        """Along the cloud, across it, up or down: whichever is closest to `direction`."""
        axes = Camera(azimuth=self._heading()).axes
        alike = axes @ direction
        best = 0 if lengthwise else np.abs(alike).argmax()
        return axes[best] * np.copysign(1, alike[best])

    def middle_across(self, direction: Floats) -> Floats:
        """The middle of the cut half way along `direction`, which is inside even a bent tunnel."""
        along = np.abs((self.body - self.center) @ direction)
        cut = self.body[along <= np.quantile(along, 0.05)]
        return np.quantile(cut, [0.05, 0.95], axis=0).mean(axis=0)

    def _heading(self) -> float:
        """Degrees from the x axis to the cloud's long side, seen from above."""
        (xx, xy), (_, yy) = np.cov((self.body - self.center)[:, :2].T, bias=True)
        return math.degrees(math.atan2(2 * xy, xx - yy)) / 2

    def _is_range_image(self, offsets: Floats) -> bool:
        """One z to each (x, y), with more relief than ground has."""
        size = np.ptp(offsets, axis=0)
        if len(offsets) < 2000 or size[2] <= 0.4 * size[:2].max():
            return False
        keys = _cell_keys((offsets + size / 2) * [1, 1, 0], self.radius / 30)
        order = np.argsort(keys, kind="stable")
        steps = np.abs(np.diff(offsets[order, 2]))[np.diff(keys[order]) == 0]
        return bool(len(steps) and np.mean(steps > 0.1 * size[2]) < 0.08)


def _cell_keys(offsets: Floats, cell: float) -> Indices:
    return (offsets / cell).astype(np.int64) @ np.array([1 << 40, 1 << 20, 1])
