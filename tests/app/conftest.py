import logging

import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication

from eigenscope_app.opengl import prepare_surface_format

prepare_surface_format()
QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Keeps settings and recovery files out of the real home folder."""
    folder = tmp_path / "home"
    folder.mkdir()
    for variable in "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME":
        monkeypatch.setenv(variable, str(folder))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    return folder


@pytest.fixture
def window(qapp, qtbot, home, caplog):
    """`window(lab, *paths)` opens the real window and returns its idle `Driver`.

    An exception in a slot or in a worker fails the test.
    """
    from driver import Driver

    qapp.setOrganizationName("eigenscope-tests")
    drivers = []

    def start(lab=None, *paths, size=(1280, 720)):
        drivers.append(Driver(lab, paths, size))
        return drivers[-1].idle()

    yield start
    for driver in drivers:
        driver.close()
    faults = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert not faults, faults[0].exc_info
