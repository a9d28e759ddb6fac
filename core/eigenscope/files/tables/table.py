"""Tables from text, workbooks and the clipboard, and tables written as CSV."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.display import Displayed, Grid
from eigenscope.errors import InputError
from eigenscope.files.atomic import atomic_write
from eigenscope.files.kinds import PathLike
from eigenscope.files.reading import reading, report_writing
from eigenscope.files.tables.collecting import BLOCK_CELLS, collect, collect_text, tried_as_table
from eigenscope.files.tables.columns import Columns, find_columns
from eigenscope.files.tables.dates import Times
from eigenscope.files.tables.layout import Layout, is_identifier
from eigenscope.files.tables.options import TableOptions
from eigenscope.files.tables.rows import RowCollector
from eigenscope.files.tables.spelling import resembles_number
from eigenscope.text import tr

TableColumns = Mapping[str, Sequence[Any] | Array]


@dataclass(frozen=True, eq=False)
class Table(Displayed):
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

    def _grids(self) -> list[Grid]:
        columns = {**self.labels, **self.by_name()}
        return [
            Grid(
                tr("First rows"), [*columns], zip(*columns.values(), strict=True), len(self.values)
            )
        ]


def read_table(
    path: PathLike,
    columns: Columns | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    skip_rows: int = 0,
) -> Table:
    """Read text, a workbook or Parquet. Options left as None are worked out from the file.

    `columns` keeps only these numeric columns, in this order: names, or positions from 0 among the
    numeric columns. `separator` is one character, or "tab", "space", "comma" or "semicolon".
    `sheet` is a name or a position from 0; by default, the first sheet with numbers.
    `header` says whether the first row names the columns, once `skip_rows` lines are passed over.
    """
    path = Path(path)
    with reading(path):
        options = TableOptions(separator, decimal, encoding, sheet, header, skip_rows)
        with tried_as_table(path):
            return _choose(*collect(path, options), columns)


def parse_table(
    text: str,
    columns: Columns | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int = 0,
) -> Table:
    """Like `read_table`, for text from the clipboard.

    >>> parse_table("x;y\\n1,5;2\\n3;4,25").values.tolist()
    [[1.5, 2.0], [3.0, 4.25]]
    """
    stream = io.StringIO(text, newline=None)
    options = TableOptions(separator, decimal, header=header, skip_rows=skip_rows)
    return _choose(collect_text(stream, options, len(text)), {}, columns)


def finish(collector: RowCollector, source: dict[str, Any], needed: set[str] | None) -> Table:
    """The table of every numeric column."""
    values, names, labels = collector.finish(needed)
    if not values.size:
        raise InputError(tr("It holds no rows of numbers."))
    miscounted = 0 < collector.promised != collector.count  # so that number was a title
    layout = Layout(
        collector.separator,
        collector.decimal or ".",
        bool(collector.schema.header),
        collector.skipped + miscounted,
        tuple(names),
        tuple(names),
        **source,
    )
    notes = list(collector.schema.notes)
    if layout.skipped:
        notes.append(tr("Rows of titles, comments or totals skipped: {n}.", n=layout.skipped))
    if collector.summaries:
        names_of_rows = ", ".join(list(dict.fromkeys(collector.summaries))[:8])
        notes.append(tr("Rows left out for their names: {names}.", names=names_of_rows))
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
    if hasattr(columns, "isna"):  # a DataFrame
        frame: Any = columns
        columns = dict(frame.astype(object).where(frame.notna(), None).items())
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
    count, step = max(counts, default=0), BLOCK_CELLS // (len(columns) or 1) + 1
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
    return inert_text(str(value))


def inert_text(text: str) -> str:
    """`text`, in a form that no spreadsheet runs as a formula."""
    return "'" + text if text.lstrip()[:1] in tuple("=+-@") or text[:1] in ("\t", "\r") else text
