import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from files.specimens import make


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
