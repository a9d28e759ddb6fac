"""Clouds from tables: XYZ, ASC, PTS, CSV, workbooks and NumPy arrays."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.errors import InputError
from eigenscope.files.clouds import degrees
from eigenscope.files.clouds.axes import are_unit_vectors, find_axes
from eigenscope.files.clouds.cloud import COLOR_NAMES, NORMAL_NAMES, Cloud
from eigenscope.files.clouds.colors import restore_colors
from eigenscope.files.clouds.records import make_cloud, mark_no_returns, narrow, own_name
from eigenscope.files.kinds import CLOUDCOMPARE_SUFFIXES
from eigenscope.files.reading import require_memory, require_records, unique_names
from eigenscope.files.tables.collecting import collect
from eigenscope.files.tables.columns import LATITUDE, LONGITUDE, Columns, find_columns, find_name
from eigenscope.files.tables.options import TableOptions
from eigenscope.files.tables.table import Table, finish
from eigenscope.text import tr

_POINTS_FIRST = (".xyz", ".xyzn", ".xyzrgb", ".pts", ".asc")
_METRES = {"m": 1.0, "km": 1e3, "cm": 1e-2, "mm": 1e-3, "ft": 0.3048, "feet": 0.3048}
_UNIT = re.compile(rf"[ _/(\[]({'|'.join(_METRES)})[)\]]?$")


def read(path: Path, columns: Columns | None, options: TableOptions) -> Cloud:
    suffix = path.suffix.lower()
    collector, source = collect(path, options)
    texts = [
        n
        for n, numeric in zip(collector.schema.names, collector.schema.numeric, strict=True)
        if not numeric
    ]
    if columns is None and any(find_name(texts, axis) is not None for axis in "xyz"):
        raise InputError(tr("A column called x, y or z holds text. Choose the columns."))
    axes = _axes(collector.numeric_columns(), columns, suffix in _POINTS_FIRST)
    table = finish(collector, source, set(axes))
    if suffix in (".pts", ".xyz", ".asc"):
        require_records(len(table.values), collector.promised)
    return _cloud(table, axes, collector.exact_columns(), suffix)


def from_table(table: Table, columns: Columns | None) -> Cloud:
    """`table` stays as it is. With no names, its first three columns are the points."""
    named = table.layout is None or table.layout.header
    axes = _axes(table.by_name(), columns, leading=not named)
    return _cloud(replace(table, values=table.values.copy()), axes, {}, "")


def _cloud(table: Table, axes: list[str], exact: Mapping[str, Array], suffix: str) -> Cloud:
    places = [table.names.index(axis) for axis in axes]
    geographic = (find_name(axes, LONGITUDE), find_name(axes, LATITUDE)) == (0, 1)
    used = axes[2:] if geographic else axes  # degrees stay among the fields, for the exports
    fields = {n: v for n, v in (table.by_name() | dict(exact)).items() if n not in used}
    if table.layout and not table.layout.header:
        fields = name_columns(fields, suffix)
    whole = places == [0, 1, 2] and not fields
    points = table.values if whole else table.values.take(places, axis=1)
    notes = *table.notes, *_taken(axes, table.names), *_unify_units(points, axes, geographic)
    layout = table.layout and replace(table.layout, chosen=tuple(axes))
    fields |= table.labels
    if suffix in CLOUDCOMPARE_SUFFIXES:
        fields = dict(zip(unique_names(map(own_name, fields)), fields.values(), strict=True))
    fields = restore_colors(fields)
    if not geographic:
        return make_cloud(points, fields, notes=notes, layout=layout)
    zone, note = degrees.project(points, "EPSG:4326")
    return make_cloud(points, fields, crs=zone.to_wkt(), notes=(*notes, note), layout=layout)


def _axes(available: Mapping[str, Array], columns: Columns | None, leading: bool) -> list[str]:
    if columns is None:
        return find_axes(available, leading)
    names = list(available)
    places = find_columns(names, columns)
    if len(places) != 3:
        raise InputError(tr("Choose three columns: x, y and z."))
    return [names[place] for place in places]


def _taken(axes: list[str], names: list[str]) -> tuple[str, ...]:
    """A note, unless the columns are called x, y and z or there are only three with no names."""
    if [axis.lower() for axis in axes] == ["x", "y", "z"] or axes == names == [
        "col1",
        "col2",
        "col3",
    ]:
        return ()
    return (tr("x, y and z are the columns {names}.", names=", ".join(axes)),)


def _unify_units(points: Floats, axes: list[str], geographic: bool) -> list[str]:
    """Bring columns whose names give other units of length, such as z (ft), to that of x."""
    units = [found[1] if (found := _UNIT.search(axis.lower())) else None for axis in axes]
    wanted, notes = "m" if geographic else units[0], []
    for column, name, unit in zip(points.T, axes, units, strict=True):
        if wanted and unit and _METRES[unit] != _METRES[wanted]:
            column *= _METRES[unit] / _METRES[wanted]
            notes.append(tr("{name} is converted to {unit}.", name=name, unit=wanted))
    return notes


def name_columns(fields: dict[str, Array], suffix: str) -> dict[str, Array]:
    """Recognise normals by their length and colours by their range in columns with no names."""
    names, columns = list(fields), list(fields.values())
    if (
        not columns
        or len(columns) > 16
        or not all(len(c) and c.dtype.kind in "iuf" for c in columns)
    ):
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
                fits = are_unit_vectors(part)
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
    axes = _axes(numeric, columns, leading=True)
    with np.errstate(invalid="ignore"):
        points = np.stack([available[axis] for axis in axes], axis=1, dtype=np.float64)
    if array.ndim == (2 if array.dtype.names else 3):
        mark_no_returns(points)
    fields = {name: values for name, values in available.items() if name not in axes}
    fields = fields if array.dtype.names else name_columns(fields, ".npy")
    return make_cloud(points, fields, notes=_taken(axes, list(numeric)))
