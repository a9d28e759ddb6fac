"""Which two columns of a table are x and y. A column of dates or times counts in days."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, as_days, as_rows
from eigenscope.errors import InputError
from eigenscope.files.tables.columns import find_columns, find_name, pick_coordinates
from eigenscope.files.tables.layout import is_identifier
from eigenscope.files.tables.table import Table
from eigenscope.text import tr
from eigenscope.workflow.cache import stage


@dataclass(frozen=True, eq=False)
class Axes:
    names: tuple[str, str] = ("x", "y")
    places: tuple[int, int] = (0, 1)  # among `column_names`
    times: tuple[str, str] = ("", "")  # each "date", "duration", or "" for plain numbers

    @property
    def are_a_map(self) -> bool:
        """Whether the names say that both are lengths on the ground."""
        return all(
            find_name(self.names, each) is not None for each in ("east|easting", "north|northing")
        )


def column_names(table: Table) -> list[str]:
    return [*table.names, *table.time_names]


@stage
def pick_axes(table: Table, x: str | None, y: str | None, lengths: bool) -> tuple[Axes, Floats]:
    """The columns asked for, and for the rest the likeliest that are still free; and their rows.

    Time goes across, unless the two are to be `lengths`.
    """
    names = column_names(table)
    asked_x, asked_y = (None if each is None else find_columns(names, [each])[0] for each in (x, y))
    across, up = _likeliest(table, lengths)
    if asked_y is not None:
        across, up = up if asked_y == across else across, asked_y
    if asked_x is not None:
        across, up = asked_x, across if asked_x == up and y is None else up
    columns = [
        table.values[:, at] if at < len(table.names) else table.times[names[at]]
        for at in (across, up)
    ]
    first, second = ({"M": "date", "m": "duration"}.get(each.dtype.kind, "") for each in columns)
    rows = as_rows(np.column_stack([as_days(each) for each in columns]), tr("The table"), 2)
    return Axes((names[across], names[up]), (across, up), (first, second)), rows


def _likeliest(table: Table, lengths: bool) -> tuple[int, int]:
    measured = [at for at, name in enumerate(table.names) if not is_identifier(name)] or [0]
    if table.time_names and len(table.names) < 2:
        return len(table.names), 0
    across, up = pick_coordinates(table.by_name(), 2)
    named = find_name(table.names, "x|e|east|easting") is not None
    if table.time_names and not (lengths or named):
        with suppress(
            InputError
        ):  # dates that could be read two ways wait until they are asked for
            table.times[table.time_names[0]]
            return len(table.names), measured[0]
    return across, up
