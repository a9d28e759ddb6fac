"""What gives points their colours. Only the points in sight are ever looked up.

Values that are fewer than the points are a preview: they belong to the points
`detail_order(len(points), len(values))`, and only those are drawn.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from eigenscope.arrays import Array, Indices
from eigenscope_app.theme import theme
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.legend import Swatch


def channels(color: str) -> Array:
    parsed = QColor(color)
    return np.array([parsed.red(), parsed.green(), parsed.blue()], np.uint8)


@dataclass(frozen=True, eq=False)
class Scalars:
    """A number to each point. NaN is grey."""

    values: Array
    scale: ColorScale

    def rgb(self, rows: Indices) -> Array:
        return self.scale.rgb(self.values[rows])


@dataclass(frozen=True, eq=False)
class Categories:
    """To each point an index into `swatches`, or a bool for two. -1 takes the last swatch."""

    values: Array
    swatches: Sequence[Swatch]

    def rgb(self, rows: Indices) -> Array:
        table = np.array([channels(swatch.color) for swatch in self.swatches])
        return table.take(self.values[rows], axis=0)


@dataclass(frozen=True, eq=False)
class Rgb:
    """The points' own colours: uint8 (n, 3)."""

    values: Array

    def rgb(self, rows: Indices) -> Array:
        return self.values.take(rows, axis=0)


@dataclass(frozen=True)
class Solid:
    """One colour for all; the theme's neutral one by default."""

    color: str | None = None

    def rgb(self, rows: Indices) -> Array:
        return np.tile(channels(self.color or theme().neutral), (len(rows), 1))


Coloring = Scalars | Categories | Rgb | Solid
