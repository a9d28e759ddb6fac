"""PCD, the Point Cloud Library's format: text, binary, or compressed column by column."""

import math
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from eigenscope.arrays import Array
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.colors import RGB, portable_fields, restore_colors
from eigenscope.files.clouds.legend import Legend
from eigenscope.files.clouds.number_lines import NumberLines, open_headed
from eigenscope.files.clouds.records import (
    binary_blocks,
    gather,
    make_cloud,
    mark_no_returns,
    narrow,
    one_word,
    write_lines,
    write_records,
)
from eigenscope.files.reading import (
    bad_line,
    bytes_left,
    cut_header,
    damaged_points,
    require_memory,
    require_records,
    unique_names,
)
from eigenscope.text import tr

_KEYS = ("VERSION", "FIELDS", "SIZE", "TYPE", "COUNT", "WIDTH", "HEIGHT", "VIEWPOINT", "POINTS")
_SHIFTS = {"red": 16, "green": 8, "blue": 0, "alpha": 24}
_USUAL = {"TYPE": "F", "SIZE": "4", "COUNT": "1"}
_NORMALS = ("normal_x", "normal_y", "normal_z")
_LZF_BEST_RATIO = 88  # three bytes can stand for 264


def read(path: Path) -> Cloud:
    with open_headed(path, b"DATA") as stream:
        lines = NumberLines(stream)
        header = _read_header(lines)
        legend, count = Legend.from_header(stream), _point_count(header)
        dtype = _record_type(header, _stores_padding(stream, header, count))
        match header["DATA"]:
            case ["ascii"]:
                require_records(bytes_left(stream), count)
                blocks = lines.blocks(dtype, count)
            case ["binary"]:
                blocks = binary_blocks(stream, dtype, count)
            case ["binary_compressed"]:
                blocks = _decompress(stream, dtype, count)
            case words:
                raise bad_line(lines.number, " ".join(["DATA", *words]))
        is_text = header["DATA"] == ["ascii"]
        points, fields = gather((_unpack(block, is_text) for block in blocks), count)
    # Writers that know no viewpoint leave it at the origin, which says nothing.
    viewpoint = np.array(header.get("VIEWPOINT", [])[:3], np.float64)
    known = len(viewpoint) == 3 and np.isfinite(viewpoint).all()
    organised = all(int(header.get(key, ["1"])[0]) > 1 for key in ("WIDTH", "HEIGHT"))
    scanner = viewpoint if known and (viewpoint.any() or organised) else None
    if organised:
        mark_no_returns(points)
    return make_cloud(
        points, restore_colors(legend.restore(fields)), scanner=scanner, crs=legend.crs
    )


def _read_header(lines: NumberLines) -> dict[str, list[str]]:
    header: dict[str, list[str]] = {}
    for line in lines:
        key, *words = line.split() or [""]
        key = {"COLUMNS": "FIELDS"}.get(key.upper(), key.upper())
        counts = key in ("SIZE", "COUNT", "WIDTH", "HEIGHT", "POINTS")
        if key == "DATA":
            return header | {key: [word.lower() for word in words]}
        if key not in _KEYS or not words or (counts and not "".join(words).isdecimal()):
            raise bad_line(lines.number, line)
        header[key] = words
    raise cut_header()


def _stores_padding(stream: IO[bytes], header: dict[str, list[str]], count: int) -> bool:
    """Binary records do. In the other forms it depends on the writer, and the size tells."""
    if header["DATA"] == ["binary"] or "_" not in header.get("FIELDS", []):
        return True
    start, padded = stream.tell(), _record_type(header, True)
    if header["DATA"] == ["ascii"]:
        width = sum(math.prod(padded[name].shape) for name in padded.names or ())
        stored = len(next(NumberLines(stream), "").split()) == width
    else:
        stored = int.from_bytes(stream.read(8)[4:], "little") == count * padded.itemsize
    stream.seek(start)
    return stored


def _record_type(header: dict[str, list[str]], padded: bool) -> np.dtype:
    names = header.get("FIELDS", [])
    columns = [header.get(key, [usual] * len(names)) for key, usual in _USUAL.items()]
    if not names or any(len(column) != len(names) for column in columns):
        raise InputError(tr("The header's FIELDS, SIZE, TYPE and COUNT do not agree."))
    # Fields called _ are padding; `_unpack` knows them by the space, which no name can hold.
    names = unique_names(" " if name == "_" else name for name in names)
    return np.dtype(
        [
            (name, f"<{kind.lower()}{size}", () if int(count) == 1 else (int(count),))
            for name, kind, size, count in zip(names, *columns, strict=True)
            if padded or name[0] != " "
        ]
    )


def _point_count(header: dict[str, list[str]]) -> int:
    if "POINTS" in header:
        return int(header["POINTS"][0])
    return int(header.get("WIDTH", ["0"])[0]) * int(header.get("HEIGHT", ["1"])[0])


def _decompress(stream: IO[bytes], dtype: np.dtype, count: int) -> Iterator[dict[str, Array]]:
    from eigenscope.files.clouds.formats.lzf import decompress

    packed, size = struct.unpack("<II", stream.read(8).ljust(8, b"\xff"))
    if packed > bytes_left(stream):
        raise InputError(tr("The file is cut short inside its compressed points."))
    require_records(min(size, packed * _LZF_BEST_RATIO) // max(dtype.itemsize, 1), count)
    require_memory(3 * size)
    data = np.empty(count * dtype.itemsize, np.uint8)
    if decompress(np.fromfile(stream, np.uint8, packed), data) != len(data):
        raise damaged_points()
    yield {
        name: np.frombuffer(data, kind, count, offset * count)
        for name, (kind, offset, *_) in (dtype.fields or {}).items()
    }


def _unpack(block: dict[str, Array], is_text: bool) -> dict[str, Array]:
    """Drop padding, and split a packed colour into its channels."""
    columns = {}
    for name, values in block.items():
        if name in ("rgb", "rgba") and values.ndim == 1 and values.itemsize >= 4:
            bits = _color_bits(values, is_text)
            for channel in list(_SHIFTS)[: len(name)]:
                columns[channel] = (bits >> _SHIFTS[channel]).astype(np.uint8)
        elif name[0] != " ":
            columns[name] = values
    return columns


def _color_bits(values: Array, is_text: bool) -> Array:
    if values.dtype.kind != "f":
        return values
    with np.errstate(invalid="ignore", over="ignore"):
        bits = values.astype(np.float32, copy=False).view(np.uint32)
        # In text, PCL prints the bits as an integer though it declares a float.
        whole = (values >= 1) & (values < 2**32) & is_text
        return np.where(whole, values.astype(np.uint32), bits)


def write(path: Path, cloud: Cloud) -> None:
    """Binary if single precision holds the coordinates; else text.

    Open3D reads binary doubles as zeros, but keeps every digit of text.
    """
    points = narrow(cloud.points, np.float32)
    is_text = points.dtype != np.float32
    legend = Legend(cloud.crs)
    known, others = portable_fields(cloud, _NORMALS, legend)
    if not is_text:
        known |= {name: known[name].astype(np.float32) for name in _NORMALS if name in known}
    if cloud.colors is not None:
        has_alpha = "alpha" in others and cloud.fields["alpha"].dtype == np.uint8
        channels = {c: known.pop(c) for c in RGB} | (
            {"alpha": others.pop("alpha")} if has_alpha else {}
        )
        bits = np.asarray(sum(v.astype(np.uint32) << _SHIFTS[c] for c, v in channels.items()))
        packed = bits if has_alpha or is_text else bits.view(np.float32)
        known = {"rgba" if has_alpha else "rgb": packed, **known}
    reserved = list(dict.fromkeys(["x", "y", "z", "_", "rgb", "rgba", *known]))
    stored = unique_names([*reserved, *map(one_word, others)])[len(reserved) :]
    columns = dict(zip("xyz", points.T, strict=True)) | known | legend.stored_as(stored, others)
    names = list(columns)
    viewpoint = np.zeros(3) if cloud.scanner is None else np.asarray(cloud.scanner)
    header: dict[str, list[Any]] = {
        "VERSION": [0.7],
        "FIELDS": names,
        "SIZE": [values.itemsize for values in columns.values()],
        "TYPE": [values.dtype.kind.upper() for values in columns.values()],
        "COUNT": [1] * len(names),
        "WIDTH": [len(cloud)],
        "HEIGHT": [1],
        "VIEWPOINT": [*viewpoint.tolist(), 1, 0, 0, 0],
        "POINTS": [len(cloud)],
        "DATA": ["ascii" if is_text else "binary"],
    }
    with path.open("wb") as stream:
        stream.writelines(f"{line}\n".encode() for line in legend.comments("#"))
        for key, words in header.items():
            stream.write(f"{key} {' '.join(map(str, words))}\n".encode())
        (write_lines if is_text else write_records)(stream, columns)
