"""A script's own arrays, DataFrames and clouds as a lab's input."""

from dataclasses import replace
from typing import Any

import numpy as np

from eigenscope.arrays import Array, as_unchecked_rows
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.tables.columns import Columns, find_columns
from eigenscope.files.tables.layout import Layout
from eigenscope.files.tables.table import Table
from eigenscope.frames import named_columns, split_columns
from eigenscope.text import tr


def snapshot(data: Any) -> Table | Cloud:
    """A copy of `data` that later changes to it cannot reach. Dates become labels, as in a file."""
    if isinstance(data, Cloud):
        return replace(data, points=data.points.copy())
    if isinstance(data, Table):
        return replace(data, values=data.values.copy())
    if (named := named_columns(data)) is None:
        values = as_unchecked_rows(data, "data").copy()
        names = [f"col{index + 1}" for index in range(values.shape[1])]
        return _table(values, list("xyz") if hasattr(data, "points") else names, {})
    numbers: Any
    numbers, others = split_columns(_index_columns(data) | named)
    if not numbers:
        raise InputError(tr("It holds no rows of numbers."))
    labels = {name: _as_labels(cells) for name, cells in others.items()}
    return _table(as_unchecked_rows(numbers, "data"), list(numbers), labels)


def as_table(data: Table | Cloud, columns: Columns | None) -> Table:
    """`columns` keeps only these numeric columns, as in `read_table`."""
    table = data if isinstance(data, Table) else _table(data.points, list("xyz"), {})
    if columns is None:
        return table
    places = find_columns(table.names, columns)
    names = [table.names[place] for place in places]
    return _table(table.values.take(places, axis=1), names, dict(table.labels))


def _table(values: Array, names: list[str], labels: dict[str, Array]) -> Table:
    if not values.size:
        raise InputError(tr("It holds no rows of numbers."))
    layout = Layout(None, ".", names[0] != "col1", 0, tuple(names), tuple(names))
    return Table(values, names, labels, layout=layout)


def _index_columns(frame: Any) -> dict[str, Any]:
    """A DataFrame's index, where it holds names or dates. A named one of numbers is a key."""
    index: Any = getattr(frame, "index", None)
    levels = [index.get_level_values(at) for at in range(getattr(index, "nlevels", 0))]
    return {
        str(level.name or "index"): level.astype("category") if numeric else level
        for level in levels
        if not (numeric := level.dtype.kind in "iuf") or level.name
    }


def _as_labels(cells: Array) -> Array:
    if cells.dtype.kind == "O":
        return cells
    if cells.dtype.kind == "m":
        spans = cells.astype("m8[us]").tolist()
        return np.array(["" if span is None else str(span) for span in spans])
    known = ~np.isnat(cells)
    exact = (unit for unit in ("D", "s") if (cells.astype(f"M8[{unit}]") == cells)[known].all())
    return np.where(known, cells.astype(f"M8[{next(exact, 'us')}]").astype(np.str_), "")
