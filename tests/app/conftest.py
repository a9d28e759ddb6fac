import logging

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from driver import Driver, keep_settings_in
from eigenscope_app.opengl import prepare_surface_format

prepare_surface_format()
QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    keep_settings_in(folder, monkeypatch.setenv)
    return folder


@pytest.fixture
def window(qapp, qtbot, home, caplog):
    """`window(lab, *paths)` opens the real window and returns its idle `Driver`.

    An exception in a slot or in a worker fails the test.
    """
    qapp.setOrganizationName("eigenscope")
    qapp.setApplicationName("eigenscope")
    drivers = []

    def start(lab=None, *paths, size=(1280, 720), sample=None):
        drivers.append(Driver(lab, paths, size, sample))
        return drivers[-1].idle()

    yield start
    for driver in drivers:
        driver.close()
    faults = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert not faults, faults[0].exc_info
