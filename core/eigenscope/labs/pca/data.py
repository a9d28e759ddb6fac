"""The rows to analyse: generated or read, less their label column, with any edits made."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.errors import InputError
from eigenscope.files.tables.columns import find_name
from eigenscope.files.tables.layout import is_identifier
from eigenscope.files.tables.table import Table
from eigenscope.labs.pca import NO_LABEL
from eigenscope.subspace.identifiers import counts_rows, is_named_identifier, never_repeats
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs.point_edits import Points, edit_points
from eigenscope.workflow.setup import Edit

_CLASS_NAMES = "class|label|group|species|target|category|cluster|type|类别|标签"
_MOST_GROUPS = 8
_SAMPLE = 5000  # cells that show how often a column repeats itself
_BANDS = 5  # into which a numeric label with many values is cut


@dataclass(frozen=True, eq=False)
class Groups:
    """The colour of each row. Index len(names) is for rows that belong to no group."""

    index: Array  # (n,) uint8
    names: tuple[str, ...] = ()
    ordered: bool = False  # bands of a number, from low to high


@dataclass(frozen=True, eq=False)
class Data:
    values: Floats  # (n, d)
    names: tuple[str, ...]
    label: str | None
    labels: Array | None  # (n,) the label column's cells
    groups: Groups
    ignored: tuple[str, ...]  # numeric columns that only identify the rows
    keys: Mapping[str, Array]  # the columns that tell the loaded rows apart, the best first
    points: Points | None = None  # if there are two columns


@stage
def generate(sample: str, count: int, seed: int) -> Table:
    """More points extend the same sequence."""
    noise = np.random.default_rng(seed).normal(size=(count, 2))
    if sample == "rings":
        outer = np.arange(count) % 2
        turn = np.arange(count) // 2 * np.pi * (3 - np.sqrt(5))  # the golden angle spreads evenly
        circle = np.column_stack([np.cos(turn), np.sin(turn)])
        labels = {tr("ring"): np.array([tr("inner"), tr("outer")])[outer]}
        return Table(circle * (1 + 2 * outer[:, None]) + 0.12 * noise, ["x", "y"], labels)
    along = noise * [2.0, 0.7]
    if sample == "strays":
        along[::25] = noise[::25] * 0.5 + [7.0, 7.0]
        along[::50] *= -1
    cos, sin = np.cos(np.pi / 6), np.sin(np.pi / 6)
    return Table(along @ np.array([[cos, sin], [-sin, cos]]) + [5.0, 4.0], ["x", "y"])


@stage
def choose_columns(table: Table, wanted: str | None, picked: bool = False) -> Data:
    """`wanted` is the label column; `picked` says that the user chose the table's columns."""
    label = _usual_label(table) if wanted is None else None if wanted == NO_LABEL else wanted
    if label is not None and label not in (*table.labels, *table.names):
        names = ", ".join([*table.labels, *table.names][:30])
        message = tr("There is no {name!r} here; there are: {names}.")
        raise InputError(message.format(name=label, names=names))
    cells = None
    if label is not None:
        is_text = label in table.labels
        cells = table.labels[label] if is_text else table.values[:, table.names.index(label)]
    others = [name for name in table.names if name != label] or table.names
    columns = table.by_name()
    ignored = _identifiers({name: columns[name] for name in others}, picked)
    used = [name for name in others if name not in ignored]
    texts = [name for name, text in table.labels.items() if _names_rows(text)]
    place = {name: index for index, name in enumerate(table.names)}
    whole = len(used) == len(table.names)
    return Data(
        table.values if whole else table.values.take([place[name] for name in used], axis=1),
        tuple(used),
        label,
        cells,
        Groups(np.zeros(len(table.values), np.uint8)) if cells is None else _group(cells),
        ignored,
        {name: table.labels[name] for name in texts} | {name: columns[name] for name in ignored},
    )


@stage
def apply_edits(data: Data, edits: tuple[Edit, ...]) -> Data:
    if len(data.names) != 2:
        return data
    points = edit_points(data.values, edits)
    added, groups = (0, len(points.xy) - points.loaded), data.groups
    index = np.pad(groups.index, added, constant_values=len(groups.names))
    labels = None if data.labels is None else padded(data.labels, len(points.xy))
    return replace(
        data, values=points.xy, labels=labels, groups=replace(groups, index=index), points=points
    )


def padded(cells: Array, count: int) -> Array:
    """A loaded column, with empty cells for the rows that were added by hand."""
    if len(cells) == count:
        return cells
    return np.append(cells, np.full(count - len(cells), np.nan if cells.dtype.kind == "f" else ""))


def _identifiers(columns: Mapping[str, Floats], picked: bool) -> tuple[str, ...]:
    """By their names; or else the one column that counts the rows, if two others remain."""
    found = [
        name
        for name, cells in columns.items()
        if is_named_identifier(name, cells) or (is_identifier(name) and never_repeats(cells))
    ]
    if not picked and len(columns) - len(found) > 2:
        counting = [name for name in columns if name not in found and counts_rows(columns[name])]
        found += counting if len(counting) == 1 else []  # several are rankings
    return tuple(found) if len(found) < len(columns) else ()


def _names_rows(cells: Array) -> bool:
    return 2 * _kinds(cells[:_SAMPLE]) > len(cells[:_SAMPLE])


def _kinds(cells: Array) -> int:
    """How many different values an even sample of the cells has."""
    return len(np.unique(cells[:: -(-len(cells) // _SAMPLE)]))


def _usual_label(table: Table) -> str | None:
    """Text that sorts the rows into a few groups; or a column named like a class; or any text."""
    for name, cells in table.labels.items():
        if 1 < _kinds(cells) <= min(2 * _MOST_GROUPS, len(cells) / 2):
            return name
    index = find_name(table.names, _CLASS_NAMES)
    if index is not None and _kinds(table.values[:, index]) <= 4 * _MOST_GROUPS:
        return table.names[index]
    return next(iter(table.labels), None)


def _group(cells: Array) -> Groups:
    numeric = cells.dtype.kind == "f"
    present = ~np.isnan(cells) if numeric else cells != ""
    kinds, which, counts = np.unique(cells[present], return_inverse=True, return_counts=True)
    ordered = numeric and len(kinds) > _MOST_GROUPS
    if ordered:
        edges = np.unique(np.quantile(cells[present], np.linspace(0, 1, _BANDS + 1)))
        names = [f"{low:.4g} – {high:.4g}" for low, high in pairwise(edges)]
        group_of = np.searchsorted(edges[1:-1], kinds)
    else:
        # Text that hardly repeats names the rows instead of grouping them.
        most = _MOST_GROUPS if len(kinds) <= max(_MOST_GROUPS, len(cells) / 2) else 0
        common = np.sort(np.argsort(-counts, kind="stable")[:most])
        names = [f"{kind:g}" if numeric else str(kind) for kind in kinds[common]]
        group_of = np.full(len(kinds), len(common))
        group_of[common] = np.arange(len(common))
    index = np.full(len(cells), len(names), np.uint8)
    index[present] = group_of[which]
    return Groups(index, tuple(names), ordered)
