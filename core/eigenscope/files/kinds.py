"""Which kind of input a path holds. Imports without NumPy."""

import os
from pathlib import Path
from typing import Literal

from eigenscope.errors import InputError
from eigenscope.text import tr

Kind = Literal["table", "cloud", "image", "faces", "project"]
PathLike = str | os.PathLike[str]

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET_SUFFIX = ".parquet"
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".tab", *WORKBOOK_SUFFIXES, PARQUET_SUFFIX)
CLOUD_SUFFIXES = (
    *(".ply", ".pcd", ".las", ".laz", ".e57", ".xyz", ".xyzn", ".xyzrgb", ".asc", ".pts", ".ptx"),
    *(".obj", ".stl", ".off", ".vtk", ".vtp", ".npy"),
)
IMAGE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".webp", ".gif"),
    *(".pgm", ".ppm", ".pbm", ".pnm"),
)
# Those that take a separator, a decimal mark and an encoding.
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".tab", ".xyz", ".xyzn", ".xyzrgb", ".asc", ".pts")
PROJECT_SUFFIX = ".eigenscope"
WRITABLE_CLOUD_SUFFIXES = (".ply", ".las", ".laz", ".pcd", ".csv")

SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "table": TABLE_SUFFIXES,
    "cloud": CLOUD_SUFFIXES,
    "image": IMAGE_SUFFIXES,
    "project": (PROJECT_SUFFIX,),
}


def kind_of(path: PathLike) -> Kind:
    """The kind that the suffix names. A folder holds faces; a table may also be read as a cloud."""
    path = Path(path)
    if path.is_dir():
        return "faces"
    for kind, suffixes in SUFFIXES.items():
        if path.suffix.lower() in suffixes:
            return kind
    if not path.exists():
        raise InputError(tr("{file} does not exist.", file=path))
    raise InputError(tr("{file} is not a type of file that Eigenscope opens.", file=path.name))


def writable_suffix(path: PathLike, suffixes: tuple[str, ...]) -> str:
    """The suffix of `path` in lower case, which must be one of `suffixes`."""
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        message = tr("Cannot write {file}: the name must end in one of {suffixes}.")
        raise InputError(message.format(file=Path(path).name, suffixes=" ".join(suffixes)))
    return suffix
