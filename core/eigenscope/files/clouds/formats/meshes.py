"""OBJ, OFF and STL, and drawing points over a mesh's faces."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from eigenscope.arrays import Array, Floats, Indices
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud, split_columns
from eigenscope.files.clouds.number_lines import NumberLines, Words
from eigenscope.files.clouds.polygons import triangulate
from eigenscope.files.clouds.records import BLOCK_LINES, make_cloud, narrow
from eigenscope.files.reading import (
    bad_line,
    bytes_left,
    cut_header,
    open_text,
    require_memory,
    require_records,
)
from eigenscope.runtime import tasks
from eigenscope.text import tr

# A corner is vertex/texture/normal. These match all but the vertex, and all but the normal.
_OBJ_OTHER_INDICES = {"v": re.compile(r"/\S*"), "vn": re.compile(r"(?<!\S)[^/\s]+(?:/[^/\s]*/?)?")}
_STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def read_obj(path: Path) -> Cloud:
    parts: dict[str, list[Array]] = defaultdict(lambda: [np.empty(0)])
    seen = {"v": 0, "vn": 0}
    with open_text(path) as stream:
        for line_numbers, lines in NumberLines(stream).batches():
            for name, values in _obj_parts(line_numbers, _join_continued(lines), seen):
                parts[name].append(values)
    points, colors, normals = (np.concatenate(parts[k]).reshape(-1, 3) for k in ("v", "v+", "vn"))
    sizes, corners, chosen = (np.concatenate(parts[k]) for k in ("sizes", "f v", "f vn"))
    fields = split_columns("rgb", colors) if len(colors) == len(points) else {}
    if len(corners) and len(chosen) == len(corners):
        fields |= _vertex_normals(normals, chosen, corners, len(points))
    elif len(normals) == len(points):
        fields |= split_columns("normals", normals)
    return make_cloud(points, fields, faces=triangulate(sizes, corners, points))


def _obj_parts(
    line_numbers: Indices, lines: list[str], seen: dict[str, int]
) -> Iterator[tuple[str, Array]]:
    """A batch's vertices and normals, and the faces' references to them. Counts them in `seen`."""
    keys = np.array([line[:3].replace("\t", " ").partition(" ")[0] for line in lines], str)
    face_rows = np.flatnonzero(keys == "f")
    faces = "\n".join([lines[row][2:] for row in face_rows.tolist()])
    for key, other_indices in _OBJ_OTHER_INDICES.items():
        rows = np.flatnonzero(keys == key)
        words = Words(line_numbers[rows], [lines[row][2:] for row in rows.tolist()])
        yield key, words.take(3)
        yield f"{key}+", words.take(3 * (words.left >= 3))  # a colour may follow
        if len(face_rows) and (key == "v" or seen[key] or len(rows)):
            words = Words(line_numbers[face_rows], other_indices.sub("", faces).split("\n"))
            sizes = words.left
            if key == "v":
                words.refuse(sizes < 3)
                yield "sizes", sizes
            # OBJ counts from 1, or backwards from the latest entry.
            earlier = np.repeat(seen[key] + np.searchsorted(rows, face_rows), sizes)
            index = words.take(sizes)
            yield f"f {key}", np.where(index < 0, earlier + index, index - 1)
        seen[key] += len(rows)


def _join_continued(lines: list[str]) -> list[str]:
    """A backslash carries a line on. The lines that it absorbs stay as blanks."""
    parts: list[str] = []
    for index in [at for at, line in enumerate(lines[:-1]) if line[-1] == "\\"]:
        parts.append(lines[index][:-1])
        lines[index] = ""
        if lines[index + 1][-1] != "\\" or index + 2 == len(lines):
            lines[index + 1], parts = " ".join([*parts, lines[index + 1]]), []
    return lines


def _vertex_normals(
    normals: Floats, chosen: Floats, corners: Floats, count: int
) -> dict[str, Array]:
    """The mean of the normals that faces give each vertex; nothing if they refer to none."""
    if not ((chosen >= 0) & (chosen < len(normals)) & (corners >= 0) & (corners < count)).all():
        return {}
    which, vertex = chosen.astype(np.int64), corners.astype(np.int64)
    sums = np.column_stack([np.bincount(vertex, part[which], count) for part in normals.T])
    return split_columns("normals", _unit(sums))


def _unit(vectors: Array) -> Floats:
    with np.errstate(all="ignore"):
        return np.nan_to_num(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def read_off(path: Path) -> Cloud:
    with open_text(path) as stream:
        lines = NumberLines(stream)
        line = next(lines, "")
        prefix, keyword, rest = line.partition("OFF")  # ModelNet puts the counts right after it
        if keyword:
            line = rest.strip() or next(lines, "")
        counts = line.split()[:2]
        if len(counts) < 2 or not "".join(counts).isdecimal() or (keyword and prefix.strip("STCN")):
            raise bad_line(lines.number, line)
        rows = np.concatenate([*lines.numbers(int(counts[0]))] or [np.empty((0, 3))])
        sizes, corners = [np.empty(0)], [np.empty(0)]
        for batch in lines.batches(int(counts[1])):
            words = Words(*batch)
            sizes.append(words.take(1))
            corners.append(words.take(sizes[-1]))
    fields, extra = {}, rows[:, 3:]
    if "N" in prefix and extra.shape[1] >= 3:
        fields, extra = split_columns("normals", extra[:, :3]), extra[:, 3:]
    extra = extra[:, :-2] if "ST" in prefix else extra
    if extra.shape[1] >= 3:
        fields |= split_columns(
            "rgba", narrow(extra[:, :4], np.uint8) if extra.max() > 1 else extra
        )
    faces = triangulate(np.concatenate(sizes), np.concatenate(corners), rows[:, :3])
    return make_cloud(rows[:, :3].copy(), fields, faces=faces)


def read_stl(path: Path) -> Cloud:
    """STL repeats a vertex for each of its triangles; equal ones are merged."""
    with open_text(path) as text, path.open("rb") as stream:
        head, start = stream.read(84), text.read(84).lower()
        count, size = int.from_bytes(head[80:], "little"), bytes_left(stream)
        # Binary files may begin with "solid" too, but their count holds a zero byte.
        wordy = "solid" in start[:40] and "\0" not in start
        if wordy and size != count * _STL_FACET.itemsize:
            corners = _stl_text(path)
        else:
            if len(head) < 84:
                raise cut_header()
            require_records(size // _STL_FACET.itemsize, count)
            require_memory(count * 250)
            corners = np.fromfile(stream, _STL_FACET, count)["corners"].reshape(-1, 3)
    with np.errstate(invalid="ignore"):
        points, faces = _merge_equal(corners)
        return make_cloud(points.astype(np.float64), {}, faces=faces.reshape(-1, 3))


def _stl_text(path: Path) -> Floats:
    corners, last = [np.empty(0)], [""]
    with open_text(path) as stream:
        source = NumberLines(stream)
        for line_numbers, lines in source.batches():
            where = [index for index, line in enumerate(lines) if line[:6].lower() == "vertex"]
            corners.append(Words(line_numbers[where], [lines[i][6:] for i in where]).take(3))
            last = lines[-1:] or last
    if not re.match(r"end ?solid|end$", last[0].lower()) or sum(map(len, corners)) % 9:
        raise InputError(tr("The file is cut short at line {line}.", line=source.number))
    return np.concatenate(corners).reshape(-1, 3)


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
