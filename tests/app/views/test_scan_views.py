"""The shapes and tunnel labs in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.clouds.shapes.workbench import BALLS, workbench
from eigenscope.files.dxf import Circle, write_dxf
from eigenscope_app.theme import theme
from eigenscope_app.views import report_page as report

LEFT = Qt.MouseButton.LeftButton
TRUTH = synthetic.tunnel(30_000, length=10, bulge=0.04, pipe=True, origin=synthetic.UTM)


@pytest.fixture
def tunnel(window, tmp_path):
    path = tmp_path / "<b>scan.ply"
    es.write_cloud(path, TRUTH.points[np.abs(TRUTH.chainage - 2.5) > 0.6])
    return window("tunnel", path)


def click_in_3d(driver, place):
    canvas = driver.view.cloud.main.canvas
    x, y, _ = canvas.view_screen().project(np.reshape(place, (1, 3)))
    QTest.mouseClick(canvas, LEFT, pos=QPoint(round(x[0]), round(y[0])))
    driver.idle()


def test_shapes_follow_the_controls_and_a_click_singles_one_out(window, tmp_path):
    es.write_cloud(tmp_path / "bench.ply", workbench(20_000, strays=0))
    driver = window("shapes", tmp_path / "bench.ply")
    pane = driver.view.cloud.main
    assert set(pane.coloring.values) == set(range(-1, 6))

    click_in_3d(driver, BALLS[0][0])
    assert driver.result.shapes.surfaces[driver.view.selected].radius == pytest.approx(0.15, 0.01)
    lit = pane.points[pane.canvas.layer.lit]
    assert np.linalg.norm(lit - BALLS[0][0], axis=1) == pytest.approx(0.15, abs=0.03)

    assert driver.result.values["diameter"] == pytest.approx(0.3, abs=0.001)
    driver.view.exports(driver.result)[0].write(tmp_path / "report.pdf")
    assert b"/Count 1\n" in (tmp_path / "report.pdf").read_bytes()

    table = next(
        t for t in driver.window.findChildren(QTableView) if t.accessibleName() == "Shapes"
    )
    assert not table.horizontalScrollBar().maximum()
    QTest.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.model().index(1, 1)).center()
    )
    driver.idle()
    assert driver.view.selected == 1

    driver.click("fit_here")
    click_in_3d(driver, BALLS[1][0])
    assert [each.radius for each in driver.result.shapes.surfaces] == pytest.approx([0.08], 0.01)
    driver.click("near")

    driver.click("color.distance").type("threshold", 0.001)
    assert np.nanmax(np.abs(pane.coloring.values)) == pytest.approx(0.001, rel=0.01)
    assert driver.result.values["explained"] == pytest.approx(68.3, abs=3)  # one deviation
    driver.drag("threshold", 0.3, 0.6, 0.5).choose("kind", "cylinder")
    radii = [each.radius for each in driver.result.shapes.surfaces]
    assert not driver.result.preview and radii == pytest.approx([0.12, 0.05], abs=0.001)


def test_the_chainage_slider_moves_the_section(tunnel):
    view, result = tunnel.view, tunnel.result
    tunnel.drag("chainage", 0.1, 0.5, 1.0)
    ring = view.cloud.main.canvas.overlays["section"][0].points.reshape(-1, 3)
    assert ring[:-1].mean(axis=0) == pytest.approx(TRUTH.alignment.place(9.5)[0], abs=0.02)
    assert np.median(np.hypot(*view.section.lining.getData())) == pytest.approx(2.75, abs=0.01)
    assert tunnel.result is result

    tunnel.choose("exaggeration", "1")
    plain = np.hypot(*view.section.lining.getData())
    tunnel.choose("exaggeration", "20")
    assert np.hypot(*view.section.lining.getData()).std() == pytest.approx(20 * 0.002, rel=0.15)
    assert np.median(np.abs(plain - 2.75)) < 0.002

    tunnel.drag("chainage", 2 / 9)
    assert view.map.line.value() == pytest.approx(2.5)
    assert np.isnan(view.section.fitted.getData()[0]).all()
    tunnel.choose("page", "radius")
    assert np.flatnonzero(np.isnan(view.plots["radius"].curve.getData()[1])).tolist() == [2]


def test_the_map_and_the_3d_view_point_at_each_other(tunnel):
    view, plot = tunnel.view, tunnel.view.map
    at = plot.canvas.mapFromScene(plot.box.mapViewToScene(QPointF(6, 2.75 * np.radians(210))))
    QTest.mouseClick(plot.canvas.viewport(), LEFT, pos=at)
    label = tunnel.idle().view.cloud.main.canvas.overlays["spot"][1]
    assert np.linalg.norm(label.position - tunnel.result.inspection.bulges[0].position) < 0.15
    assert float(label.text) == pytest.approx(-0.04, abs=0.006)

    crown = TRUTH.alignment.place(8.5, 0, 2.75)
    click_in_3d(tunnel, crown)
    chainage, around = (each[0] for each in plot.spot.getData())
    assert (chainage, around) == pytest.approx((8.5, 2.75 * np.pi), abs=0.5)
    assert view.map.line.value() == pytest.approx(8.5)


def test_the_report_holds_the_figures_and_the_tables(tunnel, tmp_path, monkeypatch):
    before, texts, real = theme(), [], report._print

    def watched(document, *rest):
        texts.append(" ".join(document.toPlainText().split()))
        return real(document, *rest)

    monkeypatch.setattr(report, "_print", watched)
    (export,) = tunnel.view.exports(tunnel.result)
    export.write(tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    assert texts[0].index("Outside the tolerance") < texts[0].index("Deviation map")
    assert f"{tunnel.result.inspection.bulges[0].position[1]:.4f}" in texts[0]
    for words in "<b>scan.ply", "Length 10.0", "Bulges 1", "too little data":
        assert words in texts[0]
    assert theme() == before


def test_a_tables_row_leads_to_its_section_and_inside(tunnel):
    tunnel.drag("chainage", 0.0).choose("page", "bulges")
    table = tunnel.view.table.findChild(QTableView)
    cell = table.visualRect(table.model().index(0, 0))
    QTest.mouseClick(table.viewport(), LEFT, pos=cell.center())
    at = tunnel.idle().view.map.line.value()
    assert at == pytest.approx(6, abs=0.51) and table.width() > 0.95 * tunnel.view.width()
    camera = tunnel.click("inside").view.cloud.viewpoint.look.camera
    assert camera.eye == pytest.approx(TRUTH.alignment.place(at - 3 * 2.75)[0], abs=0.05)


def test_a_dropped_drawing_is_the_design(tunnel, tmp_path):
    write_dxf(tmp_path / "ring.dxf", {"lining": [Circle(np.zeros(2), 2.7)]})
    tunnel.open(tmp_path / "ring.dxf").choose("page", "breaks")
    overbreak = tunnel.view.plots["breaks"].curve.getData()[1]
    assert np.nanmedian(overbreak) == pytest.approx(np.pi * (2.75**2 - 2.7**2), rel=0.02)
