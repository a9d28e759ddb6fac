"""A shape with its direction or its radius held at a known value, and the rest refitted."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, as_choice, as_positive, as_rows
from eigenscope.clouds.shapes.primitives import Model, Primitive, bound
from eigenscope.consensus.models.cylinder import Cylinder
from eigenscope.consensus.models.plane import Plane, leading_sign, square_axes
from eigenscope.consensus.models.sphere import Sphere
from eigenscope.errors import InputError
from eigenscope.text import tr

# A shape farther than this from what is held is another object, and not a badly built one.
_TURN, _RESIZE = math.cos(math.radians(10)), 0.25
_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True, eq=False)
class Held:
    direction: str | Floats | None = None  # "level", "plumb", or a plane's normal or an axis
    radius: float | None = None

    @classmethod
    def of(cls, direction: str | ArrayLike | None, radius: float | None) -> "Held":
        radius = None if radius is None else as_positive(radius, "radius")
        if direction is None or isinstance(direction, str):
            return cls(direction and as_choice(direction, "direction", ("level", "plumb")), radius)
        vector = as_rows(np.atleast_2d(direction), "direction", 3)[0]
        if not np.linalg.norm(vector) > 0:
            raise InputError(tr("direction must have a length."))
        return cls(vector / np.linalg.norm(vector), radius)

    def __bool__(self) -> bool:
        return self.direction is not None or self.radius is not None

    def applied(self, surface: Primitive, points: Floats) -> Primitive | None:
        """The best such shape through the surface's `points`; None if it is nothing like it."""
        from scipy.optimize import least_squares

        direction, turns = self._direction(surface)
        radius = self.radius if surface.radius and self.radius else surface.radius
        if (
            abs(direction @ surface.axes[2]) < _TURN
            or abs(radius - surface.radius) > _RESIZE * radius
        ):
            return None
        origin, size = surface.center, float(surface.size.max())
        moves = {
            "plane": direction[None],
            "cylinder": square_axes(direction)[:2],
            "sphere": np.eye(3),
        }[surface.kind]
        free = bool(surface.radius and not self.radius)

        def model(values: Floats, origin: Floats) -> Model:
            turn, move, growth = np.split(values, [len(turns), len(turns) + len(moves)])
            axis, point = direction + turn @ turns, origin + size * move @ moves
            axis *= leading_sign(axis) / np.linalg.norm(axis)
            if surface.kind == "plane":
                return Plane(axis, -float(axis @ point))
            resized = radius + size * float(growth.sum())
            if surface.kind == "cylinder":
                return Cylinder(axis, point, resized)
            return Sphere(point, resized)

        local, start = points - origin, np.zeros(len(turns) + len(moves) + free)
        best = least_squares(
            lambda values: model(values, np.zeros(3)).distances(local) / size, start
        )
        band = max(surface.threshold, size * float(abs(best.fun).max()))
        return replace(bound(model(best.x, origin), band, points), reason=surface.reason)

    def _direction(self, surface: Primitive) -> tuple[Floats, Floats]:
        """Where to start, and the ways (k, 3) in which that may still turn."""
        own, nowhere = surface.axes[2], np.zeros((0, 3))
        if surface.kind == "sphere":
            return own, nowhere
        if self.direction is None:
            return own, surface.axes[:2]
        if not isinstance(self.direction, str):
            return self.direction, nowhere
        if (self.direction == "level") == (surface.kind == "plane"):
            return _UP, nowhere
        sideways = square_axes(own)[0] if abs(own[2]) < 0.9 else np.array([1.0, 0, 0])
        return np.cross(_UP, sideways), sideways[None]
