"""The work behind a canvas's next picture, which is done off the UI thread."""

import importlib
import time
from dataclasses import dataclass

from eigenscope_app.scene.layer import Scene
from eigenscope_app.scene.renderers import software
from eigenscope_app.scene.renderers.blocks import BLOCK, GLIMPSE, Painted, Store
from eigenscope_app.scene.renderers.marks import Mark, place_marks

_FRAME_SECONDS = 0.04  # beyond this, moving frames are thinned
_FEWEST = 1 << 20  # points; with fewer, a frame's time goes on its pixels


@dataclass(frozen=True, eq=False)
class Picture:
    scene: Scene
    painted: Painted
    frame: software.Frame | None  # None where OpenGL is to draw
    marks: list[Mark]
    count: int  # of points drawn

    @property
    def whole(self) -> bool:
        return self.count == self.scene.layer.colored


class Studio:
    """One thread uses it at a time."""

    def __init__(self) -> None:
        self._store = Store()
        self._take = BLOCK  # of each block, in a moving frame
        self._kept: tuple[object, software.Frame] | None = None  # so that overlays come cheap

    def picture(self, scene: Scene, hurry: bool, opengl: bool = False) -> Picture:
        """In a `hurry`, it may show an even sample of a large cloud."""
        glimpse = hurry and self._store.is_slow(scene.layer)
        painted = self._store.paint(scene, GLIMPSE if glimpse else None)
        count = painted.blocks.count
        if opengl:
            importlib.import_module(f"{__package__}.gl")
            return Picture(scene, painted, None, place_marks(scene, None), count)
        key = painted, scene.look, scene.screen, scene.ratio, scene.faces is None
        if self._kept is not None and self._kept[0] == key:
            frame = self._kept[1]
        else:
            take = self._take if hurry and count > _FEWEST else BLOCK
            started = time.perf_counter()
            frame = software.render(scene, painted, take)
            self._adapt(take, count, time.perf_counter() - started)
            self._kept, count = (key, frame) if take == BLOCK else None, count * take // BLOCK
        frame = software.with_meshes(scene, frame)
        return Picture(scene, painted, frame, place_marks(scene, frame.depth), count)

    def _adapt(self, take: int, count: int, seconds: float) -> None:
        # Whole doublings only: a count that changed with every frame would shimmer.
        if take == self._take and seconds > _FRAME_SECONDS and count * take > 2 * _FEWEST * BLOCK:
            self._take = max(1, take // 2)
        elif seconds < 0.5 * _FRAME_SECONDS:
            self._take = min(BLOCK, 2 * take)
