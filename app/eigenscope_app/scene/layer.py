"""A cloud with its colours, and the frames made of it. No step touches all its points."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Indices, Mask
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.region import Region, inside
from eigenscope_app.scene.camera import Screen
from eigenscope_app.scene.coloring import Coloring, Solid, channels
from eigenscope_app.scene.extent import Extent
from eigenscope_app.scene.renderers.raster import FrameBuffer, Raster
from eigenscope_app.theme import theme

_BATCH = 1 << 17  # points between two looks at the event queue
_FADE = 0.85  # share of the background in points that are not lit


@dataclass(frozen=True)
class Shot:
    """All that decides which point each pixel shows."""

    screen: Screen
    clip: Region
    count: int  # how many points, in the order of detail
    size: int  # of a point, in pixels
    preview: bool


@dataclass(frozen=True, eq=False)
class DrawnPoints:
    count: int
    clip: Region
    indices: Indices  # into the cloud
    ranks: Indices  # in the order of detail
    points: Floats


class Layer:
    def __init__(self, points: Floats, extent: Extent, solid: bool = True) -> None:
        """The points of a `solid` layer are sized to close the gaps between them."""
        self.points, self.extent, self._solid = points, extent, solid
        self.coloring: Coloring = Solid()
        self.lit: Mask | None = None
        self._sample: DrawnPoints | None = None
        self._gathered = np.zeros(0, np.int64), points[:0]  # the longest prefix asked for so far

    @property
    def colored(self) -> int:
        """How many points have a colour: fewer than all in a preview."""
        if isinstance(self.coloring, Solid):
            return len(self.points)
        return min(len(self.coloring.values), len(self.points))

    def point_size(self, zoom: float, count: int, least: float) -> float:
        """The width in pixels that suits `count` points."""
        spacing = math.sqrt(self.extent.area / max(count, 1)) * zoom
        return min(max((2.2 if self._solid else 0.7) * spacing, least), 3.5 * least)

    def sample(self, count: int, clip: Region) -> DrawnPoints:
        if self._sample is None or (self._sample.count, self._sample.clip) != (count, clip):
            if count > len(self._gathered[0]):
                indices = detail_order(len(self.points), count)
                self._gathered = indices, self.points.take(indices, axis=0)
            indices, points = self._gathered[0][:count], self._gathered[1][:count]
            ranks = np.flatnonzero(inside(points, clip))
            if clip:
                indices, points = indices[ranks], points.take(ranks, axis=0)
            self._sample = DrawnPoints(count, clip, indices, ranks, points)
        return self._sample

    def rgb(self, rows: Indices) -> Array:
        """Colours of the points at `rows` of the colouring."""
        rgb = self.coloring.rgb(rows)
        if self.lit is not None and len(self.lit) == self.colored:
            faded = (rgb * (1 - _FADE) + channels(theme().canvas) * _FADE).astype(np.uint8)
            rgb = np.where(self.lit[rows, None], rgb, faded)
        return rgb

    def rasterize(self, shot: Shot) -> Iterator[FrameBuffer | None]:
        """Yield None after each batch, and last a frame that shows rows of the colouring."""
        raster = Raster(shot.screen, self.extent.radius, shot.size)
        if shot.count < len(self.points):
            sample = self.sample(shot.count, shot.clip)
            raster.add(sample.points, sample.ranks if shot.preview else sample.indices)
        else:
            for start in range(0, len(self.points), _BATCH):
                batch = self.points[start : start + _BATCH]
                rows = np.arange(start, start + len(batch))
                if shot.clip:
                    kept = inside(batch, shot.clip)
                    batch, rows = batch[kept], rows[kept]
                raster.add(batch, rows)
                yield None
        yield raster.finish()

    def frame(self, shot: Shot) -> FrameBuffer:
        """`rasterize` without its pauses."""
        return next(filter(None, self.rasterize(shot)))
