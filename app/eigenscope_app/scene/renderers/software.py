"""A scene drawn without OpenGL, on the pool. No pixel depends on the number of threads."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats32
from eigenscope.runtime.threads import map_chunks
from eigenscope_app.scene.coloring import channels, packed
from eigenscope_app.scene.layer import Scene
from eigenscope_app.scene.overlays import Mesh
from eigenscope_app.scene.renderers import raster
from eigenscope_app.scene.renderers.blocks import BLOCK, Painted
from eigenscope_app.theme import theme

_BAND_PIXELS = 1 << 18  # two megabytes of keys
_WIDEST_SQUARE = 4  # pixels; a point this small looks no rounder as a disc


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: Array  # (h, w) as 0xFFRRGGBB
    depth: Floats32  # (h, w) in pixels; infinite where there is no point


def render(scene: Scene, painted: Painted, take: int = BLOCK) -> Frame:
    """With `take` points of each block."""
    width, height = scene.screen.width, scene.screen.height
    frame = Frame(np.empty((height, width), np.uint32), np.empty((height, width), np.float32))
    shot, background = _Shot(scene, painted, take), int(packed(channels(theme().canvas)))

    def draw(top: int, bottom: int) -> None:
        keys = shot.keys(width, bottom - top)
        shot.points(keys, 0, top)
        shot.surface(keys, 0, top)
        depth_bits = frame.depth[top:bottom].view(np.int32)
        raster.resolve(keys, background, frame.pixels[top:bottom], depth_bits)

    def shade(top: int, bottom: int) -> None:
        raster.shade(frame.depth, shot.bend, shot.reach, top, bottom, frame.pixels)

    _by_bands(scene, draw)
    if scene.look.shading:
        _by_bands(scene, shade)
    return frame


def with_meshes(scene: Scene, frame: Frame) -> Frame:
    """The frame under the scene's translucent meshes."""
    meshes = [item for item in scene.overlays if isinstance(item, Mesh)]
    if not meshes:
        return frame
    screen = scene.screen
    vertices, colors = map(np.concatenate, zip(*(m.lit(screen) for m in meshes), strict=True))
    corners = np.ascontiguousarray(screen.offsets(vertices).T)
    faces, pixels = np.arange(len(vertices)).reshape(-1, 3), frame.pixels.copy()

    def draw(top: int, bottom: int) -> None:
        keys = np.full((bottom - top, screen.width), raster.EMPTY)
        lens = np.array([1 / screen.focal, screen.width / 2, screen.height / 2 - top], np.float32)
        raster.draw_triangles(corners, faces, colors, lens, False, keys)
        raster.blend(keys, scene.slack, frame.depth[top:bottom], pixels[top:bottom])

    _by_bands(scene, draw)
    return Frame(pixels, frame.depth)


def pick(scene: Scene, painted: Painted, x: int, y: int, reach: int) -> int | None:
    """The index of the point that is seen nearest to a pixel, within `reach`."""
    shot, side = _Shot(scene, painted, BLOCK), 2 * reach + 1
    corner = x - reach, y - reach
    keys, on_surface = shot.keys(side, side), scene.faces is not None
    (shot.surface if on_surface else shot.points)(keys, *corner, numbered=True)
    numbers, depth = np.empty((side, side), np.uint32), np.empty((side, side), np.float32)
    raster.resolve(keys, 0, numbers, depth.view(np.int32))
    rows, columns = np.nonzero(depth < np.inf)
    if not len(rows):
        return None
    nearest = np.hypot(rows - reach, columns - reach).argmin()
    number = numbers[rows[nearest], columns[nearest]]
    return int(number if on_surface else painted.blocks.indices.flat[number])


def _by_bands(scene: Scene, work: Callable[[int, int], None]) -> None:
    screen = scene.screen
    map_chunks(work, screen.height, max(16, min(_BAND_PIXELS // screen.width, screen.height // 4)))


class _Shot:
    """What every band of one frame needs."""

    def __init__(self, scene: Scene, painted: Painted, take: int) -> None:
        screen, extent, blocks = scene.screen, painted.layer.extent, painted.blocks
        self._screen, self._painted, self._take, self._faces = screen, painted, take, scene.faces
        self.bend = 1 / screen.focal
        middle = screen.offsets(extent.center[None])
        scaled = screen.camera.axes * (screen.zoom * extent.radius)
        self._matrix = np.ascontiguousarray(np.c_[scaled, middle], np.float32)
        self._spans = np.empty((len(blocks.xyz), 5), np.float32)
        raster.block_spans(blocks.bounds, self._matrix, self.bend, self._spans)
        self._size, least, self._largest = scene.point_sizes(blocks.count * take // BLOCK)
        # Widening the whole picture is far cheaper than a disc to each point.
        usual = round(min(max(self._size, least), self._largest))
        self._widened = (usual if usual <= max(_WIDEST_SQUARE, least) else round(least)) - 1
        self.reach = scene.shading_reach(blocks.count * take // BLOCK)
        if self._faces is not None:
            self._corners = np.ascontiguousarray(screen.offsets(painted.layer.points).T)
            self._faces, self._colors = np.array(self._faces, np.int64), painted.by_index()

    def keys(self, width: int, height: int) -> Array:
        """Empty, with a spare row for the points that miss."""
        return np.full((height + self._widened + 1, width + self._widened), raster.EMPTY)

    def points(self, keys: Array, left: int, top: int, numbered: bool = False) -> None:
        cloud = self._painted.blocks.xyz, self._painted.colors, self._spans
        raster.draw_points(*cloud, self._matrix, self._lens(left, top), self._take, numbered, keys)

    def surface(self, keys: Array, left: int, top: int, numbered: bool = False) -> None:
        if self._faces is not None:
            lens = self._lens(left, top)
            raster.draw_triangles(self._corners, self._faces, self._colors, lens, numbered, keys)

    def _lens(self, left: int, top: int) -> Floats32:
        x = (self._screen.width + self._widened) / 2 - left
        y = (self._screen.height + self._widened) / 2 - top
        return np.array([self.bend, x, y, self._size, self._largest, self._widened], np.float32)
