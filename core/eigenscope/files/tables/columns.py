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
_HEIGHT = "z|h|height|el|elev|elevation|alt|altitude|level|rl|höhe|hoehe|高程|高度|标高"
_AXES = (
    ("x", "y", _HEIGHT),
    (
        "e|east|easting|rechtswert|ost|东|东坐标",
        "n|north|northing|hochwert|nord|北|北坐标",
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
    """The positions among `columns` of x and y, and of z if `count` is 3.

    Names such as x, E or easting decide. Otherwise the first columns are taken, passing over one
    that only numbers the rows.
    """
    names = list(columns)
    if len(names) < count:
        message = tr("{count} numeric columns are needed, and it has {found}.")
        raise InputError(message.format(count=count, found=len(names)))
    others = [index for index, name in enumerate(names) if not is_identifier(name)]
    # In two dimensions, a named column that counts up is more likely x, such as a year.
    doubtful = others[:1] == [0] and len(others) > count and (count == 3 or names[0] == "col1")
    if doubtful and _numbers_rows(list(columns.values()), count):
        others = others[1:]
    if count == 3:
        _require_axes(names, len(others))
    if len(others) < count:
        others = list(range(len(names)))[-count:]
    for patterns in _AXES:
        found = [index for p in patterns[:count] if (index := find_name(names, p)) is not None]
        if all(find_name(names, pattern) is not None for pattern in patterns[:2]):
            rest = [index for index in others if index not in found]
            rest.sort(key=lambda index: index < found[1])  # z usually follows y
            return (found + rest)[:count]
    return others[:count]


def _require_axes(names: list[str], measured: int) -> None:
    """Where a coordinate is missing, an identifier or a colour must not take its place."""
    found = [[find_name(names, pattern) is not None for pattern in axes] for axes in _AXES]
    halved = any(z and x != y for x, y, z in found) and not any(x and y for x, y, _ in found)
    if halved or measured < 3:
        message = tr("x, y or z is missing from the numeric columns: {names}. Choose the columns.")
        raise InputError(message.format(names=", ".join(names[:30])))


def find_name(names: Sequence[str], pattern: str) -> int | None:
    """The first name that is one of `pattern`'s words, units aside. Earlier words are preferred."""
    bare = [_DECORATION.sub("", name.casefold()).strip() for name in names]
    return next((bare.index(word) for word in pattern.split("|") if word in bare), None)


def _numbers_rows(columns: list[Floats], count: int) -> bool:
    """Whether the first column is whole numbers that never repeat and mostly count up by one."""
    first = columns[0][:10_000]
    known = first[np.isfinite(first)]
    if (known != np.rint(known)).any() or len(np.unique(known)) < len(known):
        return False
    if len(known) > 1 and (np.diff(known) == 1).mean() > 0.5:
        return True
    # Survey points may be numbered in any order, and some have names.
    measured = all((np.floor(c[:10_000]) < c[:10_000]).any() for c in columns[1:3])
    return count == 3 and measured and (len(known) > 4 or len(known) < len(first))
