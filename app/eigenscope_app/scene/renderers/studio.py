"""The work behind a canvas's next picture, which is done off the UI thread."""

import importlib
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

from eigenscope.runtime import tasks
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


@dataclass(frozen=True, eq=False)
class _Sorting:
    """A large cloud being made ready on a thread of its own, while a glimpse of it is orbited."""

    points: object
    store: Store
    task: tasks.Task
    done: Future[Painted]


class Studio:
    """One thread uses it at a time."""

    def __init__(self) -> None:
        self._store = Store()
        self._sorting: _Sorting | None = None
        self._take = BLOCK  # of each block, in a moving frame
        self._kept: tuple[object, software.Frame] | None = None  # so that overlays come cheap

    def picture(self, scene: Scene, hurry: bool, opengl: bool = False) -> Picture:
        """In a `hurry`, it may show an even sample of a large cloud."""
        painted = self._store.paint(scene, None if self._is_sorted(scene, hurry) else GLIMPSE)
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

    def stop(self) -> None:
        if self._sorting is not None:
            self._sorting.task.cancelled = True
        self._sorting = None

    def _is_sorted(self, scene: Scene, hurry: bool) -> bool:
        """Waits for it unless in a `hurry`."""
        if self._sorting is not None and self._sorting.points is not scene.layer.points:
            self.stop()
        if not self._store.is_slow(scene.layer):
            return True
        if self._sorting is None:
            store, task, thread = Store(), tasks.Task(), ThreadPoolExecutor(1, "sort")
            done = thread.submit(task.run, lambda: store.paint(scene))
            thread.shutdown(wait=False)
            self._sorting = _Sorting(scene.layer.points, store, task, done)
            if hurry:
                return False
        while not wait([self._sorting.done], 0 if hurry else 0.01).done:
            if hurry:
                return False
            tasks.checkpoint()
        sorting, self._sorting = self._sorting, None
        sorting.done.result()
        self._store = sorting.store
        return True

    def _adapt(self, take: int, count: int, seconds: float) -> None:
        # Whole doublings only: a count that changed with every frame would shimmer.
        if take == self._take and seconds > _FRAME_SECONDS and count * take > 2 * _FEWEST * BLOCK:
            self._take = max(1, take // 2)
        elif seconds < 0.5 * _FRAME_SECONDS:
            self._take = min(BLOCK, 2 * take)
