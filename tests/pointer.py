"""Dragging the mouse across pictures, with real events."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest


def drag_on_widget(driver, widget, *points):
    QTest.mouseMove(widget, points[0])
    QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=points[0])
    for point in points[1:]:
        QTest.qWait(15)  # pyqtgraph drops moves that come faster than 100 a second
        QTest.mouseMove(widget, point)
    QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=points[-1])
    driver.idle()


def drag_on_plot(driver, plot, *places):
    """`places` are (x, y) in the plot's own units."""
    scene = (plot.box.mapViewToScene(QPointF(*place)) for place in places)
    drag_on_widget(driver, plot.canvas.viewport(), *map(plot.canvas.mapFromScene, scene))
