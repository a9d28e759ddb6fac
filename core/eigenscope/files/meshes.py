"""OBJ, OFF and STL, and drawing points over a mesh's faces."""

from array import array
from dataclasses import replace
from pathlib import Path

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Array, Floats
from eigenscope.errors import InputError
from eigenscope.files.cloud import Cloud, split_columns
from eigenscope.files.reading import (
    bad_line,
    bytes_left,
    open_text,
    require_memory,
    require_records,
)
from eigenscope.files.records import BLOCK_LINES, Lines, make_cloud, narrow, triangulate
from eigenscope.text import tr

_STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def read_obj(path: Path) -> Cloud:
    points, colors, normals = array("d"), array("d"), array("d")
    sizes, corners, corner_normals = array("q"), array("q"), array("q")
    with open_text(path) as stream:
        lines = Lines(stream)
        for line in lines:
            while line.endswith("\\"):
                line = f"{line[:-1]} {next(lines, '')}"
            key, *words = line.replace(",", ".").split() or [""]
            try:
                if key in ("v", "vn"):
                    x, y, z, *rest = map(float, words)
                    (points if key == "v" else normals).extend((x, y, z))
                    if len(rest) >= 3:
                        colors.extend(rest[:3])
                elif key == "f":
                    sizes.append(len(words))
                    for word in words:
                        vertex, _, normal = (*word.split("/"), "", "")[:3]
                        corners.append(_obj_index(vertex, points))
                        if normal:
                            corner_normals.append(_obj_index(normal, normals))
                    if len(words) < 3:
                        raise ValueError
            except (ValueError, OverflowError):
                raise bad_line(lines.number, line) from None
    fields = split_columns("rgb", _triples(colors)) if len(colors) == len(points) else {}
    if normals and len(corner_normals) == len(corners):
        if corners:
            fields |= _vertex_normals(_triples(normals), corner_normals, corners, len(points) // 3)
        elif len(normals) == len(points):
            fields |= split_columns("normals", _triples(normals))
    return make_cloud(_triples(points), fields, faces=triangulate(sizes, corners))


def _obj_index(word: str, earlier: "array[float]") -> int:
    """OBJ counts from 1, or backwards from the latest entry."""
    index = int(word)
    return index - 1 if index >= 0 else len(earlier) // 3 + index


def _triples(values: "array[float]") -> Floats:
    return np.frombuffer(values, np.float64).reshape(-1, 3)


def _vertex_normals(
    normals: Floats, chosen: "array[int]", corners: "array[int]", count: int
) -> dict[str, Array]:
    """The mean of the normals that faces give each vertex; nothing if they refer to none."""
    which, vertex = np.asarray(chosen), np.asarray(corners)
    if min(which.min(), vertex.min()) < 0 or which.max() >= len(normals) or vertex.max() >= count:
        return {}
    sums = np.column_stack([np.bincount(vertex, part[which], count) for part in normals.T])
    return split_columns("normals", _unit(sums))


def _unit(vectors: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return np.nan_to_num(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def read_off(path: Path) -> Cloud:
    with open_text(path) as stream:
        lines = Lines(stream)
        line = next(lines, "")
        prefix, keyword, rest = line.partition("OFF")  # ModelNet puts the counts right after it
        if keyword:
            line = rest.strip() or next(lines, "")
        counts = line.split()[:2]
        if len(counts) < 2 or not "".join(counts).isdecimal() or (keyword and prefix.strip("STCN")):
            raise bad_line(lines.number, line)
        rows = np.concatenate([*lines.numbers(int(counts[0]))] or [np.empty((0, 3))])
        sizes, corners = array("q"), array("q")
        for line in lines.take(int(counts[1])):
            size, *words = line.split()
            if not size.isdecimal() or int(size) > len(words):
                raise bad_line(lines.number, line)
            sizes.append(int(size))
            corners.extend(map(int, words[: int(size)]))
    fields, extra = {}, rows[:, 3:]
    if "N" in prefix and extra.shape[1] >= 3:
        fields, extra = split_columns("normals", extra[:, :3]), extra[:, 3:]
    extra = extra[:, :-2] if "ST" in prefix else extra
    if extra.shape[1] >= 3:
        fields |= split_columns(
            "rgba", narrow(extra[:, :4], np.uint8) if extra.max() > 1 else extra
        )
    return make_cloud(rows[:, :3].copy(), fields, faces=triangulate(sizes, corners))


def read_stl(path: Path) -> Cloud:
    """STL repeats a vertex for each of its triangles; equal ones are merged."""
    with path.open("rb") as stream:
        head = stream.read(84)
        count, size = int.from_bytes(head[80:], "little"), bytes_left(stream)
        # Binary files may begin with "solid" too, but their count holds a zero byte.
        wordy = b"solid" in head.lower()[:40] and b"\0" not in head
        if (wordy and size != count * _STL_FACET.itemsize) or head[:2] == b"\xff\xfe":
            corners = _stl_text(path)
        else:
            if len(head) < 84:
                raise InputError(tr("The file ends inside its header."))
            require_records(size // _STL_FACET.itemsize, count)
            require_memory(count * 250)
            corners = np.fromfile(stream, _STL_FACET, count)["corners"].reshape(-1, 3)
    with np.errstate(invalid="ignore"):
        points, faces = _merge_equal(corners)
        return make_cloud(points.astype(np.float64), {}, faces=faces.reshape(-1, 3))


def _stl_text(path: Path) -> Floats:
    corners, key = array("d"), ""
    with open_text(path) as stream:
        lines = Lines(stream)
        for line in lines:
            key, *words = line.lower().replace(",", ".").split() or [""]
            if key == "vertex":
                try:
                    x, y, z = map(float, words)
                except ValueError:
                    raise bad_line(lines.number, line) from None
                corners.extend((x, y, z))
            elif key == "endfacet" and len(corners) % 9:
                raise bad_line(lines.number, line)
    if not key.startswith("endsolid") and key != "end":
        raise InputError(tr("The file is cut short at line {line}.", line=lines.number))
    return _triples(corners)


def _merge_equal(corners: Array) -> tuple[Array, Array]:
    """The distinct rows, and where each row is among them."""
    order = np.arange(len(corners))
    for column in corners.T[::-1]:
        tasks.checkpoint()
        order = order[np.argsort(column[order], kind="stable")]
    ordered = corners[order]
    is_new = np.ones(len(order), bool)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    places = np.empty_like(order)
    places[order] = np.cumsum(is_new) - 1
    return ordered[is_new], places


def sample_faces(mesh: Cloud, count: int, seed: int) -> Cloud:
    """`count` points, uniform by area, with the normals of their faces.

    Colours and real-valued fields are interpolated; others come from the nearest corner.
    """
    if mesh.faces is None:
        raise InputError(tr("It has no faces to draw points on."))
    require_memory(count * 8 * (12 + len(mesh.fields)))
    a, b, c = (mesh.points[corner] for corner in mesh.faces.T)
    extent = np.ptp(mesh.points, axis=0).max() or 1.0  # keeps the areas in range at any scale
    normals = np.cross((b - a) / extent, (c - a) / extent)
    areas = np.linalg.norm(normals, axis=1)
    if not areas.sum() > 0:
        raise InputError(tr("It has no faces to draw points on."))
    random = np.random.default_rng(seed)
    faces = np.repeat(np.arange(len(areas)), random.multinomial(count, areas / areas.sum()))
    random.shuffle(faces)
    points, normals = np.empty((count, 3)), _unit(normals)[faces]
    kept = {name: v for name, v in mesh.fields.items() if name not in mesh.normal_names}
    fields = {name: np.empty(count, values.dtype) for name, values in kept.items()}
    for start in range(0, count, BLOCK_LINES):
        tasks.progress(tr("Drawing points on the faces"), start / count)
        block = slice(start, start + BLOCK_LINES)
        face = faces[block]
        weights, corners = random.dirichlet(np.ones(3), len(face)), mesh.faces[face]
        along = weights[:, 1:2] * (b[face] - a[face]) + weights[:, 2:] * (c[face] - a[face])
        points[block] = a[face] + along
        nearest = corners[np.arange(len(face)), weights.argmax(axis=1)]
        for name, values in kept.items():
            if values.dtype.kind == "f":
                fields[name][block] = (values[corners] * weights).sum(axis=1)
            elif name in mesh.color_names:
                fields[name][block] = np.rint((values[corners] * weights).sum(axis=1))
            else:
                fields[name][block] = values[nearest]
    return replace(mesh, points=points, fields={**fields, "normals": normals}, faces=None)
