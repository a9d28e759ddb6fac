"""Errors reach the banner. Unexpected ones are also logged, with details to copy."""

import logging
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from PySide6.QtGui import QGuiApplication

from eigenscope.errors import EigenscopeError
from eigenscope.text import tr
from eigenscope_app.folders import data_folder
from eigenscope_app.shell.banner import Banner
from eigenscope_app.shell.workspace import explain

log = logging.getLogger("eigenscope")


def report_exceptions(banner: Banner) -> None:
    """From now on an exception in any slot leaves the window usable."""
    log.addHandler(logging.StreamHandler())
    with suppress(OSError):
        file = RotatingFileHandler(data_folder() / "errors.log", "a", 2**20, 1, "utf-8")
        file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(file)
    sys.excepthook = lambda kind, error, trace: show_error(banner, error)


def show_error(banner: Banner, error: BaseException) -> None:
    if isinstance(error, EigenscopeError | MemoryError):
        banner.say(explain(error), failure=True)
        return
    log.error("Unexpected exception", exc_info=error)
    details = "".join(traceback.format_exception(error))
    copy = {tr("Copy details"): lambda: QGuiApplication.clipboard().setText(details)}
    banner.say(explain(error), copy)
