"""Straight side walls under an arch. They leave it at a tangent, so no band can shut them out."""

import numpy as np

from eigenscope.arrays import Floats, Mask
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.consensus.fit import RansacOptions
from eigenscope.consensus.models.line import LINE, Line
from eigenscope.consensus.ransac import find_model
from eigenscope.errors import NoModelError


def find_walls(local: Floats, radius: float) -> tuple[Line, ...]:
    """Those among the rows (right, up, ...), as lines in (right, up)."""
    sample = local[detail_order(len(local), 20_000), :2]
    sides = (sample[side * sample[:, 0] > 0.85 * radius] for side in (-1, 1))
    return tuple(filter(None, (_wall(side, radius) for side in sides)))


def _wall(side: Floats, radius: float) -> Line | None:
    level = side[np.abs(side[:, 1]) < 0.1 * radius, 0]
    if not len(level):
        return None
    below = side[(side[:, 1] < 0) & (np.abs(side[:, 0] - np.median(level)) < 0.04 * radius)]
    if len(below) < 50:
        return None
    try:
        fit = find_model(LINE, below, RansacOptions(iterations=200))
    except NoModelError:
        return None
    # An arc that stays within the band bows by two thresholds at most.
    height = np.subtract(*np.quantile(below[fit.inliers, 1], [0.97, 0.03]))
    straight = height**2 / (8 * radius) > 2.5 * fit.threshold
    return fit.model if straight and not fit.weak and abs(fit.model.normal[0]) > 0.9 else None


def on_walls(local: Floats, walls: tuple[Line, ...], margin: float = 0.0) -> Mask:
    """Which rows (right, up, ...) lie lower than `margin` above where a wall meets the arch."""
    below = np.zeros(len(local), bool)
    for wall in walls:
        right, up = -wall.offset * wall.normal
        below |= (local[:, 1] < up + margin) & (local[:, 0] * right > 0)
    return below
