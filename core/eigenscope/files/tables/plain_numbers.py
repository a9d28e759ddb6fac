"""Long runs of plain numbers, through Arrow's CSV reader. Loading it takes a tenth of a second."""

import numpy as np
import pyarrow as pa
from pyarrow import csv

from eigenscope.arrays import Floats
from eigenscope.runtime.threads import thread_count

_SHARE_BYTES = 1 << 17  # parsed by one thread at a time


def parse_rows(text: bytes, separator: str, decimal: str, width: int) -> Floats | None:
    """The (n, width) numbers in `text`, with NaN for empty cells. None if it holds anything else.

    >>> parse_rows(b"1,5;-2e3\\n;4\\n", ";", ",", 2).tolist()
    [[1.5, -2000.0], [nan, 4.0]]
    """
    rows = _read(text, separator, decimal, width)
    if rows is None and separator == " ":
        rows = _read(_single_spaced(text), separator, decimal, width)
    return rows


def _read(text: bytes, separator: str, decimal: str, width: int) -> Floats | None:
    names = list(map(str, range(width)))
    share = max(_SHARE_BYTES, 64 * width)  # a share must hold a whole row
    try:
        table = csv.read_csv(
            pa.py_buffer(text),
            csv.ReadOptions(column_names=names, block_size=share, use_threads=thread_count() > 1),
            csv.ParseOptions(delimiter=separator, quote_char=False),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.float64()),
                decimal_point=decimal,
                null_values=[] if separator == " " else [""],
            ),
        )
        rows = np.vstack([part.to_tensor(True).to_numpy() for part in table.to_batches()])
    except ValueError:
        return None
    has_empty_rows = np.isnan(rows[:, 0]).any() and np.isnan(rows).all(axis=1).any()
    return None if has_empty_rows else rows


def _single_spaced(text: bytes) -> bytes:
    """Arrow takes each blank for a separator, and aligned columns have runs of them."""
    space = ord(" ")
    codes = np.frombuffer(text.replace(b"\t", b" "), np.uint8)
    codes = codes[(codes != space) | np.append(False, codes[:-1] > space)]
    return codes[(codes != space) | np.append(codes[1:] > space, False)].tobytes()
