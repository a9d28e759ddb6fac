"""Which kind of input a path holds. Imports without NumPy."""

import os
import re
from contextlib import suppress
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
    *(".obj", ".stl", ".off", ".vtk", ".vtp", ".gltf", ".glb", ".npy", ".bin"),
)
WRITABLE_IMAGE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".webp", ".gif"),
    *(".pgm", ".ppm", ".pbm", ".pnm"),
)
IMAGE_SUFFIXES = (*WRITABLE_IMAGE_SUFFIXES, ".heic", ".heif", ".hif", ".avif")
# Those that take a separator, a decimal mark and an encoding.
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".tab", ".xyz", ".xyzn", ".xyzrgb", ".asc", ".pts")
CLOUDCOMPARE_SUFFIXES = (".xyz", ".asc", ".txt")  # written with its header, //X Y Z scalar_...
PROJECT_SUFFIX = ".eigenscope"
WRITABLE_CLOUD_SUFFIXES = (
    ".ply",
    ".las",
    ".laz",
    ".pcd",
    ".csv",
    *CLOUDCOMPARE_SUFFIXES,
    PARQUET_SUFFIX,
    ".npy",
)

SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "table": TABLE_SUFFIXES,
    "cloud": CLOUD_SUFFIXES,
    "image": IMAGE_SUFFIXES,
    "project": (PROJECT_SUFFIX,),
}


# How images begin: PNG, JPEG, GIF, TIFF, BMP, WebP, PBM to PPM, HEIF and AVIF.
TIFF_START = re.compile(rb"II[*+]\0|MM\0[*+]")
HEIF_START = re.compile(rb"....ftyp(?:he[iv][cxms]|m[is]f1|avi[fs])", re.DOTALL)
_OTHER_STARTS = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|BM....\0{4}|RIFF....WEBP|P[1-6]\s+[#\d]", re.DOTALL
)


def is_image(path: Path) -> bool:
    """By its suffix; or, if that names no kind of file, by its first bytes."""
    suffix = path.suffix.lower()
    if not any(suffix in suffixes for suffixes in SUFFIXES.values()) and path.is_file():
        with suppress(OSError), path.open("rb") as stream:
            start = stream.read(16)
            return any(each.match(start) for each in (TIFF_START, HEIF_START, _OTHER_STARTS))
    return suffix in IMAGE_SUFFIXES


def is_photo(path: Path) -> bool:
    return not path.name.startswith(".") and is_image(path)


def loose_photos(folder: Path) -> list[Path]:
    """The photos in a folder itself, if they outnumber those in its subfolders; or none."""
    loose = sorted(filter(is_photo, folder.iterdir()))
    return loose if loose and len(loose) > sum(map(is_photo, folder.glob("[!.]*/*"))) else []


def kind_of(path: PathLike) -> Kind:
    """The kind that the suffix names. A folder holds faces; a table may also be read as a cloud."""
    path = Path(path)
    if path.is_dir():
        return "faces"
    for kind, suffixes in SUFFIXES.items():
        if path.suffix.lower() in suffixes:
            return kind
    if is_image(path):
        return "image"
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
