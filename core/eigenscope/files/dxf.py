"""Drawings for CAD programs, as DXF."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.files.atomic import atomic_write
from eigenscope.files.kinds import PathLike

_UNITS = {"in": 1, "ft": 2, "mm": 4, "cm": 5, "m": 6, "km": 7}  # codes of $INSUNITS
_NOT_IN_NAMES = re.compile(r'[<>/\\":;?*|=`,\x00-\x1f]')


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


def _strokes(line: Polyline) -> list[tuple[Floats, bool]]:
    points = line.points
    gaps = np.flatnonzero(~np.isfinite(points).all(axis=1))
    if not len(gaps):
        return [(points, line.closed)] if len(points) > 1 else []
    if line.closed:
        points, gaps = np.roll(points, -gaps[0], axis=0), gaps - gaps[0]
    runs = (run[np.isfinite(run).all(axis=1)] for run in np.split(points, gaps))
    return [(run, False) for run in runs if len(run) > 1]
