"""Driving the real window with real events, for tests, benchmarks and screenshots."""

import os
import tempfile
import time
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QSettings, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDoubleSpinBox,
    QFileDialog,
    QLineEdit,
    QSlider,
    QWidget,
)

from eigenscope_app.language import install_language
from eigenscope_app.opengl import prepare_surface_format

LEFT = Qt.MouseButton.LeftButton


def keep_settings_in(folder, set_variable=os.environ.__setitem__):
    """Keep settings and recovery files out of the real home folder."""
    for variable in "XDG_CONFIG_HOME", "XDG_DATA_HOME":
        set_variable(variable, str(folder))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))


@contextmanager
def application(**settings):
    """For scripts; tests have the fixture `window`."""
    with tempfile.TemporaryDirectory() as home:
        prepare_surface_format()
        app = QApplication([])
        app.setOrganizationName("eigenscope-tests")
        keep_settings_in(home)
        for key, value in ({"language": "en"} | settings).items():
            QSettings().setValue(key, value)
        install_language(app)
        yield app


class Driver:
    def __init__(self, lab=None, paths=(), size=(1280, 720), sample=None):
        from eigenscope_app.shell.window import MainWindow  # once the language is installed

        self.window = MainWindow(lab)
        self.workspace = self.window.workspace
        self.window.resize(*size)
        self.window.docks.reset()
        if sample:
            self.workspace.open_sample(sample)
        self.window.start(paths, force_lab=lab is not None)
        QTest.qWaitForWindowExposed(self.window)
        self.window.activateWindow()

    @property
    def view(self):
        return self.window.picture.view

    @property
    def result(self):
        return self.workspace.result

    @property
    def params(self):
        return self.workspace.setup.params

    def busy(self):
        drawing = (getattr(w, "busy", False) for w in self.window.picture.findChildren(QWidget))
        return self.workspace.workers.busy() or any(each is True for each in drawing)

    def wait_until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while True:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if condition():
                return self
            assert time.monotonic() < deadline, "the window never got there"
            time.sleep(0.001)

    def idle(self):
        """Wait until nothing is computing or drawing."""
        for _ in range(3):
            self.wait_until(lambda: not self.busy())
        return self

    def find(self, name, kind=QWidget):
        """The widget of that object name; one in sight if there are several."""
        found = self.window.findChildren(kind, name)
        assert found, f"no {kind.__name__} is called {name}"
        return max(found, key=lambda each: isinstance(each, QWidget) and each.isVisible())

    def click(self, name):
        QTest.mouseClick(self.find(name), LEFT)
        return self.idle()

    def trigger(self, name):
        self.find(name, QAction).trigger()
        return self.idle()

    def choose(self, name, value):
        box = self.find(name, QComboBox)
        index = box.findData(value)
        assert index >= 0, f"{name} does not offer {value!r}"
        box.setCurrentIndex(index)
        box.activated.emit(index)
        return self.idle()

    def type(self, name, text):
        """Type into a parameter's number box."""
        box = self.find(f"{name}.box", QDoubleSpinBox)
        box.selectAll()
        QTest.keyClicks(box, str(text))
        QTest.keyClick(box, Qt.Key.Key_Return)
        return self.idle()

    def drag(self, name, *shares, pause=False):
        """Drag a slider through these shares of its length; `pause` waits at each."""
        slider = self.find(name, QSlider)
        points = [self.slider_point(slider, share) for share in shares]
        QTest.mousePress(slider, LEFT, pos=points[0])
        for point in points:
            QTest.mouseMove(slider, point)
            if pause:
                self.idle()
        QTest.mouseRelease(slider, LEFT, pos=points[-1])
        return self.idle()

    @staticmethod
    def slider_point(slider: QObject, share):
        return QPoint(round(8 + share * (slider.width() - 16)), slider.height() // 2)

    def open(self, *paths):
        self.window.opening.open(list(paths))
        return self.idle()

    def answer(self, act):
        """Do `act(dialog)` to the next modal dialog, once it is up."""

        def attempt():
            dialog = QApplication.activeModalWidget()
            if dialog is None or dialog.property("answered"):
                QTimer.singleShot(5, attempt)
            else:
                dialog.setProperty("answered", True)
                act(dialog)

        QTimer.singleShot(0, attempt)

    def answer_file(self, path):
        def type_path(dialog):
            if not isinstance(dialog, QFileDialog):
                dialog.accept()
                self.answer(type_path)
                return
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()

        self.answer(type_path)

    def screenshot(self, path):
        self.idle().window.grab().save(str(path))

    def close(self):
        self.workspace.history.mark_saved(self.workspace.history.work)
        self.window.close()
        self.window.shut_down()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
