import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import eigenscope as es
from eigenscope_resources import SAMPLES
from pointer import drag_on_plot, drag_on_widget

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def small(tmp_path):
    """Colour, no multiple of a block, and small enough to be shown pixel for pixel."""
    path = tmp_path / "small.png"
    es.write_image(path, es.read_image(SAMPLES / "images/chelsea.png")[80:181, 130:261])
    return path


def shown(pane, source=None):
    height, width = pane.image_size.height(), pane.image_size.width()
    return pane.patch(source or pane.source)[0].pixels[:height, :width].astype(int)


def test_the_pictures_follow_the_slider_at_every_moment(window, small):
    d = window("image", small)
    page, image, slider = d.view.pages.current, es.read_image(small), d.find("components")
    QTest.mousePress(slider, LEFT, pos=d.slider_point(slider, 0.02))
    seen = set()
    for share in 0.05, 0.2, 0.6:
        QTest.mouseMove(slider, d.slider_point(slider, share))
        count = d.idle().params.components
        seen.add(count)
        expected = es.compress_image(image, count).reconstruction
        assert_allclose(shown(page.rebuilt), expected, atol=1)
        assert len(page.basis.images) == len(page.scree.kept_bars.counts) == count
    QTest.mouseRelease(slider, LEFT)
    assert len(seen) == 3
    error = np.abs(shown(page.rebuilt) - image).max(axis=2)
    assert_allclose(shown(page.error.pane), page.error.bar.scale.rgb(error), atol=4)


def test_a_burst_on_a_photo_ends_on_the_last_exact_result(window, ordinary):
    d = window("image", ordinary / "coffee.png").drag("components", 0.9, 0.1, 0.5, 0.2)
    expected = es.compress_image(d.result.image, d.params.components)
    assert not d.result.preview
    assert d.result.values["psnr"] == pytest.approx(expected.psnr, abs=1e-3)


def test_dragging_the_cut_off_sets_the_components(window):
    d = window("image")
    scree = d.view.pages.current.scree
    drag_on_plot(d, scree, *((x, 1) for x in (8.5, 16, 25, 30.5)))
    assert d.params.components == pytest.approx(30, abs=1)


def test_a_clicked_block_is_summed_from_its_components(window, small):
    d = window("image", small)
    page = d.view.pages.current
    at = page.original.to_widget().map(QPointF(43, 20)).toPoint()
    QTest.mouseClick(page.original, LEFT, pos=at)
    image = es.read_image(small)
    assert page.sum.isVisible()
    assert_allclose(page.sum.images[0], image[16:24, 40:48])
    rebuilt = es.compress_image(image).reconstruction
    assert_allclose(page.sum.images[-1].astype(int), rebuilt[16:24, 40:48], atol=1)
    QTest.mouseClick(page.original, LEFT, pos=at)
    assert page.basis.isVisible()


def test_the_wipe_shows_two_methods_and_its_line_moves(window, small):
    d = window("image", small).click("page.wipe")
    pane, image = d.view.pages.current.pane, es.read_image(small)
    for rival in "dct", "oja":
        d.choose("rival", rival)
        expected = es.compress_image(image, method=rival).reconstruction
        assert_allclose(shown(pane, pane.right), expected, atol=1)
    before, picture = pane.grab().toImage(), pane.picture_rect()
    quarter = picture.center() - QPointF(picture.width() / 4, 0)
    drag_on_widget(d, pane, picture.center().toPoint(), quarter.toPoint())
    assert pane.split == pytest.approx(0.25, abs=0.01)
    assert pane.grab().toImage() != before


def test_the_timeline_replays_the_learning(window, small):
    d = window("image", small).click("page.learning").click("learn.apex")
    page, image = d.view.pages.current, es.read_image(small)
    learned, tiles = shown(page.rebuilt), page.weights.images
    assert_allclose(learned, es.compress_image(image, method="apex").reconstruction, atol=1)
    assert page.lateral.isVisible()
    assert page.angles.curves[0].yData[-1] < 1
    d.click("timeline.first")
    assert np.abs(shown(page.rebuilt) - image).mean() > 3 * np.abs(learned - image).mean()
    assert (page.weights.images != tiles).any()


def test_the_size_page_marks_the_real_bytes(window, small):
    d = window("image", small).click("page.size").type("quantization", 20)
    page = d.view.pages.current
    expected = es.compress_image(es.read_image(small), quantization=20)
    point = np.ravel(page.dot.getData())
    assert_allclose(point, [8 * expected.size / (101 * 131), expected.psnr], rtol=2e-3)
    assert [series.label for series in page.plot.chart.series] == ["Exact PCA", "DCT", "JPEG"]
