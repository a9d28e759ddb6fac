"""One picture of a scene. It is made off the UI thread, and the newest request wins."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QImage,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QWidget

from eigenscope.runtime.tasks import Task
from eigenscope.text import tr
from eigenscope_app.opengl import renderer_choice
from eigenscope_app.scene import painting
from eigenscope_app.scene.camera import Screen
from eigenscope_app.scene.layer import Layer, Scene
from eigenscope_app.scene.overlays import Overlay
from eigenscope_app.scene.renderers import software
from eigenscope_app.scene.renderers.studio import Picture, Studio
from eigenscope_app.scene.viewpoint import Viewpoint
from eigenscope_app.theme import theme
from eigenscope_app.widgets.boxes import vbox

if TYPE_CHECKING:
    from eigenscope_app.scene.renderers.gl import GlRenderer

_REST_MS = 120  # without a move, before a thinned picture is drawn in full


class Canvas(QWidget):
    def __init__(self, parent: QWidget, viewpoint: Viewpoint) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewpoint = viewpoint
        self.layer = Layer(np.zeros((0, 3)), viewpoint.extent)
        self.overlays: dict[str, Sequence[Overlay]] = {}
        self.caption, self.unit = "", ""
        self.axis_names: Sequence[str] = ("x", "y", "z")
        self.sketch: Sequence[QPointF] = ()  # the box or lasso that is being drawn
        self.picture: Picture | None = None
        self.gl: GlRenderer | None = None
        self._studio, self._thread = Studio(), ThreadPoolExecutor(1, thread_name_prefix="draw")
        self._job: tuple[Task, Future[Picture]] | None = None
        self._stale = self._refining = False
        # Polled, since a signal from the thread could meet a widget that is being deleted.
        self._poll = QTimer(self, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._poll.timeout.connect(self._advance)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(partial(self._start, hurry=False))
        viewpoint.changed.connect(self.refresh)
        renderer_choice().changed.connect(self.refresh)

    @property
    def busy(self) -> bool:
        return self._poll.isActive() or self._rest.isActive()

    @property
    def drawn_count(self) -> int:
        return self.picture.count if self.picture else 0

    def view_screen(self, ratio: float = 1.0) -> Screen:
        width, height = (max(1, int(side * ratio + 0.5)) for side in (self.width(), self.height()))
        return Screen(self.viewpoint.look.camera, width, height)

    def scene(self, ratio: float | None = None) -> Scene:
        ratio = ratio or self.devicePixelRatioF()
        items = tuple(item for group in self.overlays.values() for item in group)
        return Scene(
            replace(self.layer), items, self.viewpoint.look, self.view_screen(ratio), ratio
        )

    def refresh(self) -> None:
        """Draw again soon; a burst of calls makes one frame."""
        self._stale = True
        self._rest.stop()
        if self._job is not None and self._refining:
            self._job[0].cancelled = True
        if self.isVisible() and not self._poll.isActive():
            self._poll.start()

    def repaint_marks(self) -> None:
        """For what only Qt paints: the caption, the unit and the sketch."""
        for widget in self, *self.findChildren(_Glass):
            widget.update()

    def settle(self) -> None:
        """Finish now what would be drawn at rest."""
        self._stop()
        self._show(self._studio.picture(self.scene(), False, self._uses_opengl))

    def pick(self, place: QPointF, reach: int = 8) -> int | None:
        """The index of the point drawn nearest to `place`, within `reach` pixels."""
        if self.picture is None or self.picture.scene.layer.points is not self.layer.points:
            self.settle()
        assert self.picture is not None
        now = self.scene()
        scene = replace(now, layer=self.picture.scene.layer)
        x, y, reach = (int(value * now.ratio) for value in (place.x(), place.y(), reach))
        return software.pick(scene, self.picture.painted, x, y, reach)

    def shutdown(self) -> None:
        self._stop()
        self._studio.stop()
        self._close_gl()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._poll.stop()
        self._rest.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            ratio, picture = painter.deviceTransform().m11(), self.picture
            covered = self.gl is not None and not self.gl.widget.isHidden()
            scaled = abs(ratio - self.devicePixelRatioF()) > 0.01
            if not covered and (scaled or self.gl is not None or not self.isVisible()):
                # Into an exported figure: every point, at the figure's resolution.
                self._stop()
                picture = self._studio.picture(self.scene(ratio), hurry=False)
                self.refresh()
            if picture is None or picture.frame is None:
                painter.fillRect(self.rect(), QColor(theme().canvas))
                if len(self.layer.points) and not covered:
                    painter.setPen(QColor(theme().muted))
                    painter.drawText(
                        self.rect(), Qt.AlignmentFlag.AlignCenter, tr("Preparing") + "…"
                    )
                return
            pixels = picture.frame.pixels
            height, width = pixels.shape
            image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGB32)
            painter.drawImage(QRectF(self.rect()), image)
            self._paint_over(painter, picture)

    def _paint_over(self, painter: QPainter, picture: Picture | None = None) -> None:
        if (picture := picture or self.picture) is None:
            return
        screen = replace(self.view_screen(), camera=picture.scene.screen.camera)
        for mark in picture.marks:
            painting.paint_mark(painter, screen, mark)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if len(self.layer.points):
            painting.paint_compass(painter, screen, self.axis_names)
            if screen.camera.parallel:  # in perspective, no one scale holds
                painting.paint_scale_bar(painter, screen, self.unit)
        if self.caption:
            painting.paint_tag(painter, screen, QPointF(8, 4), self.caption)
        if self.sketch:
            tint = QColor(theme().accent)
            painter.setPen(QPen(tint, 1.5))
            tint.setAlphaF(0.18)
            painter.setBrush(tint)
            painter.drawPolygon(QPolygonF(self.sketch))

    @property
    def _uses_opengl(self) -> bool:
        unseen = self.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        return renderer_choice().name == "opengl" and self.isVisible() and not unseen

    def _advance(self) -> None:
        if self._job is not None and not self._job[1].done():
            return
        job, self._job = self._job, None
        self._poll.stop()
        if self._stale:  # the next frame is drawn while this one is painted
            self._start(hurry=True)
        if job is not None and not job[0].cancelled:
            self._show(picture := job[1].result())
            if not picture.whole and self._job is None:
                self._rest.start()

    def _start(self, hurry: bool) -> None:
        task, self._stale, self._refining = Task(), False, not hurry
        work = partial(self._studio.picture, self.scene(), hurry, self._uses_opengl)
        self._job = task, self._thread.submit(task.run, work)
        self._poll.start()

    def _stop(self) -> None:
        if self._job is not None:
            self._job[0].cancelled = True
            wait([self._job[1]])
        self._job, self._stale = None, False
        self._poll.stop()
        self._rest.stop()

    def _show(self, picture: Picture) -> None:
        self.picture = picture
        if picture.frame is not None:
            self._close_gl()
        else:
            (self.gl or self._open_gl()).draw(picture.scene, picture.painted)
        self.repaint_marks()

    def _open_gl(self) -> "GlRenderer":
        from eigenscope_app.scene.renderers.gl import GlRenderer

        self.gl = GlRenderer(self)
        vbox(self.gl.widget, _Glass(self._paint_over))
        layout = self.layout() or vbox(self)
        layout.addWidget(self.gl.widget)
        self.gl.widget.show()
        layout.activate()
        return self.gl

    def _close_gl(self) -> None:
        if self.gl is not None:
            self.gl.close()
            self.gl = None


class _Glass(QWidget):
    """A clear sheet over OpenGL's picture, for Qt to paint on."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint(painter)
