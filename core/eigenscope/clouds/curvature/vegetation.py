"""Vegetation: a thick layer of points that stands on a thin floor.

Noise is as ragged below a surface as above it. Under trees the lowest points lie on the ground, and
are far smoother than the points over them.
"""

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32, Mask
from eigenscope.clouds.spatial import patches as fit
from eigenscope.clouds.spatial.grid import cell_labels
from eigenscope.clouds.spatial.neighbours import map_neighbours
from eigenscope.clouds.spatial.tree import build_tree

_COLUMN = 12  # points over a cell of the ground: enough that one of them got through the leaves
_SUPPORT = 20  # lowest points under a patch of the ground
_ROUNDS = 4  # of dropping the lowest points that are on a bush
_BAND = 2.5  # deviations of the ground within which a point is on it
COMMON = 0.1  # a smaller share of rough points is edges and strays


def find_vegetation(points: Floats, noise: Floats32) -> tuple[Mask, Mask, float] | None:
    """The vegetation, the ground and how rough that gets; None if the scan has no such layer.

    `noise` is each point's scatter about a patch on its nearest neighbours.
    """
    lowest = points[_lowest_of_columns(points)]
    for _ in range(_ROUNDS):
        if len(lowest) < 5 * _SUPPORT:
            return None
        heights, scatter = _heights(lowest, lowest)
        if not np.isfinite(scatter).any():
            return None
        roughness = float(np.nanmedian(scatter))
        lowest = lowest[~(heights > 2 * roughness)]
    if np.mean(noise > _BAND * roughness) < COMMON:
        return None
    heights, local = _heights(lowest, points)
    roughest = float(np.nanquantile(scatter, 0.95))  # banks and boulders are ground too
    local = np.clip(np.nan_to_num(local), roughness, roughest)
    ground = abs(heights) < _BAND * local
    return ~ground & (noise > local), ground, roughest


def _lowest_of_columns(points: Floats) -> Mask:
    plan = (points - points[0]) * [1, 1, 0]
    size = float(np.ptp(np.quantile(plan[:: 1 + len(plan) // 4096], [0.1, 0.9], axis=0), 0).max())
    size = (size or 1.0) * np.sqrt(_COLUMN / len(plan))
    size *= np.sqrt(_COLUMN * cell_labels(plan, size)[1] / len(plan))  # for the area that is empty
    labels, count = cell_labels(plan, size)
    lows = np.full(count, np.inf)
    np.minimum.at(lows, labels, points[:, 2])
    return points[:, 2] == lows[labels]


def _heights(floor: Floats, queries: Floats) -> Floats:
    """(2, m): each query's height over a quadric on the `floor`, and the scatter about that."""
    below, above = (build_tree(points * [1, 1, 0]) for points in (floor, queries))
    floor, weights = floor[below.order], np.ones(len(floor), np.float32)

    def work(start: int, stop: int, found: Array) -> Floats:
        count = stop - start
        at, barred = queries[above.order[start:stop]], np.zeros(count, np.int64)
        lifted = at[:, 2] - floor[found[:, 0], 2]
        at[:, 2] -= lifted
        patches = fit.fit_patches(floor, weights, at, found, barred, 2, np.inf)
        reach, height, noise, up = (
            fit.patch_row(patches, row, count)
            for row in (fit.REACH, fit.TERMS, fit.NOISE, fit.NORMAL + 2)
        )
        return np.column_stack([lifted * abs(up) - np.sign(up) * height * reach, noise * reach])

    return above.unsort(np.concatenate(map_neighbours(work, below, _SUPPORT, above))).T
