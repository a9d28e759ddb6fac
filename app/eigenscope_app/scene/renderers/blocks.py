"""A cloud made ready to draw: single precision, in blocks of neighbours, with packed colours.

The points are sorted along a Z-order curve, so a block is small on any screen, and most can be
passed over by their bounds alone. Within a block, any first 2ᵏ points are an even sample of it.
"""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32, Indices
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.region import inside
from eigenscope.runtime.kernels import kernel
from eigenscope.runtime.threads import map_chunks
from eigenscope_app.scene.coloring import Solid, channels, packed
from eigenscope_app.scene.extent import Extent
from eigenscope_app.scene.layer import Layer, Scene
from eigenscope_app.theme import theme

BLOCK = 256
GLIMPSE = 1 << 18  # points in the first picture of a large cloud
_CHUNK = 256  # blocks
_FADE = 0.85  # share of the background in points that are not lit
_BITS_REVERSED = np.array([int(f"{place:08b}"[::-1], 2) for place in range(BLOCK)])


@dataclass(frozen=True, eq=False)
class Blocks:
    count: int  # of points: the first so many in the order of detail
    xyz: Floats32  # (m, 3, BLOCK), in radii from the extent's centre
    indices: Array  # (m, BLOCK) into the cloud; the last point is repeated to fill its block
    bounds: Floats32  # (m, 2, 3): least and greatest


@dataclass(frozen=True, eq=False)
class Painted:
    blocks: Blocks
    colors: Array  # (m, BLOCK) as 0xFFRRGGBB; 0 hides a point
    layer: Layer
    key: tuple[object, ...]

    def by_index(self) -> Array:
        """The colours in the cloud's own order."""
        colors = np.zeros(len(self.layer.points), np.uint32)
        colors[self.blocks.indices.ravel()] = self.colors.ravel()
        return colors


class Store:
    """Keeps what was made for the last scene. One thread uses it at a time."""

    def __init__(self) -> None:
        self.painted: Painted | None = None
        self._blocks: dict[bool, Blocks] = {}  # the whole cloud, and the last sample of it

    def is_slow(self, layer: Layer) -> bool:
        """Whether a glimpse should be drawn while the cloud is being sorted."""
        known = self.painted is not None and self.painted.layer.points is layer.points
        return layer.colored == len(layer.points) > 4 * GLIMPSE and not (
            known and True in self._blocks
        )

    def paint(self, scene: Scene, most: int | None = None) -> Painted:
        layer, last = scene.layer, self.painted
        if last is None or last.layer.points is not layer.points:
            self._blocks, self.painted, last = {}, None, None
        count = min(layer.colored, most or layer.colored)
        whole = count == len(layer.points)
        if whole not in self._blocks or self._blocks[whole].count != count:
            self._blocks[whole] = _sorted(layer.points, layer.extent, count)
        blocks = self._blocks[whole]
        # `last.layer` keeps these arrays alive, so an equal id is the same array.
        key = blocks, layer.coloring.key, id(layer.lit), id(layer.shown), scene.look.clip, theme()
        if last is None or last.key != key:
            last = self.painted = Painted(blocks, _colors(scene, blocks), layer, key)
        return last


def _sorted(points: Floats, extent: Extent, count: int) -> Blocks:
    chosen = None if count == len(points) else detail_order(len(points), count)
    source = np.ascontiguousarray(points if chosen is None else points[chosen], np.float64)
    source = source.view()
    source.flags.writeable = False  # one signature, so one compilation
    center, scale = np.array(extent.center, np.float64), 1 / extent.radius
    keys, blocks = np.empty(count, np.uint64), -(-count // BLOCK)
    map_chunks(lambda a, b: _z_order(source, center, scale, a, b, keys), count, _CHUNK * BLOCK)
    keys.sort()
    indices, xyz = np.empty((blocks, BLOCK), np.uint32), np.empty((blocks, 3, BLOCK), np.float32)
    bounds = np.empty((blocks, 2, 3), np.float32)

    def fill(start: int, stop: int) -> None:
        rows = np.minimum(np.arange(start, stop)[:, None] * BLOCK + _BITS_REVERSED, count - 1)
        indices[start:stop] = keys[rows].astype(np.uint32)
        _gather(source, center, scale, indices[start:stop], xyz[start:stop], bounds[start:stop])

    map_chunks(fill, blocks, _CHUNK)
    return Blocks(
        count, xyz, indices if chosen is None else chosen[indices].astype(np.uint32), bounds
    )


def _colors(scene: Scene, blocks: Blocks) -> Array:
    layer, total = scene.layer, len(scene.layer.points)
    colors = np.empty(blocks.indices.shape, np.uint32)
    order = detail_order(total, layer.colored) if layer.colored < total else None
    ranks = None if order is None else np.argsort(order)
    background = channels(theme().canvas)
    plain = isinstance(layer.coloring, Solid) and layer.lit is None

    def fill(start: int, stop: int) -> None:
        indices: Indices = blocks.indices[start:stop].ravel().astype(np.int64)
        rows = indices if ranks is None else ranks[np.searchsorted(order, indices, sorter=ranks)]  # type: ignore[arg-type]
        rgb = layer.coloring.rgb(rows[:1] if plain else rows)
        if layer.lit is not None and len(layer.lit) == layer.colored:
            faded = (rgb * (1 - _FADE) + background * _FADE).astype(np.uint8)
            rgb = np.where(layer.lit[rows, None], rgb, faded)
        words = colors[start:stop].reshape(-1)
        words[:] = packed(rgb)
        if layer.shown is not None and len(layer.shown) == total:
            words *= layer.shown[indices]
        if scene.look.clip:
            words *= inside(layer.points.take(indices, axis=0), scene.look.clip)

    map_chunks(fill, len(colors), _CHUNK)
    return colors


@kernel
def _z_order(
    points: Floats, center: Floats, scale: float, start: int, stop: int, keys: Array
) -> None:
    """Ten interleaved bits of each coordinate, above the point's index."""
    for index in range(start, stop):
        code = 0
        for axis in range(3):
            place = ((points[index, axis] - center[axis]) * scale + 1) * 512
            cell = int(min(place, 1023.0)) if place > 0 else 0
            cell = (cell | cell << 16) & 0x030000FF
            cell = (cell | cell << 8) & 0x0300F00F
            cell = (cell | cell << 4) & 0x030C30C3
            code |= ((cell | cell << 2) & 0x09249249) << axis
        keys[index] = code << 32 | index


@kernel
def _gather(
    points: Floats, center: Floats, scale: float, indices: Array, xyz: Floats32, bounds: Floats32
) -> None:
    for block in range(len(indices)):
        for place in range(BLOCK):
            for axis in range(3):
                value = (points[indices[block, place], axis] - center[axis]) * scale
                xyz[block, axis, place] = value if abs(value) < 1e12 else np.nan
        for axis in range(3):
            low, high = np.inf, -np.inf
            for place in range(BLOCK):
                value = xyz[block, axis, place]
                low, high = value if value < low else low, value if value > high else high
            bounds[block, 0, axis], bounds[block, 1, axis] = low, high
