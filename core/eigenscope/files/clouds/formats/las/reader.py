"""LAS, LAZ and COPC, through laspy, with the checks that it leaves out."""

import struct
from collections.abc import Iterator, Sequence
from io import BufferedReader
from pathlib import Path
from typing import IO, Any

import laspy
import lazrs
import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.formats.las.system import (
    SOFTWARE,
    LasSource,
    looks_like_degrees,
    records_of,
    to_one_unit,
)
from eigenscope.files.clouds.legend import Legend
from eigenscope.files.reading import (
    EXACT,
    bytes_left,
    cut_header,
    damaged_points,
    report,
    require_memory,
    require_records,
    wrong_format,
)
from eigenscope.runtime import tasks
from eigenscope.text import tr

_BLOCK_POINTS = 8000
_LAZ_BLOCK_POINTS = 50 * _BLOCK_POINTS  # several LAZ chunks, which are decompressed in parallel
_WORTH_A_GLIMPSE = 2_000_000  # points; fewer are read in a moment
_GLIMPSED = 150_000
_SEEN = ("red", "green", "blue", "intensity")
_LAYERS = {6: 9, 7: 10, 8: 11, 9: 10, 10: 12}


def read(path: Path) -> Cloud:
    with path.open("rb") as stream:
        header = read_header(stream)
        count = header.point_count
        require_memory(count * (34 + header.point_format.size))
        decompressor, done = start_points(header, stream), 0
        points, records = np.empty((count, 3)), np.empty(count, header.point_format.dtype())
        for xyz, _ in blocks(header, stream, decompressor, (points, records)):
            done += len(xyz)
            if count > _WORTH_A_GLIMPSE and not looks_like_degrees(header):  # not yet projected
                glimpse(points[:done], records[:done])
    return assemble(points, records, header, *to_one_unit(points, header))


def read_header(stream: BufferedReader) -> Any:
    _check_counts(stream, bytes_left(stream))
    stream.seek(0)
    header = laspy.LasHeader.read_from(stream, read_evlrs=True)
    _note_no_data(header)
    return header


def assemble(
    points: Floats, records: Array, header: Any, source: LasSource, notes: Sequence[str] = ()
) -> Cloud:
    legend = Legend.from_pieces(record.record_data for record in records_of(header, SOFTWARE))
    fields = legend.restore(_fields(records, header))
    return Cloud(points, fields, crs=source.crs, notes=tuple(notes), las=source)


def glimpse(points: Floats, records: Array) -> None:
    """Show a sample of what has been read, with what it could be coloured by."""

    def sample() -> Cloud:
        rows = np.random.default_rng(0).integers(len(points), size=min(len(points), _GLIMPSED))
        names = (name for name in _SEEN if name in (records.dtype.names or ()))
        return Cloud(points[rows], {name: records[name][rows] for name in names})

    if len(points):
        tasks.glimpse(sample)


def _note_no_data(header: Any) -> None:
    """laspy parses the value that marks a gap in extra bytes, but neither uses nor keeps it."""
    gaps = {
        each.format_name(): each.no_data
        for record in header.vlrs.get("ExtraBytesVlr")
        for each in record.extra_bytes_structs
        if each.data_type
    }
    dimensions = header.point_format.dimensions
    dimensions[:] = [
        d if d.is_standard else d._replace(no_data=gaps.get(d.name)) for d in dimensions
    ]


def _check_counts(stream: IO[bytes], size: int) -> None:
    """Compare the header's counts with the file's size before laspy allocates by them."""
    head = stream.read(375)
    if head[:4] != b"LASF":
        raise wrong_format("LAS")
    start, records, point_format, width, count = struct.unpack_from("<IIBHI", head.ljust(375), 96)
    if len(head) < 227 or start > size or records * 54 > start:
        raise cut_header()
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
        raise damaged_points()


def _decompressor(header: Any, stream: IO[bytes]) -> Any:
    """lazrs allocates what the table of chunks says, and aborts the process if it cannot."""
    record = header.vlrs.extract("LasZipVlr")[0].record_data
    layout = lazrs.LazVlr(record)
    chunks = lazrs.read_chunk_table(stream, layout)
    too_long = sum(size for _, size in chunks) > bytes_left(stream)
    if too_long or layout.item_size() != header.point_format.size:
        raise damaged_points()
    require_records(sum(count for count, _ in chunks), header.point_count)
    if header.point_format.id in _LAYERS:
        _check_layers(stream, header.point_format, chunks)
    stream.seek(header.offset_to_point_data)
    # The parallel one holds whole chunks.
    small = max(count for count, _ in chunks) <= _LAZ_BLOCK_POINTS
    return (lazrs.ParLasZipDecompressor if small else lazrs.LasZipDecompressor)(stream, record)


def _check_layers(stream: IO[bytes], point_format: Any, chunks: list[tuple[int, int]]) -> None:
    """From format 6, a chunk has a raw point, a count, and the sizes of its layers."""
    start, layers = stream.tell(), _LAYERS[point_format.id] + point_format.num_extra_bytes
    for _, size in chunks:
        stream.seek(start + point_format.size + 4)
        if size > point_format.size and np.frombuffer(stream.read(4 * layers), "<u4").sum() > size:
            raise damaged_points()
        start += size


def start_points(header: Any, stream: BufferedReader) -> Any:
    """Go to the first point, and check the count before anything is allocated by it.

    Returns the decompressor, or None for plain LAS.
    """
    if not (np.abs([header.scales, header.offsets]) < 1e290).all() or not header.scales.all():
        raise InputError(tr("The header's scales or offsets are damaged."))
    stream.seek(header.offset_to_point_data)
    compressed = header.are_points_compressed and header.point_count
    return _decompressor(header, stream) if compressed else None


def blocks(
    header: Any, stream: BufferedReader, decompressor: Any, into: tuple[Floats, Array] | None = None
) -> Iterator[tuple[Floats, Array]]:
    """Coordinates and raw records, a block at a time; as parts of `into`, if that is given."""
    count = header.point_count
    offsets = np.tile(header.offsets, (_BLOCK_POINTS, 1))
    for first in range(0, count, _LAZ_BLOCK_POINTS):
        size = min(_LAZ_BLOCK_POINTS, count - first)
        if into is None:
            points, records = np.empty((size, 3)), np.empty(size, header.point_format.dtype())
        else:
            points, records = (whole[first : first + size] for whole in into)
        if decompressor is not None:
            decompressor.decompress_many(records.view(np.uint8))
        for start in range(0, size, _BLOCK_POINTS):  # each is scaled while it is still in the cache
            report((first + start) / count)
            block, xyz = (each[start : start + _BLOCK_POINTS] for each in (records, points))
            if decompressor is None:
                found = stream.readinto(block.view(np.uint8).data)
                if found < block.nbytes:
                    require_records(first + start + found // block.itemsize, count)
            for axis, name in enumerate("XYZ"):
                np.multiply(block[name], header.scales[axis], out=xyz[:, axis])
            xyz += offsets[: len(xyz)]
        yield points, records


def _fields(records: Array, header: Any) -> dict[str, Array]:
    """Views of the records where possible; flags are unpacked and scaled extras applied."""
    whole = laspy.PackedPointRecord(records, header.point_format)
    packed = laspy.point.dims.COMPOSED_FIELDS[header.point_format.id]
    marks = {d.name: d.no_data for d in header.point_format.dimensions if d.no_data is not None}
    fields = {}
    for name in records.dtype.names[3:]:  # type: ignore[index]
        tasks.checkpoint()
        if name in packed:
            byte = records[name].copy()
            for flag in packed[name]:
                fields[flag.name] = byte & flag.mask
                fields[flag.name] //= flag.mask & -flag.mask
        else:
            values = np.asarray(whole[name])
            if name in marks and (gaps := records[name] == marks[name]).any():
                exact = values.dtype.kind == "f" or (np.abs(values[~gaps]) < EXACT).all()
                values = np.where(gaps, np.nan, values) if exact else values
            fields.update(dimension_fields(name, values))
    return fields


def dimension_fields(name: str, values: Array) -> dict[str, Array]:
    """An array of extra bytes becomes name_0, name_1..., which the writer puts together again."""
    if values.ndim == 1:
        return {name: values}
    return {f"{name}_{index}": column for index, column in enumerate(values.T)}
