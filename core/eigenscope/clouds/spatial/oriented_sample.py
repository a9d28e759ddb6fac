"""A bounded sample of a cloud, with normals, on which shapes and tunnels are searched for."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.magnitude import within_range
from eigenscope.clouds.spatial.normals import fit_planes
from eigenscope.clouds.spatial.tree import build_tree, first_copies
from eigenscope.consensus.subsample import usable_rows

_NEIGHBOURS = 16
_SMOOTH, _ROUGH = 0.01, 0.05  # shares of a neighbourhood's variance that lie along its normal


@dataclass(frozen=True, eq=False)
class OrientedSample:
    """Distinct points in random order, so that any prefix is a fair sample."""

    rows: Floats  # (m, 7): position, unit normal, and 1 if that normal can be trusted, else 0

    @property
    def points(self) -> Floats:
        return self.rows[:, :3]


def sample_with_normals(points: Floats, most: int, needed: int = 3) -> OrientedSample:
    """Up to `most` of `points` (n, 3), of which `needed` must be free of NaN."""
    index = usable_rows(within_range(points), needed)
    sample = points[index[detail_order(len(index), most)]]
    tree = build_tree(sample)
    distinct = tree.unsort(first_copies(tree) == np.arange(len(sample)))
    if np.count_nonzero(distinct) >= needed:
        sample = sample[distinct]
    normals, variation = _normals(sample)
    trusted = (variation < _ROUGH) & (len(sample) > 8 * _NEIGHBOURS)
    return OrientedSample(np.column_stack([sample, normals, trusted]))


def _normals(points: Floats) -> tuple[Floats, Floats]:
    """Where noise swamps the nearest neighbours, those of a thinner sample reach farther."""
    normals, variation = np.zeros_like(points), np.full(len(points), np.inf)
    unsettled = np.arange(len(points))
    neighbours = int(np.clip(len(points) // 12, 5, _NEIGHBOURS))
    for size in len(points), len(points) // 5, len(points) // 25:
        if not len(unsettled) or size < min(len(points), 30 * _NEIGHBOURS):
            break
        queries = build_tree(points[unsettled]) if size < len(points) else None
        planes = fit_planes(build_tree(points[:size]), neighbours, queries)
        better = planes.variation < variation[unsettled]
        normals[unsettled[better]] = planes.normals[better]
        variation[unsettled[better]] = planes.variation[better]
        unsettled = unsettled[variation[unsettled] > _SMOOTH]
    return normals, variation
