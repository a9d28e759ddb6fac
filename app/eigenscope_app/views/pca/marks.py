"""Colours and shapes that the PCA lab's pictures share."""

import numpy as np
from PySide6.QtGui import QColor

from eigenscope.arrays import Array, Floats
from eigenscope.labs.pca.data import Data
from eigenscope.labs.pca.result import PcaResult
from eigenscope.subspace.table_pca import component_name
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.widgets.colors import lookup_table
from eigenscope_app.widgets.legend import Swatch


def group_swatches(data: Data) -> list[Swatch]:
    """One for each group, then one for the rows in none, which has no label if there are none."""
    groups, count = data.groups, len(data.groups.names)
    if not count:
        return [Swatch("", theme().inlier)]
    colors = [theme().category(index) for index in range(count)]
    if groups.ordered:
        ramp = lookup_table()[np.linspace(45, 235, count).astype(int)]
        colors = [QColor(*rgb).name() for rgb in ramp.tolist()]
    names = [f"{data.label}: {groups.names[0]}", *groups.names[1:]]
    rest = tr("other") if groups.index.max() == count else ""
    return [*map(Swatch, names, colors), Swatch(rest, theme().neutral)]


def row_classes(result: PcaResult, groups: int) -> Array:
    """Each row's index among the `groups` swatches, or so many further on if it has gaps."""
    index = result.data.groups.index
    if not result.model.pca.cells_filled:
        return index
    return index + np.uint8(groups) * (result.model.gaps > 0)


def axis_title(shares: Floats, index: int) -> str:
    return f"{component_name(index)} ({shares[index]:.1%})" if index < len(shares) else ""


def segments(starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """x and y of a curve that is broken into one stroke for each pair of points (n, 2)."""
    starts, ends = np.broadcast_arrays(starts, ends)
    x, y = np.stack([starts, ends, np.full(ends.shape, np.nan)], axis=1).reshape(-1, 2).T
    return x, y


def arrows(start: Floats, reach: Floats, scale: Floats | float = 1.0) -> tuple[Floats, Floats]:
    """Arrows from `start` along the rows of `reach` (n, 2), which `scale` then stretches."""
    barbs = [reach + reach @ np.array([[-0.09, side], [-side, -0.09]]) for side in (0.04, -0.04)]
    tails = np.concatenate([np.zeros(reach.shape), *barbs])
    return segments(start + tails * scale, start + np.tile(reach, (3, 1)) * scale)


def neuron_weights(result: PcaResult, frame: int) -> Floats:
    """The first two neurons' weights (≤ 2, d) at a moment of their training; none if exact."""
    training = result.model.training
    if training is None:
        return np.empty((0, len(result.data.names)))
    return training.weights(frame)[:2]
