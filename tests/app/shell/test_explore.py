"""Projects, recovery, pins, sweeps and exports, through the window's own controls."""

import csv
import math
from functools import partial
from xml.etree import ElementTree

import pytest
from PIL import Image
from PySide6.QtCore import QPointF, QSize
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

import eigenscope as es
from driver import LEFT
from eigenscope_app.figure_export import save_figure

Buttons = QMessageBox.StandardButton


def press(button):
    return lambda box: QTest.mouseClick(box.button(button), LEFT)


def export(driver, label, path):
    menu = driver.window.menus.actions["export"].menu()
    menu.aboutToShow.emit()
    driver.answer_file(path)
    next(action for action in menu.actions() if action.text().startswith(f"{label}…")).trigger()
    driver.wait_until(lambda: path.exists() or driver.window.banner.isVisible()).idle()


@pytest.mark.parametrize("name", ["figure.png", "figure.svg", "figure.pdf", "report.pdf"])
def test_a_picture_that_does_not_fit_on_the_disk_is_refused_and_the_old_file_kept(
    window, tmp_path, name
):
    resource = pytest.importorskip("resource")
    driver = window("tunnel" if name == "report.pdf" else "lines")
    write = partial(save_figure, driver.view, QSize(900, 600))
    if name == "report.pdf":
        write = driver.view.exports(driver.result)[0].write
    path = tmp_path / name
    path.write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        with pytest.raises(es.EigenscopeError, match="Cannot write"):
            write(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == b"old"


def test_lines_in_an_svg_stop_at_the_axes(window, tmp_path):
    save_figure(window("lines").view, QSize(900, 600), tmp_path / "figure.svg")
    assert ElementTree.parse(tmp_path / "figure.svg").find(".//{*}g[@clip-path]") is not None


def test_a_save_that_succeeds_withdraws_the_failure_before_it(window, tmp_path):
    driver = window("lines")
    driver.window.projects.save_to(tmp_path / "absent" / "a.eigenscope")
    assert driver.idle().window.banner.isVisible()
    driver.window.projects.save_to(tmp_path / "a.eigenscope")
    assert not driver.idle().window.banner.isVisible()
    assert "a.eigenscope" in driver.window.status.currentMessage()


def test_closing_asks_about_unsaved_work_and_saves_it(window, tmp_path):
    driver = window("lines").type("threshold", 12)
    driver.answer(press(Buttons.Cancel))
    assert driver.trigger("quit").window.isVisible()

    def save(box):
        driver.answer_file(tmp_path / "kept")
        press(Buttons.Save)(box)

    driver.answer(save)
    driver.trigger("quit").wait_until(driver.window.isHidden)
    assert window(None, tmp_path / "kept.eigenscope").params.threshold == 12


def test_a_save_that_fails_keeps_the_window_and_the_work(window, tmp_path):
    driver = window("lines").type("threshold", 12)
    driver.window.projects.save_to(tmp_path / "no folder" / "a.eigenscope", driver.window.close)
    assert "Cannot write" in driver.idle().window.banner.label.text()
    assert driver.window.isVisible() and driver.workspace.history.modified


def test_a_moved_input_is_located_from_the_banner(window, ordinary, tmp_path):
    table = tmp_path / "stars.csv"
    table.write_bytes((ordinary / "line.csv").read_bytes())
    driver = window("lines", table)
    values = driver.result.values
    driver.window.projects.save_to(tmp_path / "a.eigenscope")
    driver.idle().trigger("new")
    moved = table.rename(tmp_path / "moved.csv")
    driver.open(tmp_path / "a.eigenscope").answer_file(moved)
    assert driver.result is None
    QTest.mouseClick(driver.window.banner.buttons[0], LEFT)
    assert driver.idle().result.values == values


def test_a_pin_is_compared_with_the_live_result_and_can_be_gone_back_to(window):
    driver = window("lines").trigger("pin")
    before = driver.result.values["inliers"]
    after = driver.type("threshold", 4).result.values["inliers"]
    settings, metrics = driver.window.docks.compare.listings()
    assert settings.rows == [("Threshold", "30", "4")]
    assert ("Inliers", before, after, after - before) in metrics.rows
    assert driver.click("pin.restore").params.threshold == 30


@pytest.mark.parametrize("second", ["", "iterations"])
def test_a_click_on_a_sweep_applies_that_cell(window, tmp_path, second):
    driver = window("lines").trigger("sweep").choose("sweep.x", "threshold")
    driver.choose("sweep.y", second).find("sweep.seeds").setValue(1)
    panel = driver.click("sweep.run").choose("sweep.figure", "inliers").window.docks.sweep
    cell = (7, 3)[: len(panel.sweep.axes)]
    places = [list(each)[i] for each, i in zip(panel.plot.places.values(), cell, strict=True)]
    expected = panel.sweep.values["inliers"][(0, *cell)]
    box, canvas = panel.plot.box, panel.plot.canvas
    at = canvas.mapFromScene(box.mapViewToScene(QPointF(*[*places, expected][:2])))
    QTest.mouseClick(canvas.viewport(), LEFT, pos=at)
    assert driver.idle().params.threshold == panel.sweep.axes["threshold"][7]
    assert driver.result.values["inliers"] == expected
    export(driver, "Sweep", tmp_path / "sweep.csv")
    with (tmp_path / "sweep.csv").open() as stream:
        assert len(list(csv.DictReader(stream))) == panel.sweep.values["inliers"].size


def test_a_sweep_fills_in_survives_a_slider_and_can_be_cancelled(window):
    driver = window("lines").trigger("sweep").choose("sweep.y", "iterations")
    driver.find("sweep.seeds").setValue(999)
    panel, workers = driver.window.docks.sweep, driver.workspace.workers
    QTest.mouseClick(driver.find("sweep.run"), LEFT)
    driver.wait_until(lambda: panel.sweep is not None)
    driver.workspace.set_params(seed=3)
    driver.wait_until(lambda: driver.workspace.final is not None)
    assert workers.busy("sweep") and not workers.running("sweep").task.cancelled
    driver.wait_until(driver.find("cancel").isVisible).click("cancel")
    assert math.isnan(panel.sweep.values["inliers"][-1, -1, -1])


def test_the_export_menu_writes_a_figure_a_table_and_the_timeline(window, tmp_path):
    driver = window("lines").type("iterations", 6)
    export(driver, "Figure", tmp_path / "figure.png")
    assert Image.open(tmp_path / "figure.png").width == 2000
    listing = driver.result.listings[0]
    export(driver, listing.title, tmp_path / "table.csv")
    assert len(es.read_table(tmp_path / "table.csv").values) == len(listing.rows)
    export(driver, "Timeline as GIF", tmp_path / "draws.gif")
    timeline = driver.window.picture.timeline
    assert Image.open(tmp_path / "draws.gif").n_frames == timeline.count > 6
    assert timeline.at_end


def test_a_lecturers_copy_of_a_lesson_opens(window, tmp_path):
    driver = window("lines")
    path = tmp_path / "mine.toml"
    driver.answer_file(path)
    driver.trigger("copy_lesson")
    path.write_text(
        path.read_text("utf-8") + '\n[[step]]\ntitle = "<i>Mine</i>"\nparams = { seed = 41 }\n',
        "utf-8",
    )
    lesson = driver.open(path).window.docks.lesson
    lesson.advance(len(lesson.lesson.steps) - 1)
    assert (lesson.title.text(), driver.idle().params.seed) == ("<i>Mine</i>", 41)
    path.write_text('lab = "lines"\ntitle = "x"\n[[step]]\ntitle = "y"\nparams = { seeed = 1 }\n')
    assert "seeed" in driver.open(path).window.banner.label.text()
