"""Lines of spaced numbers, as the text forms of PLY, PCD, PTX and the mesh formats hold them."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np

from eigenscope.arrays import Array, Floats, Indices, Mask
from eigenscope.files.clouds.records import BLOCK_LINES, narrow
from eigenscope.files.reading import (
    EXACT,
    LONG_TEXT_BYTES,
    RULED_LINES,
    bad_line,
    report_position,
    require_memory,
    require_records,
    require_whole_number,
)

_BLANK = " \t\r\n\0\x1a\ufeff"


@contextmanager
def open_headed(path: Path, last_word: bytes) -> Iterator[IO[bytes]]:
    """Open a header of text, whose last line begins with `last_word`, and what follows it.

    A binary stream knows no line that ends in CR alone, so such a file is read from a copy.
    """
    with path.open("rb") as stream:
        if b"\r" not in stream.readline(1000).strip():
            stream.seek(0)
            yield stream
            return
    require_memory(3 * path.stat().st_size)
    data = path.read_bytes()
    header = re.match(rb"(?is).*?\r" + last_word + rb"[^\r]*\r", data)
    end = (
        header.end()
        if header and re.search(rb"(?i)(?:format|DATA) +binary", header[0])
        else len(data)
    )
    with TemporaryFile() as copy:
        copy.writelines([data[:end].replace(b"\r", b"\n"), data[end:]])
        copy.seek(0)
        yield copy


class Words:
    """The numbers on lines of any length, taken from the left of all the lines at once."""

    def __init__(self, line_numbers: Sequence[int] | Indices, lines: Sequence[str]) -> None:
        self._line_numbers, self._lines = line_numbers, lines
        # Programs that follow the locale write decimal commas.
        rows = [line.replace(",", ".").split() for line in lines]
        sizes = np.fromiter(map(len, rows), np.int64, len(rows))
        self._stops = np.cumsum(sizes)
        self._at = self._stops - sizes
        words = chain.from_iterable(rows)
        try:
            self._values = np.fromiter(map(float, words), np.float64, sizes.sum())
        except ValueError:
            self.refuse(self._stops >= sizes.sum() - sum(1 for _ in words))

    @property
    def left(self) -> Indices:
        return self._stops - self._at

    def take(self, counts: int | Array) -> Floats:
        """The next `counts` numbers of each line, end to end."""
        self.refuse(~((counts >= 0) & (counts <= self.left) & (np.floor(counts) == counts)))
        sizes = np.broadcast_to(counts, self._at.shape).astype(np.int64)
        places = np.repeat(self._at - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
        self._at = self._at + sizes
        return self._values[places]

    def refuse(self, faulty: Mask) -> None:
        if faulty.any():
            first = int(faulty.argmax())
            raise bad_line(int(self._line_numbers[first]), self._lines[first])


class NumberLines:
    """The lines of an open file that are neither blank nor comments, counted for messages."""

    def __init__(self, stream: IO[Any]) -> None:
        self.stream = stream
        self.number = 0
        self._latest: list[Any] = []  # the block of lines last read

    def __iter__(self) -> "NumberLines":
        return self

    def __next__(self) -> str:
        for raw in self.stream:
            self.number += 1
            if lines := self._contents([raw])[1]:
                return lines[0]
        raise StopIteration

    def batches(self, count: int | None = None) -> Iterator[tuple[Indices, list[str]]]:
        """Line numbers and lines: exactly `count` in all, or up to the end."""
        found = 0
        while raw := self._next_block(found, count):
            line_numbers, lines = self._contents(raw)
            found += len(lines)
            yield line_numbers, lines

    def numbers(self, count: int, width: int | None = None) -> Iterator[Floats]:
        """Blocks of rows, `count` in all, each of `width` numbers or as many as the first has."""
        found = 0
        while raw := self._next_block(found, count):
            if len(rows := self._parse(raw, width)):
                found, width = found + len(rows), rows.shape[1]
                yield rows

    def blocks(self, dtype: np.dtype, count: int) -> Iterator[dict[str, Array]]:
        """Like `binary_blocks`. Every digit in the file is kept, whatever type was declared."""
        types = {name: dtype[name] for name in dtype.names or ()}
        width = sum(kind.itemsize // kind.base.itemsize for kind in types.values())
        for rows in self.numbers(count, width):
            block, start = {}, 0
            for name, kind in types.items():
                values = rows[:, start : start + kind.shape[0]] if kind.shape else rows[:, start]
                if kind.base.kind in "iu" and (np.abs(values) >= EXACT).any():
                    values = self._every_digit(values, start, kind.base)
                block[name] = narrow(values, kind.base)
                start += kind.shape[0] if kind.shape else 1
            yield block

    def _every_digit(self, values: Floats, start: int, dtype: np.dtype) -> Array:
        """Integers of the latest block, from column `start`, that floats have rounded."""
        lines, stop = self._contents(self._latest)[1], start + values.size // len(values)
        with suppress(ValueError, OverflowError):
            exact = [list(map(int, line.split()[start:stop])) for line in lines]
            return np.array(exact, dtype).reshape(values.shape)
        return values

    def _next_block(self, found: int, count: int | None) -> list[Any]:
        report_position(self.stream)
        wanted = BLOCK_LINES if count is None else min(count - found, BLOCK_LINES)
        raw = list(islice(self.stream, wanted))
        if not raw:
            require_records(found, count or 0)
        elif not raw[-1].strip():  # or the last record would be sought one blank line at a time
            for line in islice(self.stream, BLOCK_LINES):
                raw.append(line)
                if line.strip():
                    break
        while count is None and raw and raw[-1].rstrip()[-1:] == "\\":  # OBJ carries a line on
            raw.append(next(self.stream, ""))
        self.number, self._latest = self.number + len(raw), raw
        require_whole_number(list(map(_decoded, raw[-RULED_LINES:])), self.number)
        return raw

    def _contents(self, raw: list[Any]) -> tuple[Indices, list[str]]:
        """The lines just read, less comments and blank ones, with their numbers."""
        texts = raw if isinstance(raw[0], str) else map(_decoded, raw)
        lines = [text.partition("#")[0].strip(_BLANK) for text in texts]
        filled = np.flatnonzero(list(map(bool, lines)))
        return filled + (self.number - len(raw) + 1), list(filter(None, lines))

    def _parse(self, raw: list[Any], width: int | None) -> Floats:
        if width and os.fstat(self.stream.fileno()).st_size > LONG_TEXT_BYTES:
            from eigenscope.files.tables.plain_numbers import parse_rows

            text = raw[0][:0].join(raw)
            data = text if isinstance(text, bytes) else text.encode()
            if block := parse_rows(data, " ", ".", [True] * width):
                return block[0]
        words = Words(*self._contents(raw))
        width = width or int(words.left[:1].sum()) or 1
        words.refuse(words.left != width)
        return words.take(width).reshape(-1, width)


def _decoded(line: str | bytes) -> str:
    return line if isinstance(line, str) else line.decode(errors="replace")
