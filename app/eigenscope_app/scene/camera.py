"""A camera in world coordinates: parallel, so that lengths can be read off, or in perspective."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.spatial.region import Outline, Region, slab

# The frames that a camera can orbit in, named by the world direction that stays upright.
POLES = {
    "z": np.eye(3),
    "y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "-y": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
}
# Degrees that the span fills. Someone who stands inside needs to see the walls beside them.
PROJECTIONS = {"parallel": 0.0, "perspective": 40.0, "walk": 65.0}
NEAR = 0.02  # of the way to the target; what is closer to the eye is not drawn
_MARGIN = 1.12
_ENDLESS = 1e300  # JSON has no infinity


@dataclass(frozen=True)
class Camera:
    target: tuple[float, ...] = (0.0, 0.0, 0.0)
    span: tuple[float, ...] = (1.0, 1.0)  # the width and height that must fit at the target
    azimuth: float = 0.0  # degrees; 0 looks along +y
    elevation: float = 0.0
    pole: str = "z"
    projection: str = "parallel"

    @cached_property
    def axes(self) -> Floats:
        """Rows: to the right, down the screen, and away from the viewer."""
        turn, tilt = math.radians(self.azimuth), math.radians(self.elevation)
        right = np.array([math.cos(turn), math.sin(turn), 0.0])
        level = np.array([-math.sin(turn), math.cos(turn), 0.0])
        away = level * math.cos(tilt) - np.array([0.0, 0.0, math.sin(tilt)])
        return np.array([right, np.cross(away, right), away]) @ POLES[self.pole]

    @property
    def parallel(self) -> bool:
        return self.projection == "parallel"

    @property
    def distance(self) -> float:
        """From the eye to the target."""
        half = math.radians(PROJECTIONS[self.projection]) / 2
        return max(self.span) / (2 * math.tan(half)) if half else math.inf

    @property
    def eye(self) -> Floats:
        return np.array(self.target) - self.distance * self.axes[2]

    def orbit(self, turn: float, tilt: float) -> "Camera":
        """Round the target; a walker turns on the spot."""
        elevation = min(90.0, max(-90.0, self.elevation + tilt))
        turned = replace(self, azimuth=(self.azimuth + turn) % 360, elevation=elevation)
        return turned.moved(self.eye - turned.eye) if self.projection == "walk" else turned

    def centered_on(self, target: Floats) -> "Camera":
        return replace(self, target=tuple(target.tolist()))

    def moved(self, step: Floats) -> "Camera":
        return self.centered_on(np.array(self.target) + step)

    def zoom(self, factor: float, fixed: Floats) -> "Camera":
        """Magnify by `factor`, keeping the world point `fixed` at its place on the screen."""
        moved = self.centered_on(fixed + (np.array(self.target) - fixed) / factor)
        return replace(moved, span=tuple(side / factor for side in self.span))

    def focused_on(self, point: Floats) -> "Camera":
        """The same picture, with the target as far away as `point`."""
        ahead = float((point - self.target) @ self.axes[2])
        span = tuple(side * (1 + ahead / self.distance) for side in self.span)
        return replace(self.moved(ahead * self.axes[2]), span=span)

    def framing(self, points: Floats) -> "Camera":
        """The same direction, with all of `points` in sight."""
        seen = (points - points[0]) @ self.axes.T
        low, high = seen.min(axis=0), seen.max(axis=0)
        span = np.maximum(high - low, 0.02 * ((high - low).max() or 50.0))[:2] * _MARGIN
        moved = self.centered_on(points[0] + (low + high) / 2 @ self.axes)
        framed = replace(moved, span=tuple(span.tolist()))
        # In perspective, step back until the near points fit too.
        seen -= (low + high) / 2
        needed = 2 * _MARGIN * (np.abs(seen[:, :2]) / span).max(axis=1)
        back = float((np.maximum(needed, 0.2) - seen[:, 2] / framed.distance).max())
        return replace(framed, span=tuple((span * max(1, back)).tolist()))

    def standing(self, eye: Floats, direction: Floats, reach: float) -> "Camera":
        """A walker at `eye`, whose target lies about `reach` along `direction`."""
        x, y, z = POLES[self.pole] @ direction
        azimuth = math.degrees(math.atan2(-x, y)) % 360
        elevation = math.degrees(math.atan2(-z, math.hypot(x, y)))
        camera = Camera(self.target, (reach, reach), azimuth, elevation, self.pole, "walk")
        return camera.centered_on(eye + camera.distance * camera.axes[2])


@dataclass(frozen=True)
class Screen:
    """A camera's picture on `width` × `height` pixels.

    A point that lies (r, d, a) pixels right of, below and behind the target is seen at (r, d) / w
    from the middle, where w = 1 + a / focal. In a parallel view, w is 1.
    """

    camera: Camera
    width: int
    height: int

    @property
    def zoom(self) -> float:
        """Pixels to one unit of the world, at the target."""
        return min(self.width / self.camera.span[0], self.height / self.camera.span[1])

    @property
    def focal(self) -> float:
        return self.zoom * self.camera.distance

    def offsets(self, points: Floats) -> Floats:
        """Rows r, d and a of `points` (n, 3)."""
        return (self.camera.axes * self.zoom) @ (points - np.array(self.camera.target)).T

    def project(self, points: Floats) -> Floats:
        """Rows x, y and depth, all in pixels, of `points` (n, 3). NaN behind the eye."""
        seen = self.offsets(points)
        w = 1 + seen[2] / self.focal
        seen[:2] = seen[:2] / np.where(w > NEAR, w, np.nan) + [[self.width / 2], [self.height / 2]]
        return seen

    def unproject(self, x: float, y: float) -> Floats:
        """The world point under a pixel, at the depth of the target."""
        offset = np.array([x - self.width / 2, y - self.height / 2, 0.0]) / self.zoom
        return np.array(self.camera.target) + offset @ self.camera.axes

    def region(self, left: float, top: float, right: float, bottom: float) -> Region:
        """All that lies behind a rectangle of the screen."""
        first, last = self.unproject(left, top), self.unproject(right, bottom)
        *axes, away = self.camera.axes
        region: Region = ()
        for axis in axes:
            low, high = (
                axis - away * (axis @ (corner - self.camera.target) / self.camera.distance)
                for corner in (first, last)
            )
            if self.camera.parallel:
                region += slab(axis, axis @ first, axis @ last)
            else:
                region += slab(low, low @ first, _ENDLESS) + slab(high, -_ENDLESS, high @ last)
        return region

    def outline(self, corners: Floats) -> Outline:
        """All that lies behind a polygon (n, 2) of the screen."""
        camera = self.camera
        rows = camera.axes * [[self.zoom], [self.zoom], [1 / camera.distance]]
        matrix = np.c_[rows, [0, 0, 1] - rows @ np.array(camera.target)]
        centered = corners - [self.width / 2, self.height / 2]
        return (*matrix.ravel().tolist(), *centered.ravel().tolist())
