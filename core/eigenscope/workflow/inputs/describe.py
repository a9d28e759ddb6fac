"""What was understood of an input, for the Data dock."""

import numpy as np

from eigenscope.arrays import Array
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.tables.layout import SEPARATORS, Layout
from eigenscope.files.tables.table import Table
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.result import Column, Description, Listing

_ROWS_SHOWN = 50
_COLUMNS_SHOWN = 40


@stage
def describe(*loaded: Table | Cloud | Array) -> Description:
    """Of one table, one cloud, or any number of images."""
    if isinstance(loaded[0], Table):
        return _describe_table(loaded[0])
    if isinstance(loaded[0], Cloud):
        return _describe_cloud(loaded[0])
    return Description(tuple(_image_fact(np.asarray(image)) for image in loaded))


def _describe_table(table: Table) -> Description:
    facts = [(tr("Rows"), f"{len(table.values):,}"), (tr("Numeric columns"), f"{len(table.names)}")]
    if table.labels:
        facts.append((tr("Text columns"), ", ".join(table.labels)))
    columns = {**table.labels, **table.by_name()}
    sheets = table.layout.sheets if table.layout else ()
    return Description(tuple(facts), table.notes, _head(columns), _reading(table.layout), sheets)


def _describe_cloud(cloud: Cloud) -> Description:
    axes = dict(zip("xyz", cloud.points.T, strict=True))
    facts = [(tr("Points"), f"{len(cloud):,}")]
    facts += [(name, f"{axis.min():.10g} … {axis.max():.10g}") for name, axis in axes.items()]
    if cloud.crs:
        facts.append((tr("Coordinate system"), cloud.crs.partition('"')[2].partition('"')[0]))
    if cloud.fields:
        facts.append((tr("Fields"), ", ".join(cloud.fields)))
    reading = _reading(cloud.layout) | {"unit": tr("auto")}
    if cloud.faces is not None:
        facts.append((tr("Triangles"), f"{len(cloud.faces):,}"))
        reading["mesh_points"] = tr("vertices")
    head, sheets = _head({**axes, **cloud.fields}), cloud.layout.sheets if cloud.layout else ()
    return Description(tuple(facts), cloud.notes, head, reading, sheets)


def _image_fact(image: Array) -> tuple[str, str]:
    kind = tr("Grey image") if image.ndim == 2 else tr("Colour image")
    height, width = image.shape[:2]
    size = tr(
        "{width} × {height}, {bits} bits", width=width, height=height, bits=8 * image.itemsize
    )
    return kind, size


def _head(columns: dict[str, Array]) -> Listing:
    names = list(columns)[:_COLUMNS_SHOWN]
    rows = list(zip(*(columns[name][:_ROWS_SHOWN].tolist() for name in names), strict=True))
    return Listing("head", tr("First rows"), tuple(Column(n, n, "", ".10g") for n in names), rows)


def _reading(layout: Layout | None) -> dict[str, str]:
    if layout is None:
        return {}
    separator_names: dict[str | None, str] = {mark: name for name, mark in SEPARATORS.items()}
    used = {
        "columns": ", ".join(layout.chosen),
        "separator": separator_names.get(layout.separator, layout.separator),
        "decimal": layout.decimal,
        "encoding": layout.encoding,
        "sheet": layout.sheet,
        "header": tr("yes") if layout.header else tr("no"),
        "skip_rows": "0",
    }
    if layout.separator is None and layout.sheet is None:  # Parquet leaves nothing else open
        used = {"columns": used["columns"]}
    return {name: value for name, value in used.items() if value is not None}
