"""Blocks of named columns, which several formats read and write."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import IO, Any

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud, split_columns
from eigenscope.files.reading import (
    BLOCK_BYTES,
    bytes_left,
    report_position,
    report_writing,
    require_memory,
    require_records,
)
from eigenscope.text import tr

BLOCK_LINES = 1 << 14
_SCALAR = "scalar_"
_CLAIMED = {
    "red": "r(?=ed)|g(?=reen)|b(?=lue)",
    "alpha": "a(?=lpha)",
    "nx": "n(?=[xyz]|orm.*[xyz])",
}


def make_cloud(points: Floats, fields: Mapping[str, Array], **extras: Any) -> Cloud:
    """A cloud from a reader's own arrays. Infinite points become NaN, to be dropped with those."""
    points[np.isinf(points)] = np.nan
    return Cloud(points, fields, **extras)


def mark_no_returns(points: Floats) -> None:
    """In a grid of rays, those that met nothing are stored at the scanner itself."""
    rows = np.flatnonzero(points[:, 2] == 0)
    rows = rows[~points[rows].any(axis=1)]
    if len(rows) > 1:  # one alone may be the corner of a model
        points[rows] = np.nan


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


def narrow(values: Array, dtype: Any) -> Array:
    """`values` as `dtype` if that changes none of them."""
    with np.errstate(invalid="ignore", over="ignore"):
        narrowed = values.astype(dtype)
        return narrowed if np.array_equal(narrowed, values, equal_nan=True) else values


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


def one_word(name: str) -> str:
    return re.sub(r"[\s\0#]+", "_", name) or "field"


def scalar_names(names: Iterable[str], present: Container[str]) -> list[str]:
    """Fields' names as CloudCompare needs them, beside the colours and normals that are `present`.

    It loads only what is called a scalar. With no colours it takes any name with "red" in it for
    one, so such words are broken: measured becomes scalar_measur~ed.
    """
    claimed = "|".join(
        [words for name, words in _CLAIMED.items() if name not in present] or ["(?!)"]
    )
    words = (one_word(name).removeprefix(_SCALAR) for name in names)
    return [_SCALAR + re.sub(claimed, r"\g<0>~", word, flags=re.IGNORECASE) for word in words]


def own_name(stored: str) -> str:
    return stored.removeprefix(_SCALAR).replace("~", "") if stored.startswith(_SCALAR) else stored


def no_position_note(count: int) -> str:
    return tr("Points with no position left out: {count:,}.", count=count)
