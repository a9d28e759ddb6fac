"""Points to pixels without OpenGL, a batch at a time.

Each pixel holds one integer: depth in the high half and a point's index in the low half, so the
smallest is the nearest point. A finished frame knows which point each pixel shows, so recolouring
it takes time that depends on the screen and not on the cloud.
"""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32, Indices
from eigenscope_app.scene.camera import Screen

_EMPTY = np.iinfo(np.int64).max
_LOW_HALF = 0xFFFFFFFF
_DEPTH_STEPS = 2**22  # to one radius of the cloud


@dataclass(frozen=True, eq=False)
class FrameBuffer:
    shown: Indices  # the points that won a pixel
    slots: Array  # (h, w) positions in `shown`; -1 where there is no point
    depth: Floats32  # (h, w) in pixels; NaN where there is no point

    def pixels(self, rgb: Array, background: Array) -> Array:
        """(h, w) RGBX words, given a colour to each point in `shown`."""
        table = np.full((len(rgb) + 1, 4), 255, np.uint8)
        table[:-1, :3], table[-1, :3] = rgb, background
        return table.view(np.uint32).ravel().take(self.slots)

    def pick(self, x: int, y: int, reach: int) -> int | None:
        """The point shown nearest to a pixel, within `reach`."""
        top, left = max(0, y - reach), max(0, x - reach)
        window = self.slots[top : max(0, y + reach + 1), left : max(0, x + reach + 1)]
        rows, columns = np.nonzero(window >= 0)
        if not len(rows):
            return None
        nearest = np.hypot(rows + top - y, columns + left - x).argmin()
        return int(self.shown[window[rows[nearest], columns[nearest]]])


class Raster:
    def __init__(self, screen: Screen, radius: float, size: int) -> None:
        """Points of a cloud of about `radius` become discs `size` pixels wide."""
        self._screen, self._size = screen, size
        self._depth_step = radius * screen.zoom / _DEPTH_STEPS
        self._stride = screen.width + size
        self._nearest = np.full(self._stride * (screen.height + size), _EMPTY)

    def add(self, points: Floats, indices: Indices) -> None:
        x, y, depth = self._screen.project(points)
        seen = (x >= 0) & (x < self._screen.width) & (y >= 0) & (y < self._screen.height)
        if not seen.all():
            x, y, depth, indices = x[seen], y[seen], depth[seen], indices[seen]
        keys = np.clip(depth / self._depth_step, -(2**30), 2**30).astype(np.int64) << 32 | indices
        np.minimum.at(self._nearest, y.astype(np.int64) * self._stride + x.astype(np.int64), keys)

    def finish(self) -> FrameBuffer:
        places = np.flatnonzero(self._nearest != _EMPTY)
        keys = self._nearest[places]
        shown = keys & _LOW_HALF
        keys += np.arange(len(keys)) - shown
        self._nearest.fill(_EMPTY)
        across = np.arange(self._size) - (self._size - 1) / 2
        disc = np.hypot(across, across[:, None]) <= self._size / 2
        for row, column in np.argwhere(disc):
            np.minimum.at(self._nearest[row * self._stride + column :], places, keys)
        edge = self._size // 2
        grid = self._nearest.view(np.int32).reshape(-1, self._stride, 2)[edge:, edge:]
        grid = grid[: self._screen.height, : self._screen.width]
        slots = grid[..., 0].copy()  # the low half of _EMPTY reads as -1
        depth = grid[..., 1].astype(np.float32) * np.float32(self._depth_step)
        depth[slots < 0] = np.nan
        return FrameBuffer(shown, slots, depth)


def depth_shade(depth: Floats32, reach: int) -> Array:
    """Eye-dome lighting as (h, w) uint8 opacity of black.

    A pixel darkens by how much farther it lies behind its neighbour `reach` pixels to one side
    than behind the opposite one. Slopes dim and edges cast a thin shadow, but a gap between
    points, which is behind on both sides, leaves no speck.
    """
    behind = np.zeros(depth.shape, np.float32)
    for total, field in (behind, depth), (behind.T, depth.T):
        step = field[reach:] - field[:-reach]
        total[reach:-reach] += np.abs(np.fmax(step[:-reach], 0) + np.fmin(step[reach:], 0))
    return (170 * behind / (behind + np.float32(3 * reach))).astype(np.uint8)
