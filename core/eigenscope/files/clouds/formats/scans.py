"""E57 and PTX, which hold several scans, each in its own frame."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.number_lines import NumberLines
from eigenscope.files.clouds.records import make_cloud, narrow
from eigenscope.files.reading import (
    bad_line,
    open_text,
    report,
    require_memory,
    require_records,
    wrong_format,
)
from eigenscope.text import tr

_BLOCK_POINTS = 1 << 16
_CARTESIAN = ("cartesianX", "cartesianY", "cartesianZ")
_SPHERICAL = ("sphericalRange", "sphericalAzimuth", "sphericalElevation")
_E57_NORMALS = ("nor:normalX", "nor:normalY", "nor:normalZ")
_PTX_COLUMNS = {3: (), 4: ("intensity",), 6: ("red", "green", "blue")}
_PTX_COLUMNS |= {7: ("intensity", "red", "green", "blue")}
_PTX_COLUMNS |= {10: ("intensity", "red", "green", "blue", "nx", "ny", "nz")}


class _Scans:
    """Joins blocks of points. A field that a scan lacks is NaN there, or 0 if it is whole."""

    def __init__(self) -> None:
        self.stations: list[Floats] = []
        self._points = bytearray()
        self._blocks: list[tuple[int, dict[str, Array]]] = []

    def add(self, points: Floats, fields: dict[str, Array]) -> None:
        scan = np.full(len(points), len(self.stations), np.min_scalar_type(len(self.stations)))
        self._points += points.tobytes()
        self._blocks.append((len(points), {**fields, "scan": scan}))

    def cloud(self, crs: str | None = None) -> Cloud:
        kinds = {name: part.dtype for _, block in self._blocks for name, part in block.items()}
        if len(self.stations) == 1:
            kinds.pop("scan", None)
        fields = {}
        for name, dtype in kinds.items():
            gap = np.nan if dtype.kind == "f" else 0
            parts = [b.pop(name) if name in b else np.full(n, gap, dtype) for n, b in self._blocks]
            fields[name] = np.concatenate(parts)
        scanner = self.stations[0] if len(self.stations) == 1 else None
        points = np.frombuffer(self._points, np.float64).reshape(-1, 3)
        return make_cloud(points, fields, crs=crs, scanner=scanner)


def read_ptx(path: Path) -> Cloud:
    scans = _Scans()
    with open_text(path) as stream:
        lines = NumberLines(stream)
        for line in lines:
            sizes = [line, next(lines, "?")]
            if not "".join(sizes).isdecimal():
                raise bad_line(lines.number - 1, " ".join(sizes))
            np.concatenate([*lines.numbers(4, 3)])  # the scanner's axes, which the matrix repeats
            matrix = np.concatenate([*lines.numbers(4, 4)])
            scans.stations.append(matrix[3, :3])
            for rows in lines.numbers(int(sizes[0]) * int(sizes[1])):
                if rows.shape[1] not in _PTX_COLUMNS:
                    raise bad_line(lines.number, " ".join(map(str, rows[-1])))
                rows = rows[rows[:, :3].any(axis=1)]  # 0 0 0 marks a ray with no return
                fields = {
                    name: narrow(column.copy(), np.uint8 if name in _PTX_COLUMNS[6] else np.float64)
                    for name, column in zip(_PTX_COLUMNS[rows.shape[1]], rows.T[3:], strict=True)
                }
                _turn(fields, ("nx", "ny", "nz"), matrix[:3, :3])
                scans.add(rows[:, :3] @ matrix[:3, :3] + matrix[3, :3], fields)
    return scans.cloud()


def _turn(fields: dict[str, Array], names: tuple[str, ...], rotation: Floats) -> None:
    if all(name in fields for name in names):
        turned = np.column_stack([fields[name] for name in names]) @ rotation
        fields.update(zip(names, turned.T, strict=True))


def read_e57(path: Path) -> Cloud:
    try:
        from pye57 import libe57
    except ImportError as error:
        raise InputError(tr("E57 needs the pye57 package, which is not installed.")) from error
    with path.open("rb") as stream:
        head = stream.read(24)
    if head[:8] != b"ASTM-E57":
        raise wrong_format("E57")
    size, promised = path.stat().st_size, int.from_bytes(head[16:], "little")
    if size < promised:
        message = tr("The file is cut short: {size:,} of {promised:,} bytes.")
        raise InputError(message.format(size=size, promised=promised))
    scans = _Scans()
    with closing(libe57.ImageFile(str(path), "r")) as file:
        root = file.root()
        nodes = [root["data3D"][index] for index in range(len(root["data3D"]))]
        total, done = sum(node["points"].childCount() for node in nodes), 0
        require_memory(total * 40)
        for node in nodes:
            rotation, translation = _pose(node)
            scans.stations.append(translation)
            for block in _e57_blocks(libe57, file, node):
                done += len(next(iter(block.values())))
                report(done / total)
                points, fields = _e57_points(block)
                _turn(fields, _E57_NORMALS, rotation)
                scans.add(points @ rotation + translation, fields)
        require_records(done, total)
        system = root["coordinateMetadata"].value() if root.isDefined("coordinateMetadata") else ""
        # With no pose, points may have been moved into a common frame, far from the scanner.
        posed = len(nodes) == 1 and (scans.stations[0].any() or _is_spherical(libe57, nodes[0]))
    cloud = scans.cloud(_as_wkt(system))
    return cloud if posed else replace(cloud, scanner=None)


def _is_spherical(libe57: Any, node: Any) -> bool:
    return bool(libe57.StructureNode(node["points"].prototype()).isDefined(_SPHERICAL[0]))


def _as_wkt(text: str) -> str | None:
    """The field is free text; only a system that can be written again is kept."""
    if not text.strip():
        return None
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    try:
        return CRS(text).to_wkt() if ":" in text or "[" in text else None
    except CRSError:
        return None


def _pose(node: Any) -> tuple[Floats, Floats]:
    """The matrix that turns row vectors into the world's frame, and the translation."""

    def part(name: str, keys: str, usual: list[float]) -> Floats:
        given = node.isDefined("pose") and node["pose"].isDefined(name)
        return np.array(
            [node["pose"][name][key].value() for key in keys] if given else usual, float
        )

    quaternion = part("rotation", "wxyz", [1, 0, 0, 0])
    w, x, y, z = quaternion / (np.linalg.norm(quaternion) or 1)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return (np.eye(3) + 2 * w * cross + 2 * cross @ cross).T, part("translation", "xyz", [0, 0, 0])


def _e57_blocks(libe57: Any, file: Any, node: Any) -> Iterator[dict[str, Array]]:
    """Every numeric field. pye57's own reader drops normals and wraps 16-bit colours."""
    records = node["points"]
    if not records.childCount():
        return
    prototype = libe57.StructureNode(records.prototype())
    arrays, kinds, buffers = {}, {}, libe57.VectorSourceDestBuffer()
    for index in range(prototype.childCount()):
        name = prototype.get(index).elementName()
        if dtype := _e57_dtype(libe57, prototype[name]):
            arrays[name], kinds[name] = np.empty(_BLOCK_POINTS), dtype
            buffers.append(
                libe57.SourceDestBuffer(file, name, arrays[name], _BLOCK_POINTS, True, True)
            )
    with closing(records.reader(buffers)) as reader:
        while count := reader.read():
            yield {name: values[:count].astype(kinds[name]) for name, values in arrays.items()}


def _e57_dtype(libe57: Any, field: Any) -> Any:
    if isinstance(field, libe57.IntegerNode):
        low, high = field.minimum(), field.maximum()
        fitting = (t for t in "BbHhIi" if np.iinfo(t).min <= low and high <= np.iinfo(t).max)
        return next(fitting, "d")
    if isinstance(field, libe57.FloatNode) and field.precision() == libe57.E57_SINGLE:
        return "f"
    return "d" if isinstance(field, libe57.FloatNode | libe57.ScaledIntegerNode) else None


def _e57_points(block: dict[str, Array]) -> tuple[Floats, dict[str, Array]]:
    """The valid points in the scanner's frame, and their other fields."""
    if all(name in block for name in _CARTESIAN):
        points = np.stack([block[name] for name in _CARTESIAN], axis=1, dtype=np.float64)
        invalid = block.get("cartesianInvalidState")
    elif all(name in block for name in _SPHERICAL):
        distance, azimuth, elevation = (block[name].astype(np.float64) for name in _SPHERICAL)
        flat = distance * np.cos(elevation)
        up = distance * np.sin(elevation)
        points = np.column_stack([flat * np.cos(azimuth), flat * np.sin(azimuth), up])
        invalid = block.get("sphericalInvalidState")
    else:
        raise InputError(tr("The points have no {axis} coordinate.", axis="x"))
    valid = slice(None) if invalid is None else invalid == 0
    kept = (name for name in block if not name.startswith(("cartesian", "spherical")))
    return points[valid], {name: block[name][valid] for name in kept}
