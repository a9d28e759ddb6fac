"""What the mouse and the keys do on a canvas."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QRubberBand

from eigenscope_app.scene.canvas import Canvas

_CLICK_PIXELS = 4
_DEGREES_PER_PIXEL = 0.4
_ZOOM_LIMITS = (1e-6, 1e4)  # of the view's span, in radii of the cloud
_KEY_TURNS = {
    Qt.Key.Key_Left: (10, 0),
    Qt.Key.Key_Right: (-10, 0),
    Qt.Key.Key_Up: (0, -10),
    Qt.Key.Key_Down: (0, 10),
}
_KEY_ZOOMS = {Qt.Key.Key_Plus: 1.25, Qt.Key.Key_Equal: 1.25, Qt.Key.Key_Minus: 0.8}


class Mouse(QObject):
    clicked = Signal(object)  # the index of a point, or None
    boxed = Signal(object)  # a region
    escaped = Signal()

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.draws_box = False
        self._canvas, self._viewpoint = canvas, canvas.viewpoint
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, canvas)
        self._pressed: QPointF | None = None
        self._last = QPointF()
        self._dragged = False
        canvas.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            self._button(event)
        elif isinstance(event, QWheelEvent):
            self._zoom(1.2 ** (event.angleDelta().y() / 120), event.position())
        elif isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self._zoom(1 + event.value(), event.position())
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._key(Qt.Key(event.key()))
        else:
            return False
        return True

    def _button(self, event: QMouseEvent) -> None:
        place, kind = event.position(), event.type()
        if kind == QEvent.Type.MouseButtonPress:
            self._pressed, self._last, self._dragged = place, place, False
        elif kind == QEvent.Type.MouseButtonDblClick:
            if (index := self._canvas.pick(place)) is not None:
                point = self._canvas.layer.points[index]
                self._viewpoint.change(camera=self._viewpoint.look.camera.centered_on(point))
        elif self._pressed is None:
            return
        elif kind == QEvent.Type.MouseMove:
            if not self._dragged and (place - self._pressed).manhattanLength() > _CLICK_PIXELS:
                self._dragged = True
                self._pivot_on_surface()
            if self._dragged:
                self._drag(event, self._pressed)
        elif kind == QEvent.Type.MouseButtonRelease:
            box, self._pressed = QRectF(self._pressed, place).normalized(), None
            if self._band.isVisible():
                self._band.hide()
                screen = self._canvas.view_screen()
                self.boxed.emit(screen.region(box.left(), box.top(), box.right(), box.bottom()))
            elif not self._dragged and event.button() == Qt.MouseButton.LeftButton:
                self.clicked.emit(self._canvas.pick(place))

    def _pivot_on_surface(self) -> None:
        """Zoomed in, orbit about what is in the middle of the picture, which does not move."""
        camera = self._viewpoint.look.camera
        if max(camera.span) < self._viewpoint.extent.radius:
            index = self._canvas.pick(QRectF(self._canvas.rect()).center(), reach=200)
            if index is not None:
                away = camera.axes[2]
                ahead = (self._canvas.layer.points[index] - camera.target) @ away
                self._viewpoint.change(camera=camera.centered_on(camera.target + ahead * away))

    def _drag(self, event: QMouseEvent, pressed: QPointF) -> None:
        step, self._last = event.position() - self._last, event.position()
        camera, screen = self._viewpoint.look.camera, self._canvas.view_screen()
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if shifted or event.buttons() != Qt.MouseButton.LeftButton:
            target = screen.unproject(screen.width / 2 - step.x(), screen.height / 2 - step.y())
            self._viewpoint.change(camera=camera.centered_on(target))
        elif self.draws_box:
            self._band.setGeometry(QRectF(pressed, self._last).normalized().toRect())
            self._band.show()
        else:
            step *= _DEGREES_PER_PIXEL
            self._viewpoint.change(camera=camera.orbit(-step.x(), step.y()))

    def _zoom(self, factor: float, place: QPointF) -> None:
        camera = self._viewpoint.look.camera
        span = max(camera.span) / self._viewpoint.extent.radius
        if span > _ZOOM_LIMITS[0] if factor > 1 else span < _ZOOM_LIMITS[1]:
            fixed = self._canvas.view_screen().unproject(place.x(), place.y())
            self._viewpoint.change(camera=camera.zoom(factor, fixed))

    def _key(self, key: Qt.Key) -> bool:
        if key in _KEY_TURNS:
            self._viewpoint.change(camera=self._viewpoint.look.camera.orbit(*_KEY_TURNS[key]))
        elif key in _KEY_ZOOMS:
            self._zoom(_KEY_ZOOMS[key], QRectF(self._canvas.rect()).center())
        elif key == Qt.Key.Key_Home:
            self._viewpoint.go_home()
        elif key == Qt.Key.Key_Escape:
            self._pressed = None
            self._band.hide()
            self.escaped.emit()
        else:
            return False
        return True
