"""Feeding a file's rows to a `RowCollector`: from text, a workbook or Parquet."""

import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from eigenscope.errors import InputError
from eigenscope.files.kinds import PARQUET_SUFFIX, TABLE_SUFFIXES, TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from eigenscope.files.reading import (
    BLOCK_BYTES,
    LONG_TEXT_BYTES,
    RULED_LINES,
    open_text,
    report,
    require_memory,
    require_whole_number,
)
from eigenscope.files.tables.layout import (
    Row,
    find_separator,
    is_bracketed,
    is_comment,
    misshapen,
    split_rows,
    without_brackets,
)
from eigenscope.files.tables.options import TableOptions
from eigenscope.files.tables.rows import RowCollector
from eigenscope.files.tables.schema import find_schema
from eigenscope.files.tables.spelling import find_decimal, has_digit
from eigenscope.text import tr

_HEAD_BLOCKS = 8
_SAMPLE_ROWS = 300
_SAMPLE_CELLS = 20_000
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")  # a tenth of random bytes, and none of text
BLOCK_CELLS = 50_000


def collect(path: Path, options: TableOptions) -> tuple[RowCollector, dict[str, Any]]:
    """A file's rows, and the part of its `Layout` that they do not show."""
    suffix = path.suffix.lower()
    if suffix == PARQUET_SUFFIX:
        from eigenscope.files.tables.parquet import collect_parquet

        return collect_parquet(path), {}
    if suffix in WORKBOOK_SUFFIXES:
        return _collect_sheet(path, options)
    require_memory(path.stat().st_size // 2)
    with open_text(path, options.encoding) as stream:
        return collect_text(stream, options, path.stat().st_size), {"encoding": stream.encoding}


@contextmanager
def tried_as_table(path: Path) -> Iterator[None]:
    """A file of no known suffix is tried as a table. If that fails, blame its format."""
    try:
        yield
    except InputError as error:
        if path.suffix.lower() in ("", *TEXT_SUFFIXES, *TABLE_SUFFIXES):
            raise
        unknown = tr("“{suffix}” is an unknown format.", suffix=path.suffix)
        tried = (
            [] if isinstance(error, _NoTextError) else [tr("Read as a table: {cause}", cause=error)]
        )
        raise InputError(" ".join([unknown, *tried])) from error


class _NoTextError(InputError):
    pass


def _collect_sheet(path: Path, options: TableOptions) -> tuple[RowCollector, dict[str, Any]]:
    from eigenscope.files.tables.workbook import read_sheet

    rows, decimal, name, names = read_sheet(path, options.sheet, options.decimal)
    rows = [row for row in rows if row[0] > options.skip_rows]
    collector = _start(rows, None, decimal, options.header)
    rows = [row for row in rows if row[0] >= collector.schema.first_line]
    step = BLOCK_CELLS // len(collector.schema.names) + 1
    for start in range(0, len(rows), step):
        report(start / len(rows))
        collector.add_rows(rows[start : start + step])
    collector.drop_totals()
    return collector, {"sheet": name, "sheets": names}


def collect_text(stream: IO[str], options: TableOptions, size: int) -> RowCollector:
    """`size` is about how many characters there are."""
    skipped = sum(1 for _ in islice(stream, min(options.skip_rows, size)))
    blocks = _blocks(stream)
    head = _head(blocks)
    zeros = sum("\0" in line.strip("\0\n") for line in head[:10]) > min(len(head) // 2, 3)
    if zeros or len(_CONTROL.findall("".join(head[:50])[:2000])) > 20:
        raise _NoTextError(tr("It is of an unknown format, or its encoding must be chosen."))
    if is_bracketed(_sample(head)):
        head, blocks = list(map(without_brackets, head)), map(without_brackets, blocks)
    separator = options.separator or find_separator(_sample(head))
    rows = split_rows(head, separator, skipped + 1)
    collector = _start(rows, separator, options.decimal, options.header)
    line, done, tail = collector.schema.first_line, 0, ""
    for text in chain(["".join(head[line - skipped - 1 :])], blocks):
        report(min(done / size, 1))
        collector.add_text(text, line, size > LONG_TEXT_BYTES)
        line, done, tail = line + text.count("\n"), done + len(text), text
    if not tail.endswith("\n") and len(last := tail.rsplit("\n", RULED_LINES)) >= 3:
        _refuse_cut_row(list(split_rows(last[-3:], separator, line - 2)), collector)
        require_whole_number(last, line)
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


def _start(
    rows: Iterable[Row], separator: str | None, decimal: str | None, header: bool | None
) -> RowCollector:
    sample: list[Row] = []
    count = cells = 0
    for row in rows:
        sample.append(row)
        if not is_comment(row[1][0]) and any(map(has_digit, row[1])):
            count, cells = count + 1, cells + len(row[1])
        if count >= _SAMPLE_ROWS or (cells > _SAMPLE_CELLS and count >= 6):
            break
    collector = RowCollector(find_schema(sample, separator, header), separator, decimal)
    data = [row for row in sample if row[0] >= collector.schema.first_line]
    collector.decimal = decimal or find_decimal(collector.numeric_cells(data), separator)
    return collector
