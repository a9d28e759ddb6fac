"""What every reader shares: errors that name the file, size checks and progress."""

import json
import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

import numpy as np

from eigenscope.arrays import Array
from eigenscope.errors import InputError
from eigenscope.runtime import tasks
from eigenscope.runtime.memory import free_memory
from eigenscope.text import tr

BLOCK_BYTES = 1 << 19
EXACT = 2**53  # a float holds every whole number below this
RULED_LINES = 12  # so many lines with the same decimals were printed to a format
LONG_TEXT_BYTES = 1 << 17  # text that is long enough to be worth loading Arrow for


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong while reading `path` into an `InputError` that names it."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(tr("It is a folder or a device, not a file."))
        if not status.st_size:
            raise InputError(tr("The file is empty."))
        yield
    except (tasks.Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in a Rust library is no `Exception`
        file = path if isinstance(error, FileNotFoundError) else path.name
        message = tr("Cannot read {file}: {cause}", file=file, cause=_cause(error))
        raise InputError(message) from error


def _cause(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, FileNotFoundError):
        return tr("The file does not exist.")
    if isinstance(error, MemoryError):
        return tr("There is not enough memory.")
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    detail = str(error).strip().partition("\n")[0][:200] or type(error).__name__
    return tr("The file is damaged or of another format ({detail}).", detail=detail)


def require_memory(size: int) -> None:
    """Refuse, before allocating, contents of `size` bytes that would not fit."""
    free = free_memory()
    if size > free:
        message = tr("Its contents need {size:,.1f} GB of memory, and {free:,.1f} GB is free.")
        raise InputError(message.format(size=size / 1e9, free=free / 1e9))


def require_records(found: int, promised: int) -> None:
    """Refuse a file that holds fewer points, or faces, than its header says."""
    if found < promised:
        message = tr("The file is cut short: it ends after {found:,} of {promised:,} records.")
        raise InputError(message.format(found=max(found, 0), promised=promised))


def require_whole_number(lines: Sequence[str], number: int) -> None:
    """Refuse text that stops inside its last number, where the lines above show its length.

    `lines` are the latest read, and `number` is that of the very last.
    """
    if len(lines) < RULED_LINES or not re.search(r"[-\d.]\Z", lines[-1]):
        return
    *above, last = ([len(d) for d in re.findall(r"\.(\d*)", line)] for line in lines[-RULED_LINES:])
    usual = above[0]
    ruled = len(usual) > 1 and all(each == usual for each in above)
    if ruled and re.search(r"\.\d+\s*$", lines[-2]) and usual[:-1] <= last < usual:
        message = tr("The file is cut short inside its last number, on line {line}.", line=number)
        raise InputError(message)


def bad_line(number: int, text: str) -> InputError:
    message = tr("Line {line} is incomplete or malformed: “{text}”.")
    return InputError(message.format(line=number, text=text.strip()[:60]))


def wrong_format(name: str) -> InputError:
    return InputError(tr("It does not begin like a {format} file.", format=name))


def cut_header() -> InputError:
    return InputError(tr("The file ends inside its header."))


def damaged_points() -> InputError:
    return InputError(tr("The compressed points are damaged."))


def bytes_left(stream: IO[Any]) -> int:
    return os.fstat(stream.fileno()).st_size - stream.tell()


def report(fraction: float | None) -> None:
    tasks.progress(tr("Reading the file"), fraction)


def report_writing(fraction: float) -> None:
    tasks.progress(tr("Writing the file"), fraction)


def report_position(stream: IO[Any]) -> None:
    """Report how far the operating system has read an open file."""
    descriptor = stream.fileno()
    report(os.lseek(descriptor, 0, os.SEEK_CUR) / max(os.fstat(descriptor).st_size, 1))


def open_text(path: Path, encoding: str | None = None) -> TextIO:
    """Open text as UTF-8, -16 or -32. Other bytes become U+FFFD, which leaves numbers whole."""
    with path.open("rb") as stream:
        start = stream.read(4)
    try:
        return path.open(encoding=encoding or json.detect_encoding(start), errors="replace")
    except LookupError as error:
        raise InputError(tr("{name} is not a known encoding.", name=encoding)) from error


def unique_names(names: Iterable[str]) -> list[str]:
    """`names`, with _2, _3... added to those that repeat."""
    uses: dict[str, int] = {}
    for name in names:
        free = name
        while free in uses:
            uses[name] += 1
            free = f"{name}_{uses[name]}"
        uses[free] = 1
    return list(uses)


def text_array(texts: list[str]) -> Array:
    """Fixed width is what NumPy handles best, but one long remark would widen every row."""
    return np.array(texts, object if max(map(len, texts), default=0) > 64 else np.str_)
