"""A first look at a scan: which points are distinct, how far apart, and which are strays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigenscope import threads
from eigenscope.arrays import Array, Floats, Floats32, Indices, Mask
from eigenscope.clouds import patches as fit
from eigenscope.clouds.neighbours import map_neighbours
from eigenscope.clouds.orientation import pick_links
from eigenscope.clouds.readings import read_patches
from eigenscope.clouds.tree import Tree, build_tree, first_copies
from eigenscope.errors import InputError
from eigenscope.text import tr

FEWEST = 6  # a quadric has six terms
USUAL = 20


@dataclass(frozen=True)
class Distinct:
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
        """A few neighbours of each point, for orienting normals where there is no survey."""
        return np.concatenate(map_neighbours(lambda _, __, found: pick_links(found), self.tree, 12))


@dataclass(frozen=True)
class Survey:
    """Per-point arrays are in the order of `cloud.tree`."""

    cloud: Distinct
    weights: Floats32  # 0 for a stray, else 1
    reach: Floats32  # radius of the neighbourhood, in `cloud.unit`
    links: Array  # a few neighbours of each point
    noise: float = 0.0  # a length: how far points lie off the smoother parts of the surface

    def usual_count(self, radius: float, least: int) -> int:
        """How many points a disc of `radius` holds at the median spacing."""
        usual = sampled_quantile(self.reach, 0.5) * self.cloud.unit / fit.RIM
        return round(np.clip(USUAL * (radius / usual) ** 2, least, max(len(self.reach), least)))


def distinct_points(points: Floats) -> Distinct:
    """Index `points` (n, 3), less repeats and rows with a NaN."""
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
    return Distinct(tree, rows, copies, len(points), unit)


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
        raise InputError(
            tr(
                "At least {least} distinct points are needed, not {count}.",
                least=FEWEST,
                count=count,
            )
        )


def survey(cloud: Distinct, k: int = USUAL, readings: Floats32 | None = None) -> Survey:
    """Fit a quadric to each point's `k` nearest, and blend it into `readings` if given.

    A stray lies far off the patch of its neighbours, or is both lonely and on no surface.
    """
    points, count = cloud.tree.points, len(cloud.rows)
    weights, reach = np.ones(count, np.float32), np.empty(count, np.float32)
    links, normals = np.empty((count, 3), np.uint32), np.empty((count, 3), np.float32)
    stray, roughness = np.empty(count, bool), np.empty(count, np.float32)

    def look(start: int, stop: int, found: Array) -> None:
        part, size = slice(start, stop), stop - start
        at, barred = points[part], np.zeros(size, np.int64)
        patches = fit.fit_patches(points, weights, at, found, barred, 2, np.inf)
        extent, noise, error, surprise, height = (
            fit.patch_row(patches, row, size)
            for row in (fit.REACH, fit.NOISE, fit.ERROR, fit.SURPRISE, fit.TERMS)
        )
        reach[part], links[part] = np.minimum(extent / cloud.unit, 1e18), pick_links(found)
        stray[part] = (surprise > 6) & (abs(height) > 0.05) & (error > 0)
        roughness[part] = noise
        normals[part] = patches[:, fit.NORMAL : fit.ACROSS].mT.reshape(-1, 3)[:size]
        if readings is not None:
            alone = np.arange(size, dtype=np.int32), np.full(size, -1, np.int32)
            own, unused = readings[part], np.empty(size, bool)
            read_patches(patches, at, error, barred, alone, at, cloud.unit, own, unused, unused)

    map_neighbours(look, cloud.tree, k, label=tr("Finding neighbours"))
    noise = sampled_quantile(np.nan_to_num(roughness * reach), 0.25) * cloud.unit
    scan = Survey(cloud, weights, reach, links, noise)
    if min(k, count) >= 16:  # fewer leave too little residual to judge by
        weights[stray] = 0
        weights[(reach > 3 * sampled_quantile(reach, 0.5)) & (roughness > 0.13)] = 0
        weights[_hovering(scan, roughness, normals)] = 0
    return scan


def sampled_quantile(values: Array, share: float) -> float:
    return float(np.quantile(values[:: len(values) // 10_000 + 1], share))


def _hovering(scan: Survey, roughness: Floats32, normals: Floats32) -> Indices:
    """Points that lie off the planes of the many smoother points round them.

    This finds strays that come in twos and threes, and so hide from each other's patches.
    `roughness` is the noise about a point's patch, over its reach.
    """
    tree, noise = scan.cloud.tree, roughness * scan.reach

    def witness(rows: Array, others: Array) -> Mask:
        """Whether each of `others` (m, k) is far smoother than its row, or smooth and denser."""
        reach, rough = scan.reach.take(others), roughness.take(others)
        denser = (1.5 * reach < scan.reach[rows, None]) & (rough < 0.05)
        return denser | (3 * rough * reach < noise[rows, None])

    def suspect(start: int, stop: int) -> Indices:
        rows = start + np.flatnonzero(roughness[start:stop] * scan.weights[start:stop] > 0.002)
        beside = scan.links.take(rows, 0)
        odd = witness(rows, beside) | (scan.weights.take(beside) == 0)
        return rows[odd[:, 0] | odd[:, 1] | odd[:, 2]]

    suspects = np.concatenate(threads.map_chunks(suspect, len(noise), 1 << 16))
    if not len(suspects):
        return suspects
    queries = build_tree(tree.points[suspects])
    suspects = suspects[queries.order]

    def judge(start: int, stop: int, found: Array) -> Indices:
        rows = suspects[start:stop]
        offsets = tree.points.take(found, 0) - queries.points[start:stop, None]
        heights = abs(np.einsum("ijk,ijk->ij", offsets, normals.take(found, 0))) / scan.cloud.unit
        smooth = witness(rows, found)
        off = (smooth & (heights > 0.25 * scan.reach[rows, None])).sum(axis=1)
        return rows[(off >= 0.3 * found.shape[1]) & (off >= 0.85 * smooth.sum(axis=1))]

    return np.concatenate(map_neighbours(judge, tree, 2 * USUAL, queries))
