"""A parallel-projection camera in world coordinates, so that lengths can be read off the screen."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.spatial.region import Region, slab

# The frames that a camera can orbit in, named by the world direction that stays upright.
POLES = {
    "z": np.eye(3),
    "y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "-y": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
}
_MARGIN = 1.12


@dataclass(frozen=True)
class Camera:
    target: tuple[float, ...] = (0.0, 0.0, 0.0)
    span: tuple[float, ...] = (1.0, 1.0)  # the width and height that must fit, whatever the window
    azimuth: float = 0.0  # degrees; 0 looks along +y
    elevation: float = 0.0
    pole: str = "z"

    @cached_property
    def axes(self) -> Floats:
        """Rows: to the right, down the screen, and away from the viewer."""
        turn, tilt = math.radians(self.azimuth), math.radians(self.elevation)
        right = np.array([math.cos(turn), math.sin(turn), 0.0])
        level = np.array([-math.sin(turn), math.cos(turn), 0.0])
        away = level * math.cos(tilt) - np.array([0.0, 0.0, math.sin(tilt)])
        return np.array([right, np.cross(away, right), away]) @ POLES[self.pole]

    def orbit(self, turn: float, tilt: float) -> "Camera":
        elevation = min(90.0, max(-90.0, self.elevation + tilt))
        return replace(self, azimuth=(self.azimuth + turn) % 360, elevation=elevation)

    def centered_on(self, target: Floats) -> "Camera":
        return replace(self, target=tuple(target.tolist()))

    def zoom(self, factor: float, fixed: Floats) -> "Camera":
        """Magnify by `factor`, keeping the world point `fixed` at its place on the screen."""
        moved = self.centered_on(fixed + (np.array(self.target) - fixed) / factor)
        return replace(moved, span=tuple(side / factor for side in self.span))

    def framing(self, points: Floats) -> "Camera":
        """The same direction, with all of `points` in sight."""
        seen = (points - points[0]) @ self.axes.T
        low, high = seen.min(axis=0), seen.max(axis=0)
        span = np.maximum(high - low, 0.02 * ((high - low).max() or 50.0))[:2] * _MARGIN
        moved = self.centered_on(points[0] + (low + high) / 2 @ self.axes)
        return replace(moved, span=tuple(span.tolist()))


@dataclass(frozen=True)
class Screen:
    """A camera's picture on `width` × `height` pixels."""

    camera: Camera
    width: int
    height: int

    @property
    def zoom(self) -> float:
        """Pixels to one unit of the world."""
        return min(self.width / self.camera.span[0], self.height / self.camera.span[1])

    def project(self, points: Floats) -> Floats:
        """Rows x, y and depth, all in pixels, of `points` (n, 3)."""
        matrix = self.camera.axes * self.zoom
        seen = matrix @ points.T
        seen += (np.array([self.width, self.height, 0]) / 2 - matrix @ self.camera.target)[:, None]
        return seen

    def unproject(self, x: float, y: float) -> Floats:
        """The world point under a pixel, at the depth of the target."""
        offset = np.array([x - self.width / 2, y - self.height / 2, 0.0]) / self.zoom
        return np.array(self.camera.target) + offset @ self.camera.axes

    def region(self, left: float, top: float, right: float, bottom: float) -> Region:
        """All that lies behind a rectangle of the screen."""
        first, last = self.unproject(left, top), self.unproject(right, bottom)
        across, down = (slab(axis, axis @ first, axis @ last) for axis in self.camera.axes[:2])
        return across + down
