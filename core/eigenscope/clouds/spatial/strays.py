"""Strays: points that lie off the surface of their neighbours.

`suspect_strays` is quick and errs towards suspicion, which costs a fit nothing but a few points.
Dropping a point loses it, and clutter and the sparse far end of a scan must stay, so
`confirm_strays` wants proof: a plain surface that the point is off, or empty space all round it.
Foliage is no surface, so a point near foliage is data.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32, Indices, Mask, sampled_quantile
from eigenscope.clouds.spatial import patches as fit
from eigenscope.clouds.spatial.distinct import DistinctPoints
from eigenscope.clouds.spatial.neighbours import map_neighbours, nearest
from eigenscope.clouds.spatial.normals import fit_planes
from eigenscope.clouds.spatial.tree import Tree, build_tree
from eigenscope.runtime import tasks, threads
from eigenscope.text import tr

_SUSPECTING, _CONFIRMING = 40, 9  # neighbours that vote
_BLOCK = 1 << 17  # points indexed at a time
_FLAT = 0.005  # surface variation below which a neighbourhood is plainly a surface
_PLAIN = 0.04  # and a mean below which a stretch of the scan is one, though noisy or creased
_STRETCH = 400  # neighbourhoods in that mean: in foliage, a few are flat by chance
_ALONE = 5.0  # reaches of its nearest neighbours, beyond which a point is no part of them
_FEWEST = 100  # points; in less there is no telling what is usual
_SURE, _UNSURE = 4.5, 2.0  # heights above a neighbour's plane, in thicknesses of the surface there


def off_patch(patches: Floats, count: int) -> Mask:
    """Whether each patch's own point lies far off the patch of the others."""
    error, surprise, height = (
        fit.patch_row(patches, row, count) for row in (fit.ERROR, fit.SURPRISE, fit.TERMS)
    )
    return (surprise > 6) & (abs(height) > 0.05) & (error > 0)


def suspect_strays(
    cloud: DistinctPoints,
    off: Mask,
    reach: Floats32,
    roughness: Floats32,
    normals: Floats32,
    links: Array,
) -> Mask:
    """The points that are `off` their patch, lonely and on no surface, or off smoother patches.

    The last come in twos and threes, and so hide from each other's patches. `roughness` is the
    noise about a point's patch, over its `reach`.
    """
    suspect = off | ((reach > 3 * sampled_quantile(reach, 0.5)) & (roughness > 0.13))
    points, noise = cloud.tree.points, roughness * reach

    def smoother(rows: Array, others: Array) -> Mask:
        """Whether each of `others` (m, k) is far smoother than its row, or smooth and denser."""
        theirs, rough = reach.take(others), roughness.take(others)
        denser = (1.5 * theirs < reach[rows, None]) & (rough < 0.05)
        return denser | (3 * rough * theirs < noise[rows, None])

    def shortlist(start: int, stop: int) -> Indices:
        rows = start + np.flatnonzero((roughness[start:stop] > 0.002) & ~suspect[start:stop])
        beside = links.take(rows, 0)
        odd = smoother(rows, beside) | suspect.take(beside)
        return rows[odd[:, 0] | odd[:, 1] | odd[:, 2]]

    def vote(rows: Indices, found: Array, offsets: Floats) -> None:
        heights = abs(np.vecdot(offsets, normals.take(found, 0))) / cloud.unit
        smooth = smoother(rows, found)
        off = (smooth & (heights > 0.25 * reach[rows, None])).sum(axis=1)
        suspect[rows] = (off >= 0.3 * found.shape[1]) & (off >= 0.85 * smooth.sum(axis=1))

    listed = np.concatenate(threads.map_chunks(shortlist, len(points), 1 << 16))
    _ask_neighbours(vote, points, listed, cloud.tree, _SUSPECTING)
    return suspect


def confirm_strays(points: Floats, suspect: Mask) -> tuple[Mask, Mask]:
    """Masks over `points`: the strays, and the points that merely may be strays."""
    from scipy.ndimage import uniform_filter1d

    strays, doubtful = np.zeros((2, len(points)), bool)
    if len(points) - np.count_nonzero(suspect) < _FEWEST:
        return strays, doubtful
    tree = build_tree(points.compress(~suspect, axis=0))
    planes = fit_planes(tree)
    flat = planes.variation < _FLAT
    # Neighbours in the tree's order are neighbours in space.
    variation = np.nan_to_num(planes.variation[tree.order])
    plain = tree.unsort(uniform_filter1d(variation, _STRETCH)) < _PLAIN
    sparsest = 2 * sampled_quantile(planes.reach[flat] if flat.any() else planes.reach, 0.99)
    # Strays hide each other, and show once the others are set aside.
    tested = suspect.copy()
    rough = min(1e-3, sampled_quantile(np.nan_to_num(planes.variation), 0.8))
    tested[~suspect] = (planes.variation > rough) | (planes.reach > sparsest)
    apart, usual = np.zeros((2, len(points)), np.float32)  # the voters' distance, and their reach

    def vote(rows: Indices, found: Array, offsets: Floats) -> None:
        voters = tree.order[found]
        heights = np.abs(np.vecdot(offsets, planes.normals.take(voters, axis=0)))
        distances, reach = np.sqrt(np.vecdot(offsets, offsets)), planes.reach[voters]
        # The cap keeps a thin pipe or a corner from passing for a very thick surface.
        layers = heights / (reach * np.sqrt(planes.variation[voters]).clip(0.01, 0.2))
        hovers = (layers > _SURE) & (suspect[rows, None] | (heights > distances / 2))
        remote = (distances > 3 * reach) | ((reach > sparsest) & ~flat[voters])
        strays[rows] = ((hovers | remote) & plain[voters]).sum(axis=1) > _CONFIRMING / 2
        doubtful[rows] = (layers > _UNSURE).sum(axis=1) > _CONFIRMING / 3
        apart[rows], usual[rows] = distances[:, -1], np.minimum(reach.mean(axis=1), sparsest / 2)

    _ask_neighbours(vote, points, np.flatnonzero(tested), tree, _CONFIRMING)
    if len(off := np.flatnonzero(strays)) >= _CONFIRMING:
        strays[off[_are_real(points[off], apart[off], usual[off])]] = False
    lonely = suspect.copy()
    lonely[~suspect] = planes.reach > sparsest
    if len(unproven := np.flatnonzero(lonely & ~strays)):
        strays[unproven] = _are_alone(points, unproven)
    return strays, doubtful | suspect


def _are_alone(points: Floats, rows: Indices) -> Mask:
    """Which of `rows` lie far from the others, for how far those lie from one another."""
    tree = build_tree(points)
    distances, found = nearest(tree, 4, points[rows])  # the third other: birds fly in pairs
    return distances[:, -1] > _ALONE * nearest(tree, 20, points[found[:, -1]])[0][:, -1]


def _ask_neighbours(
    vote: Callable[[Indices, Array, Floats], None],
    points: Floats,
    rows: Indices,
    tree: Tree,
    k: int,
) -> None:
    """Call `vote(some rows, their k nearest in tree, the offsets to those)` over `points[rows]`."""

    def work(block: Indices, queries: Tree, start: int, stop: int, found: Array) -> None:
        offsets = tree.points.take(found, axis=0) - queries.points[start:stop, None]
        vote(block[queries.order[start:stop]], found, offsets)

    for first in range(0, len(rows), _BLOCK):
        tasks.progress(tr("Finding strays"), first / len(rows))
        block = rows[first : first + _BLOCK]
        queries = build_tree(points.take(block, axis=0))
        map_neighbours(partial(work, block, queries), tree, k, queries)


def _are_real(points: Floats, apart: Floats32, usual: Floats32) -> Mask:
    """Which lie among planes or lines made of others, nearer than the rest of the cloud is `apart`,
    or crowd as closely as the points of the nearest surface, whose reach is `usual`.

    Points adrift in a volume are sparse, and few line up with their neighbours by chance.
    """
    tree = build_tree(points)
    planes = fit_planes(tree, 8)
    aligned = ~(planes.variation > 0.02)
    in_company = aligned[nearest(tree, 40)[1]].mean(axis=1) > 0.3
    surface = in_company & ~(planes.variation > 0.05) & (planes.reach < 2 * apart)
    return surface | (planes.reach < usual)
