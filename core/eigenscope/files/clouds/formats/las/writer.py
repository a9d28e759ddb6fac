"""Writing LAS and LAZ with the source's records, and computed fields as extra bytes."""

import copy
import io
import math
import re
from pathlib import Path
from typing import IO, Any

import laspy
import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import COLOR_NAMES, Cloud
from eigenscope.files.clouds.formats.las.reader import dimension_fields
from eigenscope.files.clouds.formats.las.system import SOFTWARE
from eigenscope.files.clouds.legend import Legend
from eigenscope.files.clouds.records import narrow
from eigenscope.files.reading import report_writing, unique_names
from eigenscope.text import tr

_BLOCK_POINTS = 400_000  # several LAZ chunks, which are compressed in parallel
_COARSEST_STEP = 1e-4
_STEPS = 2**31 - 2  # on each side of the offset
_RECORD_BYTES = 2**16 - 1
_RGB = COLOR_NAMES[0]


def write(path: Path, cloud: Cloud) -> None:
    """Keeps the source's point format, records and grid. Other fields become extra bytes."""
    legend, header, source = Legend(), _header(cloud), cloud.las
    fields = legend.as_numbers(cloud.fields)
    points = source.restore(cloud.points) if source and cloud.crs in (None, source.crs) else None
    if points is None:
        points = cloud.points
        if crs := cloud.crs or (source and source.crs):
            _set_coordinate_system(header, crs)
    if cloud.colors is not None:
        channels = [fields.pop(name) for name in cloud.color_names]
        if any(channel.dtype != np.uint16 for channel in channels):
            wide = channels[0].dtype.kind in "iu" and max(c.max(initial=0) for c in channels) > 255
            channels = channels if wide else list(cloud.colors.T * np.uint16(257))
        fields.update(zip(_RGB, channels, strict=True))
    columns = _assign_dimensions(header, fields, legend)
    for piece in legend.pieces(_RECORD_BYTES):
        header.vlrs.append(laspy.VLR(SOFTWARE, 1, "Names and texts of fields", piece.encode()))
    for name in ("return_number", "number_of_returns"):  # 0 is not valid
        columns.setdefault(name, np.ones(len(cloud), np.uint8))
    _choose_grid(header, points)
    with path.open("wb") as stream:
        if path.suffix.lower() == ".laz":
            packed = io.BytesIO()  # lazrs would hide why a write failed, such as a full disk
            _write_points(packed, header, points, columns, compress=True)
            stream.write(packed.getbuffer())
        else:
            _write_points(stream, header, points, columns, compress=False)


def _write_points(
    stream: IO[bytes], header: Any, points: Floats, columns: dict[str, Array], compress: bool
) -> None:
    with laspy.LasWriter(stream, header, compress, closefd=False) as out:
        for start in range(0, len(points), _BLOCK_POINTS):
            report_writing(start / len(points))
            block = slice(start, start + _BLOCK_POINTS)
            steps = np.rint((points[block] - header.offsets) / header.scales)
            records = laspy.ScaleAwarePointRecord.zeros(len(steps), header=header)
            records["X"], records["Y"], records["Z"] = steps.T.astype(np.int32)
            for name, values in columns.items():
                records[name] = values[block]
            out.write_points(records)
        if header.evlrs:
            out.write_evlrs(header.evlrs)


def _header(cloud: Cloud) -> Any:
    source = cloud.las and cloud.las.header
    if source is None:
        header = laspy.LasHeader(version="1.4", point_format=7 if cloud.color_names else 6)
        header.global_encoding.wkt = True
    else:
        # COPC's index describes the source's own order of points.
        header = copy.copy(source)
        header.vlrs, header.evlrs = (
            laspy.vlrs.vlrlist.VLRList(
                r for r in records or [] if r.user_id not in ("copc", SOFTWARE)
            )
            for records in (source.vlrs, source.evlrs)
        )
        header = copy.deepcopy(header)
        if header.version.minor < 2:
            header.version = laspy.header.Version(1, 2)
    header.generating_software = SOFTWARE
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


def _assign_dimensions(header: Any, fields: dict[str, Array], legend: Legend) -> dict[str, Array]:
    """Put each field in the dimension of its name if it fits there, or else in a new one."""
    columns, unused = {}, []
    lowered = {name.lower(): name for name in fields}
    for dimension in list(header.point_format.dimensions)[3:]:
        name = dimension.name
        if dimension.is_standard and name not in fields:
            name = lowered.get(name, name)
        parts = list(dimension_fields(name, np.empty((2, dimension.num_elements)).squeeze()))
        given = [part for part in parts if part in fields and part not in legend.texts]
        values = [_marking_gaps(fields[part], dimension, at) for at, part in enumerate(given)]
        if given == parts and all(_fits(each, dimension) for each in values):
            fields = {key: column for key, column in fields.items() if key not in parts}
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
    extras = legend.stored_as(unique_names(taken + short)[len(taken) :], fields)
    if extras:
        header.add_extra_dims([laspy.ExtraBytesParams(n, v.dtype) for n, v in extras.items()])
    for record in header.vlrs.get("ExtraBytesVlr"):
        for each in record.extra_bytes_structs:
            if each.data_type:  # laspy would give the first point's value as the least and greatest
                each.options &= ~(each.MIN_BIT_MASK | each.MAX_BIT_MASK)
    return columns | extras


def _marking_gaps(values: Array, dimension: Any, element: int) -> Array:
    """NaN as the dimension's own value for no data."""
    if dimension.no_data is None or values.dtype.kind != "f":
        return values
    mark = dimension.no_data[element].item()
    if dimension.is_scaled:
        mark = mark * dimension.scales[element] + dimension.offsets[element]
    return np.where(np.isnan(values), mark, values)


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
