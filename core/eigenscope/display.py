"""Results as a console or a notebook shows them: a few lines, however large the arrays inside."""

import html
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from itertools import islice
from typing import Any, ClassVar

_MOST_ROWS, _MOST_COLUMNS = 15, 12  # of a grid
_MOST_VALUES = 9  # of an array that is spelt out, such as a homography
_MOST_ITEMS = 6  # of a list or a mapping
_LONGEST_TEXT = 160  # characters of one value
_LONGEST_REPR = 600
_LINE = 88


@dataclass(frozen=True)
class Grid:
    """A table in the HTML view. Only the rows that are shown are ever made."""

    title: str
    header: Sequence[str]
    rows: Iterable[Iterable[Any]]
    length: int


class Displayed:
    """Gives a dataclass a short repr and an HTML view, both made of its fields.

    `class Fit(Displayed, first="model weak")` puts those fields or properties before the others.
    Fields that are empty, private or declared with `repr=False` are left out.
    """

    _first: ClassVar[Sequence[str]] = ()

    def __init_subclass__(cls, first: str = "") -> None:
        super().__init_subclass__()
        cls._first = first.split() or cls._first
        # Or `dataclass` would write its own, into every subclass.
        cls.__repr__ = vars(cls).get("__repr__", Displayed.__repr__)  # type: ignore[method-assign]

    def _facts(self) -> dict[str, Any]:
        return _attributes(self, self._first)

    def _titled_facts(self) -> dict[str, Any]:
        """Those of the HTML view."""
        return self._facts()

    def _grids(self) -> Iterable[Grid]:
        """By default, one for each fact that lists records."""
        for name, records in self._facts().items():
            if isinstance(records, list | tuple) and is_dataclass(records[0]):
                header = list(_attributes(records[0], ()))
                rows = ([getattr(each, key, None) for key in header] for each in records)
                yield Grid(name, header, rows, len(records))

    def __repr__(self) -> str:
        parts = [f"{name}={brief(value)}" for name, value in self._facts().items()]
        while len(parts) > 1 and sum(map(len, parts)) > _LONGEST_REPR:
            parts[-2:] = [parts[-2], "…"] if parts[-1] != "…" else ["…"]
        line = f"{type(self).__name__}({', '.join(parts)})"
        if len(line) <= _LINE:
            return line
        return "\n    ".join([f"{type(self).__name__}(", *(f"{part}," for part in parts)]) + "\n)"

    def _repr_html_(self) -> str:
        facts = "".join(
            f"<tr>{_cell('th', name)}{_cell('td', value, 'left')}</tr>"
            for name, value in self._titled_facts().items()
        )
        tables = [_table(type(self).__name__, facts), *map(_grid_html, self._grids())]
        # Jupyter would otherwise typeset what users' text holds between dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(tables)}</div>'


def brief(value: Any, depth: int = 0) -> str:
    """Any value in one short line.

    >>> brief({"xy": [1 / 3, 5400000.25], "name": "a"})
    "{'xy': [0.333333, 5400000.25], 'name': 'a'}"
    """
    if getattr(value, "ndim", 0) and hasattr(value, "dtype"):
        if value.dtype == bool:
            return f"<{value.sum():,} of {value.size:,}>"
        if value.size > _MOST_VALUES:
            return f"<{'text' if value.dtype.kind in 'OU' else value.dtype.name} {value.shape}>"
    if hasattr(value, "tolist"):
        return _cut(_spelt(value.tolist()))
    if is_dataclass(value) and not isinstance(value, type):
        if depth > 1:
            return f"{type(value).__name__}(…)"
        facts = value._facts() if isinstance(value, Displayed) else _attributes(value, ())
        parts = [f"{name}={brief(each, depth + 1)}" for name, each in facts.items()]
        return _joined(f"{type(value).__name__}(", parts, len(parts), ")")
    if isinstance(value, Mapping) and all(getattr(each, "ndim", 0) for each in value.values()):
        return _joined("{", list(map(brief, islice(value, 2 * _MOST_ITEMS))), len(value), "}")
    if isinstance(value, Mapping):
        pairs = islice(value.items(), _MOST_ITEMS)
        parts = [f"{brief(key)}: {brief(each, depth + 1)}" for key, each in pairs]
        return _joined("{", parts, len(value), "}")
    if isinstance(value, list | tuple):
        parts = [brief(each, depth + 1) for each in value[:_MOST_ITEMS]]
        return _joined("[", parts, len(value), "]")
    return _cut(_spelt(value))


def _attributes(value: Any, first: Sequence[str]) -> dict[str, Any]:
    names = [*first, *(f.name for f in fields(value) if f.repr and not f.name.startswith("_"))]
    found = {name: getattr(value, name) for name in names}
    return {name: each for name, each in found.items() if not _is_empty(each)}


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, str | list | tuple | Mapping) and not value)


def _spelt(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_spelt, value))}]"
    if isinstance(value, float):  # survey coordinates keep their millimetres
        return repr(round(value, 3)) if 1e3 <= abs(value) < 1e12 else f"{value:.6g}"
    return " ".join(repr(value).split())


def _joined(start: str, parts: list[str], count: int, end: str) -> str:
    while len(parts) > 1 and sum(map(len, parts)) > _LONGEST_TEXT:
        parts.pop()
    more = [f"… {count - len(parts):,} more"] if count > len(parts) else []
    return start + ", ".join(parts + more) + end


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"


def _grid_html(grid: Grid) -> str:
    side = "right" if grid.header else "left"  # a grid with no header holds sentences

    def line(tag: str, cells: Iterable[Any]) -> str:
        more = ["…"] * (len(grid.header) > _MOST_COLUMNS)
        shown = [*islice(cells, _MOST_COLUMNS), *more]
        return f"<tr>{''.join(_cell(tag, cell, side) for cell in shown)}</tr>"

    lines = [line("td", row) for row in islice(grid.rows, _MOST_ROWS)]
    if grid.length > _MOST_ROWS:
        lines.append(f"<tr>{_cell('td', f'… {grid.length - _MOST_ROWS:,} more')}</tr>")
    return _table(grid.title, line("th", grid.header) + "".join(lines))


def _table(title: str, rows: str) -> str:
    style = "caption-side:top;text-align:left;font-weight:bold"
    return f'<table><caption style="{style}">{html.escape(title)}</caption>{rows}</table>'


def _cell(tag: str, value: Any, side: str = "right") -> str:
    text = value[: 4 * _LONGEST_TEXT] if isinstance(value, str) else brief(value)
    return f'<{tag} style="text-align:{side}">{html.escape(text)}</{tag}>'
