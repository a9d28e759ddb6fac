"""What the mouse and the keys do on a canvas."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent

from eigenscope_app.scene.camera import POLES, Camera
from eigenscope_app.scene.canvas import Canvas

_CLICK_PIXELS = 4
_DEGREES_PER_PIXEL = 0.4
_PACE = 0.1  # of a walker's distance to the target
_ZOOM_LIMITS = (1e-4, 1e4)  # of the view's span, in radii of the cloud
_KEY_TURNS = {
    Qt.Key.Key_Left: (10, 0),
    Qt.Key.Key_Right: (-10, 0),
    Qt.Key.Key_Up: (0, -10),
    Qt.Key.Key_Down: (0, 10),
}
_KEY_ZOOMS = {Qt.Key.Key_Plus: 1.25, Qt.Key.Key_Equal: 1.25, Qt.Key.Key_Minus: 0.8}
# Paces to the right, ahead and up.
_KEY_STEPS = {
    Qt.Key.Key_W: (0, 1, 0),
    Qt.Key.Key_S: (0, -1, 0),
    Qt.Key.Key_A: (-1, 0, 0),
    Qt.Key.Key_D: (1, 0, 0),
    Qt.Key.Key_E: (0, 0, 1),
    Qt.Key.Key_Q: (0, 0, -1),
}


class Mouse(QObject):
    clicked = Signal(object)  # the index of a point, or None
    boxed = Signal(object)  # a region
    lassoed = Signal(object)  # an outline
    escaped = Signal()

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.draws = ""  # or "box", "lasso"
        self._canvas, self._viewpoint = canvas, canvas.viewpoint
        self._pressed: QPointF | None = None
        self._last = QPointF()
        self._dragged = False
        canvas.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        canvas.installEventFilter(self)

    @property
    def _camera(self) -> Camera:
        return self._viewpoint.look.camera

    @property
    def _walking(self) -> bool:
        return self._camera.projection == "walk"

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            self._button(event)
        elif isinstance(event, QWheelEvent):
            self._zoom(1.2 ** (event.angleDelta().y() / 120), event.position())
        elif isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self._zoom(1 + event.value(), event.position())
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._key(event)
        else:
            return False
        return True

    def _button(self, event: QMouseEvent) -> None:
        place, kind = event.position(), event.type()
        if kind == QEvent.Type.MouseButtonPress:
            self._pressed, self._last, self._dragged = place, place, False
        elif kind == QEvent.Type.MouseButtonDblClick:
            if (index := self._canvas.pick(place)) is not None:
                point, camera = self._canvas.layer.points[index], self._camera
                step = (point - camera.eye) / 2 if self._walking else point - camera.target
                self._viewpoint.change(camera=camera.moved(step))
        elif self._pressed is None:
            return
        elif kind == QEvent.Type.MouseMove:
            if not self._dragged and (place - self._pressed).manhattanLength() > _CLICK_PIXELS:
                self._dragged = True
                if max(self._camera.span) < self._viewpoint.extent.radius and not self._walking:
                    self._focus(QRectF(self._canvas.rect()).center(), reach=200)
            if self._dragged:
                self._drag(event, self._pressed)
        elif kind == QEvent.Type.MouseButtonRelease:
            box, corners = QRectF(self._pressed, place).normalized(), self._canvas.sketch
            screen = self._canvas.view_screen()
            self._let_go()
            if corners and self.draws == "box":
                self.boxed.emit(screen.region(box.left(), box.top(), box.right(), box.bottom()))
            elif len(corners) >= 3:
                self.lassoed.emit(screen.outline(np.array([each.toTuple() for each in corners])))
            elif not self._dragged and event.button() == Qt.MouseButton.LeftButton:
                self.clicked.emit(self._canvas.pick(place))

    def _let_go(self) -> None:
        self._pressed, self._canvas.sketch = None, ()
        self._canvas.repaint_marks()

    def _focus(self, place: QPointF, reach: int) -> None:
        """Orbit and zoom about the surface at `place`. The picture does not move."""
        if (index := self._canvas.pick(place, reach)) is not None:
            self._viewpoint.change(camera=self._camera.focused_on(self._canvas.layer.points[index]))

    def _drag(self, event: QMouseEvent, pressed: QPointF) -> None:
        place, canvas = event.position(), self._canvas
        step, self._last = place - self._last, place
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if shifted or event.buttons() != Qt.MouseButton.LeftButton:
            screen = canvas.view_screen()
            target = screen.unproject(screen.width / 2 - step.x(), screen.height / 2 - step.y())
            self._viewpoint.change(camera=self._camera.centered_on(target))
        elif self.draws == "box":
            box = QRectF(pressed, place)
            canvas.sketch = pressed, box.topRight(), place, box.bottomLeft()
            canvas.repaint_marks()
        elif self.draws == "lasso":
            corners = canvas.sketch or (pressed,)
            if (place - corners[-1]).manhattanLength() > _CLICK_PIXELS:
                canvas.sketch = *corners, place
                canvas.repaint_marks()
        else:
            if self._walking:  # the scene follows the hand
                step *= -np.degrees(1 / canvas.view_screen().focal)
            else:
                step *= _DEGREES_PER_PIXEL
            self._viewpoint.change(camera=self._camera.orbit(-step.x(), step.y()))

    def _zoom(self, factor: float, place: QPointF) -> None:
        if self._walking:
            self._walk(0, 10 * float(np.log(factor)), 0)
            return
        if not self._camera.parallel:
            self._focus(place, reach=8)
        span = max(self._camera.span) / self._viewpoint.extent.radius
        if span > _ZOOM_LIMITS[0] if factor > 1 else span < _ZOOM_LIMITS[1]:
            fixed = self._canvas.view_screen().unproject(place.x(), place.y())
            self._viewpoint.change(camera=self._camera.zoom(factor, fixed))

    def _walk(self, right: float, ahead: float, up: float) -> None:
        camera = self._camera
        step = right * camera.axes[0] + ahead * camera.axes[2] + up * POLES[camera.pole][2]
        self._viewpoint.change(camera=camera.moved(step * _PACE * camera.distance))

    def _key(self, event: QKeyEvent) -> bool:
        key = Qt.Key(event.key())
        if key in _KEY_TURNS:
            self._viewpoint.change(camera=self._camera.orbit(*_KEY_TURNS[key]))
        elif key in _KEY_ZOOMS:
            self._zoom(_KEY_ZOOMS[key], QRectF(self._canvas.rect()).center())
        elif key in _KEY_STEPS and not self._camera.parallel:
            running = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._walk(*(paces * (5 if running else 1) for paces in _KEY_STEPS[key]))
        elif key == Qt.Key.Key_Home:
            self._viewpoint.go_home()
        elif key == Qt.Key.Key_Escape:
            self._let_go()
            self.escaped.emit()
        else:
            return False
        return True
