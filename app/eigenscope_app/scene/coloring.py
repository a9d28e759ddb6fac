"""What gives points their colours. Colourings with equal keys give equal colours.

Values that are fewer than the points are a preview: they belong to the points
`detail_order(len(points), len(values))`, and only those are drawn.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from eigenscope.arrays import Array, Indices, Mask
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.widgets.colors import ColorScale, band_colors
from eigenscope_app.widgets.legend import Swatch


def channels(color: str) -> Array:
    parsed = QColor(color)
    return np.array([parsed.red(), parsed.green(), parsed.blue()], np.uint8)


def packed(rgb: Array, alpha: int = 255) -> Array:
    """uint8 (…, 3) as 0xAARRGGBB."""
    red, green, blue = (rgb[..., channel].astype(np.uint32) for channel in range(3))
    return np.uint32(alpha << 24) | red << 16 | green << 8 | blue


@dataclass(frozen=True, eq=False)
class Scalars:
    """A number to each point. NaN is grey."""

    values: Array
    scale: ColorScale

    def rgb(self, rows: Indices) -> Array:
        return self.scale.rgb(self.values[rows])

    @property
    def key(self) -> object:
        return id(self.values), self.scale

    def bands(self, shown: Mask | None) -> list[Swatch]:
        """The shares of the shown points that lie below, within and above the scale's range."""
        counted = shown if shown is not None and len(shown) == len(self.values) else np.True_
        below, above = self.scale.outside(self.values)
        within = ~(below | above | np.isnan(self.values))
        counts = [np.count_nonzero(band & counted) for band in (below, within, above)]
        names = tr("Below"), tr("Within"), tr("Above")
        return [
            Swatch(f"{name} {count / max(sum(counts), 1):.2%} ({count:,})", color)
            for name, count, color in zip(names, counts, band_colors(), strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Categories:
    """To each point an index into `swatches`, or a bool for two. -1 takes the last swatch."""

    values: Array
    swatches: Sequence[Swatch]

    def rgb(self, rows: Indices) -> Array:
        table = np.array([channels(swatch.color) for swatch in self.swatches])
        return table.take(self.values[rows], axis=0)

    @property
    def key(self) -> object:
        return id(self.values), [swatch.color for swatch in self.swatches]


@dataclass(frozen=True, eq=False)
class Rgb:
    """The points' own colours: uint8 (n, 3)."""

    values: Array

    def rgb(self, rows: Indices) -> Array:
        return self.values[rows]

    @property
    def key(self) -> object:
        return id(self.values)


@dataclass(frozen=True)
class Solid:
    """One colour for all; the theme's neutral one by default."""

    color: str | None = None

    def rgb(self, rows: Indices) -> Array:
        return np.tile(channels(self.color or theme().neutral), (len(rows), 1))

    @property
    def key(self) -> object:
        return self.color


Coloring = Scalars | Categories | Rgb | Solid
