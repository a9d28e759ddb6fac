"""Which of a table's columns are x, y and z. What names and numbers leave open is asked."""

import re
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.errors import InputError
from eigenscope.files.tables.columns import (
    AXES,
    are_serial_numbers,
    counts_up,
    find_name,
    named_axes,
    require_columns,
)
from eigenscope.files.tables.layout import is_identifier
from eigenscope.text import tr

_SAMPLE_ROWS = 10_000
_BY_CHANCE = 8  # fewer rows than this may rise, or all differ, by chance
_POSITION = re.compile(
    r"point|pos|coord|xyz|vert|locat|cartes|world|global|cent(?:er|re|roid)|^p.?$"
)
_ATTRIBUTE = re.compile(
    r"norm|colou?r|intens|reflect|amplit|class|return|time|scalar|laser|azimuth|curvat|veloc|强度"
    r"|^(?:n[xyz]|red|green|blue|alpha|ring|label|range|distance)(?![a-z])"
)
_COMPONENT = re.compile(r"(.+?)[ _.:\[(]*([xyz0-3])[\])]?(?: ?[(\[].*)?|([xyz])[ _.](.+)")


def find_axes(columns: Mapping[str, Array], leading: bool) -> list[str]:
    """The names of x, y and z. `leading` says that the format puts them first."""
    names = list(columns)
    require_columns(names, 3)
    free = [n for n in names if not (is_identifier(n) or _ATTRIBUTE.search(n.casefold()))]
    if all(_has(free, channel) for channel in "rgb"):
        free = [name for name in free if not _has([name], "r|g|b")]
    named = [names[index] for index in named_axes(names)]
    if len(named) == 2:
        named += [name for name in free if name not in named]
    elif not named:
        named = position_vectors(names)
    halved = any(_has(names, z) and _has(names, x) != _has(names, y) for x, y, z in AXES)
    if not named and not halved and len(free) >= 3:
        named = _by_numbers({name: columns[name][:_SAMPLE_ROWS] for name in free}, leading)
    if len(named) != 3:
        message = tr("Which columns are x, y and z? Choose three of: {names}.")
        firsts = (
            f"{name} ({columns[name][0]:.10g}…)" if len(columns[name]) else name
            for name in names[:30]
        )
        raise InputError(message.format(names=", ".join(firsts)))
    return named


def are_unit_vectors(rows: Floats) -> bool:
    """Printed normals have two decimals or more, and a few may be missing."""
    return bool((np.abs(np.linalg.norm(rows.clip(-2, 2), axis=1) - 1) < 0.01).mean() > 0.9)


def _has(names: list[str], pattern: str) -> bool:
    return find_name(names, pattern) is not None


def position_vectors(names: list[str]) -> list[str]:
    """The columns of every vector that is called a position: Points:0, pose.position.x, x_world."""
    vectors: dict[str, dict[str, str]] = defaultdict(dict)
    for name in names:
        if found := _COMPONENT.fullmatch(name.casefold()):
            vectors[found[1] or found[4]][found[2] or found[3]] = name
    return [
        parts[axis]
        for stem, parts in vectors.items()
        if _POSITION.search(stem)
        and not _ATTRIBUTE.search(stem)
        and "".join(sorted(parts)) in ("xyz", "012", "123")
        for axis in sorted(parts)
    ]


def _by_numbers(columns: Mapping[str, Array], leading: bool) -> list[str]:
    """The first three, after point numbers and normals, unless the next three would do as well."""
    names, values = list(columns), [column.astype(np.float64) for column in columns.values()]
    many = len(values[0]) >= _BY_CHANCE
    while len(values) > 3 and _numbers_points(values):
        names, values = names[1:], values[1:]
    if len(values) >= 6 and are_unit_vectors(np.column_stack(values[:3])):
        after = np.column_stack(values[3:6])  # a unit sphere is followed by its normals or colours
        if not (are_unit_vectors(after) or _is_share(after) or _is_whole(after)):
            names, values = names[3:], values[3:]
    if len(values) == 3:
        return [] if many and not leading and counts_up(values[0]) else names
    if leading:
        return names[:3]
    if not all(re.fullmatch(r"col\d+", name) for name in names):  # the names mean something else
        measured = [name for name, v in zip(names, values, strict=True) if not _is_whole(v)]
        return measured if measured == names[:3] else []
    whole = [_is_whole(column) for column in values]
    coded = whole[0] and (not whole[1] or b"\0\0\0" in bytes(whole))  # as intensities and rings are
    timed = many and bool((np.diff(values[0]) > 0).all())
    shaded = _is_share(values[0]) and not any(map(_is_share, values[1:4]))
    return [] if coded or ((timed or shaded) and whole[3] == whole[2]) else names[:3]


def _numbers_points(columns: list[Floats]) -> bool:
    """Survey points may be numbered in any order, and some have names instead."""
    first = columns[0]
    enough = len(first) >= _BY_CHANCE or np.isnan(first).any()
    measured = not any(map(_is_whole, columns[1:3]))
    return counts_up(first) or bool(enough and measured and are_serial_numbers(first))


def _is_whole(values: Floats) -> bool:
    return not (np.floor(values) < values).any()


def _is_share(values: Floats) -> bool:
    return not ((values < 0) | (values > 1)).any()
