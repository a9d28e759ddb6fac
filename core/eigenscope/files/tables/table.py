"""Tables from text, workbooks and the clipboard, and tables written as CSV."""

import csv
import io
import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.errors import InputError
from eigenscope.files.atomic import atomic_write
from eigenscope.files.kinds import WORKBOOK_SUFFIXES, PathLike
from eigenscope.files.reading import (
    BLOCK_BYTES,
    LONG_TEXT_BYTES,
    open_text,
    reading,
    report,
    report_writing,
    require_memory,
)
from eigenscope.files.tables.columns import Columns, find_columns
from eigenscope.files.tables.dates import Times
from eigenscope.files.tables.layout import (
    SEPARATORS,
    Layout,
    Row,
    find_schema,
    find_separator,
    is_bracketed,
    is_comment,
    is_identifier,
    misshapen,
    split_rows,
    without_brackets,
)
from eigenscope.files.tables.rows import RowCollector
from eigenscope.files.tables.spelling import find_decimal, has_digit, resembles_number
from eigenscope.text import tr

_HEAD_BLOCKS = 8
_SAMPLE_ROWS = 300
_SAMPLE_CELLS = 20_000
_BLOCK_CELLS = 50_000

TableColumns = Mapping[str, Sequence[Any] | Array]


@dataclass(frozen=True, eq=False)
class Table:
    """The numeric columns of a table, and its text columns as labels."""

    values: Floats  # (n, d); empty cells are NaN
    names: list[str]
    labels: Mapping[str, Array] = field(default_factory=dict)  # each (n,) of str
    notes: tuple[str, ...] = ()
    layout: Layout | None = None

    def by_name(self) -> dict[str, Floats]:
        """The numeric columns."""
        return dict(zip(self.names, self.values.T, strict=True))

    @cached_property
    def times(self) -> Mapping[str, Array]:
        """The labels that are dates (datetime64), or times of day or durations (timedelta64)."""
        return Times(self.labels)

    @property
    def time_names(self) -> list[str]:
        return list(self.times)


def read_table(
    path: PathLike,
    columns: Columns | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Table:
    """Read delimited text or a workbook. Options left as None are worked out from the file.

    `columns` keeps only these numeric columns, in this order: names, or positions from 0 among the
    numeric columns. `separator` is one character, or "tab", "space", "comma" or "semicolon".
    `sheet` is a name or a position from 0; by default, the first sheet with numbers.
    """
    path = Path(path)
    with reading(path):
        return _choose(*collect(path, separator, decimal, encoding, sheet), columns)


def parse_table(
    text: str,
    columns: Columns | None = None,
    separator: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Like `read_table`, for text from the clipboard.

    >>> parse_table("x;y\\n1,5;2\\n3;4,25").values.tolist()
    [[1.5, 2.0], [3.0, 4.25]]
    """
    stream = io.StringIO(text, newline=None)
    return _choose(_collect_text(stream, separator, decimal, len(text)), {}, columns)


def collect(
    path: Path,
    separator: str | None,
    decimal: str | None,
    encoding: str | None,
    sheet: str | int | None,
) -> tuple[RowCollector, dict[str, Any]]:
    """A file's rows, and the part of its `Layout` that they do not show."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from eigenscope.files.tables.workbook import read_sheet

        rows, decimal, name, names = read_sheet(path, sheet, _as_decimal(decimal))
        collector = _start(rows, None, decimal)
        rows = [row for row in rows if row[0] >= collector.schema.first_line]
        step = _BLOCK_CELLS // len(collector.schema.names) + 1
        for start in range(0, len(rows), step):
            report(start / len(rows))
            collector.add_rows(rows[start : start + step])
        collector.drop_totals()
        return collector, {"sheet": name, "sheets": names}
    require_memory(path.stat().st_size // 2)
    with open_text(path, encoding) as stream:
        collector = _collect_text(stream, separator, decimal, path.stat().st_size)
        return collector, {"encoding": stream.encoding}


def _collect_text(
    stream: IO[str], separator: str | None, decimal: str | None, size: int
) -> RowCollector:
    """`size` is about how many characters there are."""
    blocks = _blocks(stream)
    head = _head(blocks)
    if sum("\0" in line.strip("\0\n") for line in head[:10]) > min(len(head) // 2, 3):
        raise InputError(tr("It is not text, or its encoding must be chosen."))
    if is_bracketed(_sample(head)):
        head, blocks = list(map(without_brackets, head)), map(without_brackets, blocks)
    sample = _sample(head)
    separator = _as_separator(separator) or find_separator(sample)
    collector = _start(split_rows(head, separator), separator, _as_decimal(decimal))
    line, done, tail = collector.schema.first_line, 0, ""
    for text in chain(["".join(head[line - 1 :])], blocks):
        report(min(done / size, 1))
        collector.add_text(text, line, size > LONG_TEXT_BYTES)
        line, done, tail = line + text.count("\n"), done + len(text), text
    if not tail.endswith("\n") and len(last := tail.rsplit("\n", 3)[-3:]) == 3:
        _refuse_cut_row(list(split_rows(last, separator, line - 2)), collector)
    collector.drop_totals()
    return collector


def _head(blocks: Iterator[str]) -> list[str]:
    """The first lines: a block of them, or as many blocks as it takes to reach some numbers."""
    head: list[str] = []
    found = 0
    for text in islice(blocks, _HEAD_BLOCKS):
        head += (lines := io.StringIO(text).readlines())
        found += sum(map(has_digit, _sample(lines)))
        if found > 5:
            break
    return head


def _sample(lines: list[str]) -> list[str]:
    """The first lines with digits, after a few of the titles and names above them."""
    filled = (line for line in lines if line.strip() and not is_comment(line))
    titles: deque[str] = deque(maxlen=5)
    for line in filled:
        titles.append(line)
        if has_digit(line) or line.startswith(("sep=", '"sep=')):
            break
    return [*titles, *islice(filled, _SAMPLE_ROWS)]


def _blocks(stream: IO[str]) -> Iterator[str]:
    """Whole lines, never ending inside a quoted cell."""
    while text := stream.read(BLOCK_BYTES):
        text += "".join(islice(stream, 5))  # so that even a very wide table shows a few rows
        if '"' in text and text.count('"') % 2:
            for _ in range(100):
                text += (line := stream.readline())
                if line.count('"') % 2:
                    break
        yield text


def _refuse_cut_row(rows: list[Row], collector: RowCollector) -> None:
    """A last row of numbers that is short and has no line end is the mark of a cut file."""
    widths = [len(cells) for _, cells in rows]
    short = len(rows) == 3 and widths[0] == widths[1] > collector.numeric[-1] >= widths[2]
    if short and collector.last_line == rows[2][0]:
        raise misshapen(rows[2][0], widths[2], widths[1])


def _start(rows: Iterable[Row], separator: str | None, decimal: str | None) -> RowCollector:
    sample: list[Row] = []
    count = cells = 0
    for row in rows:
        sample.append(row)
        if not is_comment(row[1][0]) and any(map(has_digit, row[1])):
            count, cells = count + 1, cells + len(row[1])
        if count >= _SAMPLE_ROWS or (cells > _SAMPLE_CELLS and count >= 6):
            break
    collector = RowCollector(find_schema(sample, separator), separator, decimal)
    data = [row for row in sample if row[0] >= collector.schema.first_line]
    collector.decimal = decimal or find_decimal(collector.numeric_cells(data), separator)
    return collector


def _as_separator(separator: str | None) -> str | None:
    separator = {**SEPARATORS, "\\t": "\t"}.get(str(separator).lower(), separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(tr("The separator must be one character, not “{text}”.", text=separator))
    return separator


def _as_decimal(decimal: str | None) -> str | None:
    if decimal not in (None, ".", ","):
        raise InputError(tr("The decimal mark must be . or , and not “{text}”.", text=decimal))
    return decimal


def finish(collector: RowCollector, source: dict[str, Any], needed: set[str] | None) -> Table:
    """The table of every numeric column."""
    values, names, labels = collector.finish(needed)
    if not values.size:
        raise InputError(tr("It holds no rows of numbers."))
    layout = Layout(
        collector.separator,
        collector.decimal or ".",
        bool(collector.schema.header),
        collector.skipped,
        tuple(names),
        tuple(names),
        **source,
    )
    notes = []
    if layout.skipped:
        notes.append(tr("Rows of titles, comments or totals skipped: {n}.", n=layout.skipped))
    if layout.header and all(name.isdecimal() for name in collector.schema.header):
        notes.append(tr("The first row of numbers is taken as the names of the columns."))
    if "\ufffd" in "".join(chain(names, labels, *(texts[:1000] for texts in labels.values()))):
        notes.append(tr("Some text is unreadable. Choose the file's encoding."))
    for name, texts in islice(labels.items(), 20):
        spoilt = [text for text in texts[:20].tolist() if resembles_number(text)]
        if 2 * len(spoilt) > len(texts[:20]) and not is_identifier(name):
            note = tr(
                "Column {name} is read as text: it holds “{text}”.", name=name, text=spoilt[0][:60]
            )
            notes.append(note)
    return Table(values, names, labels, tuple(notes), layout)


def _choose(collector: RowCollector, source: dict[str, Any], columns: Columns | None) -> Table:
    if columns is None:
        return finish(collector, source, None)
    names = list(collector.numeric_columns())
    wanted = [names[index] for index in find_columns(names, columns)]
    table = finish(collector, source, set(wanted))
    assert table.layout is not None
    values = table.values.take(find_columns(table.names, wanted), axis=1)
    return replace(
        table, values=values, names=wanted, layout=replace(table.layout, chosen=(*wanted,))
    )


def write_table(path: PathLike, columns: TableColumns) -> None:
    """Write columns of equal length as CSV, or with tabs for .tsv.

    Numbers read back exactly, NaN and None become empty cells, and text never becomes a formula.
    """
    delimiter = "\t" if Path(path).suffix.lower() in (".tsv", ".tab") else ","
    texts = [v for v in columns.values() if getattr(v, "dtype", np.dtype("O")).kind not in "biuf"]
    # Excel needs the byte-order mark to see UTF-8; other programs trip over it, so ASCII has none.
    plain = all(str(cell).isascii() for cell in chain(columns, *texts))
    encoding = "ascii" if plain else "utf-8-sig"
    with (
        atomic_write(path) as temporary,
        temporary.open("w", encoding=encoding, errors="replace", newline="") as stream,
    ):
        _write_rows(csv.writer(stream, delimiter=delimiter), columns)


def table_text(columns: TableColumns) -> str:
    """The cells that `write_table` writes, between tabs, for the clipboard."""
    stream = io.StringIO(newline=None)
    _write_rows(csv.writer(stream, delimiter="\t"), columns)
    return stream.getvalue()


def _write_rows(writer: Any, columns: TableColumns) -> None:
    counts = {len(values) for values in columns.values()}
    if len(counts) > 1:
        raise InputError(tr("The columns must be of equal length."))
    count, step = max(counts, default=0), _BLOCK_CELLS // (len(columns) or 1) + 1
    writer.writerow(_cell(str(name)) for name in columns)
    for start in range(0, count, step):
        report_writing(start / count)
        block = (_cells(values[start : start + step]) for values in columns.values())
        writer.writerows(zip(*block, strict=True))


def _cells(values: Sequence[Any] | Array) -> list[Any]:
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf" and not np.isnan(values).any():
        return values.tolist()
    return [_cell(value) for value in values]


def _cell(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, int | float):
        return value + 0 if isinstance(value, bool) else value
    text = str(value)
    return "'" + text if text.lstrip()[:1] in tuple("=+-@") or text[:1] in ("\t", "\r") else text
