"""LAS, LAZ and COPC, through laspy, with the checks that it leaves out."""

import copy
import math
import re
import struct
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import laspy
import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.errors import InputError
from eigenscope.files import degrees
from eigenscope.files.cloud import COLOR_NAMES, Cloud
from eigenscope.files.reading import report, require_memory, require_records, unique_names
from eigenscope.files.records import narrow, numeric_fields, report_writing
from eigenscope.text import tr

_BLOCK_POINTS = 1 << 13
_LAZ_BLOCK_POINTS = 400_000  # several LAZ chunks, which are decompressed in parallel
_COARSEST_STEP = 1e-4
_STEPS = 2**31 - 2  # on each side of the offset
_RGB = COLOR_NAMES[0]


def read(path: Path) -> Cloud:
    with path.open("rb") as stream:
        _check_counts(stream, path.stat().st_size)
        stream.seek(0)
        with laspy.open(stream, closefd=False) as reader:
            header = reader.header
            require_memory(header.point_count * (34 + header.point_format.size))
            points, records = _read_points(reader, stream)
    crs = _coordinate_system(header)
    cloud = Cloud(points, _fields(records, header), crs=crs and crs.to_wkt(), las_header=header)
    if not len(cloud):
        return cloud
    if crs is not None and crs.is_geographic and _within_globe(header):
        return degrees.project(cloud, crs)
    if crs is None and _within_globe(header) and _looks_like_degrees(header):
        raise InputError(
            tr("x and y look like degrees, and no coordinate system says how to make them metres.")
        )
    return cloud


def _check_counts(stream: IO[bytes], size: int) -> None:
    """Compare the header's counts with the file's size before laspy allocates by them."""
    head = stream.read(375)
    if head[:4] != b"LASF":
        raise InputError(tr("It does not begin like a {format} file.", format="LAS"))
    start, records, point_format, width, count = struct.unpack_from("<IIBHI", head.ljust(375), 96)
    if len(head) < 227 or start > size or records * 54 > start:
        raise InputError(tr("The file ends inside its header."))
    end, extended = size, 0
    if head[25] >= 4:
        first, extended, count = struct.unpack_from("<QIQ", head, 235)
        end = min(first, size) if extended else size
    if point_format < 64:
        require_records((end - start) // max(width, 1), count)
    elif count:
        _check_chunk_table(stream, start, size)
    for _ in range(extended):
        stream.seek(min(first + 20, size))
        first += 60 + int.from_bytes(stream.read(8), "little")
        if first > size:
            raise InputError(tr("The file is cut short after its points."))


def _check_chunk_table(stream: IO[bytes], start: int, size: int) -> None:
    stream.seek(start)
    table = int.from_bytes(stream.read(8), "little", signed=True)
    if table == -1:  # a writer that could not seek put the position last
        stream.seek(size - 8)
        table = int.from_bytes(stream.read(8), "little", signed=True)
    if not start < table <= size - 8:
        raise InputError(tr("The file is cut short inside its compressed points."))
    stream.seek(table + 4)
    if int.from_bytes(stream.read(4), "little") > table - start:
        raise InputError(tr("The compressed points are damaged."))


def _read_points(reader: Any, stream: IO[bytes]) -> tuple[Floats, Array]:
    """Coordinates and raw records. Each block is scaled while it is still in the cache."""
    header, count = reader.header, reader.header.point_count
    records, points = np.empty(count, header.point_format.dtype()), np.empty((count, 3))
    step = _LAZ_BLOCK_POINTS if header.are_points_compressed else _BLOCK_POINTS
    offsets = np.tile(header.offsets, (min(step, count), 1))
    if not np.isfinite([header.scales * _STEPS, header.offsets]).all() or not header.scales.all():
        raise InputError(tr("The header's scales or offsets are damaged."))
    stream.seek(header.offset_to_point_data)
    for start in range(0, count, step):
        report(start / count)
        block, xyz = records[start : start + step], points[start : start + step]
        if header.are_points_compressed:
            block.view(np.uint8)[:] = reader.read_points(step).array.view(np.uint8)
        else:
            found = stream.readinto(block.view(np.uint8))  # type: ignore[attr-defined]
            if found < block.nbytes:
                require_records(start + found // block.itemsize, count)
        for axis, name in enumerate("XYZ"):
            np.multiply(block[name], header.scales[axis], out=xyz[:, axis])
        xyz += offsets[: len(xyz)]
    return points, records


def _fields(records: Array, header: Any) -> dict[str, Array]:
    """Views of the records where possible; flags are unpacked and scaled extras applied."""
    whole = laspy.PackedPointRecord(records, header.point_format)
    packed = laspy.point.dims.COMPOSED_FIELDS[header.point_format.id]
    fields = {}
    for name in records.dtype.names[3:]:  # type: ignore[index]
        report(None)
        if name in packed:
            byte = records[name].copy()
            for flag in packed[name]:
                fields[flag.name] = byte & flag.mask
                fields[flag.name] //= flag.mask & -flag.mask
        else:
            fields.update(_dimension_fields(name, np.asarray(whole[name])))
    return fields


def _dimension_fields(name: str, values: Array) -> dict[str, Array]:
    """An array of extra bytes becomes name_0, name_1..., which `write` puts together again."""
    if values.ndim == 1:
        return {name: values}
    return {f"{name}_{index}": column for index, column in enumerate(values.T)}


def _coordinate_system(header: Any) -> Any:
    """The pyproj CRS, or None. One that cannot be parsed is still written back with the header."""
    if not any(record.user_id == "LASF_Projection" for record in _records(header)):
        return None
    from pyproj.exceptions import CRSError

    with suppress(CRSError):
        return header.parse_crs()
    return None


def _records(header: Any) -> list[Any]:
    return [*header.vlrs, *(header.evlrs or [])]


def _within_globe(header: Any) -> bool:
    return bool((np.abs([header.mins[:2], header.maxs[:2]]) <= (360, 90)).all())


def _looks_like_degrees(header: Any) -> bool:
    """A needle far from the origin, on a grid much finer across than up."""
    extent = header.maxs - header.mins
    across = extent[:2].max()
    return bool(extent[2] > 50 * across > 0 and np.abs(header.mins[:2]).max() > 5 * across)


def write(path: Path, cloud: Cloud) -> None:
    """Keeps the source's point format, records and grid. Other fields become extra bytes."""
    fields = numeric_fields(cloud)
    header = _header(cloud)
    if cloud.colors is not None:
        channels = [fields.pop(name) for name in cloud.color_names]
        if any(channel.dtype != np.uint16 for channel in channels):
            wide = channels[0].dtype.kind in "iu" and max(c.max(initial=0) for c in channels) > 255
            channels = channels if wide else list(cloud.colors.T * np.uint16(257))
        fields.update(zip(_RGB, channels, strict=True))
    columns = _assign_dimensions(header, fields)
    for name in ("return_number", "number_of_returns"):  # 0 is not valid
        columns.setdefault(name, np.ones(len(cloud), np.uint8))
    _choose_grid(header, cloud.points)
    compress = path.suffix.lower() == ".laz"
    with path.open("wb") as stream, laspy.LasWriter(stream, header, compress, closefd=False) as out:
        for start in range(0, len(cloud), _LAZ_BLOCK_POINTS):
            report_writing(start / len(cloud))
            block = slice(start, start + _LAZ_BLOCK_POINTS)
            steps = np.rint((cloud.points[block] - header.offsets) / header.scales)
            records = laspy.ScaleAwarePointRecord.zeros(len(steps), header=header)
            records["X"], records["Y"], records["Z"] = steps.T.astype(np.int32)
            for name, values in columns.items():
                records[name] = values[block]
            out.write_points(records)
        if header.evlrs:
            out.write_evlrs(header.evlrs)


def _header(cloud: Cloud) -> Any:
    source = cloud.las_header
    if source is None:
        header = laspy.LasHeader(version="1.4", point_format=7 if cloud.color_names else 6)
        header.global_encoding.wkt = True
    else:
        # COPC's index describes the source's own order of points.
        header = copy.copy(source)
        header._vlrs, header.evlrs = (
            laspy.vlrs.vlrlist.VLRList(r for r in records or [] if r.user_id != "copc")
            for records in (source.vlrs, source.evlrs)
        )
        header = copy.deepcopy(header)
        if header.version.minor < 2:
            header.version = laspy.header.Version(1, 2)
    header.generating_software = "Eigenscope"
    kept = _coordinate_system(header)
    if cloud.crs and (kept is None or kept.to_wkt() != cloud.crs):
        _set_coordinate_system(header, cloud.crs)
    return header


def _set_coordinate_system(header: Any, text: str) -> None:
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    try:
        crs = CRS(text)
    except CRSError as error:
        raise InputError(tr("{name} is not a known coordinate system.", name=text[:60])) from error
    for records in (header.vlrs, header.evlrs or []):
        records[:] = [r for r in records if r.user_id not in ("LASF_Projection", "liblas")]
    header.version = laspy.header.Version(1, 4)  # the first that holds WKT
    wkt = crs.to_wkt("WKT1_GDAL") if len(crs.axis_info) == 2 or crs.is_compound else crs.to_wkt()
    header.vlrs.append(laspy.vlrs.known.WktCoordinateSystemVlr(wkt))
    header.global_encoding.wkt = True


def _assign_dimensions(header: Any, fields: dict[str, Array]) -> dict[str, Array]:
    """Put each field in the dimension of its name if it fits there, or else in a new one."""
    columns, unused = {}, []
    lowered = {name.lower(): name for name in fields}
    for dimension in list(header.point_format.dimensions)[3:]:
        name = dimension.name
        if dimension.is_standard and name not in fields:
            name = lowered.get(name, name)
        parts = list(_dimension_fields(name, np.empty((2, dimension.num_elements)).squeeze()))
        if all(part in fields and _fits(fields[part], dimension) for part in parts):
            values = [fields.pop(part) for part in parts]
            whole = np.column_stack(values) if len(parts) > 1 else values[0]
            is_bits = dimension.kind == laspy.DimensionKind.BitField
            columns[dimension.name] = whole.astype(np.uint8) if is_bits else whole
        elif not dimension.is_standard:
            unused.append(dimension.name)
    if unused:
        header.remove_extra_dims(unused)
    taken = [
        "x",
        "y",
        "z",
        *header.point_format.dimension_names,
        *header.point_format.dtype().names,
    ]
    taken = list(dict.fromkeys([*taken, *laspy.point.dims.OLD_LASPY_NAMES]))
    plain = (re.sub("[:\0]", "_", name) for name in fields)  # laspy cannot write a colon
    short = [name.encode()[:32].decode(errors="ignore") or "field" for name in plain]
    if len(set(short)) < len(short):
        short = [name.encode()[:28].decode(errors="ignore") for name in short]
    extras = dict(zip(unique_names(taken + short)[len(taken) :], fields.values(), strict=True))
    if extras:
        header.add_extra_dims([laspy.ExtraBytesParams(n, v.dtype) for n, v in extras.items()])
    return columns | extras


def _fits(values: Array, dimension: Any) -> bool:
    if dimension.kind != laspy.DimensionKind.BitField and not dimension.is_scaled:
        return narrow(values, dimension.dtype.base).dtype == dimension.dtype.base
    if dimension.kind == laspy.DimensionKind.FloatingPoint:
        return True
    steps = values
    if dimension.is_scaled:
        steps = ((values - dimension.offsets[0]) / dimension.scales[0]).round(4)
    whole = steps.dtype.kind != "f" or bool((steps == np.rint(steps)).all())
    bits = dimension.num_bits // dimension.num_elements
    least = -(2 ** (bits - 1)) if dimension.kind == laspy.DimensionKind.SignedInteger else 0
    return whole and bool(((steps >= least) & (steps < least + 2**bits)).all())


def _choose_grid(header: Any, points: Floats) -> None:
    """Keep the header's grid if the points lie on it; else take the finest that spans them."""
    if not len(points):
        return
    with np.errstate(all="ignore"):
        steps = np.rint((points - header.offsets) / header.scales)
        on_grid = np.array_equal(steps * header.scales + header.offsets, points)
    if on_grid and np.abs(steps).max() <= _STEPS:
        return
    low, high = points.min(axis=0), points.max(axis=0)
    reach = max(float((high - low).max()) / 2, float(np.abs(points).max()) * 1e-6, 1e-200)
    step = 10.0 ** math.ceil(math.log10(1.001 * reach / _STEPS))
    if step > _COARSEST_STEP:
        raise InputError(
            tr("The cloud is too wide for LAS to keep it within 0.1 mm. Save it as PLY.")
        )
    header.scales = np.full(3, step)
    header.offsets = np.round((low + high) / 2 / step, -4) * step
