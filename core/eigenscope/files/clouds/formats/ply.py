"""PLY: a header of elements and their properties, then text or binary records."""

import struct
from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import numpy as np

from eigenscope.arrays import Array
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.colors import portable_fields, restore_colors, splat_colors
from eigenscope.files.clouds.legend import Legend
from eigenscope.files.clouds.number_lines import NumberLines, Words, open_headed
from eigenscope.files.clouds.polygons import triangulate
from eigenscope.files.clouds.records import (
    BLOCK_LINES,
    binary_blocks,
    gather,
    make_cloud,
    narrow,
    scalar_names,
    write_records,
)
from eigenscope.files.reading import (
    bad_line,
    bytes_left,
    cut_header,
    report,
    require_records,
    unique_names,
    wrong_format,
)

_NAMES = {"b": "char", "B": "uchar", "h": "short", "H": "ushort", "i": "int", "I": "uint"}
_NAMES |= {"f": "float", "d": "double"}
_CODES = {name: code for code, name in _NAMES.items()} | {"bool": "B"}
_CODES |= {np.dtype(code).name: code for code in "bBhHiIqQefd"}
_BYTE_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
_CORNER_LISTS = ("vertex_indices", "vertex_index")


@dataclass
class _Element:
    name: str
    count: int
    names: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)  # `struct` codes of the values
    size_codes: list[str] = field(default_factory=list)  # of a list's length; "" for a scalar


# Each property's values, end to end, and each list property's lengths.
_Values = tuple[dict[str, Array], dict[str, Array]]


def read(path: Path) -> Cloud:
    fields: dict[str, Array] = {}
    points, polygons = np.empty((0, 3)), None
    with open_headed(path, b"end_header") as stream:
        lines = NumberLines(stream)
        order, elements = _read_header(lines)
        legend = Legend.from_header(stream)
        for element in elements:
            if not element.count or not element.names:
                continue
            require_records(bytes_left(stream), element.count)
            if element.name == "vertex" and not any(element.size_codes):
                formats = [order + code for code in element.codes]
                dtype = np.dtype({"names": element.names, "formats": formats})
                blocks = (
                    binary_blocks(stream, dtype, element.count)
                    if order
                    else lines.blocks(dtype, element.count)
                )
                points, fields = gather(blocks, element.count)
            elif element.name in ("vertex", "face") or order:
                values, sizes = _binary(stream, element, order) if order else _text(lines, element)
                corners = next((name for name in _CORNER_LISTS if name in sizes), None)
                if element.name == "vertex":
                    columns = {  # lists of unequal lengths make no field
                        name: column.reshape(element.count, -1) if name in sizes else column
                        for name, column in values.items()
                        if name not in sizes or sizes[name].min() == sizes[name].max() > 0
                    }
                    points, fields = gather([columns], element.count)
                elif element.name == "face" and corners:
                    polygons = sizes[corners], values[corners]
            else:
                for _ in lines.batches(element.count):
                    pass
    fields = restore_colors(legend.restore(fields))
    faces = polygons and triangulate(*polygons, points)
    return make_cloud(points, fields | splat_colors(fields), faces=faces, crs=legend.crs)


def _read_header(lines: NumberLines) -> tuple[str, list[_Element]]:
    if next(lines, "").lower() != "ply":
        raise wrong_format("PLY")
    order = ""
    elements: list[_Element] = []
    for line in lines:
        match line.split():
            case ["end_header"]:
                for element in elements:
                    element.names = unique_names(element.names)
                return order, elements
            case ["format", name, *_] if name in _BYTE_ORDERS:
                order = _BYTE_ORDERS[name]
            case ["element", name, count] if count.isdecimal():
                elements.append(_Element(name.lower(), int(count)))
            case ["property", "list", size, kind, name] if elements and {size, kind} <= {*_CODES}:
                _add_property(elements[-1], name, _CODES[kind], _CODES[size])
            case ["property", kind, *words] if elements and words and kind in _CODES:
                _add_property(elements[-1], " ".join(words), _CODES[kind], "")
            case [word, *_] if word in ("format", "element", "property") or "\ufffd" in word:
                raise bad_line(lines.number, line)
    raise cut_header()


def _add_property(element: _Element, name: str, code: str, size_code: str) -> None:
    element.names.append(name)
    element.codes.append(code)
    element.size_codes.append(size_code)


def _binary(stream: IO[bytes], element: _Element, order: str) -> _Values:
    """Read an element with lists: at once if all records are shaped like the first."""
    start, data = stream.tell(), stream.read()
    (_, first), _ = _walk(data, element, order, 1)
    layout: list[Any] = []
    for name, code, size_code in zip(element.names, element.codes, element.size_codes, strict=True):
        if size_code:
            layout += [(f"\n{name}", order + size_code), (name, order + code, (first[name][0],))]
        else:
            layout.append((name, order + code))
    end = np.dtype(layout).itemsize * element.count
    if end <= len(data):
        records = np.frombuffer(data, layout, element.count)
        sizes = {name: records[f"\n{name}"] for name in first}
        if all((sizes[name] == first[name][0]).all() for name in first):
            stream.seek(start + end)
            return {name: records[name].ravel() for name in element.names}, sizes
    values, end = _walk(data, element, order, element.count)
    stream.seek(start + end)
    return values


def _walk(data: bytes, element: _Element, order: str, count: int) -> tuple[_Values, int]:
    """Step through `count` records. Also returns where they end."""
    properties = [
        (bytearray(), array("q"), struct.calcsize(order + code), struct.Struct(order + size_code))
        for code, size_code in zip(element.codes, element.size_codes, strict=True)
    ]
    at = 0
    for index in range(count):
        if not index % BLOCK_LINES:
            report(at / max(len(data), 1))
        for raw, sizes, width, prefix in properties:
            size = 1
            if prefix.size and at + prefix.size <= len(data):
                size = int(prefix.unpack_from(data, at)[0])
                sizes.append(size)
            start, at = at + prefix.size, at + prefix.size + size * width
            if not start <= at <= len(data):
                require_records(index, element.count)
            raw += data[start:at]
    found = list(zip(element.names, element.codes, properties, strict=True))
    values = {name: np.frombuffer(raw, order + code) for name, code, (raw, *_) in found}
    return (values, {name: np.array(sizes) for name, _, (_, sizes, *_) in found if sizes}), at


def _text(lines: NumberLines, element: _Element) -> _Values:
    values, sizes = defaultdict(list), defaultdict(list)
    for batch in lines.batches(element.count):
        words = Words(*batch)
        for name, code, is_list in zip(
            element.names, element.codes, element.size_codes, strict=True
        ):
            if is_list:
                sizes[name].append(words.take(1))
            values[name].append(narrow(words.take(sizes[name][-1] if is_list else 1), code))
    return (
        {name: np.concatenate(parts) for name, parts in values.items()},
        {name: np.concatenate(parts) for name, parts in sizes.items()},
    )


def write(path: Path, cloud: Cloud) -> None:
    """Binary, little-endian, with double coordinates."""
    legend = Legend(cloud.crs)
    known, others = portable_fields(cloud, ("nx", "ny", "nz"), legend)
    others = legend.without_long_integers(others)
    names = unique_names(scalar_names(others, {*known, "alpha"}))
    known |= {name: v.astype(np.float64) for name, v in known.items() if v.itemsize == 8}
    columns = (
        dict(zip("xyz", cloud.points.T, strict=True)) | known | legend.stored_as(names, others)
    )
    header = ["ply", "format binary_little_endian 1.0", "comment Written by Eigenscope"]
    header += legend.comments("comment")
    header.append(f"element vertex {len(cloud)}")
    for name, values in columns.items():
        header.append(f"property {_NAMES[_CODES[values.dtype.name]]} {name}")
    if cloud.faces is not None:
        header += [f"element face {len(cloud.faces)}", "property list uchar int vertex_indices"]
    with path.open("wb") as stream:
        stream.write("\n".join([*header, "end_header\n"]).encode())
        write_records(stream, columns)
        if cloud.faces is not None:
            faces = np.empty(len(cloud.faces), [("size", "u1"), ("corners", "<i4", 3)])
            faces["size"], faces["corners"] = 3, cloud.faces
            stream.write(faces.data)
