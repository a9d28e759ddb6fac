import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from eigenscope_app.widgets.image_pane import ImageCamera, ImagePane


@pytest.fixture
def show(qtbot):
    def make(image, camera=None):
        pane = ImagePane("Picture", camera)
        qtbot.addWidget(pane)
        pane.resize(300, 240)
        pane.set_image(image)
        pane.show()
        return pane

    return make


def scroll(pane, at, clicks):
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(
        pane, QWheelEvent(at, at, QPoint(), QPoint(0, 120 * clicks), *none, False)
    )


@pytest.mark.parametrize("unit", [np.uint8(1), np.uint16(257)])
def test_each_pixel_is_drawn_and_clicked_at_its_own_coordinates(show, qtbot, unit):
    colors = np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)
    pane = show(colors * unit)
    at = pane.to_widget().map(QPointF(6, 1)).toPoint()
    assert pane.grab().toImage().pixelColor(at).getRgb()[:3] == tuple(colors[1, 6])
    with qtbot.waitSignal(pane.clicked) as click:
        QTest.mouseClick(pane, Qt.MouseButton.LeftButton, pos=at)
    assert click.args == pytest.approx([6, 1], abs=0.1)


def test_zoom_holds_the_point_under_the_pointer_in_linked_panes(show):
    camera, at = ImageCamera(), QPointF(120, 140)
    first, second = (show(np.zeros((600, 800), np.uint8), camera) for _ in range(2))
    before = first.to_pixel(at).toTuple()
    scroll(first, at, 6)
    assert camera.place[2] > 3
    assert second.to_pixel(at).toTuple() == pytest.approx(before)
    QTest.mouseDClick(second, Qt.MouseButton.LeftButton)
    assert camera.place[2] == 1


@pytest.mark.parametrize("clicks", [0, 5, 15])
def test_only_about_a_screenful_of_a_large_image_is_fetched(show, clicks):
    pane = show(np.zeros((3001, 4003), np.uint8))
    scroll(pane, QPointF(150, 120), clicks)
    assert 0 < pane.patch(pane.source)[0].pixels.size < 4 * 300 * 240
