"""Work is never lost, and what is shown is what the files and the boxes hold."""

import json

import pytest
from PIL import Image
from PySide6.QtCore import QLocale, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QMessageBox

from driver import LEFT
from eigenscope.workflow.document import Document
from eigenscope.workflow.params import Spec
from eigenscope.workflow.project import Project, read_project, save_project
from eigenscope.workflow.setup import Edit
from eigenscope_app.folders import data_folder
from eigenscope_app.widgets.controls.number_box import NumberBox
from small_tables import write_line

CTRL = Qt.KeyboardModifier.ControlModifier


def press(driver, label):
    banner = driver.window.banner
    assert banner.isVisible()
    QTest.mouseClick(next(each for each in banner.buttons if each.text() == label), LEFT)
    return driver.idle()


def says(driver, words):
    banner = driver.window.banner
    return driver.wait_until(lambda: banner.isVisible() and words in banner.label.text(), 20).idle()


def saved_threshold(path):
    return read_project(path).document.setup.params.threshold


def type_only(driver, box, text):
    driver.wait_until(driver.window.isActiveWindow)
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    return box


def test_locate_keeps_the_work_done_since_and_finds_the_pins_input(window, tmp_path):
    table, project = write_line(tmp_path / "old/a.csv", 2), tmp_path / "a.eigenscope"
    driver = window("lines", table).trigger("pin")
    driver.window.projects.save_to(project)
    driver.idle().trigger("new")
    moved = table.parent.rename(tmp_path / "new") / "a.csv"
    driver.open(project).type("threshold", 7)
    driver.workspace.set_edits([Edit("add", (0, 1, 3, 40))])
    driver.idle().trigger("lab.pca").trigger("pin").trigger("lab.lines")
    driver.answer(lambda dialog: dialog.reject())
    press(driver, "Locate…").answer_file(moved)
    document = press(driver, "Locate…").workspace.document
    assert driver.result.values["slope"] == pytest.approx(2) and driver.params.threshold == 7
    assert document.setup.input.edits and driver.workspace.history.modified
    assert [pin.setup.lab for pin in document.pins] == ["lines", "pca"]
    assert document.pins[0].setup.input.paths == (moved,)
    assert not driver.window.banner.isVisible()
    assert driver.trigger("undo").trigger("undo").workspace.setup.input.paths == (moved,)


@pytest.mark.parametrize("start", ["table", "project", "missing"])
def test_each_recovery_is_offered_whatever_the_program_starts_with(window, tmp_path, start):
    for threshold in 17, 18:
        setup = Document("lines").setup.with_params(threshold=threshold)
        path = data_folder() / f"{threshold}.eigenscope"
        save_project(path, Project(Document("lines").with_setup(setup)))
    paths = {"table": write_line(tmp_path / "a.csv", 2), "project": tmp_path / "a.eigenscope"}
    save_project(paths["project"], Project(Document("pca")))
    driver = window(None, paths.get(start, tmp_path / "gone.csv"))
    if start == "missing":
        says(driver, "gone.csv").click("banner.dismiss")
    press(driver, "Discard")
    (left,) = data_folder().glob("*.eigenscope")
    threshold = saved_threshold(left)
    assert press(driver, "Recover").params.threshold == threshold
    assert not driver.window.banner.isVisible()


def test_of_two_windows_on_one_project_the_later_is_asked(window, tmp_path):
    path, copy = tmp_path / "a.eigenscope", tmp_path / "copy.eigenscope"
    save_project(path, Project(Document("lines")))
    first, second = window(None, path), window(None, path)
    first.type("threshold", 10).window.projects.save()
    first.type("threshold", 11).trigger("save")  # its own saves are no conflict
    asked = []

    def answer(name, then=lambda: None):
        def click(box):
            asked.append(box.text())
            then()
            box.findChild(QAbstractButton, name).click() if name else box.reject()

        second.answer(click)
        second.trigger("save")

    second.type("threshold", 22)
    answer("")
    assert saved_threshold(path) == 11 and second.workspace.history.modified
    answer("replace")
    assert saved_threshold(path) == 22
    path.write_text(json.dumps(json.loads(path.read_text())))
    second.type("threshold", 33)
    answer("copy", lambda: second.answer_file(copy))
    assert (saved_threshold(path), saved_threshold(copy)) == (22, 33)
    assert len(asked) == 3 and "a.eigenscope" in asked[0]


def test_shortcuts_take_up_what_has_been_typed(window, tmp_path):
    path = tmp_path / "a.eigenscope"
    driver = window("lines", write_line(tmp_path / "a.csv", 2))
    driver.window.projects.save_to(path)
    box = driver.idle().find("threshold.box")
    QTest.keyClick(type_only(driver, box, "12"), Qt.Key.Key_S, CTRL)
    driver.idle()
    assert saved_threshold(path) == 12
    QTest.keyClick(type_only(driver, box, "13"), Qt.Key.Key_P, CTRL)
    assert driver.idle().workspace.document.pins[0].setup.params.threshold == 13
    driver.window.docks.reveal(driver.window.docks.data)
    line = driver.idle().find("reading.columns", QComboBox).lineEdit()
    QTest.keyClick(type_only(driver, line, "y, x"), Qt.Key.Key_S, CTRL)
    driver.idle()
    assert read_project(path).document.setup.input.reading.columns == ("y", "x")
    QTest.keyClick(type_only(driver, box, "14"), Qt.Key.Key_5, CTRL)
    document = driver.idle().workspace.document
    assert document.lab != "lines" and document.params["lines"].threshold == 14


def test_closing_asks_about_a_value_that_has_only_been_typed(window):
    driver = window("lines")
    type_only(driver, driver.find("threshold.box"), "12")
    driver.answer(lambda box: box.button(QMessageBox.StandardButton.Cancel).click())
    driver.window.close()
    assert driver.idle().window.isVisible() and driver.params.threshold == 12


@pytest.mark.parametrize(
    ("locale", "kind", "high", "typed"),
    [
        ("en_US", "number", 1e9, {"1,000": 1000, "1,234.5": 1234.5, "1，000": 1000, "1.250": 1.25}),
        ("en_US", "number", 1e9, {"12,5": 12.5, "0,125": 0.125, "1.234,5": 1234.5, "1 000": 1000}),
        ("en_US", "number", 1e9, {"2e-3": 0.002, "50 %": 50, "5 mm": 7, "1,2,3": 7, "-": 7}),
        ("en_US", "number", 16, {"1,500": 1.5}),
        ("de_DE", "number", 1e9, {"1,250": 1.25, "1.250": 1.25, "1,000,000": 1e6}),
        ("de_DE", "integer", 1e9, {"1,000": 1000, "1.500": 1500, "1e3": 1000, "12": 12}),
    ],
)
def test_numbers_are_read_as_people_type_them(qapp, locale, kind, high, typed):
    QLocale.setDefault(QLocale(locale))
    try:
        box = NumberBox(Spec(kind, 7, "", "", low=0, high=high, unit="%"))
        for text, value in typed.items():
            box.setValue(7)
            box.lineEdit().setText(text)
            QTest.keyClick(box, Qt.Key.Key_Return)
            assert box.value() == value, text
    finally:
        QLocale.setDefault(QLocale.system())


def record(driver, path):
    menu = driver.window.menus.actions["export"].menu()
    menu.aboutToShow.emit()
    driver.answer_file(path)
    next(action for action in menu.actions() if "GIF" in action.text()).trigger()


def test_quitting_waits_for_a_gif(window, tmp_path):
    driver = window("lines").type("iterations", 6)
    driver.workspace.history.mark_saved(driver.workspace.history.work)
    frames = driver.window.picture.timeline.count
    record(driver, tmp_path / "a.gif")
    driver.window.close()
    driver.wait_until(driver.window.isHidden)
    assert Image.open(tmp_path / "a.gif").n_frames == frames


@pytest.mark.parametrize("spoil", ["lab.pca", "new"])
def test_a_gif_that_is_given_up_says_so_and_keeps_the_window(window, tmp_path, spoil):
    driver = window("lines")
    record(driver, tmp_path / "a.gif")
    driver.window.close()
    says(driver.trigger(spoil), "GIF was not written")
    QTest.qWait(120)
    assert driver.window.isVisible() and not (tmp_path / "a.gif").exists()


def test_a_file_that_changes_is_read_again_with_the_settings_kept(window, tmp_path):
    table = write_line(tmp_path / "a.csv", 2)
    driver = window("lines", table).type("threshold", 3).trigger("pin").type("threshold", 4)
    write_line(table, -5)
    assert says(driver, "read again").result.values["slope"] == pytest.approx(-5)
    assert driver.params.threshold == 4
    assert driver.trigger("undo").result.values["slope"] == pytest.approx(-5)
    driver.click("banner.dismiss").click("pin.restore")
    assert says(driver, "read again").result.values["slope"] == pytest.approx(-5)

    table.write_text("")
    assert says(driver, "old contents").result.values["slope"] == pytest.approx(-5)
    driver.click("banner.dismiss")
    table.unlink()
    says(driver, "no longer there")
    write_line(table, 7)
    assert says(driver, "read again").result.values["slope"] == pytest.approx(7)
    assert not driver.click("banner.dismiss").window.banner.isVisible()
