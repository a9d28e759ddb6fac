"""Parquet, through Arrow. Its columns have names and types, so nothing needs working out."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute, parquet

from eigenscope.errors import InputError
from eigenscope.files.reading import EXACT, report, require_memory, unique_names
from eigenscope.files.tables.rows import RowCollector
from eigenscope.files.tables.schema import Schema
from eigenscope.text import tr


def collect_parquet(path: Path) -> RowCollector:
    report(None)
    with path.open("rb") as stream:
        file = parquet.ParquetFile(stream, page_checksum_verification=True)
        require_memory(24 * file.metadata.num_rows * file.metadata.num_columns)
        table = file.read()
    found = [
        part
        for pair in zip(table.column_names, table.columns, strict=True)
        for part in _flat(*pair)
    ]
    names = unique_names(name or f"col{at + 1}" for at, (name, _) in enumerate(found))
    numeric = [_is_number(column.type) for _, column in found]
    if not any(numeric):
        raise InputError(tr("It holds no rows of numbers."))
    values, labels, digits = [], {}, {}
    for at, (_, column) in enumerate(found):
        report(at / len(found))
        if not numeric[at]:
            labels[at] = _texts(column)
            continue
        if pa.types.is_decimal(column.type):  # Arrow's own cast may miss the nearest float
            column = column.cast(pa.string())
        values.append(column.cast(pa.float64(), safe=False).to_numpy())
        if not pa.types.is_floating(column.type) and (np.abs(values[-1]) >= EXACT).any():
            digits[at] = np.array(_texts(column))
    collector = RowCollector(Schema(1, names, names, numeric), None, ".")
    collector.add_block(np.column_stack(values), labels, digits)
    return collector


def _flat(name: str, column: Any) -> Iterator[tuple[str, Any]]:
    """A record becomes name.x, name.y..., and lists of one length become name_0, name_1..."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        yield name, column.cast(kind.value_type)
    elif pa.types.is_struct(kind):
        for member, part in zip(kind, column.flatten(), strict=True):
            yield from _flat(f"{name}.{member.name}", part)
    elif (
        isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)
        and len(sizes := compute.list_value_length(column).drop_null().unique()) == 1
    ):
        for at in range(sizes[0].as_py()):
            yield from _flat(f"{name}_{at}", compute.list_element(column, at))
    else:
        yield name, column


def _is_number(kind: Any) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def _texts(column: Any) -> list[str]:
    """Dates and times are spelt as ISO 8601 has them, in UTC if they have a zone."""
    if pa.types.is_timestamp(column.type):
        zone, plain = "Z" * bool(column.type.tz), column.cast(pa.timestamp(column.type.unit))
        column = compute.replace_substring_regex(
            plain.cast(pa.string()), r"(\.0+)?$", zone, max_replacements=1
        )
    elif pa.types.is_temporal(column.type):
        column = column.cast(pa.string())
    return ["" if cell is None else str(cell) for cell in column.to_pylist()]
