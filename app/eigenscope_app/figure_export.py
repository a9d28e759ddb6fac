"""A view, or any widget, as a figure: without its controls, at any size, as pixels or vectors."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtCore import (
    QBuffer,
    QCoreApplication,
    QEvent,
    QMarginsF,
    QPoint,
    QRect,
    QSize,
    QSizeF,
)
from PySide6.QtGui import (
    QColor,
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QPen,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QWidget

from eigenscope.files.atomic import atomic_write
from eigenscope_app.style import pixel_ratio
from eigenscope_app.theme import theme

SUFFIXES = (".png", ".svg", ".pdf")
_LAID_OUT_WIDTH = 900  # larger figures are magnified, so that type keeps its proportion


def figure_image(widget: QWidget, size: QSize) -> QImage:
    image = QImage(size, QImage.Format.Format_RGB32)
    if image.isNull():
        raise MemoryError
    _paint(widget, image, size)
    return image


@contextmanager
def buffered_write(path: Path) -> Iterator[QBuffer]:
    """For Qt's writers, which would not report a full disk if given the file itself."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    with atomic_write(path) as temporary:
        yield buffer
        temporary.write_bytes(buffer.data().data())


def save_figure(widget: QWidget, size: QSize, path: Path) -> None:
    """The suffix picks the format."""
    with buffered_write(path) as buffer:
        if path.suffix.lower() == ".svg":
            svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip to axes
            svg.setOutputDevice(buffer)
            svg.setSize(size)
            svg.setViewBox(QRect(QPoint(), size))
            svg.setResolution(widget.logicalDpiX())
            svg.setTitle("Eigenscope")
            _paint(widget, svg, size)
        elif path.suffix.lower() == ".pdf":
            pdf = QPdfWriter(buffer)
            pdf.setResolution(widget.logicalDpiX())
            inches = QSizeF(size) / widget.logicalDpiX()
            pdf.setPageSize(
                QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
            )
            pdf.setPageMargins(QMarginsF())
            _paint(widget, pdf, size)
        else:
            QImageWriter(buffer, b"png").write(figure_image(widget, size))


def settle_layout(widget: QWidget) -> None:
    """Do now what Qt would do between events. Plots need a second pass to size their axes."""
    for _ in range(2):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        for view in widget.findChildren(QGraphicsView):
            if prepare := getattr(view.scene(), "prepareForPaint", None):
                prepare()


def tell_children(widget: QWidget, method: str) -> None:
    """Call `method` on the descendants that have it, without importing their classes."""
    for child in widget.findChildren(QWidget):
        if call := getattr(child, method, None):
            call()


def _paint(widget: QWidget, device: QPaintDevice, size: QSize) -> None:
    with _without_controls(widget):
        least = widget.minimumSizeHint().expandedTo(QSize(1, 1))
        scale = max(1.0, size.width() / max(_LAID_OUT_WIDTH, widget.width()))
        scale = min(scale, size.width() / least.width(), size.height() / least.height())
        widget.resize(round(size.width() / scale), round(size.height() / scale))
        settle_layout(widget)
        if scale == widget.devicePixelRatioF():  # or a large cloud would be drawn thinned
            tell_children(widget, "settle")
        with QPainter(device) as painter:
            painter.fillRect(QRect(QPoint(), size), QColor(theme().canvas))
            painter.scale(scale, scale)
            with _exporting(widget, painter, scale):
                widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)


@contextmanager
def _without_controls(widget: QWidget) -> Iterator[None]:
    children = widget.findChildren(QWidget)
    controls = [each for each in children if each.property("chrome") and not each.isHidden()]
    geometry, parent = widget.geometry(), widget.parentWidget()
    # The parent's layout would put the widget straight back to its size on screen.
    outer = parent.layout() if parent else None
    if outer:
        outer.setEnabled(False)
    for control in controls:
        control.hide()
    try:
        settle_layout(widget)
        yield
    finally:
        for control in controls:
            control.show()
        widget.setGeometry(geometry)
        if outer:
            outer.setEnabled(True)
        settle_layout(widget)


@contextmanager
def _exporting(widget: QWidget, painter: QPainter, scale: float) -> Iterator[None]:
    """Have pyqtgraph draw shapes and text, not the sprites that it caches for the screen."""
    scenes = [view.scene() for view in widget.findChildren(QGraphicsView)]
    items: list[Any] = [
        item for scene in scenes for item in scene.items() if hasattr(item, "setExportMode")
    ]
    pens = {item: item.opts["pen"] for item in items if getattr(item, "opts", {}).get("pen")}
    for item in items:
        item.setExportMode(True, {"antialias": True, "painter": painter})
    for item, pen in pens.items():  # their widths are in pixels, whatever the magnification
        wider = QPen(pen)
        wider.setWidthF(pen.widthF() * scale / pixel_ratio())
        item.setPen(wider)
    try:
        yield
    finally:
        for item in items:
            item.setExportMode(False)
        for item, pen in pens.items():
            item.setPen(pen)
