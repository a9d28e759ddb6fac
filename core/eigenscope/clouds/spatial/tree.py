"""A tree of bounding boxes over points that are sorted along a Morton curve."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Indices
from eigenscope.runtime import tasks, threads
from eigenscope.runtime.kernels import kernel

LEAF = 32
START, STOP, CHILD = range(3)
_CHUNK = 1 << 17


@dataclass(frozen=True)
class Tree:
    """Points that are close in space are close in `points`, which keeps searches in the cache."""

    points: Floats  # (n, 3): the input's rows in the tree's order
    order: Indices  # points == input[order]
    nodes: Array  # (m, 3): START and STOP in `points`, and the first CHILD of two (0 in a leaf)
    boxes: Floats  # (m, 6): lowest and highest corner
    leaves: Indices  # where each leaf starts in `points`, and then n

    def unsort(self, values: Array) -> Array:
        """Per-point `values` in the tree's order, put back in the input's."""
        restored = np.empty_like(values)
        restored[self.order] = values
        return restored


def build_tree(points: Floats) -> Tree:
    """Index one or more finite, C-ordered float64 `points` (n, 3).

    A leaf holds at most `LEAF` points, or any number of copies of one point.

    >>> tree = build_tree(np.eye(3))
    >>> bool((tree.unsort(tree.points) == np.eye(3)).all())
    True
    """
    count = len(points)
    # Each key holds a point's Morton code above its row number, so a plain sort gives the order.
    row_bits = count.bit_length()
    box = np.empty(6)
    _bound(points, box)
    scale = (2 ** min((63 - row_bits) // 3, 21) - 1) / max((box[3:] - box[:3]).max(), 1e-300)
    keys = np.empty(count, np.int64)
    threads.map_chunks(
        lambda start, stop: _encode(points, start, stop, box, scale, row_bits, keys), count, _CHUNK
    )
    keys.sort()
    order = keys & ((1 << row_bits) - 1)
    keys >>= row_bits
    ordered = np.empty_like(points)
    threads.map_chunks(
        lambda start, stop: points.take(order[start:stop], 0, ordered[start:stop], "clip"),
        count,
        _CHUNK,
    )

    nodes = np.zeros((count // 6 + 64, 3), np.int32)
    nodes[0, STOP] = count
    done, made = 0, 1
    while done < made:
        tasks.checkpoint()
        if made + 2 > len(nodes):
            nodes = np.concatenate([nodes, np.zeros_like(nodes)])
        done, made = _split(ordered, order, keys, nodes, done, made, box)
    nodes = nodes[:made].copy()
    boxes = np.empty((made, 6))
    _bound_nodes(ordered, nodes, boxes)
    leaves = np.append(np.sort(nodes[nodes[:, CHILD] == 0, START]), np.int64(count))
    return Tree(ordered, order, nodes, boxes, leaves)


def first_copies(tree: Tree, within: float = 0.0) -> Indices:
    """For each of `tree.points`, the position of the first that has the same coordinates.

    They may differ by `within`, if that is next to nothing beside the size of their leaf.
    """
    first = np.empty(len(tree.points), np.int64)
    threads.map_chunks(
        lambda start, stop: _find_copies(tree.points, tree.leaves[start : stop + 1], within, first),
        len(tree.leaves) - 1,
        _CHUNK // LEAF,
    )
    return first


@kernel
def _bound(points: Floats, box: Floats) -> None:
    """Write the lowest and the highest corner of `points` into `box`."""
    x0 = y0 = z0 = np.inf
    x1 = y1 = z1 = -np.inf
    for i in range(len(points)):
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        x0, y0, z0 = min(x0, x), min(y0, y), min(z0, z)
        x1, y1, z1 = max(x1, x), max(y1, y), max(z1, z)
    box[0], box[1], box[2], box[3], box[4], box[5] = x0, y0, z0, x1, y1, z1


@kernel
def _encode(
    points: Floats, start: int, stop: int, box: Floats, scale: float, row_bits: int, keys: Indices
) -> None:
    for i in range(start, stop):
        code = 0
        for axis in range(3):
            bits = int((points[i, axis] - box[axis]) * scale)
            bits = (bits | bits << 32) & 0x1F00000000FFFF  # spread them out to every third place
            bits = (bits | bits << 16) & 0x1F0000FF0000FF
            bits = (bits | bits << 8) & 0x100F00F00F00F00F
            bits = (bits | bits << 4) & 0x10C30C30C30C30C3
            code |= ((bits | bits << 2) & 0x1249249249249249) << axis
        keys[i] = code << row_bits | i


@kernel
def _split(
    points: Floats, order: Indices, codes: Indices, nodes: Array, done: int, made: int, box: Floats
) -> tuple[int, int]:
    """Split the next few nodes, and return how many are now dealt with and how many exist."""
    budget = 4_000_000
    while done < made and made + 2 <= len(nodes) and budget > 0:
        start, stop = int(np.int64(nodes[done, START])), int(np.int64(nodes[done, STOP]))
        middle = start
        if stop - start > LEAF and codes[start] != codes[stop - 1]:
            # Bisect for the place where the highest bit that differs turns from 0 to 1.
            before, middle = start, stop - 1
            while middle - before > 1:
                probe = (before + middle) // 2
                if codes[probe] ^ codes[start] < codes[probe] ^ codes[stop - 1]:
                    before = probe
                else:
                    middle = probe
            budget -= LEAF
        elif stop - start > LEAF:
            middle = _halve(points, order, start, stop, box)
            budget -= stop - start
        if middle > start:
            nodes[done, CHILD] = made
            nodes[made, START], nodes[made, STOP] = start, middle
            nodes[made + 1, START], nodes[made + 1, STOP] = middle, stop
            made += 2
        done += 1
    return done, made


@kernel
def _halve(points: Floats, order: Indices, start: int, stop: int, box: Floats) -> int:
    """Cut across their longest side points that are too close for their codes to differ."""
    _bound(points[start:stop], box)
    axis = 0
    for other in range(1, 3):
        if box[other + 3] - box[other] > box[axis + 3] - box[axis]:
            axis = other
    cut = box[axis] / 2 + box[axis + 3] / 2
    if cut <= box[axis]:
        cut = box[axis + 3]
    middle = start
    for i in range(start, stop):
        below = points[i, axis] < cut  # swapping regardless spares a branch that nothing predicts
        for c in range(3):
            points[i, c], points[middle, c] = points[middle, c], points[i, c]
        order[i], order[middle] = order[middle], order[i]
        middle += below
    return middle


@kernel
def _bound_nodes(points: Floats, nodes: Array, boxes: Floats) -> None:
    for node in range(len(nodes) - 1, -1, -1):
        child = nodes[node, CHILD]
        if child == 0:
            _bound(points[nodes[node, START] : nodes[node, STOP]], boxes[node])
        else:
            for c in range(3):
                boxes[node, c] = min(boxes[child, c], boxes[child + 1, c])
                boxes[node, c + 3] = max(boxes[child, c + 3], boxes[child + 1, c + 3])


@kernel
def _find_copies(points: Floats, leaves: Indices, within: float, first: Indices) -> None:
    for leaf in range(len(leaves) - 1):
        start, stop, size = np.uint64(leaves[leaf]), np.uint64(leaves[leaf + 1]), 0.0
        if within:
            for i in range(start, stop):
                for c in range(3):
                    size = max(size, abs(points[i, c] - points[start, c]))
        near = min(within, size / 100)
        for i in range(start, stop):
            x, y, z = points[i, 0], points[i, 1], points[i, 2]
            first[i] = i
            for j in range(start, i):
                if (
                    abs(points[j, 0] - x) <= near
                    and abs(points[j, 1] - y) <= near
                    and abs(points[j, 2] - z) <= near
                ):
                    first[i] = first[j]
                    break
