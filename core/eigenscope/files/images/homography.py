"""A 3 × 3 matrix as three lines of text (Oxford's form), or in OpenCV's XML or YAML."""

import re
from pathlib import Path

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.errors import InputError
from eigenscope.files.atomic import atomic_write
from eigenscope.files.kinds import PathLike
from eigenscope.files.reading import open_text, reading
from eigenscope.files.tables.table import parse_table
from eigenscope.text import tr

_LONGEST = 100_000  # characters
_LIST = re.compile(r"(?:<data>|\[)([-+.\deE\s,;\][]*)")  # as OpenCV, NumPy and MATLAB write them
_XML = """<?xml version="1.0"?>
<opencv_storage>
<H type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
{}</data></H>
</opencv_storage>
"""


def read_homography(path: PathLike) -> Floats:
    """The one invertible matrix (3, 3) in a file."""
    path = Path(path)
    with reading(path), open_text(path) as stream:
        values = _numbers(stream.read(_LONGEST))
        if values.size != 9:
            raise InputError(tr("A homography file must hold exactly nine numbers."))
        matrix = values.reshape(3, 3)
        if not np.isfinite(matrix).all() or not np.linalg.det(matrix):
            raise InputError(tr("The matrix has no inverse, so it is no homography."))
        return matrix


def _numbers(text: str) -> Floats:
    """Those in lists of nine; with no such list, those of the text as a table."""
    text = re.sub(r"#.*", "", text)
    lists = [re.findall(r"[-+.\d][-+.\deE]*", part) for part in _LIST.findall(text)]
    if matrices := [words for words in lists if len(words) == 9]:
        return np.array(matrices, float)
    return np.empty(0) if "<data>" in text or "!!opencv" in text else parse_table(text).values


def write_homography(path: PathLike, matrix: Floats) -> None:
    """Write OpenCV's XML for .xml, and else three lines: with commas for .csv. No digit is lost."""
    suffix = Path(path).suffix.lower()
    gap = "," if suffix == ".csv" else " "
    text = "".join(gap.join(map(repr, row)) + "\n" for row in matrix.tolist())
    with atomic_write(path) as temporary:
        temporary.write_text(_XML.format(text) if suffix == ".xml" else text, encoding="ascii")
