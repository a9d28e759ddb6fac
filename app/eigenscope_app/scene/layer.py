"""A cloud with its colours, and the frozen scene that a renderer is handed."""

import math
from dataclasses import dataclass, field

import numpy as np

from eigenscope.arrays import Floats, Indices, Mask
from eigenscope_app.scene.camera import Screen
from eigenscope_app.scene.coloring import Coloring, Solid
from eigenscope_app.scene.extent import Extent
from eigenscope_app.scene.overlays import Overlay
from eigenscope_app.scene.viewpoint import Look
from eigenscope_app.theme import theme

_SMALLEST, _LARGEST = 2, 11  # pixels across a point
_CLOSING = 2.2  # spacings across a disc that leaves 2% of a random scatter's surface uncovered
_SLACK = 0.003  # of the cloud's radius: how far a fitted outline may lie inside its own surface


@dataclass(eq=False)
class Layer:
    points: Floats
    extent: Extent
    solid: bool = True  # its points are sized to close the gaps between them
    coloring: Coloring = field(default_factory=Solid)
    lit: Mask | None = None  # the others are faded
    shown: Mask | None = None  # the others are not drawn
    faces: Indices | None = None

    @property
    def colored(self) -> int:
        """How many points have a colour: fewer than all in a preview."""
        if isinstance(self.coloring, Solid):
            return len(self.points)
        return min(len(self.coloring.values), len(self.points))


@dataclass(frozen=True, eq=False)
class Scene:
    """All that decides a picture. It crosses to the drawing thread, so `layer` is a copy."""

    layer: Layer
    overlays: tuple[Overlay, ...]
    look: Look
    screen: Screen  # in the device's pixels
    ratio: float  # of those to the pixels that widgets count in

    @property
    def faces(self) -> Indices | None:
        """Those to draw as a surface."""
        whole = self.layer.colored == len(self.layer.points)
        return self.layer.faces if whole and self.look.surfaces else None

    def point_sizes(self, count: int) -> tuple[float, float, float]:
        """Pixels across one of `count` points: at the target, and then at least and at most."""
        if self.faces is not None:  # they show only where no triangle uses them
            return 1.0, 1.0, 1.0
        spacing = math.sqrt(self.layer.extent.area / max(count, 1)) * self.screen.zoom
        size = (_CLOSING if self.layer.solid else 0.7) * spacing * self.look.point_size
        pixel = self.ratio * theme().scale * self.look.point_size
        return size, max(1.0, _SMALLEST * pixel), max(1.0, _LARGEST * pixel)

    def shading_reach(self, count: int) -> int:
        """Pixels to the neighbours that shade a pixel: a point's width, so that none has a halo."""
        size, least, largest = self.point_sizes(count)
        nearest = 0.5 if self.screen.camera.projection == "walk" else 1  # w of what looms largest
        return round(max(2 * self.ratio, least, min(size / nearest, largest)))

    @property
    def slack(self) -> float:
        """How far, in pixels at the target, an overlay may lie behind a surface and still show."""
        size, least, _ = self.point_sizes(self.layer.colored)
        radius = self.layer.extent.radius * self.screen.zoom
        return float(np.clip(size, least, max(least, 0.02 * radius))) * 2 + _SLACK * radius
