"""The k nearest neighbours of many points at once.

The queries of one leaf share a short list of candidates, held as centred float32 columns so that
the distances to all of them take a few vector instructions. A query which that list cannot settle
walks the tree by itself.
"""

from collections.abc import Callable
from typing import TypeVar

import numba  # noqa: F401  # first, or two threads that start on its subpackages can deadlock
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from eigenscope.arrays import Array, Floats, Floats32, Indices
from eigenscope.clouds.spatial.tree import CHILD, LEAF, START, STOP, Tree, build_tree
from eigenscope.runtime import threads
from eigenscope.runtime.kernels import kernel, simd_kernel
from eigenscope.runtime.simd import SPAN, below

T = TypeVar("T")

_PAIRS = 1 << 17  # neighbours found at a time: few enough to stay in the cache
_DEPTH = 6400  # each split halves a side, and a float64 can be halved about 2,100 times


def nearest(tree: Tree, k: int, queries: Floats | None = None) -> tuple[Floats, Indices]:
    """Distances and rows (m, k) of the `k` points nearest to each query, nearest first.

    Rows count in the array that `tree` was built from. The queries are by default those same
    points, each of which finds itself. `k` is cut down to the number of points. Distances that
    agree to five digits may be taken in either order.

    >>> nearest(build_tree(np.diag([1.0, 2.0, 9.0])), 2)[1].tolist()
    [[0, 1], [1, 0], [2, 0]]
    """
    asking = tree if queries is None else build_tree(queries)
    shape = (len(asking.points), min(k, len(tree.points)))
    distances, rows = np.empty(shape), np.empty(shape, np.int64)

    def keep(start: int, stop: int, found: Array) -> None:
        offsets = tree.points.take(found, 0) - asking.points[start:stop, None]
        distances[asking.order[start:stop]] = np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets))
        rows[asking.order[start:stop]] = tree.order[found]

    map_neighbours(keep, tree, k, asking)
    return distances, rows


def pick_links(found: Array) -> Array:
    """Three of each point's neighbours (nearest first), near and far: enough to connect a scan."""
    k = found.shape[1]
    return found.take([k // 5, k // 2, k - 1], axis=1)


def map_neighbours(
    work: Callable[[int, int, Array], T],
    tree: Tree,
    k: int,
    queries: Tree | None = None,
    label: str | None = None,
) -> list[T]:
    """Call `work(start, stop, found)` on the kernel threads, never holding every list at once.

    `found` (stop − start, k) holds, nearest first, the uint32 positions in `tree.points` of the
    neighbours of `queries.points[start:stop]`. The queries are by default the tree's own points.
    """
    asking = queries or tree
    k = min(k, len(tree.points))

    def search(start: int, stop: int) -> T:
        inner = asking.leaves[slice(*np.searchsorted(asking.leaves, [start + 1, stop]))]
        groups = np.concatenate([[start], inner, [stop]])
        found = np.empty((stop - start, k), np.uint32)
        room = SPAN * (k // 2 + 24)
        _search(
            (tree.points, tree.nodes, tree.boxes, np.empty(_DEPTH, np.int32)),
            asking.points,
            groups,
            found,
            np.empty((4, room + SPAN), np.float32),
            np.empty((4, room + SPAN), np.int32),
            np.empty(k),
        )
        return work(start, stop, found)

    return threads.map_chunks(search, len(asking.points), max(_PAIRS // max(k, 16), 1), label)


_Walk = tuple[Floats, Array, Floats, Array]  # points, nodes, boxes, and a stack of nodes


@kernel
def _search(
    walk: _Walk,
    queries: Floats,
    groups: Indices,
    found: Array,
    columns: Floats32,
    lists: Array,
    best: Floats,
) -> None:
    # The distance to the k-th neighbour varies by about 1 / (2√k) from one point to the next.
    margin = 1.0 + 1.5 / np.sqrt(found.shape[1])
    reach = 0.0
    for group in range(len(groups) - 1):
        at, stop = groups[group], groups[group + 1]
        radius, size, tries = 0.0, 0, 0
        centre = queries[at]
        while at < stop:
            if tries < 4 and reach > 0 and (size == 0 or not radius / 3 < reach < radius * 1.2):
                radius, tries = reach * margin, tries + 1
                size = _gather(walk, queries[at:stop], centre, radius, len(best), columns, lists)
            if size:
                settled, typical = _select(
                    queries[at:stop], centre, radius, size, columns, lists, found[at - groups[0] :]
                )
                at += settled
                reach = typical if settled else reach
            if at < stop:
                reach = _walk_tree(walk, queries[at], found[at - groups[0]], best)
                at += 1


@simd_kernel
def _gather(
    walk: _Walk,
    queries: Floats,
    centre: Floats,
    radius: float,
    k: int,
    columns: Floats32,
    lists: Array,
) -> int:
    """List the points within `radius` of the queries' box, in radii from `centre`.

    Returns the length of the padded list, or 0 if it cannot serve.
    """
    points, nodes, boxes, stack = walk
    x0 = y0 = z0 = np.inf
    x1 = y1 = z1 = -np.inf
    for i in range(len(queries)):
        x, y, z = queries[i, 0], queries[i, 1], queries[i, 2]
        x0, y0, z0 = min(x0, x), min(y0, y), min(z0, z)
        x1, y1, z1 = max(x1, x), max(y1, y), max(z1, z)
    cx, cy, cz, scale = centre[0], centre[1], centre[2], 1 / radius
    if max(x1 - cx, y1 - cy, z1 - cz, cx - x0, cy - y0, cz - z0) > 30 * radius:
        return 0  # float32 would blur the distances
    size, top = np.uint64(0), 1
    stack[0] = 0
    while top:
        top -= 1
        node = np.uint64(stack[top])
        child = np.uint64(nodes[node, CHILD])
        if child:
            for branch in (child + np.uint64(1), child):
                dx = max(boxes[branch, 0] - x1, x0 - boxes[branch, 3], 0.0)
                dy = max(boxes[branch, 1] - y1, y0 - boxes[branch, 4], 0.0)
                dz = max(boxes[branch, 2] - z1, z0 - boxes[branch, 5], 0.0)
                stack[top] = branch
                top += dx * dx + dy * dy + dz * dz <= radius * radius
            continue
        start = nodes[node, START]
        stop = min(nodes[node, STOP], start + max(k, LEAF))  # any more are copies
        if np.int64(size) + stop - start > columns.shape[1] - SPAN:
            return 0
        for first in range(start, stop, SPAN):
            close = 0
            for j in range(min(SPAN, stop - first)):
                row = np.uint64(first + j)
                x, y, z = points[row, 0], points[row, 1], points[row, 2]
                dx, dy = x - min(max(x, x0), x1), y - min(max(y, y0), y1)
                dz = z - min(max(z, z0), z1)
                close |= (dx * dx + dy * dy + dz * dz <= radius * radius) << j
            while close:
                row = np.uint64(first + trailing_zeros(close))
                columns[0, size] = (points[row, 0] - cx) * scale
                columns[1, size] = (points[row, 1] - cy) * scale
                columns[2, size] = (points[row, 2] - cz) * scale
                lists[0, size] = row
                size += np.uint64(1)
                close &= close - 1
    while size % np.uint64(SPAN):
        columns[0, size] = columns[1, size] = columns[2, size] = 1e6
        size += np.uint64(1)
    return int(np.int64(size))


@simd_kernel
def _select(
    queries: Floats,
    centre: Floats,
    radius: float,
    size: int,
    columns: Floats32,
    lists: Array,
    found: Array,
) -> tuple[int, float]:
    """Settle queries from the list until one has too few candidates within `radius`.

    Returns how many were settled, and the typical distance to their k-th neighbours.
    """
    k = found.shape[1]
    rows, slots, keys, ranks = lists[0], lists[1], lists[2], lists[3]
    squares = columns[3]
    bits = squares.view(np.int32)  # positive floats sort as their bit patterns do
    ample = (k + k // 4 + SPAN - 1) // SPAN * SPAN
    wanted = np.float32(min(k + 1.3 * np.sqrt(k) + 1, ample))
    limit, total, settled = np.float32(0.7), 0.0, 0
    for q in range(len(queries)):
        x = np.float32((queries[q, 0] - centre[0]) / radius)
        y = np.float32((queries[q, 1] - centre[1]) / radius)
        z = np.float32((queries[q, 2] - centre[2]) / radius)
        inside = np.int32(0)
        for j in range(size):
            dx, dy, dz = columns[0, j] - x, columns[1, j] - y, columns[2, j] - z
            square = dx * dx + dy * dy + dz * dz
            squares[j] = square
            inside = np.int32(inside + (square < limit))
        # On a surface the count grows as the squared distance, which says where to try next.
        tries = 0
        while (inside < k and limit < 1) or (inside > ample and tries < 3):
            tries += 1
            limit *= (wanted + np.float32(1)) / np.float32(inside + 1)
            limit = np.float32(1) if tries > 5 else min(limit, np.float32(1))
            inside = np.int32(0)
            for j in range(size):
                inside = np.int32(inside + (squares[j] < limit))
        if inside < k or limit < 1e-3:
            break

        # Sort without branches: a key's rank is the number of smaller keys. Low bits break ties.
        padded, low = (inside + SPAN - 1) // SPAN * SPAN, SPAN - 1
        while low < padded - 1:
            low = 2 * low + 1
        for j in range(padded):
            keys[j] = 0x7FFFFFFF
        kept, bound = np.uint64(0), np.float32(limit).view(np.int32)
        for first in range(0, size, 2 * SPAN):
            chosen = below(bits, first, bound)[0]
            if first + SPAN < size:
                chosen |= below(bits, first + SPAN, bound)[0] << SPAN
            while chosen:
                slot = np.uint64(first + trailing_zeros(chosen))
                slots[kept], keys[kept] = slot, bits[slot] & ~low | np.int64(kept)
                kept += np.uint64(1)
                chosen &= chosen - 1
        for j in range(inside):
            ranks[j] = below(keys, 0, keys[j])[1]
        for first in range(SPAN, padded, SPAN):
            for j in range(inside):
                ranks[j] += below(keys, first, keys[j])[1]
        for j in range(inside):  # apart, since loads wait for any store whose address is unknown
            keys[np.uint32(ranks[j])] = slots[j]
        for j in range(k):
            found[q, j] = rows[np.uint32(keys[j])]
        total += squares[keys[k - 1]]
        settled += 1
        limit = min(limit * wanted / np.float32(inside), np.float32(1))
    return settled, radius * np.sqrt(total / max(settled, 1))


@kernel
def _walk_tree(walk: _Walk, query: Floats, found: Array, best: Floats) -> float:
    """Search for one query, nearer branches first, and return the distance to its last find."""
    points, nodes, boxes, stack = walk
    k = len(best)
    for j in range(k):
        best[j], found[j] = np.inf, 0
    stack[0], top = 0, 1
    while top:
        top -= 1
        node = np.int64(stack[top])
        if _gap(boxes, node, query[0], query[1], query[2]) >= best[k - 1]:
            continue
        child = np.int64(nodes[node, CHILD])
        if child:
            left = _gap(boxes, child, query[0], query[1], query[2])
            right = _gap(boxes, child + 1, query[0], query[1], query[2])
            stack[top], stack[top + 1] = child + (left <= right), child + (left > right)
            top += 2
            continue
        for i in range(nodes[node, START], min(nodes[node, STOP], nodes[node, START] + LEAF + k)):
            dx, dy, dz = points[i, 0] - query[0], points[i, 1] - query[1], points[i, 2] - query[2]
            square, j = dx * dx + dy * dy + dz * dz, k - 1
            if square < best[j]:
                while j and best[j - 1] > square:
                    best[j], found[j] = best[j - 1], found[j - 1]
                    j -= 1
                best[j], found[j] = square, i
    return np.sqrt(best[k - 1])


@kernel
def _gap(boxes: Floats, node: np.int64, x: float, y: float, z: float) -> float:
    dx = max(boxes[node, 0] - x, x - boxes[node, 3], 0.0)
    dy = max(boxes[node, 1] - y, y - boxes[node, 4], 0.0)
    dz = max(boxes[node, 2] - z, z - boxes[node, 5], 0.0)
    return dx * dx + dy * dy + dz * dz
