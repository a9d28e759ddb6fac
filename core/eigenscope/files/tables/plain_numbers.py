"""Long runs of plain rows, through Arrow's CSV reader. Loading it takes a tenth of a second."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import pyarrow as pa
from pyarrow import csv

from eigenscope.arrays import Array, Floats
from eigenscope.files.tables.spelling import MISSING
from eigenscope.runtime.threads import thread_count

Block = tuple[Floats, dict[int, list[str]]]

_GAPS = sorted({case(mark) for mark in MISSING for case in (str.lower, str.upper, str.title)})
_SHARE_BYTES = 1 << 17  # parsed by one thread at a time


def parse_rows(text: bytes, separator: str, decimal: str, numeric: Sequence[bool]) -> Block | None:
    """The `numeric` columns (n, d) and the others by position. None if any row is out of the way.

    >>> parse_rows(b"a;1,5\\nb;2\\n", ";", ",", [False, True])
    (array([[1.5], [2. ]]), {0: ['a', 'b']})
    """
    block = _read(text, separator, decimal, numeric)
    if block is None and separator == " ":
        block = _read(_single_spaced(text), separator, decimal, numeric)
    return block


def text_columns(text: bytes, separator: str, width: int, places: list[int]) -> dict[int, Array]:
    """Columns, as they are spelt, of rows that `parse_rows` accepted."""
    names = [str(at) for at in range(width)]
    table = csv.read_csv(
        pa.py_buffer(_single_spaced(text) if separator == " " else text),
        csv.ReadOptions(column_names=names, block_size=len(text) + 1),
        csv.ParseOptions(delimiter=separator),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    return {at: np.strings.strip(np.array(table[at].to_pylist(), str)) for at in places}


def _read(text: bytes, separator: str, decimal: str, numeric: Sequence[bool]) -> Block | None:
    types = {str(at): pa.float64() if plain else pa.string() for at, plain in enumerate(numeric)}
    share, threaded = max(_SHARE_BYTES, 64 * len(types)), thread_count() > 1  # a row must fit
    gaps = [each for each in _GAPS if each or separator != " "]
    try:
        table = csv.read_csv(
            pa.py_buffer(text),
            csv.ReadOptions(column_names=list(types), block_size=share, use_threads=threaded),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(column_types=types, decimal_point=decimal, null_values=gaps),
        )
        parts = table.select(list(compress(types, numeric))).to_batches()
        rows = np.vstack([part.to_tensor(null_to_nan=True).to_numpy() for part in parts])
    except ValueError:
        return None
    if np.isnan(rows[:, 0]).any() and np.isnan(rows).all(axis=1).any():  # an empty row, or a note
        return None
    texts = (at for at, plain in enumerate(numeric) if not plain)
    return rows, {at: [label.strip() for label in table[at].to_pylist()] for at in texts}


def _single_spaced(text: bytes) -> bytes:
    """Arrow takes each blank for a separator, and aligned columns have runs of them."""
    space = ord(" ")
    codes = np.frombuffer(text.replace(b"\t", b" "), np.uint8)
    codes = codes[(codes != space) | np.append(False, codes[:-1] > space)]
    return codes[(codes != space) | np.append(codes[1:] > space, False)].tobytes()
