"""Recording a timeline as an animated GIF, a frame at a time so that the window stays alive."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSize, QTimer
from PySide6.QtGui import QImage
from shiboken6 import isValid

from eigenscope.errors import EigenscopeError
from eigenscope.files.atomic import atomic_write
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope_app.figure_export import figure_image
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.views.base import View
from eigenscope_app.widgets.controls.timeline import Timeline

_MOST_FRAMES = 80
_WIDTH = 800
_FRAME_MILLISECONDS, _LAST_MILLISECONDS = 160, 2000


class Recorder(QObject):
    """It gives up if the settings change or the timeline goes out of sight, and says so.

    Its parent is the window, which looks for it before closing.
    """

    def __init__(
        self,
        workspace: Workspace,
        view: View[Any],
        timeline: Timeline,
        finished: Callable[[list[QImage]], object],
    ) -> None:
        super().__init__(view.window())
        self._workspace, self._view, self._timeline = workspace, view, timeline
        self._finished, self._setup, self._resume = finished, workspace.setup, timeline.position
        frames = min(timeline.count, _MOST_FRAMES)
        self._positions = [i * (timeline.count - 1) // max(1, frames - 1) for i in range(frames)]
        self._frames: list[QImage] = []
        self._size = QSize(_WIDTH, _WIDTH * view.height() // view.width())
        self._timer = QTimer(self, singleShot=True, interval=5)  # so an error ends the recording
        self._timer.timeout.connect(self._step)
        timeline.go(0)
        self._timer.start()

    @property
    def recording(self) -> bool:
        return self._timer.isActive()

    def _step(self) -> None:
        in_sight = isValid(self._timeline) and self._timeline.isVisible()
        if self._workspace.setup != self._setup or not in_sight:
            self._stop()
            message = tr("The GIF was not written: the picture changed while it was recorded.")
            self._workspace.workers.failed.emit(EigenscopeError(message))
        elif self._workspace.workers.busy("view."):
            self._timer.start()
        else:
            self._frames.append(figure_image(self._view, self._size))
            if len(self._frames) < len(self._positions):
                self._timeline.go(self._positions[len(self._frames)])
                self._timer.start()
            else:
                self._stop()
                self._finished(self._frames)

    def _stop(self) -> None:
        if isValid(self._timeline):
            self._timeline.go(self._resume)
        self.deleteLater()


def save_gif(frames: list[QImage], path: Path) -> None:
    from PIL import Image

    pictures: list[Image.Image] = []
    for frame in frames:
        tasks.progress(tr("Exporting"), len(pictures) / len(frames))
        rgb = frame.convertToFormat(QImage.Format.Format_RGBX8888)
        picture = Image.frombytes("RGBX", (rgb.width(), rgb.height()), bytes(rgb.constBits()))
        pictures.append(picture.convert("RGB").quantize(dither=Image.Dither.NONE))
    durations = [_FRAME_MILLISECONDS] * (len(pictures) - 1) + [_LAST_MILLISECONDS]
    with atomic_write(path) as temporary:
        pictures[0].save(
            temporary, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
        )
