"""Drawings for CAD programs, as DXF."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.errors import InputError
from eigenscope.files.atomic import atomic_write
from eigenscope.files.kinds import PathLike
from eigenscope.files.reading import reading
from eigenscope.text import tr

_UNITS = {"in": 1, "ft": 2, "mm": 4, "cm": 5, "m": 6, "km": 7}  # codes of $INSUNITS
_NOT_IN_NAMES = re.compile(r'[<>/\\":;?*|=`,\x00-\x1f]')
_SAG = 2e-5  # of an arc's radius: how far its chords may leave it
_JOINED = 1e-3  # of the drawing's extent: ends this close are meant to meet
_MOST_PIECES = 100_000
_CURVES = ("LINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE", "LWPOLYLINE", "POLYLINE")


@dataclass(frozen=True, eq=False)
class Polyline:
    points: Floats  # (n, 2) or (n, 3); a row of NaN lifts the pen
    closed: bool = False


@dataclass(frozen=True, eq=False)
class Points:
    points: Floats  # (n, 2) or (n, 3)


@dataclass(frozen=True, eq=False)
class Circle:
    center: Floats  # (2,) or (3,)
    radius: float
    normal: Floats | tuple[float, float, float] = (0.0, 0.0, 1.0)


Entity = Polyline | Points | Circle


def write_dxf(path: PathLike, layers: Mapping[str, Sequence[Entity]], unit: str = "") -> None:
    """Write each layer's entities, in a colour of its own. Coordinates keep every digit."""
    from ezdxf.filemanagement import new
    from ezdxf.math import OCS, Vec3

    drawing = new(units=_UNITS.get(unit, 0))
    space = drawing.modelspace()
    for number, (title, entities) in enumerate(layers.items()):
        name = _NOT_IN_NAMES.sub("_", title)
        if name not in drawing.layers:
            drawing.layers.add(name, color=1 + number % 6)
        layer = {"layer": name}
        for entity in entities:
            if isinstance(entity, Circle):
                # A circle's centre is stored in the axes of its own plane.
                normal = Vec3(*entity.normal).normalize()
                center = OCS(normal).from_wcs(Vec3(*entity.center))
                space.add_circle(center, entity.radius, {**layer, "extrusion": normal})
            elif isinstance(entity, Points):
                for point in entity.points[np.isfinite(entity.points).all(axis=1)].tolist():
                    space.add_point(point, layer)
            else:
                add = space.add_lwpolyline if entity.points.shape[1] == 2 else space.add_polyline3d
                for stroke, closed in _strokes(entity):
                    add(stroke.tolist(), close=closed, dxfattribs=layer)
    with atomic_write(path) as temporary:
        drawing.saveas(temporary)


def read_dxf_line(path: PathLike) -> Floats:
    """The vertices (n, 3) of the one outline, or else the one open line, that a drawing holds.

    Lines, arcs, polylines and splines are joined end to end. Text and dimensions are passed over,
    and so are loose lines beside a closed outline, such as its axes.
    """
    from ezdxf.disassemble import recursive_decompose
    from ezdxf.recover import readfile

    with reading(Path(path)):
        drawn = readfile(path)[0].modelspace()
        kept = (each for each in drawn if each.dxftype() in (*_CURVES, "INSERT"))
        pieces = [piece for entity in recursive_decompose(kept) for piece in _flattened(entity)]
        if not 0 < len(pieces) <= _MOST_PIECES:
            raise InputError(tr("It holds {count:,} lines and arcs.", count=len(pieces)))
        chains = _chains(pieces)
        if len(chains) != 1:
            message = tr("It holds {count} separate lines or outlines; keep only the one wanted.")
            raise InputError(message.format(count=len(chains)))
        return chains[0]


def _flattened(entity: Any) -> list[Floats]:
    kind = entity.dxftype()
    if kind not in _CURVES:
        return []
    if kind.endswith("POLYLINE"):
        return [piece for part in entity.virtual_entities() for piece in _flattened(part)]
    if kind == "LINE":
        return [np.array([entity.dxf.start.xyz, entity.dxf.end.xyz])]
    if kind == "SPLINE":
        size = np.ptp(entity.construction_tool().control_points, axis=0).max()
    else:
        size = entity.dxf.major_axis.magnitude if kind == "ELLIPSE" else entity.dxf.radius
    points = [point.xyz for point in entity.flattening(_SAG * size)]
    return [np.array(points)] if points else []


def _chains(pieces: list[Floats]) -> list[Floats]:
    """The closed chains of `pieces`; the open ones if there are none."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    lengths = np.array([np.linalg.norm(np.diff(each, axis=0), axis=1).sum() for each in pieces])
    pieces = [piece for piece, length in zip(pieces, lengths, strict=True) if length > 0]
    if not pieces:
        return []
    ends = np.array([piece[[0, -1]] for piece in pieces]).reshape(-1, 3)
    gap = min(_JOINED * np.ptp(np.vstack(pieces), axis=0).max(), lengths[lengths > 0].min() / 3)
    pairs = KDTree(ends).query_pairs(gap, output_type="ndarray")
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(ends), len(ends)))
    joints = connected_components(links, directed=False)[1].reshape(-1, 2).tolist()
    meeting: dict[int, list[int]] = {}
    # A piece that was drawn twice has the same ends and the same middle.
    middles = (np.array([piece.mean(axis=0) for piece in pieces]) / gap).round().tolist()
    once = {(*sorted(joints[i]), *middle): i for i, middle in enumerate(middles)}
    for number in once.values():
        for joint in joints[number]:
            meeting.setdefault(joint, []).append(number)

    def take(at: dict[int, list[int]], joint: int) -> tuple[Floats, int]:
        number = at[joint][0]
        for end in joints[number]:
            at[end].remove(number)
        way = 1 if joints[number][0] == joint else -1
        return pieces[number][::way], joints[number][::way][1]

    loops = {joint: list(numbers) for joint, numbers in meeting.items()}
    for joint in meeting:
        while len(loops[joint]) == 1:  # a loose end
            joint = take(loops, joint)[1]
    left, chains = loops if any(loops.values()) else meeting, []
    for joint in sorted(left, key=lambda each: (len(left[each]) != 1, each)):
        chain: list[Floats] = []
        while left[joint]:
            piece, joint = take(left, joint)
            chain.append(piece[bool(chain) :])
        if chain:
            chains.append(np.vstack(chain))
    return chains


def _strokes(line: Polyline) -> list[tuple[Floats, bool]]:
    points = line.points
    gaps = np.flatnonzero(~np.isfinite(points).all(axis=1))
    if not len(gaps):
        return [(points, line.closed)] if len(points) > 1 else []
    if line.closed:
        points, gaps = np.roll(points, -gaps[0], axis=0), gaps - gaps[0]
    runs = (run[np.isfinite(run).all(axis=1)] for run in np.split(points, gaps))
    return [(run, False) for run in runs if len(run) > 1]
