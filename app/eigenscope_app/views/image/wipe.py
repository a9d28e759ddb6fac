"""Two methods in one picture, either side of a line that can be dragged."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from eigenscope.labs.image import METHODS
from eigenscope.labs.image.coding import Coding
from eigenscope.labs.image.result import ImageResult
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.views.image.panes import Rebuilt
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.controls.toolstrip import ToolStrip
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.image_pane import ImageCamera, ImagePane, Pyramid, Source
from eigenscope_app.widgets.plots.plot import brush, pen

_GRIP = 10  # pixels either side of the line


class WipePane(ImagePane):
    def __init__(self, camera: ImageCamera) -> None:
        super().__init__(camera=camera)
        self.right: Source | None = None
        self.labels = ["", ""]
        self.split = 0.5
        self._wiping = False
        self.setMouseTracking(True)

    def paint_picture(self, painter: QPainter) -> None:
        super().paint_picture(painter)
        picture, x = self.picture_rect(), self._line()
        if self.right is not None:
            painter.save()
            painter.setClipRect(QRectF(QPointF(x, picture.top()), picture.bottomRight()))
            self.paint_source(painter, self.right)
            painter.restore()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(theme().highlight, 2))
        painter.setBrush(brush(theme().canvas))
        painter.drawLine(QLineF(x, picture.top(), x, picture.bottom()))
        painter.drawEllipse(QPointF(x, picture.center().y()), 7, 7)
        painter.setPen(QColor(theme().text))
        for label, side in zip(self.labels, (-1, 1), strict=True):
            tag = QRectF(painter.fontMetrics().boundingRect(label)).adjusted(-6, -3, 6, 3)
            tag.moveCenter(QPointF(x + side * (8 + tag.width() / 2), picture.top() + tag.height()))
            painter.fillRect(tag, brush(theme().canvas, 0.85))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, label)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._wiping = abs(event.position().x() - self._line()) < _GRIP
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, picture = event.position().x(), self.picture_rect()
        if self._wiping and event.buttons():
            self.split = min(1.0, max(0.0, (x - picture.left()) / picture.width()))
            self.update()
            return
        near = abs(x - self._line()) < _GRIP
        self.setCursor(Qt.CursorShape.SplitHCursor if near else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def _line(self) -> float:
        picture = self.picture_rect()
        return picture.left() + self.split * picture.width()


class WipePage(QWidget):
    """The lab's method is on the left."""

    def __init__(self, host: Host, camera: ImageCamera) -> None:
        super().__init__()
        self.host = host
        self.pane = WipePane(camera)
        self.strip = ToolStrip()
        self.strip.add_stretch()
        rivals = {"dct": METHODS["dct"], **METHODS, "original": tr("Original")}
        self.strip.add_menu("rival", tr("Compare with"), rivals, lambda _: self._ask())
        self.strip.add_stretch()
        self._result: ImageResult | None = None
        vbox(self, (self.pane, 1), self.strip)

    def draw(self, result: ImageResult) -> None:
        if self._result is None or result.image is not self._result.image:
            self._original = self.pane.right = Pyramid(result.image)
            self.pane.labels[1] = tr("Original")
        self._result = result
        self.pane.labels[0] = METHODS[result.params.method]
        self.pane.set_source(Rebuilt(result.coded), result.coded.shape)
        self._ask()

    def _ask(self) -> None:
        result, method = self._result, self.strip.value("rival")
        if result is None:
            return

        def show(rival: Coding | None) -> None:
            if self._result is None or result.image is not self._result.image:
                return
            self.pane.right = self._original if rival is None else Rebuilt(rival.coded)
            self.pane.labels[1] = METHODS.get(method, tr("Original"))
            if rival and rival.training and rival.training.failure:
                self.pane.labels[1] = tr("{method} (diverged)", method=METHODS[method])
            self.pane.update()

        self.host.compute("wipe", lambda: result.rival(method) if method in METHODS else None, show)
