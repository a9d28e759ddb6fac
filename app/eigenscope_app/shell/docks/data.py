"""The Data dock: what was understood of the input, and the options for reading it otherwise."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout

from eigenscope.errors import InputError
from eigenscope.files.kinds import PARQUET_SUFFIX, TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from eigenscope.text import tr
from eigenscope.workflow.result import Description, Note
from eigenscope.workflow.setup import UNITS, Input, ReadOptions
from eigenscope_app.shell.docks.panel import Panel
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.controls.drop_down import DropDown
from eigenscope_app.widgets.rows import fact_rows, listing_rows, note_rows, selectable_label

_ANSWERS = {tr("yes"): True, tr("no"): False}
# Option → its label and suggestions. Anything else can be typed.
_OPTIONS = {
    "unit": (tr("Unit of length"), tuple(UNITS)),
    "sheet": (tr("Sheet"), ()),
    "columns": (tr("Columns"), ()),
    "header": (tr("Header"), tuple(_ANSWERS)),
    "skip_rows": (tr("Skip rows"), ("1", "2", "3")),
    "separator": (tr("Separator"), ("comma", "semicolon", "tab", "space")),
    "decimal": (tr("Decimal mark"), (".", ",")),
    "encoding": (tr("Encoding"), ("utf-8", "utf-16", "cp1252", "gbk", "shift_jis", "cp1251")),
    "mesh_points": (tr("Points on faces"), ("10000", "60000", "200000", "1000000")),
}


class DataPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._name = selectable_label("heading")
        self.facts, self.notes, self.head = fact_rows(), note_rows(), listing_rows(8)
        self._form = QFormLayout()
        self._form.setVerticalSpacing(4)
        self._boxes: dict[str, DropDown] = {}
        for name, (label, _) in _OPTIONS.items():
            box = self._boxes[name] = DropDown(f"reading.{name}", label)
            box.setEditable(True)
            box.setInsertPolicy(DropDown.InsertPolicy.NoInsert)
            box.setToolTip(tr("Choose or type a value; empty means automatic."))
            box.activated.connect(partial(self._reread, name))
            if line := box.lineEdit():
                line.editingFinished.connect(partial(self._reread, name))
            self._form.addRow(label, box)
        for widget in self._name, self.notes, self.facts:
            self.column.addWidget(widget)
        self.column.addLayout(self._form)
        self.column.addWidget(self.head)
        self.column.addStretch(1)
        self._refused: Input | None = None  # stays in the dock, so that its options can be mended
        self._shown: tuple[Input, Description] | None = None
        workspace.refused.connect(self._keep_refused)
        workspace.changed.connect(self._forget_refused)
        workspace.opened.connect(self._forget_refused)

    @property
    def _input(self) -> Input:
        return self._refused or self.workspace.setup.input.source

    def refresh(self) -> None:
        input, result = self._input, self.workspace.result
        if self._refused:
            description = _unread(input)
        elif result is not None:
            description = result.description
        else:
            description = self._shown[1] if self._shown and self._shown[0] == input else _NOTHING
        if self._shown and self._shown[0] == input and self._shown[1] is description:
            return
        self._shown = (input, description)
        self._name.setText(input_title(self.workspace, input))
        self.facts.show_items(description.facts)
        self.notes.show_items([Note(note, "warning") for note in description.notes])
        self.head.show_items([description.head] if description.head else [])
        given = input.reading.given()
        for name, box in self._boxes.items():
            self._form.setRowVisible(box, name in description.reading or name in given)
            with QSignalBlocker(box):
                box.clear()
                box.addItems(["", *(description.sheets if name == "sheet" else _OPTIONS[name][1])])
                box.setEditText(_spelt(given.get(name, "")))
                if line := box.lineEdit():
                    line.setPlaceholderText(description.reading.get(name, ""))

    def _keep_refused(self, input: Input) -> None:
        self._refused = input if readable_otherwise(input) else None
        self.refresh()

    def _forget_refused(self) -> None:
        if self._refused:
            self._refused = None
            self.refresh()

    def _reread(self, name: str, *_: object) -> None:
        text = self._boxes[name].currentText()
        value: Any = (text if name == "separator" else text.strip()) or None
        if name == "columns" and value:
            value = tuple(part.strip() for part in text.split(","))
        elif name == "header" and value:
            value = _ANSWERS.get(value.lower())
        elif name in ("mesh_points", "skip_rows") and value:
            value = _count(text)
        try:
            reading: ReadOptions = replace(self._input.reading, **{name: value})
        except InputError as error:
            self.workspace.workers.failed.emit(error)
            return
        if name == "unit" and not self._refused:  # the edits and the settings still hold
            if reading != self._input.reading:
                self.workspace.open_input(replace(self.workspace.setup.input, reading=reading))
            return
        if reading != self._input.reading:
            input = replace(self._input, reading=reading)
            same = input.paths == self.workspace.setup.input.paths
            self.workspace.open(lambda: input, self.workspace.lab.name if same else None)


_NOTHING = Description()


def _spelt(value: Any) -> str:
    if isinstance(value, bool):
        return next(word for word, answer in _ANSWERS.items() if answer is value)
    return ", ".join(value) if isinstance(value, tuple) else str(value)


def _count(text: str) -> int | None:
    """60000, 60,000, 60.000 or 6e4. Anything else means automatic."""
    from eigenscope.files.tables.spelling import parse_number

    number = max(parse_number(text, mark) or 0 for mark in ".,")
    return round(number) if 1 <= number < math.inf else None


def input_title(workspace: Workspace, input: Input) -> str:
    names = [sample.title for sample in workspace.lab.samples if sample.name == input.sample]
    return ", ".join(names + [file.path.name for file in input.files]) or tr("Pasted table")


def readable_otherwise(input: Input) -> bool:
    return bool(_unread(input).reading)


def _unread(input: Input) -> Description:
    """The options that could help with an input that failed to open."""
    suffix = input.paths[0].suffix.lower() if input.paths else ".txt"
    names: tuple[str, ...] = ()
    if suffix in WORKBOOK_SUFFIXES:
        names = ("sheet", "columns", "header", "skip_rows", "decimal")
    elif suffix in TEXT_SUFFIXES:
        names = ("columns", "header", "skip_rows", "separator", "decimal", "encoding")
    elif suffix in (PARQUET_SUFFIX, ".npy"):
        names = ("columns",)
    note = tr("This could not be read. Change an option to try again.")
    return Description(notes=(note,), reading=dict.fromkeys(names, tr("auto")))
