"""Starting the application and showing the window."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSocketNotifier, Qt
from PySide6.QtWidgets import QApplication

from eigenscope.errors import InputError
from eigenscope_app.language import install_language
from eigenscope_app.opengl import prepare_surface_format


def launch(lab: str | None, paths: Sequence[Path]) -> int:
    app = _application()
    install_language(app)

    from eigenscope_app.shell.faults import report_exceptions
    from eigenscope_app.shell.warm_up import WarmUp
    from eigenscope_app.shell.window import MainWindow

    window = MainWindow(lab)
    report_exceptions(window.banner)
    window.start(paths, force_lab=lab is not None)
    # What start-up has made stays for good, so the collector need never look at it.
    window.workspace.computed.connect(gc.freeze, Qt.ConnectionType.SingleShotConnection)
    _on_termination(app, window.abandon)
    warm_up = WarmUp(window.workspace)
    code = app.exec()
    warm_up.stop()
    window.shut_down()
    return code


def _application() -> QApplication:
    # Qt aborts when it finds no display. Falling back to offscreen leaves room for a message.
    guarded = sys.platform not in ("win32", "darwin") and not os.environ.get("QT_QPA_PLATFORM")
    if guarded:
        wayland = "wayland;" if os.environ.get("WAYLAND_DISPLAY") else ""
        os.environ["QT_QPA_PLATFORM"] = f"{wayland}xcb;offscreen"
    os.environ["QT_API"] = "pyside6"  # for pyvistaqt, where another binding is installed too
    prepare_surface_format()
    app = QApplication(sys.argv[:1])
    if guarded and app.platformName() == "offscreen":
        raise InputError(
            "The window cannot open: there is no display, or Qt's X11 libraries are missing. "
            "'eigenscope run' works without a display."
        )
    app.setApplicationName("eigenscope")
    app.setOrganizationName("eigenscope")
    app.setDesktopFileName("eigenscope")
    return app


def _on_termination(app: QApplication, act: Callable[[], None]) -> None:
    """Python handles signals only while it runs, so a socket wakes it from Qt's idle loop."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno())
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, app)
    notifier.activated.connect(lambda: (reader.recv(64), writer))
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: act())
