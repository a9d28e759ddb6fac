"""Turn normals to agree with their neighbours, and then to face the right way.

Points whose normals plainly agree or plainly oppose are joined into pieces. Pieces then merge by
the vote of all the links between them, so that no single link across an edge can turn a face.
"""

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32
from eigenscope.clouds.curvature.tensors import VARIATION
from eigenscope.clouds.spatial.neighbours import map_neighbours
from eigenscope.clouds.spatial.tree import build_tree
from eigenscope.runtime import tasks, threads
from eigenscope.runtime.kernels import kernel, simd_kernel
from eigenscope.text import tr

_PLAIN = 0.8  # agreement that needs no vote
_OPEN = 0.4  # a surface whose mean normal is longer than this encloses nothing
_LEVEL = 0.02  # a smaller share of level surface is no ground
_CURLED = 0.05  # mean n · (p − centre) over the size, from which a piece curls round something
_THIN = 0.03  # the surface variation beyond which a point has little say
_CHUNK = 1 << 17


def orient(
    points: Floats, normals: Floats32, reach: Floats32, links: Array, viewpoint: Floats | None
) -> tuple[Array, Array]:
    """The sign, ±1, by which to multiply each normal, and a label of the piece that it is in.

    A piece with ground in it, or any open one, faces `viewpoint`. With none, ground faces +z. Other
    pieces face away from what they curl round. `normals` are the rows of `tensors`, and zero where
    unknown; `reach` grows with the spacing; `links` (n, 3) are uint32 rows of nearby points.
    """
    count = len(points)
    parent, sides = np.arange(count, dtype=np.int32), np.ones(count, np.int8)
    votes = np.empty(links.shape, np.float32)
    everyone, label = np.arange(count), tr("Orienting normals")

    def vote(start: int, stop: int) -> None:
        _agreement(points, normals, everyone[start:stop], links[start:stop], votes[start:stop])

    def undecided(start: int, stop: int) -> Array:
        apart = parent.take(links[start:stop]) != parent[start:stop, None]
        return start * links.shape[1] + np.flatnonzero(apart & (votes[start:stop] != 0))

    threads.map_chunks(vote, count, _CHUNK, label)
    for start in range(0, count, _CHUNK):
        tasks.progress(label, start / count)
        part = slice(start, start + _CHUNK)
        _join(everyone[part], links[part], votes[part], _PLAIN, parent, sides)
    _flatten(parent, sides)
    at = np.concatenate(threads.map_chunks(undecided, count, _CHUNK))
    _merge_by_vote(at // links.shape[1], links.take(at), votes.take(at), parent, sides)

    for step in (8, 64):
        rows = np.flatnonzero(normals[::step, :3].any(axis=1)) * step
        if len(rows) < 16 or np.bincount(parent[rows]).max() > 0.99 * len(rows):
            break
        starts, ends, agreed = _bridges(points, normals, rows, parent)
        _merge_by_vote(starts, ends, agreed, parent, sides)
    return sides * _facing(points, normals, reach, parent, sides, viewpoint), parent


def _bridges(points: Floats, normals: Floats32, rows: Array, parent: Array) -> list[Array]:
    """Both ends and the vote of each plain link between pieces, among the `rows` alone.

    A sparser sample has longer links, which bridge the gaps between scan lines.
    """
    tree = build_tree(points[rows])
    rows = rows[tree.order]

    def link(start: int, stop: int, found: Array) -> tuple[Array, Array, Array]:
        own, links = rows[start:stop], rows[found].astype(np.uint32)
        votes = np.empty(links.shape, np.float32)
        _agreement(points, normals, own, links, votes)
        at, which = np.nonzero((abs(votes) > _PLAIN) & (parent[links] != parent[own, None]))
        return own[at], links[at, which], votes[at, which]

    return [np.concatenate(part) for part in zip(*map_neighbours(link, tree, 12), strict=True)]


def _merge_by_vote(rows: Array, others: Array, votes: Array, parent: Array, sides: Array) -> None:
    """Join pieces in rounds, the better supported half of the pairs in each."""
    while True:
        tasks.checkpoint()
        apart = parent[rows] != parent[others]
        rows, others, votes = rows[apart], others[apart], votes[apart]
        if not len(rows):
            return
        votes = votes * sides[rows] * sides[others]
        rows, others = parent[rows].astype(np.int64), parent[others]
        keys = np.minimum(rows, others) << 32 | np.maximum(rows, others)
        pairs, pair = np.unique(keys, return_inverse=True)
        votes = np.bincount(pair, votes).astype(np.float32)
        rows, others = pairs >> 32, pairs.astype(np.uint32)
        # Large pieces that really adjoin share a long border. The rest face their own ways.
        sizes = np.bincount(parent)
        sound = np.flatnonzero(
            abs(votes) > 0.2 * np.sqrt(np.minimum(sizes[rows], sizes[others])) - 1
        )
        if not len(sound):
            return
        best = sound[np.argsort(-abs(votes[sound]), kind="stable")[: len(sound) // 2 + 1]]
        _join(rows[best], others[best, None], votes[best, None], -1.0, parent, sides)
        _flatten(parent, sides)


def _facing(
    points: Floats,
    normals: Floats32,
    reach: Floats32,
    parent: Array,
    sides: Array,
    viewpoint: Floats | None,
) -> Array:
    """The sign that turns each point's piece the right way."""
    roots = parent == np.arange(len(parent), dtype=np.int32)
    piece = (np.cumsum(roots, dtype=np.int32) - 1)[parent]
    sums = np.zeros((np.count_nonzero(roots), 11))
    origins = points[roots]
    _integrate(points, normals, reach, sides, piece, origins, sums)
    means = sums[:, 1:] / np.maximum(sums[:, :1], 1e-300)
    normal, centre, flux = means[:, :3], means[:, 3:6], means[:, 6]
    outward = flux - np.vecdot(normal, centre)  # the mean of n · (p − centre)
    # Ground is level surface with no underside, whatever stands on it.
    upward, level = means[:, 7], means[:, 8]
    ground = (level > _LEVEL) & (abs(upward) > level / 2)
    size = np.sqrt(abs(means[:, 9] - np.vecdot(centre, centre)))
    is_open = np.linalg.norm(normal, axis=1) > _OPEN
    facing = np.where(ground | (is_open & (abs(outward) < _CURLED * size)), upward, outward)
    if viewpoint is not None:
        facing = np.where(ground | is_open, np.vecdot(normal, viewpoint - origins) - flux, facing)
    return np.where(facing < 0, -1, 1).astype(np.int8)[piece]


@simd_kernel
def _agreement(points: Floats, normals: Floats32, rows: Array, links: Array, votes: Array) -> None:
    """The cosine between linked normals, discounted where the link leaves the tangent planes."""
    for at in range(len(rows)):
        i = np.uint64(rows[at])
        for link in range(links.shape[1]):
            j = links[at, link]
            cosine = mine = theirs = square = 0.0
            for c in range(3):
                step = points[j, c] - points[i, c]
                cosine += normals[i, c] * normals[j, c]
                mine += normals[i, c] * step
                theirs += normals[j, c] * step
                square += step * step
            steep = max(mine * mine, theirs * theirs) / square if square > 0 else 1.0
            votes[at, link] = cosine * max(1 - steep, 0.0) ** 2


@kernel
def _join(
    rows: Array, links: Array, votes: Array, least: float, parent: Array, sides: Array
) -> None:
    """Union-find, in which `sides` is each point's sign relative to its parent."""
    for at in range(len(rows)):
        for link in range(links.shape[1]):
            if abs(votes[at, link]) <= least:
                continue
            low = high = np.uint32(0)
            side = 1 if votes[at, link] >= 0 else -1
            for node in (np.uint32(rows[at]), links[at, link]):
                while parent[node] != node:
                    above = np.uint32(parent[node])
                    parent[node] = parent[above]
                    sides[node] *= sides[above]
                    side *= sides[node]
                    node = np.uint32(parent[node])
                low, high = high, node
            if low != high:
                parent[max(low, high)], sides[max(low, high)] = min(low, high), side


@kernel
def _flatten(parent: Array, sides: Array) -> None:
    """Point every point at its root. A parent always comes before its children."""
    for i in range(len(parent)):
        above = np.uint32(parent[i])
        parent[i] = parent[above]
        sides[i] *= sides[above]


@simd_kernel
def _integrate(
    points: Floats,
    normals: Floats32,
    reach: Floats32,
    sides: Array,
    piece: Array,
    origins: Floats,
    sums: Floats,
) -> None:
    """For each piece, its area and the integrals of n, p, n · p, n_z³, |n_z|³ and p · p."""
    for i in range(len(points)):
        if normals[i, 0] != 0 or normals[i, 1] != 0 or normals[i, 2] != 0:
            at, area, flux = np.uint32(piece[i]), np.float64(reach[i]) ** 2, 0.0
            area /= 1 + (normals[i, VARIATION] / _THIN) ** 4  # foliage faces every way
            for c in range(3):
                offset, normal = points[i, c] - origins[at, c], normals[i, c] * sides[i]
                sums[at, 1 + c] += area * normal
                sums[at, 4 + c] += area * offset
                sums[at, 10] += area * offset * offset
                flux += normal * offset
            sums[at, 0] += area
            sums[at, 7] += area * flux
            sums[at, 8] += area * (normals[i, 2] * sides[i]) ** 3
            sums[at, 9] += area * abs(normals[i, 2]) ** 3
