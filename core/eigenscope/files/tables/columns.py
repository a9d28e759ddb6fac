"""Choosing a table's columns: those the user names, or those that hold coordinates."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.errors import InputError
from eigenscope.files.tables.layout import is_identifier
from eigenscope.text import tr

Columns = str | Sequence[str | int]

LONGITUDE, LATITUDE = "lon|long|lng|longitude|经度", "lat|latitude|纬度"
_HEIGHT = "z|h|height|el|elev|elevation|alt|altitude|level|rl|ele|cota|höhe|hoehe|高程|高度|标高"
_DISTINCT = 0.75  # a grid of two rows or more has at most half of its values distinct
AXES = (
    ("x", "y", _HEIGHT),
    (
        "e|east|easting|eastings|rechtswert|rechts|ost|este|est|东|东坐标",
        "n|north|northing|northings|hochwert|hoch|nord|norte|北|北坐标",
        _HEIGHT,
    ),
    (LONGITUDE, LATITUDE, _HEIGHT),
)
_DECORATION = re.compile(
    r"[(\[（].*|(?<=.)[ _/](?:[cmk]?m|ft|deg)$|^(?:points?|pos|position|coord|utm)[ _.:]?"
    r"|^//|[ _-]?(?:coord|coordinate|pos)$|(?<=[xyz])坐标$"
)


def find_columns(names: Sequence[str], columns: Columns) -> list[int]:
    """The positions of `columns`: names in any letter case, positions from 0, or "a,b,c"."""
    if isinstance(columns, str):
        columns = [columns] if columns in names else [part.strip() for part in columns.split(",")]
    places = {name: place for place, name in enumerate(names)}
    found = []
    for column in columns:
        place = places[str(column)] if column in places else find_position(names, column)
        if place is None:
            message = tr("There is no numeric column {name}. It has: {names}.")
            raise InputError(message.format(name=column, names=", ".join(names[:30])))
        found.append(place)
    return found


def find_position(names: Sequence[str], key: str | int) -> int | None:
    """Where `key` is, as a name in any letter case or else as a position from 0."""
    if isinstance(key, str):
        for place, name in enumerate(names):
            if name.casefold() == key.casefold():
                return place
    return int(key) if str(key).isdecimal() and int(key) < len(names) else None


def pick_coordinates(columns: Mapping[str, Floats], count: int) -> list[int]:
    """The positions among `columns` of the first `count` axes of a plot, which shows its choice.

    Names such as x, E or easting decide. Otherwise the first columns are taken, passing over one
    that only numbers the rows.
    """
    names = list(columns)
    require_columns(names, count)
    others = [index for index, name in enumerate(names) if not is_identifier(name)]
    # A named column that counts up is more likely x, such as a year.
    if names[0] == "col1" and len(others) > count and counts_up(columns["col1"]):
        others = others[1:]
    if len(others) < count:
        others = list(range(len(names)))[-count:]
    found = named_axes(names)
    return (found + [index for index in others if index not in found])[:count]


def require_columns(names: Sequence[str], count: int) -> None:
    if len(names) < count:
        message = tr("{count} numeric columns are needed, and it has {found}.")
        raise InputError(message.format(count=count, found=len(names)))


def named_axes(names: Sequence[str]) -> list[int]:
    """The positions of the columns that are called x and y, and z if there is one; or none."""
    for patterns in AXES:
        found = [find_name(names, pattern) for pattern in patterns]
        if None not in found[:2]:
            return [index for index in found if index is not None]
    return []


def find_name(names: Sequence[str], pattern: str) -> int | None:
    """The first name that is one of `pattern`'s words, units aside. Earlier words are preferred."""
    bare = [_DECORATION.sub("", name.casefold()).strip() for name in names]
    return next((bare.index(word) for word in pattern.split("|") if word in bare), None)


def are_serial_numbers(column: Floats) -> bool:
    """Whether a column is whole numbers that hardly ever repeat, as a surveyor's may by a slip."""
    known = column[np.isfinite(column)]
    return bool((known == np.rint(known)).all()) and len(np.unique(known)) >= _DISTINCT * len(known)


def counts_up(column: Floats) -> bool:
    """Whether a column is serial numbers that mostly go up by one."""
    known = column[np.isfinite(column)]
    return len(known) > 1 and (np.diff(known) == 1).mean() > 0.5 and are_serial_numbers(known)
