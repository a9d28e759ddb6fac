"""Runs of points as binary records or as lines of numbers, which several formats share."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import IO, Any

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Array, Floats, Indices
from eigenscope.errors import InputError
from eigenscope.files.cloud import Cloud, split_columns
from eigenscope.files.reading import (
    BLOCK_BYTES,
    bad_line,
    bytes_left,
    report_position,
    require_memory,
    require_records,
)
from eigenscope.text import tr

BLOCK_LINES = 1 << 14
KERNEL_BYTES = 1 << 22  # text that is long enough to be worth loading numba for


def make_cloud(points: Floats, fields: Mapping[str, Array], **extras: Any) -> Cloud:
    """A cloud from a reader's own arrays. Infinite points become NaN, to be dropped with those."""
    points[np.isinf(points)] = np.nan
    return Cloud(points, fields, **extras)


def gather(blocks: Iterable[Mapping[str, Array]], count: int) -> tuple[Floats, dict[str, Array]]:
    """Copy blocks of named columns, `count` rows in all, into points and fields."""
    points, fields, start = np.empty((0, 3)), {}, 0
    for block in blocks:
        if not start:
            axes = _axis_names(list(block))
            others = {name: values for name, values in block.items() if name not in axes}
            require_memory(count * (24 + sum(values[:1].nbytes for values in others.values())))
            points = np.empty((count, 3))
            fields = {
                name: np.empty((count, *values.shape[1:]), values.dtype.newbyteorder("="))
                for name, values in others.items()
            }
        stop = start + len(block[axes[0]])
        with np.errstate(invalid="ignore"):  # signalling NaNs
            for axis, name in enumerate(axes):
                points[start:stop, axis] = block[name]
        for name, values in fields.items():
            if not np.can_cast(block[name].dtype, values.dtype):
                fields[name] = values.astype(block[name].dtype)
            fields[name][start:stop] = block[name]
        start = stop
    require_records(start, count)
    flat = (split_columns(name, values) for name, values in fields.items())
    return points, {name: values for columns in flat for name, values in columns.items()}


def _axis_names(names: list[str]) -> list[str]:
    lowered = {name.lower(): name for name in reversed(names)}
    for axis in "xyz":
        if axis not in lowered:
            raise InputError(tr("The points have no {axis} coordinate.", axis=axis))
    return [axis if axis in names else lowered[axis] for axis in "xyz"]


def binary_blocks(stream: IO[bytes], dtype: np.dtype, count: int) -> Iterator[dict[str, Array]]:
    """`count` records of the structured `dtype`, a cache-sized block at a time."""
    require_records(bytes_left(stream) // max(dtype.itemsize, 1), count)
    step = BLOCK_BYTES // max(dtype.itemsize, 1) + 1
    for start in range(0, count, step):
        report_position(stream)
        block = np.frombuffer(stream.read(min(step, count - start) * dtype.itemsize), dtype)
        yield {name: block[name] for name in dtype.names or ()}


class Lines:
    """The lines of an open file that are neither blank nor comments, counted for messages."""

    def __init__(self, stream: IO[Any]) -> None:
        self.stream = stream
        self.number = 0

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> str:
        for raw in self.stream:
            self.number += 1
            if not self.number % BLOCK_LINES:
                report_position(self.stream)
            if line := _content(raw):
                return line
        raise StopIteration

    def take(self, count: int) -> Iterator[str]:
        """Exactly `count` lines."""
        found = 0
        for line in islice(self, count):
            found += 1
            yield line
        require_records(found, count)

    def numbers(self, count: int, width: int | None = None) -> Iterator[Floats]:
        """Blocks of rows, `count` in all, each of `width` numbers or as many as the first has."""
        found = 0
        while found < count:
            report_position(self.stream)
            lines = list(islice(self.stream, min(count - found, BLOCK_LINES)))
            if not lines:
                require_records(found, count)
            block = self._parse(lines, width)
            self.number += len(lines)
            if len(block):
                found, width = found + len(block), block.shape[1]
                yield block

    def _parse(self, lines: list[Any], width: int | None) -> Floats:
        if width and os.fstat(self.stream.fileno()).st_size > KERNEL_BYTES:
            from eigenscope.files.digits import parse_rows

            text = lines[0][:0].join(lines)
            rows = parse_rows(text if isinstance(text, bytes) else text.encode(), " ", ".", width)
            if rows is not None:
                return rows.copy()
        with suppress(ValueError):
            rows = load_text(lines, ndmin=2)
            if width in (None, rows.shape[1]):
                return rows
        found = []
        for number, line in enumerate(lines, self.number + 1):
            if text := _content(line):
                try:  # programs that follow the locale write decimal commas
                    found.append([float(word) for word in text.replace(",", ".").split()])
                except ValueError:
                    raise bad_line(number, text) from None
                width = width or len(found[0])
                if len(found[-1]) != width:
                    raise bad_line(number, text)
        return np.array(found)

    def blocks(self, dtype: np.dtype, count: int) -> Iterator[dict[str, Array]]:
        """Like `binary_blocks`. Every digit in the file is kept, whatever type was declared."""
        types = {name: dtype[name] for name in dtype.names or ()}
        width = sum(kind.itemsize // kind.base.itemsize for kind in types.values())
        for rows in self.numbers(count, width):
            block, start = {}, 0
            for name, kind in types.items():
                values = rows[:, start : start + kind.shape[0]] if kind.shape else rows[:, start]
                block[name] = narrow(values, kind.base)
                start += kind.shape[0] if kind.shape else 1
            yield block


def _content(line: str | bytes) -> str:
    text = line if isinstance(line, str) else line.decode(errors="replace")
    return text.partition("#")[0].strip(" \t\r\n\0\x1a\ufeff")


def load_text(lines: Sequence[Any], **options: Any) -> Array:
    """`numpy.loadtxt`, without its warning about blank input."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return np.loadtxt(lines, **options)


def narrow(values: Array, dtype: Any) -> Array:
    """`values` as `dtype` if that changes none of them."""
    with np.errstate(invalid="ignore", over="ignore"):
        narrowed = values.astype(dtype)
        return narrowed if np.array_equal(narrowed, values, equal_nan=True) else values


def triangulate(sizes: Any, corners: Any) -> Indices | None:
    """Fans of triangles for polygons of `sizes` corners, whose vertex numbers follow each other."""
    with np.errstate(invalid="ignore"):  # a corner that is no number ends up out of range
        sizes, corners = np.asarray(sizes, np.int64), np.asarray(corners, np.int64)
    if (sizes == 3).all():
        return corners.reshape(-1, 3) if len(sizes) else None
    fans = np.maximum(sizes - 2, 0)
    first = np.repeat(np.cumsum(sizes) - sizes, fans)
    step = np.arange(len(first)) - np.repeat(np.cumsum(fans) - fans, fans)
    return corners[np.column_stack([first, first + step + 1, first + step + 2])]


def report_writing(fraction: float) -> None:
    tasks.progress(tr("Writing the file"), fraction)


def write_records(stream: IO[bytes], columns: Mapping[str, Array]) -> None:
    """Interleave the columns as little-endian records."""
    dtype = np.dtype([(name, values.dtype.newbyteorder("<")) for name, values in columns.items()])
    count, step = len(columns["x"]), BLOCK_BYTES // dtype.itemsize + 1
    for start in range(0, count, step):
        report_writing(start / count)
        block = np.empty(min(step, count - start), dtype)
        for name, values in columns.items():
            block[name] = values[start : start + step]
        stream.write(block.tobytes())


def write_lines(stream: IO[bytes], columns: Mapping[str, Array]) -> None:
    """One spaced line for each point, with as many digits as it takes to read back exactly."""
    count, step = len(columns["x"]), BLOCK_LINES * 3 // len(columns) + 1
    for start in range(0, count, step):
        report_writing(start / count)
        words = (map(repr, values[start : start + step].tolist()) for values in columns.values())
        stream.write("\n".join(map(" ".join, zip(*words, strict=True))).encode() + b"\n")


def numeric_fields(cloud: Cloud) -> dict[str, Array]:
    """The fields that a binary format can hold, in types that all of them have."""
    fields = {}
    for name, values in cloud.fields.items():
        if values.dtype.kind == "b":
            fields[name] = values.astype(np.uint8)
        elif values.dtype.kind == "f" and values.itemsize not in (4, 8):
            fields[name] = values.astype(np.float64)
        elif values.dtype.kind in "iuf":
            fields[name] = values.astype(values.dtype.newbyteorder("="), copy=False)
    return fields


def one_word(name: str) -> str:
    return re.sub(r"[\s\0#]+", "_", name) or "field"
