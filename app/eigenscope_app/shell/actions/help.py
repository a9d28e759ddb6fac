"""The About box and the sheet of shortcuts."""

import html
from importlib.metadata import version

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QTextBrowser, QVBoxLayout, QWidget

from eigenscope.text import tr
from eigenscope_app.widgets.naming import named
from eigenscope_resources import SAMPLES


def show_about(window: QWidget) -> None:
    credits = (SAMPLES / "CREDITS.md").read_text(encoding="utf-8")
    summary = tr(
        "A workbench for RANSAC and PCA, under the MIT licence. It uses Qt under the LGPL."
    )
    text = f"# Eigenscope {version('eigenscope')}\n\n{summary}\n\n{credits}"
    _sheet(window, "about", tr("About Eigenscope"), 760).setMarkdown(text)


def show_shortcuts(window: QWidget) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    rows = (
        f"<tr><td><b>{html.escape(action.shortcut().toString(native))}</b></td>"
        f"<td>{html.escape(action.text().replace('&', '').rstrip('…'))}</td></tr>"
        for action in window.findChildren(QAction)
        if not action.shortcut().isEmpty()
    )
    table = f"<table cellpadding='3'>{''.join(rows)}</table>"
    _sheet(window, "shortcuts", tr("Keyboard Shortcuts"), 420).setHtml(table)


def _sheet(window: QWidget, name: str, title: str, width: int) -> QTextBrowser:
    dialog = window.findChild(QDialog, name) or named(name, QDialog(window))
    if (browser := dialog.findChild(QTextBrowser)) is None:
        browser = QTextBrowser()
        browser.setFrameShape(QTextBrowser.Shape.NoFrame)
        browser.document().setDocumentMargin(16)
        column = QVBoxLayout(dialog)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(browser)
        dialog.setWindowTitle(title)
        dialog.resize(width, 560)
    dialog.show()
    dialog.raise_()
    return browser
