"""The Export menu: figures, animations, data, and the script that reproduces a result."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QSize
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QMenu, QSpinBox, QWidget

from eigenscope.text import tr
from eigenscope.workflow.output import listing_export, result_exports
from eigenscope.workflow.result import Export
from eigenscope.workflow.script import python_script
from eigenscope_app import figure_export
from eigenscope_app.folders import ask_to_save
from eigenscope_app.shell.actions.animation import Recorder, save_gif
from eigenscope_app.shell.docks.arrangement import Docks
from eigenscope_app.shell.picture import Picture
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.naming import named

_LARGEST_SIDE = 8000
_FORMATS_NAMED = 3


class Exporting:
    def __init__(
        self, workspace: Workspace, picture: Picture, docks: Docks, tell: Callable[[str], None]
    ) -> None:
        self._workspace, self._picture, self._docks, self._tell = workspace, picture, docks, tell

    def fill(self, menu: QMenu, fixed: int) -> None:
        """After the `fixed` first actions, list what can be written just now."""
        for action in menu.actions()[fixed:]:
            menu.removeAction(action)
            action.deleteLater()

        def add(label: str, act: Callable[[], object], formats: str = "") -> None:
            menu.addAction(f"{label.replace('&', '&&')}…\t{formats}", act)

        def add_export(export: Export, on_ui_thread: bool = False) -> None:
            formats = ", ".join(suffix[1:].upper() for suffix in export.suffixes[:_FORMATS_NAMED])
            formats += "…" * (len(export.suffixes) > _FORMATS_NAMED)
            add(export.label, partial(self._ask, export, on_ui_thread), formats)

        result, docks = self._workspace.final, self._docks
        for title, widget in docks.figure_widgets().items():
            add(tr("Figure: {title}", title=title), partial(self.figure, widget))
        if result is not None and self._picture.timeline is not None:
            add(tr("Timeline as GIF"), self.animation)
        menu.addSeparator()
        if result is not None:
            for export in self._picture.view.exports(result):
                add_export(export, on_ui_thread=True)
            for export in result_exports(self._workspace.setup, result):
                add_export(export)
        for panel in docks.sweep, docks.study, docks.compare:
            for listing in panel.listings() if panel.isVisible() else ():
                add_export(listing_export(listing))

    def figure(self, widget: QWidget | None = None) -> None:
        widget = widget or self._picture.view
        if size := _ask_for_size(widget):
            write = partial(figure_export.save_figure, widget, size)
            self._ask(
                Export("figure", tr("Figure"), figure_export.SUFFIXES, write), on_ui_thread=True
            )

    def copy_figure(self) -> None:
        view = self._picture.view
        QGuiApplication.clipboard().setImage(figure_export.figure_image(view, view.size() * 2))
        self._tell(tr("The figure is on the clipboard."))

    def copy_python(self) -> None:
        result = self._workspace.result
        script = python_script(self._workspace.setup, result.unused if result else frozenset())
        QGuiApplication.clipboard().setText(script)
        self._tell(tr("The script is on the clipboard."))

    def animation(self) -> None:
        timeline = self._picture.timeline
        path = self._ask_for_path("timeline", tr("Timeline as GIF"), (".gif",))
        if timeline is not None and path is not None:
            self._tell(tr("Recording the timeline…"))
            Recorder(
                self._workspace,
                self._picture.view,
                timeline,
                lambda frames: self._write(partial(save_gif, frames), path),
            )

    def _ask(self, export: Export, on_ui_thread: bool = False) -> None:
        path = self._ask_for_path(export.key, export.label, export.suffixes)
        if path is not None and on_ui_thread:
            export.write(path)
            self._tell(tr("Saved {path}", path=path))
        elif path is not None:
            self._write(export.write, path)

    def _ask_for_path(self, key: str, title: str, suffixes: tuple[str, ...]) -> Path | None:
        setup = self._workspace.setup
        name = setup.input.files[0].path.stem if setup.input.files else setup.lab
        return ask_to_save(self._picture, title, f"{name}-{key}", suffixes)

    def _write(self, write: Callable[[Path], object], path: Path) -> None:
        self._workspace.workers.start(
            f"export.{path}.",
            tr("Exporting"),
            lambda: write(path),
            lambda _: self._tell(tr("Saved {path}", path=path)),
        )


def _ask_for_size(widget: QWidget) -> QSize | None:
    dialog = named("figure.size", QDialog(widget.window()))
    dialog.setWindowTitle(tr("Figure"))
    form = QFormLayout(dialog)
    width = int(str(QSettings().value("figure_width", 2000)))
    sides = {tr("Width"): width, tr("Height"): round(width * widget.height() / widget.width())}
    boxes = []
    for label, pixels in sides.items():
        boxes.append(QSpinBox(minimum=200, maximum=_LARGEST_SIDE, value=pixels, suffix=" px"))
        boxes[-1].setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        form.addRow(label, boxes[-1])
    standard = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)
    size = QSize(boxes[0].value(), boxes[1].value()) if dialog.exec() else None
    if size is not None:
        QSettings().setValue("figure_width", size.width())
    dialog.deleteLater()
    return size
