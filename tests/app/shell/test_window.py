"""The shell: opening, layout, errors and closing."""

import gc
import weakref

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QMimeData, QPointF, QSize, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QGuiApplication, QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDockWidget, QSlider, QTextBrowser

from driver import LEFT
from eigenscope.workflow.lab import Lab
from eigenscope_app.shell.window import MainWindow
from eigenscope_app.theme import theme


def drop(driver, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    how = (Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier)
    at = QPointF(400, 300)
    QApplication.sendEvent(driver.window, QDragEnterEvent(at, *how))
    QApplication.sendEvent(driver.window, QDropEvent(at, *how))
    return driver.idle()


@pytest.mark.parametrize(
    ("file", "lab", "slider"),
    [
        ("torus.ply", "scan", "low"),
        ("terrain.laz", "scan", "low"),
        ("line.csv", "lines", "threshold"),
        ("wine.csv", "pca", "components"),
        ("coffee.png", "image", "components"),
    ],
)
def test_a_dropped_file_opens_in_its_lab_and_follows_a_held_slider(
    window, ordinary, file, lab, slider
):
    driver = drop(window(), ordinary / file)
    assert (driver.workspace.document.lab, driver.workspace.setup.input.paths) == (
        lab,
        (ordinary / file,),
    )
    handle = driver.find(slider, QSlider)
    pictures = []
    QTest.mousePress(handle, LEFT, pos=driver.slider_point(handle, 0.02))
    for share in 0.05, 0.4, 0.7:
        QTest.mouseMove(handle, driver.slider_point(handle, share))
        driver.idle()
        assert driver.workspace.outcome.setup == driver.workspace.setup
        pictures.append(driver.view.grab().toImage())
    QTest.mouseRelease(handle, LEFT)
    assert pictures[0] != pictures[1] != pictures[2]
    assert driver.idle().workspace.final is not None


@pytest.mark.parametrize(
    ("name", "content"),
    [("gone.csv", None), ("empty.ply", b""), ("noise.png", b"no image"), ("a.doc", b"text")],
)
def test_a_bad_file_is_named_and_what_was_loaded_stays(window, tmp_path, name, content):
    driver = window("lines").type("threshold", 12)
    document, result = driver.workspace.document, driver.result
    if content is not None:
        (tmp_path / name).write_bytes(content)
    drop(driver, tmp_path / name)
    assert driver.window.banner.isVisible() and name in driver.window.banner.label.text()
    assert driver.workspace.document is document and driver.result is result


def test_a_bad_file_at_the_start_leaves_the_sample(window, tmp_path):
    driver = window(None, tmp_path / "gone.ply")
    assert "gone.ply" in driver.window.banner.label.text() and driver.result is not None


def test_the_data_dock_rereads_with_other_options(window, ordinary):
    driver = window("lines", ordinary / "gbk.csv")
    docks = driver.window.docks
    docks.reveal(docks.data)
    for option, text in ("encoding", "gbk"), ("columns", "高程, 北坐标"):
        box = driver.idle().find(f"reading.{option}", QComboBox)
        box.setEditText(text)
        QTest.keyClick(box.lineEdit(), Qt.Key.Key_Return)
    head = driver.idle().window.docks.data.head.shown[0].listing
    assert [column.label for column in head.columns] == ["高程", "北坐标"]


def test_a_pasted_table_is_fitted_and_its_names_stay_text(window):
    driver = window("lines")
    rows = "".join(f"{x}\t{3 * x + 1}\n" for x in range(20))
    QGuiApplication.clipboard().setText("<b>t</b>\t<img src=x>\n" + rows)
    assert driver.trigger("paste").result.values["slope"] == pytest.approx(3)
    plots = driver.view.findChildren(pg.PlotWidget)
    assert "<b>t</b>" in [plot.getAxis("bottom").label.toPlainText().strip() for plot in plots]


def test_number_boxes_auto_and_reset(window):
    driver = window("lines")
    assert driver.type("threshold", "12,5").params.threshold == 12.5
    assert driver.type("iterations", "1,200").params.iterations == 1200
    assert driver.type("iterations", "lots").params.iterations == 1200
    assert driver.click("threshold.auto").params.threshold is None
    shown = driver.find("threshold.box").value()
    assert shown == pytest.approx(driver.result.chosen["threshold"], rel=0.01)
    assert driver.click("threshold.reset").params.threshold == 30


def test_arrow_keys_always_move_a_slider_on(window):
    driver = window("lines").type("iterations", 1)
    for _ in range(20):
        QTest.keyClick(driver.find("iterations", QSlider), Qt.Key.Key_Right)
    assert driver.params.iterations > 2


def test_docks_come_back_and_the_layout_and_recent_files_are_remembered(window, ordinary):
    driver = window("lines", ordinary / "line.csv")
    driver.find("dock.results", QDockWidget).close()
    driver.find("dock.parameters", QDockWidget).setFloating(True)
    driver.window.close()
    driver.wait_until(driver.window.isHidden)
    again = MainWindow()
    try:
        again.show()
        results, parameters = (
            again.docks.all[p] for p in (again.docks.results, again.docks.parameters)
        )
        assert results.isHidden() and parameters.isFloating()
        again.menus.actions["reset_layout"].trigger()
        assert results.isVisible() and not parameters.isFloating()
        recent = again.menus.actions["recent"].menu()
        recent.aboutToShow.emit()
        assert recent.actions()[0].text().startswith("line.csv")
    finally:
        again.shut_down()
        again.deleteLater()


def test_dark_and_presentation_redraw_the_same_result(window):
    driver = window("lines")
    result, size = driver.result, driver.window.font().pointSizeF()

    def brightness():
        image = driver.view.grab().toImage()
        return np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, :3].mean()

    assert brightness() > 200
    try:
        driver.click("more").trigger("theme.dark").trigger("present")
        assert brightness() < 70 and theme().scale > 1 and driver.result is result
        assert driver.find("threshold.box").font().pointSizeF() > size
        assert driver.find("more").isVisible() and not driver.find("more").isChecked()
    finally:
        driver.trigger("theme.light").trigger("present")


@pytest.mark.parametrize("screen", [(1280, 720), (1920, 1080)])
def test_presenting_with_the_lesson_fits_a_small_window(window, monkeypatch, screen):
    driver = window("lines")
    monkeypatch.setattr(QScreen, "size", lambda _: QSize(*screen))
    driver.find("dock.lesson", QDockWidget).show()
    rows = driver.window.docks.results.facts
    height = rows.height()
    try:
        driver.trigger("present")
        assert theme().scale > 1 and driver.window.width() == 1280
        assert driver.view.width() <= driver.window.picture.width()
    finally:
        driver.trigger("present")
    assert rows.height() == height


@pytest.mark.parametrize("error", [ZeroDivisionError("planted"), MemoryError()])
def test_an_exception_in_a_lab_is_shown_and_leaves_the_window_usable(
    window, monkeypatch, caplog, error
):
    driver = window("lines")

    def fail(*_):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(Lab, "run", fail)
        driver.type("threshold", 5)
    veil = driver.window.picture.veil
    assert veil.isVisible() and driver.result is None
    if isinstance(error, MemoryError):
        assert "memory" in veil.text
    else:
        QTest.mouseClick(driver.window.banner.buttons[0], LEFT)
        assert "Traceback" in QGuiApplication.clipboard().text() and "planted" in caplog.text
        caplog.clear()
    assert driver.type("threshold", 6).result is not None and not veil.isVisible()


def test_shortcuts_are_distinct_and_listed_and_about_gives_credit(window):
    driver = window("lines")
    actions = driver.window.findChildren(QAction)
    keys = [key.toString() for action in actions for key in action.shortcuts() if not key.isEmpty()]
    assert len(keys) == len(set(keys))
    assert (
        "Ctrl+Z" in driver.trigger("keys").find("shortcuts").findChild(QTextBrowser).toPlainText()
    )
    about = driver.trigger("credits").find("about").findChild(QTextBrowser)
    assert "Olivetti Research Laboratory" in about.toPlainText()


def test_the_data_docks_rows_follow_the_size_of_the_type(window):
    driver = window("lines")
    panel = driver.window.docks.data
    driver.window.docks.reveal(panel)
    driver.idle()
    fact = panel.facts.shown[0]
    height, width = fact.height(), fact.label.width()
    try:
        driver.trigger("present")
        assert fact.height() > height and fact.label.width() >= fact.label.sizeHint().width()
    finally:
        driver.trigger("present")
    assert (fact.height(), fact.label.width()) == (height, width)


def test_a_closed_scan_leaves_memory_whichever_labs_have_seen_it(window, ordinary):
    driver = window("curvature", ordinary / "torus.ply")
    points = weakref.ref(driver.result.cloud.points)
    for lab in "simplify", "shapes", "curvature":
        driver.workspace.turn_to(lab)
        driver.idle()
    driver.open(ordinary / "sparse.pcd")
    gc.collect()
    assert points() is None
