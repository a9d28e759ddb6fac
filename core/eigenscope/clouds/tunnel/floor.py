"""The flat floor under an arch."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, Mask
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.tunnel.bore import Bore
from eigenscope.clouds.tunnel.rings import ring_radius
from eigenscope.consensus.fit import RansacOptions
from eigenscope.consensus.models.line import LINE, Line
from eigenscope.consensus.ransac import find_model
from eigenscope.errors import NoModelError


@dataclass(frozen=True, eq=False)
class Floor:
    line: Line  # in (right, up)
    thickness: float

    def holds(self, local: Floats) -> Mask:
        """Which rows (right, up, ...) lie on the floor."""
        return np.abs(self.line.distances(local[:, :2])) <= self.thickness


def find_floor(bore: Bore) -> Floor | None:
    """A level chord below the axis or near it, if the points inside the lining show one."""
    sample = bore.local[detail_order(len(bore.local), 20_000), :2]
    wall = ring_radius(np.median(bore.rings, axis=0), np.arctan2(sample[:, 1], sample[:, 0]))
    below = sample[(sample[:, 1] < 0.3 * bore.radius) & (np.hypot(*sample.T) < 0.97 * wall)]
    if len(below) < max(0.01 * len(sample), 30):
        return None
    try:
        fit = find_model(LINE, below, RansacOptions(iterations=300))
    except NoModelError:
        return None
    chord = 2 * math.sqrt(max((0.97 * bore.radius) ** 2 - fit.model.offset**2, 0))
    level = fit.model.normal[1] > 0.98 and fit.threshold < 0.1 * bore.radius
    across = np.histogram(below[fit.inliers, 0], 10, (-chord / 2, chord / 2))[0]
    if fit.weak or not level or np.count_nonzero(across > 0.15 * across.mean()) < 6:
        return None
    return Floor(fit.model, 2 * fit.threshold)
