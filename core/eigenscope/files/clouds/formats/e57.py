"""E57, through libE57: scans with their poses, limits and flags."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.scans import Scans, turn
from eigenscope.files.reading import report, require_memory, require_records, wrong_format
from eigenscope.text import tr

_BLOCK_POINTS = 1 << 16
_CARTESIAN = ("cartesianX", "cartesianY", "cartesianZ")
_SPHERICAL = ("sphericalRange", "sphericalAzimuth", "sphericalElevation")
_NORMALS = ("nor:normalX", "nor:normalY", "nor:normalZ")
_COLORS = ("colorRed", "colorGreen", "colorBlue")
_FLAGS = {
    "isIntensityInvalid": ("intensity",),
    "isTimeStampInvalid": ("timeStamp",),
    "isColorInvalid": _COLORS,
}


def read(path: Path) -> Cloud:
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
    scans = Scans()
    with closing(libe57.ImageFile(str(path), "r")) as file:
        root = file.root()
        nodes = [root["data3D"][index] for index in range(len(root["data3D"]))]
        total, done = sum(node["points"].childCount() for node in nodes), 0
        require_memory(total * 40)
        limits = [_limits(libe57, node) for node in nodes]
        rescaled = _on_other_scales(limits)
        for node, ranges in zip(nodes, limits, strict=True):
            rotation, translation = _pose(node)
            scans.stations.append(translation)
            blocks = []
            for block in _blocks(libe57, file, node):
                done += len(next(iter(block.values())))
                report(done / total)
                blocks.append(_points(block))
            # Not every writer flags its rays with no return. One alone may be a model's corner.
            zeros = sum(len(points) - int(points.any(axis=1).sum()) for points, _ in blocks)
            while blocks:
                points, fields = blocks.pop(0)
                if zeros > 1:
                    returned = points.any(axis=1)
                    points, fields = points[returned], {n: v[returned] for n, v in fields.items()}
                _rescale(fields, {name: ranges[name] for name in rescaled if name in ranges})
                _blank_invalid(fields)
                turn(fields, _NORMALS, rotation)
                scans.add(points @ rotation + translation, fields)
        scans.missing = done - len(scans)
        require_records(done, total)
        system = root["coordinateMetadata"].value() if root.isDefined("coordinateMetadata") else ""
        # With no pose, points may have been moved into a common frame, far from the scanner.
        posed = len(nodes) == 1 and (scans.stations[0].any() or _is_spherical(libe57, nodes[0]))
    cloud = scans.cloud(_as_wkt(system))
    return cloud if posed else replace(cloud, scanner=None)


def _limits(libe57: Any, node: Any) -> dict[str, tuple[float, float]]:
    """The ranges of a scan's colours and intensity: its sensor's, or else those of their types."""
    prototype, limits = libe57.StructureNode(node["points"].prototype()), {}
    for name in filter(prototype.isDefined, (*_COLORS, "intensity")):
        group = "intensityLimits" if name == "intensity" else "colorLimits"
        ends = [f"{group}/{name}{end}" for end in ("Minimum", "Maximum")]
        if node.isDefined(group) and all(map(node.isDefined, ends)):
            low, high = (getattr(node[end], "scaledValue", node[end].value)() for end in ends)
        elif name != "intensity" and isinstance(prototype[name], libe57.IntegerNode):
            low, high = prototype[name].minimum(), prototype[name].maximum()
        else:
            continue
        if 0 < high - low < 2**32:  # more is a type's default, and no range at all
            limits[name] = low, high
    return limits


def _on_other_scales(limits: list[dict[str, tuple[float, float]]]) -> list[str]:
    """Colours unless all have 8 bits, and intensity if the scans measure it differently."""
    colors = {each[name] for each in limits for name in _COLORS if name in each}
    intensities = {each["intensity"] for each in limits if "intensity" in each}
    return [*(_COLORS if colors - {(0, 255)} else ()), *["intensity"] * (len(intensities) > 1)]


def _rescale(fields: dict[str, Array], limits: dict[str, tuple[float, float]]) -> None:
    """Colours fill 16 bits, and intensity runs from 0 to 1."""
    for name, (low, high) in limits.items():
        share = (fields[name].astype(np.float64) - low) / (high - low)
        if name in _COLORS:
            share = np.rint(np.nan_to_num(share).clip(0, 1) * 65535).astype(np.uint16)
        fields[name] = share


def _blank_invalid(fields: dict[str, Array]) -> None:
    for flag, names in _FLAGS.items():
        if flag in fields and fields[flag].any():
            for name in fields.keys() & names:
                fields[name] = np.where(
                    fields[flag], 0 if name in _COLORS else np.nan, fields[name]
                )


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


def _blocks(libe57: Any, file: Any, node: Any) -> Iterator[dict[str, Array]]:
    """Every numeric field. pye57's own reader drops normals and wraps 16-bit colours."""
    records = node["points"]
    if not records.childCount():
        return
    prototype = libe57.StructureNode(records.prototype())
    arrays, kinds, buffers = {}, {}, libe57.VectorSourceDestBuffer()
    for index in range(prototype.childCount()):
        name = prototype.get(index).elementName()
        if dtype := _dtype(libe57, prototype[name]):
            arrays[name], kinds[name] = np.empty(_BLOCK_POINTS, "q" if dtype == "q" else "d"), dtype
            buffers.append(
                libe57.SourceDestBuffer(file, name, arrays[name], _BLOCK_POINTS, True, True)
            )
    with closing(records.reader(buffers)) as reader:
        while count := reader.read():
            yield {name: values[:count].astype(kinds[name]) for name, values in arrays.items()}


def _dtype(libe57: Any, field: Any) -> Any:
    if isinstance(field, libe57.IntegerNode):
        low, high = field.minimum(), field.maximum()
        fitting = (t for t in "BbHhIi" if np.iinfo(t).min <= low and high <= np.iinfo(t).max)
        return next(fitting, "q")
    if isinstance(field, libe57.FloatNode) and field.precision() == libe57.E57_SINGLE:
        return "f"
    return "d" if isinstance(field, libe57.FloatNode | libe57.ScaledIntegerNode) else None


def _points(block: dict[str, Array]) -> tuple[Floats, dict[str, Array]]:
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
