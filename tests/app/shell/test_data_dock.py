import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from eigenscope.workflow.project import Project, read_project, save_project
from files.specimens import COLORS, POINTS, make, rows


def choose(driver, option, text):
    docks = driver.idle().window.docks
    docks.reveal(docks.data)
    box = driver.idle().find(f"reading.{option}", QComboBox)
    box.setEditText(text)
    QTest.keyClick(box.lineEdit(), Qt.Key.Key_Return)
    return driver.idle().result.description


def test_an_ambiguous_table_opens_once_its_decimal_mark_is_chosen(window, tmp_path):
    (tmp_path / "a.csv").write_text("x;y\n1.234;5\n800;6\n2.500;8\n")
    driver = window("pca", tmp_path / "a.csv")
    assert "decimal mark" in driver.window.banner.label.text()
    assert [row[0] for row in choose(driver, "decimal", ",").head.rows] == [1234, 800, 2500]


@pytest.mark.parametrize("text", ["2e3", "2,000"])
def test_points_are_drawn_on_a_mesh(window, tmp_path, text):
    driver = window("simplify", make(tmp_path, "mesh.obj"))
    assert ("Points", "2,000") in choose(driver, "mesh_points", text).facts


def test_a_scan_whose_columns_are_in_doubt_opens_once_they_are_chosen(window, tmp_path):
    (tmp_path / "a.csv").write_text(rows(COLORS[:, :2], POINTS, separator=","))
    driver = window("simplify", tmp_path / "a.csv")
    assert "Which columns" in driver.window.banner.label.text()
    assert driver.find("reading.columns", QComboBox).isVisible()
    description = choose(driver, "columns", "col3, col4, col5")
    assert description.head.rows[0][:3] == tuple(POINTS[0])
    assert description.notes == ("x, y and z are the columns col3, col4, col5.",)


def test_the_header_and_the_rows_to_skip_are_chosen_and_saved(window, tmp_path):
    (tmp_path / "a.csv").write_text("9,9,9\n400,410,420\n5,1,2\n4,4,1\n7,2,8\n")
    driver = window("pca", tmp_path / "a.csv")
    assert len(choose(driver, "skip_rows", "1").head.rows) == 4
    assert choose(driver, "header", "yes").head.columns[0].key == "400"
    save_project(tmp_path / "a.eigenscope", Project(driver.window.workspace.document))
    reading = read_project(tmp_path / "a.eigenscope").document.setup.input.reading
    assert reading.given() == {"header": True, "skip_rows": 1}
