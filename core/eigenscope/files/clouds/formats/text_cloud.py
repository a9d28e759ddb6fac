"""Clouds from tables: XYZ, ASC, PTS, CSV, workbooks and NumPy arrays."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from eigenscope.arrays import Array
from eigenscope.errors import InputError
from eigenscope.files.clouds import degrees
from eigenscope.files.clouds.cloud import COLOR_NAMES, NORMAL_NAMES, Cloud
from eigenscope.files.clouds.records import make_cloud, narrow
from eigenscope.files.reading import require_memory, require_records, unique_names
from eigenscope.files.tables.columns import (
    LATITUDE,
    LONGITUDE,
    Columns,
    find_columns,
    find_name,
    pick_coordinates,
)
from eigenscope.files.tables.table import collect, finish, write_table
from eigenscope.text import tr


def read(
    path: Path,
    columns: Columns | None,
    separator: str | None,
    decimal: str | None,
    encoding: str | None,
    sheet: str | int | None,
) -> Cloud:
    collector, source = collect(path, separator, decimal, encoding, sheet)
    axes = _axes(collector.numeric_columns(), columns)
    table = finish(collector, source, set(axes))
    assert table.layout is not None
    if columns is None and any(find_name(list(table.labels), axis) is not None for axis in "xyz"):
        raise InputError(tr("A column called x, y or z holds text. Choose the columns."))
    if path.suffix.lower() in (".pts", ".xyz", ".asc"):
        require_records(len(table.values), collector.promised)
    places = [table.names.index(axis) for axis in axes]
    fields = {n: v for n, v in table.by_name().items() if n not in axes}
    if not table.layout.header:
        fields = name_columns(fields, path.suffix.lower())
    whole = places == [0, 1, 2] and not fields
    cloud = make_cloud(
        table.values if whole else table.values.take(places, axis=1),
        {**fields, **table.labels},
        notes=table.notes,
        layout=replace(table.layout, chosen=tuple(axes)),
    )
    if (find_name(axes, LONGITUDE), find_name(axes, LATITUDE)) == (0, 1):
        return degrees.project(cloud, "EPSG:4326")
    return cloud


def _axes(available: Mapping[str, Array], columns: Columns | None) -> list[str]:
    names = list(available)
    places = pick_coordinates(available, 3) if columns is None else find_columns(names, columns)
    if len(places) != 3:
        raise InputError(tr("Choose three columns: x, y and z."))
    return [names[place] for place in places]


def name_columns(fields: dict[str, Array], suffix: str) -> dict[str, Array]:
    """Recognise normals by their length and colours by their range in columns with no names."""
    names, columns = list(fields), list(fields.values())
    if not columns or not len(columns[0]) or len(columns) > 16:
        return fields
    sample = np.column_stack([column[:: len(column) // 1000 + 1] for column in columns])
    free = [True] * len(columns)
    leica = suffix in (".pts", ".ptx") and len(columns) in (1, 4, 7)
    if leica:
        names[0], free[0] = "intensity", False
    for triple in (NORMAL_NAMES[0], COLOR_NAMES[0]):
        # Intensity usually comes before colour, so the search runs from the right.
        for start in reversed(range(len(columns) - 2)):
            part = sample[:, start : start + 3]
            if triple == NORMAL_NAMES[0]:
                fits = (np.abs(np.linalg.norm(part.clip(-2, 2), axis=1) - 1) < 0.01).mean() > 0.9
            else:
                levels = narrow(part, np.uint8).dtype == np.uint8 and (part.max() > 1 or leica)
                fits = levels or suffix == ".xyzrgb"
            if fits and all(free[start : start + 3]):
                names[start : start + 3], free[start : start + 3] = triple, [False] * 3
                break
    return dict(zip(names, columns, strict=True))


def read_npy(path: Path, columns: Columns | None) -> Cloud:
    """An (n, 3 or more) array, an organised (h, w, 3 or more) one, or records with names."""
    try:
        array = np.lib.format.open_memmap(path, "r")  # never unpickles
    except ValueError as error:
        if "greater than file size" in str(error):
            raise InputError(tr("The file is cut short after its header.")) from error
        raise
    require_memory(2 * array.nbytes)
    if array.dtype.names:
        available = {
            name: np.array(array[name]).reshape(array.size, -1) for name in array.dtype.names
        }
        available = dict(Cloud(np.zeros((array.size, 3)), available).fields)
    elif array.ndim in (2, 3) and array.dtype.kind in "iuf":
        rows = array.reshape(-1, array.shape[-1])
        rows = rows.T if len(rows) == 3 and rows.shape[1] > 16 else rows
        available = {f"col{index + 1}": np.array(column) for index, column in enumerate(rows.T)}
    else:
        message = tr("An array of shape {shape} is not a list of points.")
        raise InputError(message.format(shape=array.shape))
    numeric = {name: values for name, values in available.items() if values.dtype.kind in "iuf"}
    axes = _axes(numeric, columns if array.dtype.names or columns else range(3))
    with np.errstate(invalid="ignore"):
        points = np.stack([available[axis] for axis in axes], axis=1, dtype=np.float64)
    fields = {name: values for name, values in available.items() if name not in axes}
    return make_cloud(points, fields if array.dtype.names else name_columns(fields, ".npy"))


def write_csv(path: Path, cloud: Cloud) -> None:
    names = unique_names(["x", "y", "z", *cloud.fields])
    write_table(path, dict(zip(names, [*cloud.points.T, *cloud.fields.values()], strict=True)))
