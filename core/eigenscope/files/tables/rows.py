"""Collecting a table's rows into numbers and labels, once its schema is known."""

import io
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import compress

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.errors import InputError
from eigenscope.files.reading import EXACT, text_array
from eigenscope.files.tables.layout import (
    Row,
    is_comment,
    is_comment_row,
    is_identifier,
    is_unsplit_row,
    join_words,
    misshapen,
    split_rows,
)
from eigenscope.files.tables.schema import Schema
from eigenscope.files.tables.spelling import (
    UNCALCULATED,
    classify,
    find_decimal,
    has_word,
    parse_number,
    resembles_number,
    unit_of,
)
from eigenscope.files.tables.totals import is_caption, is_total, summary_rows
from eigenscope.text import tr

_MOST_PADDING = 50  # cells of the table for each that the file holds


class RowCollector:
    """Takes blocks of lines, or rows of cells, in order."""

    def __init__(self, schema: Schema, separator: str | None, decimal: str | None) -> None:
        self.schema, self.separator, self.decimal = schema, separator, decimal
        self.numeric = [index for index, is_number in enumerate(schema.numeric) if is_number]
        self.skipped = schema.skipped
        self.summaries: list[str] = []  # the names of the skipped rows that held numbers
        self.count = 0
        self.promised = schema.promised  # rows announced by lines that hold only a count
        self.last_line = 0  # of the latest row that needed a closer look
        self._values = bytearray()  # grows in place, so that nothing is held twice
        self._labels: dict[int, list[str]] = {
            index: [] for index, is_number in enumerate(schema.numeric) if not is_number
        }
        self._strays: dict[int, list[tuple[int, int, str]]] = defaultdict(list)  # row, line, text
        # Rows and digits, in blocks, of the columns whose numbers a float may have rounded.
        self._digits: dict[int, list[tuple[Array, Array]]] = defaultdict(list)
        self._units: dict[int, str] = {}  # typed beside a column's numbers
        self._wordy: Row | None = None  # a row with no number, which may only be a footer

    def add_text(self, text: str, first_line: int, is_long: bool) -> None:
        """Take whole lines. In a long file, a block with nothing odd in it is parsed at once."""
        assert self.separator is not None
        unpaired = '"' in text and text.count('"') % 2
        if is_long and not (self._wordy or unpaired) and self._add_plain(text):
            return
        rows = list(split_rows(io.StringIO(text), self.separator, first_line))
        if unpaired and rows and "\n" in rows[-1][1][-1]:
            raise InputError(tr("A quote opens on line {line} and never closes.", line=rows[-1][0]))
        self.add_rows(rows)

    def _add_plain(self, text: str) -> bool:
        from eigenscope.files.tables.plain_numbers import parse_rows, text_columns

        marks = self.separator or "", self.decimal or "."
        data = text.encode(errors="replace")
        found = parse_rows(data, *marks, self.schema.numeric)
        if found is None or any(map(is_comment, found[1].get(0, ()))):
            return False
        digits = {}
        if long := self._long_columns(found[0]):
            digits = text_columns(data, marks[0], len(self.schema.names), long)
        self.add_block(*found, digits)
        return True

    def add_block(
        self, values: Floats, labels: Mapping[int, list[str]], digits: Mapping[int, Array]
    ) -> None:
        """Take rows that are parsed already. `digits` spells the columns of very long numbers."""
        for index, column in labels.items():
            self._labels[index] += column
        self._append(values, digits)

    def _long_columns(self, values: Floats) -> list[int]:
        if (
            not values.size
            or max(np.fmax.reduce(values, None), -np.fmin.reduce(values, None)) < EXACT
        ):
            return []
        return [self.numeric[at] for at in np.flatnonzero((np.abs(values) >= EXACT).any(axis=0))]

    def add_rows(self, rows: list[Row]) -> None:
        if self.decimal is None:
            self.decimal = find_decimal(self.numeric_cells(rows), self.separator)
        width, sizes = len(self.schema.names), [len(cells) for _, cells in rows]
        if width * len(rows) > _MOST_PADDING * (sum(sizes) + 2000):
            raise misshapen(rows[sizes.index(min(sizes))][0], min(sizes), width)
        found: list[list[float | None]] = []
        kept: list[list[str]] = []
        for line, cells in rows:
            if self.separator == " " and len(cells) > width:
                cells = self._mend(cells)
            padded = cells + [""] * (width - len(cells))
            values = [parse_number(padded[index], self.decimal or ".") for index in self.numeric]
            if not self._is_data(self.count + len(found), line, cells, values):
                self.skipped += 1
                continue
            for index, value in zip(self.numeric, values, strict=True):
                if value is None:
                    self._strays[index].append((self.count + len(found), line, padded[index]))
                elif padded[index][-1:] > "9":
                    self._check_unit(line, index, padded[index])
            for index, column in self._labels.items():
                column.append(padded[index])
            found.append(values)
            kept.append(padded)
            self.last_line = line
        block = np.array(found, np.float64)
        long = self._long_columns(block)
        self._append(block, {index: np.array([row[index] for row in kept]) for index in long})

    def numeric_cells(self, rows: list[Row]) -> Iterable[tuple[int, str]]:
        numeric = self.schema.numeric
        return (pair for _, cells in rows for pair in compress(enumerate(cells), numeric))

    def _check_unit(self, line: int, index: int, cell: str) -> None:
        if (unit := unit_of(cell)) and self._units.setdefault(index, unit) != unit:
            message = tr(
                "Line {line}, column {name}: “{text}” is not in {unit}, as the rows above are."
            )
            raise InputError(
                message.format(
                    line=line, name=self.schema.names[index], text=cell, unit=self._units[index]
                )
            )

    def _mend(self, cells: list[str]) -> list[str]:
        """Drop a remark at the end of a spaced row, and rejoin labels of several words."""
        remark = next((at for at, cell in enumerate(cells) if at and is_comment(cell)), None)
        cells, last = cells[:remark], len(self.schema.names) - 1
        if len(cells) > last + 1 and list(self._labels) != [last]:
            cells = join_words(cells)
        return [*cells[:last], " ".join(cells[last:])] if last in self._labels else cells

    def _is_data(self, row: int, line: int, cells: list[str], values: list[float | None]) -> bool:
        """False for comments, totals, repeated headers and footers. Refuses a misshapen row."""
        width = len(self.schema.names)
        has_number = any(value is not None and not math.isnan(value) for value in values)
        if row == self.promised > 0 and len(cells) == 1 and cells[0].isdecimal():  # PTS's next scan
            self.promised += int(cells[0])
            return False
        if 0 in self._labels:
            if is_comment_row(cells):
                return False
        elif is_comment(cells[0]):
            return False
        elif is_total(cells[0]) or is_caption(cells[0]):
            self.summaries += [cells[0][:30]] * has_number
            return False
        texts = [cells[index] for index, v in zip(self.numeric, values, strict=True) if v is None]
        if not has_number and (texts or len(cells) < width):
            if is_unsplit_row(cells, width, len(self.numeric)):
                raise misshapen(line, 1, width)
            if cells == self.schema.header:
                return False
            if not (texts and all(map(resembles_number, texts))):
                if sum(map(bool, cells)) > 1:
                    self._wordy = self._wordy or (line, cells)
                return False
        spaced = self.separator == " "
        odd = spaced and len(cells) != width and any(map(has_word, texts))
        if odd and 2 * sum(classify(cell) == "n" for cell in cells) <= len(cells):  # a sentence
            self._wordy = self._wordy or (line, cells)
            return False
        if self._wordy:
            message = tr("Line {line} holds text among rows of numbers: “{text}”.")
            raise InputError(
                message.format(line=self._wordy[0], text=" ".join(self._wordy[1])[:60])
            )
        short = spaced and len(cells) <= self.numeric[-1]
        if short or any(cells[width:]):
            raise misshapen(line, len(cells), width)
        return True

    def _append(self, values: Floats, digits: Mapping[int, Array]) -> None:
        for index, texts in digits.items():
            self._digits[index].append((self.count + np.arange(len(values)), texts))
        if self.decimal is None and (np.floor(values) < values).any():
            self.decimal = "."
        self._values += values.tobytes()
        self.count += len(values)

    def drop_totals(self) -> None:
        """Remove the rows that sum up others, and closing notes."""
        dropped = summary_rows(self._matrix(), self._labels) if self.count else []
        if not dropped:
            return
        kept = np.ones(self.count, bool)
        kept[dropped] = False
        numbered = (row for row in dropped if np.isfinite(self._matrix()[row]).any())
        self.summaries += [
            next(c[row] for c in self._labels.values() if c[row])[:30] for row in numbered
        ]
        self._values = bytearray(self._matrix()[kept].data)
        self.count, self.skipped = self.count - len(dropped), self.skipped + len(dropped)
        for column in self._labels.values():
            column[:] = compress(column, kept)
        places = np.cumsum(kept) - 1
        for strays in self._strays.values():
            strays[:] = [(places[row], line, text) for row, line, text in strays if kept[row]]
        for blocks in self._digits.values():
            blocks[:] = [(places[rows[kept[rows]]], texts[kept[rows]]) for rows, texts in blocks]

    def exact_columns(self) -> dict[str, Array]:
        """The columns of whole numbers too long for a float: as 64-bit integers, or as text."""
        columns = {}
        for index, blocks in self._digits.items():
            column = self._matrix()[:, self.numeric.index(index)]
            long = (texts[np.abs(column[rows]) >= EXACT] for rows, texts in blocks)
            if all(np.strings.isdecimal(np.strings.lstrip(texts, "+-")).all() for texts in long):
                columns[self.schema.names[index]] = _whole_numbers(self._spelt(index))
        return columns

    def _spelt(self, index: int) -> list[str]:
        """A numeric column's cells as text, with every digit and every stray word."""
        column = self._matrix()[:, self.numeric.index(index)].tolist()
        cells = ["" if math.isnan(value) else repr(value).removesuffix(".0") for value in column]
        for rows, texts in self._digits.get(index, ()):
            for row, text in zip(rows.tolist(), texts.tolist(), strict=True):
                if abs(column[row]) >= EXACT:
                    cells[row] = text
        for row, _, text in self._strays[index]:
            cells[row] = text
        return cells

    def _matrix(self) -> Floats:
        return np.frombuffer(self._values, np.float64).reshape(self.count, len(self.numeric))

    def numeric_columns(self) -> dict[str, Floats]:
        """The columns that hold any number or formula. Text in them is NaN."""
        columns = zip(self.numeric, self._matrix().T, strict=True)
        return {
            self.schema.names[index]: column
            for index, column in columns
            if not (np.isnan(column[:1]).all() and np.isnan(column).all())
            or any(text == UNCALCULATED for *_, text in self._strays[index])
        }

    def finish(self, needed: set[str] | None) -> tuple[Floats, list[str], dict[str, Array]]:
        """Values, their names, and labels. Text in a `needed` column of numbers is refused.

        With None, every column is needed but those that name or number the rows.
        """
        values, filled = self._matrix(), self.numeric_columns()
        kept, names = [], self.schema.names
        for place, index in enumerate(self.numeric):
            column, strays = values[:, place], self._strays[index]
            if not strays:
                if needed is None and index in self._digits and is_identifier(names[index]):
                    self._labels[index] = self._spelt(index)
                elif names[index] in filled:
                    kept.append(place)
                continue
            known = column[~np.isnan(column)]
            numbering = index == 0 and len(self.numeric) > 3 and (np.diff(known) == 1).any()
            wordy = len(strays) > len(known) and classify(strays[0][2]) == "t"
            vital = not (is_identifier(names[index]) or numbering or wordy)
            if vital if needed is None else names[index] in needed:
                raise _not_a_number(strays[0][1], names[index], strays[0][2])
            self._labels[index] = self._spelt(index)
        labels = {
            names[index]: text_array(self._labels[index])
            for index in sorted(self._labels)
            if any(self._labels[index])
        }
        values = values if len(kept) == len(self.numeric) else values.take(kept, axis=1)
        return values, [names[self.numeric[place]] for place in kept], labels


def _not_a_number(line: int, name: str, text: str) -> InputError:
    place = {"line": line, "name": name, "text": text[:60]}
    if text == UNCALCULATED:
        message = tr(
            "Line {line}, column {name}: the formula has no stored value. "
            "Recalculate the workbook in a spreadsheet program, and save it."
        )
        return InputError(message.format(**place))
    if classify(text) == "n":
        message = tr("Line {line}, column {name}: “{text}” has another decimal mark.")
        return InputError(message.format(**place))
    return InputError(tr("Line {line}, column {name}: “{text}” is not a number.", **place))


def _whole_numbers(cells: list[str]) -> Array:
    for dtype in np.int64, np.uint64:
        with suppress(ValueError, OverflowError):
            return np.array(list(map(int, cells)), dtype)
    return text_array(cells)
