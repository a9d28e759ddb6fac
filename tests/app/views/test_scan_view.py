import threading

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

import eigenscope as es
from driver import LEFT
from eigenscope.clouds.synthetic import UTM
from eigenscope.files.clouds.formats.las import reader
from eigenscope.workflow import cache
from eigenscope.workflow.result import plain
from eigenscope_app.scene import Rgb


def drag(driver, widget, first, *path):
    QTest.mouseMove(widget, first)
    QTest.mousePress(widget, LEFT, pos=first)
    for point in path:
        QTest.qWait(15)
        QTest.mouseMove(widget, point)
    QTest.mouseRelease(widget, LEFT, pos=path[-1])
    driver.idle()


def test_a_lasso_removes_only_what_is_in_sight_and_a_project_keeps_it(window, tmp_path):
    driver = window("scan").trigger("class.2").trigger("view.top")
    whole, canvas = driver.result.cloud, driver.view.cloud.main.canvas
    x, y, _ = canvas.view_screen().project(whole.points)
    driver.click("lasso").click("remove")
    drag(driver, canvas, QPoint(100, 20), QPoint(500, 20), QPoint(100, 420))
    gone = (x > 100) & (y > 20) & (x + y < 520) & (whole.fields["classification"] != 2)
    assert gone.sum() > 10_000 and np.array_equal(driver.result.cloud.points, whole.points[~gone])
    values = plain(driver.result.values)
    driver.window.projects.save_to(tmp_path / "a.eigenscope")
    assert len(driver.idle().trigger("undo").result.cloud) == len(whole)
    driver.workspace.history.mark_saved(driver.workspace.history.work)
    assert plain(driver.open(tmp_path / "a.eigenscope").result.values) == values


def test_the_histogram_filters_and_keeping_is_one_step_for_every_lab(window):
    driver = window("scan")
    plot, heights = driver.view.histogram, driver.result.cloud.points[:, 2]
    places = plot.ends[0].value(), UTM[2] + 1, UTM[2] + 5.5
    middle = np.mean(plot.box.viewRange()[1])
    at = [plot.canvas.mapFromScene(plot.box.mapViewToScene(QPointF(z, middle))) for z in places]
    drag(driver, plot.canvas.viewport(), *at)
    low, setup = driver.params.low, driver.workspace.setup
    assert abs(low - places[-1]) < 0.05
    assert np.array_equal(driver.view.cloud.main.canvas.layer.shown, heights >= low)
    driver.click("keep_shown").trigger("lab.shapes").view.own_colors.trigger()
    pane = driver.idle().view.cloud.main
    assert len(pane.points) == (heights >= low).sum() and isinstance(pane.coloring, Rgb)
    driver.view.own_colors.trigger()
    assert not isinstance(pane.coloring, Rgb)
    assert driver.trigger("undo").workspace.setup == setup


def test_a_click_probes_and_a_slice_is_laid_flat(window):
    driver = window("scan").trigger("view.top")
    canvas = driver.view.cloud.main.canvas
    x, y, _ = canvas.view_screen().project(np.add([[7, -2.8, 0]], UTM))[:, 0]
    QTest.mouseClick(canvas, LEFT, pos=QPoint(int(x), int(y)))
    assert "classification  9  Water" in canvas.caption and "x  51200" in canvas.caption
    driver.choose("slice", "x").type("position", UTM[0] - 3)
    assert abs(driver.view.sheet.dots.getData()[1].max() - UTM[2] - 8) < 0.1  # the ridge
    count = driver.result.values["sliced"]
    assert len(driver.click("keep_slice").result.cloud) == count


def test_declaring_a_unit_keeps_the_edits_and_the_points_in_memory(window, ordinary):
    driver = window("scan", ordinary / "torus.ply").type("low", 0).click("keep_shown")
    cloud = driver.result.cloud
    driver.window.docks.reveal(driver.window.docks.data)
    box = driver.idle().find("reading.unit")
    QTest.keyClicks(box, "mm")
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert driver.idle().result.unit == "mm" and driver.result.cloud is cloud


def from_menu(driver, button, name):
    driver.find(button).menu().aboutToShow.emit()
    return driver.trigger(name)


def test_results_go_on_as_input_and_later_steps_follow_an_earlier_one(window):
    driver = window("shapes", sample="workbench")
    driver.workspace.set_params(count=1)
    left = int((driver.idle().result.shapes.labels < 0).sum())
    assert len(from_menu(driver, "use_as_input", "use.remainder").result.cloud) == left
    from_menu(driver, "use_as_input", "use.inliers").trigger("lab.scan")
    wall = driver.result.cloud.points
    from_menu(driver, "clouds", "step.1")
    assert (driver.workspace.document.lab, len(driver.result.cloud)) == ("shapes", 120_000)
    from_menu(driver.type("count", 2), "use_as_input", "use.remainder").trigger("lab.scan")
    assert len(driver.workspace.setup.input.edits) == 2
    assert len(driver.result.cloud) < len(wall) / 2  # the next shape, now that the wall has gone


def test_files_are_added_and_hidden_in_the_list_of_clouds(window, ordinary):
    driver = window("scan", ordinary / "torus.ply")
    first = len(driver.result.cloud)
    driver.answer_file(ordinary / "terrain.laz")
    both = len(from_menu(driver, "clouds", "cloud.add").result.cloud)
    assert both - first == len(es.read_cloud(ordinary / "terrain.laz"))
    assert len(from_menu(driver, "clouds", "cloud.0").result.cloud) == both - first


def test_a_cloud_is_seen_while_it_is_read(window, ordinary, monkeypatch):
    driver, seen, assemble = window("lines"), threading.Event(), reader.assemble
    monkeypatch.setattr(reader, "_WORTH_A_GLIMPSE", 0)
    monkeypatch.setattr(reader, "assemble", lambda *parts: seen.wait(60) and assemble(*parts))
    cache.forget()  # or the file might not be read at all
    picture = driver.window.picture
    driver.window.opening.open([ordinary / "terrain.laz"])
    driver.wait_until(lambda: picture.glimpse and picture.glimpse.pane.canvas.drawn_count, 30)
    assert driver.workspace.document.lab == "lines"
    seen.set()
    assert driver.idle().workspace.document.lab == "scan" and picture.glimpse is None
