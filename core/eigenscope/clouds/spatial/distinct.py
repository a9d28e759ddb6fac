"""A cloud's finite points, each place once, in a tree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigenscope.arrays import Array, Floats, Indices
from eigenscope.clouds.spatial.magnitude import within_range
from eigenscope.clouds.spatial.neighbours import map_neighbours, pick_links
from eigenscope.clouds.spatial.tree import Tree, build_tree, first_copies
from eigenscope.errors import InputError
from eigenscope.text import tr

FEWEST = 6  # a quadric has six terms


@dataclass(frozen=True)
class DistinctPoints:
    """The finite points of a cloud, each place once."""

    tree: Tree
    rows: Indices  # the input row of each of `tree.points`
    copies: tuple[Indices, Indices]  # input rows that repeat another, and the rows they repeat
    count: int  # rows in the input
    unit: float  # a length of the order of the spacing

    @cached_property
    def places(self) -> Array:
        """For each finite input row, where its point is in `tree.points`."""
        places = np.zeros(self.count, np.int32)
        places[self.rows] = np.arange(len(self.rows))
        places[self.copies[0]] = places[self.copies[1]]
        return places

    @cached_property
    def links(self) -> Array:
        """A few neighbours of each point, for orienting normals."""
        return np.concatenate(map_neighbours(lambda _, __, found: pick_links(found), self.tree, 12))


def distinct_points(points: Floats) -> DistinctPoints:
    """Index `points` (n, 3), less repeats and rows with a NaN."""
    points = within_range(points)
    rows = np.flatnonzero(~np.isnan(points).any(axis=1)) if np.isnan(points).any() else None
    _require_enough(len(points if rows is None else rows))
    tree = build_tree(points if rows is None else points[rows])
    rows = tree.order if rows is None else rows[tree.order]
    first = first_copies(tree, _rounding(tree))
    repeats = first != np.arange(len(first))
    copies = rows[repeats], rows[first[repeats]]
    if repeats.any():
        tree = build_tree(tree.points[~repeats])
        rows = rows[~repeats][tree.order]
    _require_enough(len(rows))
    unit = float(np.median(_steps(tree)))
    if not 1e-32 < unit < 1e32:  # beyond these, float32 results and squared areas overflow
        raise InputError(tr("The points are {spacing:.1e} apart; change their unit.", spacing=unit))
    return DistinctPoints(tree, rows, copies, len(points), unit)


def _steps(tree: Tree) -> Floats:
    """A sample of the distances from one point to the next, which are mostly near the spacing."""
    at = np.linspace(1, len(tree.points) - 1, 999).astype(int)
    return abs(tree.points[at] - tree.points[at - 1]).max(axis=1)


def _rounding(tree: Tree) -> float:
    """How far apart the copies of a point may lie: 0, unless many steps are all but nothing.

    Merging two exports of one scan leaves such copies, and a patch would fit them too well.
    """
    steps = _steps(tree)
    steps = steps[steps > 0]
    tiny = float(np.quantile(steps, 0.9)) / 50 if len(steps) else 0.0
    return tiny if 10 * np.count_nonzero(steps < tiny) > len(steps) else 0.0


def _require_enough(count: int) -> None:
    if count < FEWEST:
        message = tr("At least {least} distinct points are needed, not {count}.")
        raise InputError(message.format(least=FEWEST, count=count))
