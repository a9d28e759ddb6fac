import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.clouds.spatial.region import inside
from pointer import drag_on_plot, drag_on_widget

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def torus(window, tmp_path):
    path = tmp_path / "torus.ply"
    es.write_cloud(path, es.Cloud(synthetic.torus(15_000, noise=0.001).points + synthetic.UTM))
    return window("curvature", path)


@pytest.mark.parametrize("name", ["torus.ply", "terrain.laz"])
def test_scans_follow_the_radius(window, ordinary, name):
    driver = window("curvature", ordinary / name)
    driver.drag("radius", 0.9, 0.1, 0.6, 0.3)
    pane = driver.view.cloud.main
    expected = es.estimate_curvature(pane.points, radius=driver.params.radius)
    assert expected.valid.mean() > 0.9
    np.testing.assert_array_equal(pane.coloring.values, expected.mean)


def test_colours_change_without_computing_again(torus):
    result, pane = torus.result, torus.view.cloud.main
    for quantity in "gaussian", "k2", "shape_index", "variation", "surface_type":
        torus.choose("color", quantity)
        assert torus.result is result
        np.testing.assert_array_equal(pane.coloring.values, getattr(result.curvature, quantity))
    assert 95 < torus.view.histogram.bars.counts.sum() <= 100.001


def test_brushing_lights_those_points(torus):
    view, found = torus.view, torus.result.curvature
    layer = view.cloud.main.canvas.layer
    drag_on_plot(torus, view.histogram, *((x, 1) for x in (0.4, 0.44, 0.47, 0.5)))
    assert layer.lit[(found.mean > 0.41) & (found.mean < 0.49)].all()
    assert not layer.lit[(found.mean < 0.39) | (found.mean > 0.51)].any()

    drag_on_plot(torus, view.plane, (0.97, 0), (0.99, -0.2), (1.01, -0.3), (1.03, -0.4))
    assert layer.lit.sum() > 1000
    assert found.k2[layer.lit].max() < 0.03
    torus.click("clear")
    assert layer.lit is None


def test_a_click_and_flip_turn_a_piece_inside_out_until_cleared(torus):
    before, canvas = torus.result.values["mean"], torus.view.cloud.main.canvas
    x, y, _ = canvas.view_screen().project(torus.result.cloud.points[:1])
    QTest.mouseClick(canvas, LEFT, pos=QPoint(round(x[0]), round(y[0])))
    torus.idle()
    torus.click("flip.piece")
    assert before > 0 and torus.result.values["mean"] == pytest.approx(-before)
    assert torus.click("flip").result.values["mean"] == before


def test_two_boxes_are_compared_and_saved(torus):
    view = torus.view
    canvas = view.cloud.main.canvas
    torus.click("select")
    middle = canvas.rect().center()
    drag_on_widget(torus, canvas, middle - QPoint(400, 150), middle + QPoint(-90, 150))
    drag_on_widget(torus, canvas, middle - QPoint(30, 150), middle + QPoint(30, 150))
    state = json.loads(json.dumps(view.state()))
    masks = [inside(torus.result.cloud.points, box) for box in state["boxes"]]
    masks = [mask & torus.result.curvature.valid for mask in masks]
    for mask, curve in zip(masks, view.histogram.gaussians, strict=True):
        x, y = curve.getData()
        assert x[y.argmax()] == pytest.approx(torus.result.curvature.mean[mask].mean(), abs=0.04)

    torus.click("clear")
    view.restore(state)
    torus.idle()
    np.testing.assert_array_equal(canvas.layer.lit, masks[0] | masks[1])


def test_a_clicked_point_shows_its_digits_and_its_patch(torus):
    view, points = torus.view, torus.result.cloud.points
    canvas = view.cloud.main.canvas
    x, y, _ = canvas.view_screen().project(points[:1])
    QTest.mouseClick(canvas, LEFT, pos=QPoint(round(x[0]), round(y[0])))
    torus.idle()
    row = view.state()["point"]
    facts = {fact.label.text(): fact.value.text() for fact in view.card.facts.shown}
    assert view.card.isVisible()
    np.testing.assert_allclose([float(facts[axis]) for axis in "xyz"], points[row], 0, 1e-4)
    assert float(facts["H"].split()[0]) == pytest.approx(torus.result.curvature.mean[row], 1e-3)
    assert "point" in canvas.overlays

    QTest.mouseClick(canvas, LEFT, pos=QPoint(canvas.width() - 3, 3))
    torus.idle()
    assert not view.card.isVisible()
