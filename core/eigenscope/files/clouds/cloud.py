"""A point cloud and what is known about each of its points."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats, Indices, as_rows
from eigenscope.display import Displayed
from eigenscope.errors import InputError
from eigenscope.text import tr

if TYPE_CHECKING:
    from eigenscope.files.tables.layout import Layout

# Spellings in lower case, without punctuation.
COLOR_NAMES = (
    ("red", "green", "blue"),
    ("r", "g", "b"),
    ("rf", "gf", "bf"),
    ("colorred", "colorgreen", "colorblue"),
    ("diffusered", "diffusegreen", "diffuseblue"),
)
NORMAL_NAMES = (
    ("nx", "ny", "nz"),
    ("normalx", "normaly", "normalz"),
    ("nornormalx", "nornormaly", "nornormalz"),
)


@dataclass(frozen=True, eq=False)
class Cloud(Displayed):
    """Points in world coordinates, with their attributes.

    >>> cloud = Cloud([[0, 0, 0], [1, 0, 2]]).with_fields({"height": [0.0, 2.0]})
    >>> cloud.select([1]).fields["height"]
    array([2.])
    """

    points: Floats  # (n, 3)
    fields: Mapping[str, Array] = field(default_factory=dict)  # each (n,): numbers, or text
    crs: str | None = None  # the coordinate system, as WKT
    faces: Indices | None = None  # (m, 3) triangles of a mesh
    scanner: Floats | None = None  # (3,) where a single scan was taken from
    notes: tuple[str, ...] = ()  # what the reader did that the user should know
    layout: "Layout | None" = None  # how a text file or a sheet was understood
    las: Any = field(default=None, repr=False)  # a `LasSource`: the file's grid, records and units
    suffix: str = ""  # of the file that it was read from, in lower case
    withheld: "Withheld | None" = None  # points that are written again, and otherwise left out
    one_in: int = 1  # above 1, it is a sample of a file that does not fit in memory

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", as_rows(self.points, "points", 3))
        fields = {}
        for name, values in self.fields.items():
            array = np.asarray(values)
            if array.ndim not in (1, 2) or len(array) != len(self):
                message = tr("The field {name} must have one value for each of {count} points.")
                raise InputError(message.format(name=name, count=len(self)))
            fields.update(split_columns(str(name), array))
        object.__setattr__(self, "fields", fields)

    def __len__(self) -> int:
        return len(self.points)

    def select(self, indices: ArrayLike) -> "Cloud":
        """The points at `indices`, or under a mask, with their fields; no faces, none withheld."""
        chosen = np.asarray(indices) if np.size(indices) else np.empty(0, np.int64)
        fields = {name: values[chosen] for name, values in self.fields.items()}
        return replace(self, points=self.points[chosen], fields=fields, faces=None, withheld=None)

    def with_fields(self, fields: Mapping[str, Any]) -> "Cloud":
        """A cloud with these fields added or replaced. An (n, k) array becomes k fields."""
        return replace(self, fields={**self.fields, **fields})

    def with_new_fields(self, fields: Mapping[str, Any]) -> "Cloud":
        """A cloud with these fields beside its own. A name that is taken gets _2, _3...

        >>> list(Cloud([[0, 0, 0]], {"K1": [5]}).with_new_fields({"k1": [7], "k2": [8]}).fields)
        ['K1', 'k1_2', 'k2']
        """
        joined = dict(self.fields)
        for name, values in fields.items():
            parts, taken = split_columns(name, np.asarray(values)), set(map(str.lower, joined))
            endings = chain([""], (f"_{number}" for number in count(2)))
            ending = next(e for e in endings if taken.isdisjoint(p.lower() + e for p in parts))
            joined |= {part + ending: column for part, column in parts.items()}
        return replace(self, fields=joined)

    @property
    def color_names(self) -> tuple[str, ...]:
        """The names of the red, green and blue fields, or none."""
        return self._find(COLOR_NAMES)

    @property
    def normal_names(self) -> tuple[str, ...]:
        return self._find(NORMAL_NAMES)

    @cached_property
    def colors(self) -> Array | None:
        """(n, 3) uint8, whether the file held 8 bits, 16 bits or fractions of one."""
        if not self.color_names:
            return None
        colors = np.column_stack([self.fields[name] for name in self.color_names])
        if colors.dtype == np.uint8:
            return colors
        levels = np.nan_to_num(colors.astype(np.float32), copy=False, posinf=0, neginf=0)
        top = levels.max(initial=0)
        if top > 255:
            levels //= 256
        elif top <= 1 and colors.dtype.kind == "f":
            levels *= 255
        return levels.round().clip(0, 255).astype(np.uint8)

    @cached_property
    def normals(self) -> Floats | None:
        """(n, 3), as the file gave them."""
        columns = [self.fields[name] for name in self.normal_names]
        return np.stack(columns, axis=1, dtype=np.float64) if columns else None

    def _find(self, spellings: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
        numeric = [name for name, values in self.fields.items() if values.dtype.kind in "iuf"]
        names = {re.sub(r"[\W_]", "", name.lower()): name for name in numeric}
        for triple in spellings:
            if all(part in names for part in triple):
                return tuple(names[part] for part in triple)
        return ()


@dataclass(frozen=True, eq=False)
class Withheld:
    """Points that their file marks as deleted."""

    cloud: Cloud
    places: Indices  # how many of the points in use come before each


def split_columns(name: str, values: Array) -> dict[str, Array]:
    """One field for each column of `values`, under the names that other programs expect."""
    if values.ndim == 1:
        return {name: values}
    if values.shape[1] == 1:
        return {name: values[:, 0]}
    parts = [f"{name}_{index}" for index in range(values.shape[1])]
    if len(parts) == 3 and name.lower() in ("normal", "normals"):
        parts = list(NORMAL_NAMES[0])
    elif len(parts) in (3, 4) and name.lower() in ("rgb", "rgba", "color", "colors"):
        parts = [*COLOR_NAMES[0], "alpha"]
    return dict(zip(parts, values.T, strict=False))
