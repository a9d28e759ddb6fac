"""One picture of a cloud.

While the camera moves it shows as many points as fit in a frame's time, through OpenGL where there
is a graphics card. At rest all the points are rasterised between events, and that frame is kept to
recolour.
"""

import importlib
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QHideEvent, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from eigenscope.arrays import Array, Floats32
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope_app.opengl import probe_opengl
from eigenscope_app.scene import overlays
from eigenscope_app.scene.camera import Screen
from eigenscope_app.scene.coloring import channels
from eigenscope_app.scene.layer import Layer, Shot
from eigenscope_app.scene.renderers.raster import FrameBuffer, depth_shade
from eigenscope_app.scene.viewpoint import Viewpoint
from eigenscope_app.theme import theme

if TYPE_CHECKING:
    from eigenscope_app.scene.renderers.gl import GlPoints

_FRAME_SECONDS = 0.04
_FEWEST, _MOST = 1 << 15, 1 << 20  # points in a moving frame
_MOST_PREVIEWED = 1 << 18
_REST_MS = 120


@cache
def _gl_module() -> Future[ModuleType]:
    """VTK loads on a thread of its own; until it has, the rasteriser draws."""
    return ThreadPoolExecutor(1).submit(importlib.import_module, f"{__package__}.renderers.gl")


@dataclass(frozen=True, eq=False)
class _Picture:
    shot: Shot
    frame: FrameBuffer | None  # None when OpenGL drew it
    shade: Array
    pixels: Array | None = None  # from OpenGL


class Canvas(QWidget):
    def __init__(self, parent: QWidget, viewpoint: Viewpoint) -> None:
        super().__init__(parent)
        self.viewpoint = viewpoint
        self.layer = Layer(np.zeros((0, 3)), viewpoint.extent)
        self.overlays: dict[str, Sequence[overlays.Overlay]] = {}
        self.caption, self.unit = "", ""
        self.axis_names: Sequence[str] = ("x", "y", "z")
        self.gl: GlPoints | None = None
        self._budget = 4 * _FEWEST
        self._picture: _Picture | None = None
        self._kept: dict[bool, _Picture] = {}  # the last whole one, and the last preview
        self._pixels: Array | None = None
        self._refining: tuple[Shot, Iterator[FrameBuffer | None]] | None = None
        self._redraw = QTimer(self, singleShot=True, interval=0)
        self._redraw.timeout.connect(self._draw_and_update)
        self._refine = QTimer(self, singleShot=True)
        self._refine.timeout.connect(self._refine_a_batch)
        self._await_gl = QTimer(self, interval=100)
        self._await_gl.timeout.connect(self._start_gl)
        viewpoint.changed.connect(self.refresh)

    @property
    def busy(self) -> bool:
        return self._redraw.isActive() or self._refine.isActive()

    @property
    def drawn_count(self) -> int:
        return self._picture.shot.count if self._picture else 0

    def view_screen(self, ratio: float = 1.0) -> Screen:
        width, height = (max(1, int(side * ratio + 0.5)) for side in (self.width(), self.height()))
        return Screen(self.viewpoint.look.camera, width, height)

    def set_layer(self, layer: Layer) -> None:
        self.layer, self._kept, self._refining = layer, {}, None
        self.refresh()

    def refresh(self) -> None:
        """Draw again soon; a burst of calls makes one frame."""
        if self.isVisible():
            self._redraw.start()

    def settle(self) -> None:
        """Finish now what would be drawn at rest."""
        self._rest()
        self._show(self._rasterized(self._shot(self.layer.colored)))
        self.update()

    def pick(self, place: QPointF, reach: int = 8) -> int | None:
        """The index of the point drawn nearest to `place`, within `reach` pixels."""
        shot = self._shot(self.layer.colored)
        if shot.count > _MOST_PREVIEWED and self._recall(shot) is None:
            shot = self._shot(_MOST_PREVIEWED)
        frame, ratio = self._rasterized(shot).frame, self.devicePixelRatioF()
        assert frame is not None
        row = frame.pick(*(int(value * ratio) for value in (place.x(), place.y(), reach)))
        if row is not None and shot.preview:
            return int(detail_order(len(self.layer.points), row + 1)[-1])
        return row

    def shutdown(self) -> None:
        self._rest()
        self._await_gl.stop()
        if self.gl is not None:
            self.gl.widget.close()
            self.gl = None

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw.start()
        # OpenGL in software is several times slower than the rasteriser.
        if self.gl is None and probe_opengl().accelerated:
            self._await_gl.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._rest()
        self._await_gl.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            ratio = painter.deviceTransform().m11()
            if abs(ratio - self.devicePixelRatioF()) > 0.01 or not self.isVisible():
                # Into an exported figure: every point, at the figure's resolution.
                picture = self._rasterized(self._shot(self.layer.colored, ratio))
                pixels = self._colored(picture)
            else:
                if self._picture is None or self._is_stale(self._picture):
                    self._draw(use_gl=False)
                assert self._picture is not None
                picture, pixels = self._picture, self._pixels
            self._paint_points(painter, picture, pixels)
            camera = picture.shot.screen.camera
            self._paint_overlays(painter, replace(self.view_screen(), camera=camera))

    def _is_stale(self, picture: _Picture) -> bool:
        """A frame that OpenGL has drawn is shown even if the next is already asked for."""
        now, then = self.view_screen(self.devicePixelRatioF()), picture.shot.screen
        resized = (now.width, now.height) != (then.width, then.height)
        return resized or (self._redraw.isActive() and picture.frame is not None)

    def _paint_points(self, painter: QPainter, picture: _Picture, pixels: Array | None) -> None:
        shade = picture.shade if self.viewpoint.look.shading else None
        for array, kind in (
            (pixels, QImage.Format.Format_RGBX8888),
            (shade, QImage.Format.Format_Alpha8),
        ):
            if array is not None:
                image = QImage(array.data, array.shape[1], len(array), array.strides[0], kind)
                painter.drawImage(QRectF(self.rect()), image)

    def _paint_overlays(self, painter: QPainter, screen: Screen) -> None:
        items = [item for group in self.overlays.values() for item in group]
        for kind in overlays.Mesh, overlays.Lines, overlays.Markers, overlays.Label:
            for item in items:
                if isinstance(item, kind):
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    item.paint(painter, screen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if len(self.layer.points):
            overlays.paint_compass(painter, screen, self.axis_names)
            overlays.paint_scale_bar(painter, screen, self.unit)
        if self.caption:
            overlays.paint_tag(painter, screen, QPointF(8, 4), self.caption)

    def _shot(self, count: int, ratio: float | None = None) -> Shot:
        layer, look, ratio = self.layer, self.viewpoint.look, ratio or self.devicePixelRatioF()
        preview = layer.colored < len(layer.points)
        count = min(count, layer.colored, _MOST_PREVIEWED if preview else count)
        screen = self.view_screen(ratio)
        size = layer.point_size(screen.zoom, count, 2 * ratio * theme().scale) * look.point_size
        return Shot(screen, look.clip, count, max(1, round(size)), preview)

    def _draw_and_update(self) -> None:
        self._draw(use_gl=True)
        self.update()

    def _draw(self, use_gl: bool) -> None:
        self._redraw.stop()
        whole = self._shot(self.layer.colored)
        if whole.preview or self._recall(whole):
            self._show(self._rasterized(whole))
            return
        shot = self._shot(self._budget)
        if shot.count < len(self.layer.points):
            self.layer.sample(shot.count, shot.clip)  # done once, so it must not sway the budget
        started = time.perf_counter()
        picture = self._rendered(shot) if use_gl else None
        self._show(picture or self._rasterized(shot))
        self._adapt_budget(shot.count, time.perf_counter() - started)
        if shot != whole and (self._refining is None or self._refining[0] != whole):
            self._refining = whole, self.layer.rasterize(whole)
            self._refine.start(_REST_MS)

    def _adapt_budget(self, count: int, seconds: float) -> None:
        # Whole doublings only: a count that changed with every frame would shimmer.
        if seconds > 1.5 * _FRAME_SECONDS:
            self._budget = max(_FEWEST, self._budget // 2)
        elif seconds < 0.6 * _FRAME_SECONDS and count == self._budget:
            self._budget = min(_MOST, self._budget * 2)

    def _refine_a_batch(self) -> None:
        if self._refining is None:
            return
        shot, steps = self._refining
        frame = next(steps)
        if frame is None:
            self._refine.start(0)
        else:
            self._refining = None
            self._kept[False] = _Picture(shot, frame, _shade(frame.depth, shot))
            if shot == self._shot(self.layer.colored):
                self._draw_and_update()

    def _rest(self) -> None:
        self._redraw.stop()
        self._refine.stop()
        self._refining = None

    def _recall(self, shot: Shot) -> _Picture | None:
        picture = self._kept.get(shot.preview)
        return picture if picture and picture.shot == shot else None

    def _rasterized(self, shot: Shot) -> _Picture:
        picture = self._recall(shot)
        if picture is None:
            frame = self.layer.frame(shot)
            picture = self._kept[shot.preview] = _Picture(shot, frame, _shade(frame.depth, shot))
        return picture

    def _rendered(self, shot: Shot) -> _Picture | None:
        if self.gl is None or not len((sample := self.layer.sample(shot.count, shot.clip)).points):
            return None
        self.gl.load(sample.points, self.layer.rgb(sample.indices), self.layer.extent)
        pixels, depth = self.gl.draw(shot.screen, self.layer.extent, shot.size)
        return _Picture(shot, None, _shade(depth, shot), pixels)

    def _colored(self, picture: _Picture) -> Array | None:
        if picture.frame is None:
            return picture.pixels
        return picture.frame.pixels(self.layer.rgb(picture.frame.shown), channels(theme().canvas))

    def _show(self, picture: _Picture) -> None:
        self._picture, self._pixels = picture, self._colored(picture)

    def _start_gl(self) -> None:
        if len(self.layer.points) and _gl_module().done():
            self._await_gl.stop()
            self.gl = _gl_module().result().GlPoints()


def _shade(depth: Floats32, shot: Shot) -> Array:
    return depth_shade(depth, max(2, shot.size))
