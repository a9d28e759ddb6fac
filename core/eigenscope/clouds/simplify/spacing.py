"""Thinning by least spacing: sweep the cloud, and keep each point that no kept point is near."""

import numpy as np

from eigenscope.arrays import Array, Floats, Indices, Mask
from eigenscope.clouds.spatial.tree import CHILD, START, STOP, Tree
from eigenscope.runtime import tasks
from eigenscope.runtime.kernels import kernel
from eigenscope.text import tr

_CHUNK = 1 << 17


def spaced_apart(tree: Tree, spacing: float) -> Indices:
    """Positions in `tree.points` at least `spacing` apart, with every other point nearer to one."""
    count = len(tree.points)
    kept, queue = np.ones(count, bool), np.empty(len(tree.nodes), np.int32)
    for start in range(0, count, _CHUNK):
        tasks.progress(tr("Ranking points"), start / count)
        stop = min(start + _CHUNK, count)
        _sweep(tree.points, tree.nodes, tree.boxes, start, stop, spacing, queue, kept)
    return np.flatnonzero(kept)


@kernel
def _sweep(
    points: Floats,
    nodes: Array,
    boxes: Floats,
    start: int,
    stop: int,
    spacing: float,
    queue: Array,
    kept: Mask,
) -> None:
    for i in range(start, stop):
        queue[0], waiting = 0, int(kept[i])
        while waiting:
            waiting -= 1
            node, apart = queue[waiting], 0.0
            for c in range(3):
                side = max(boxes[node, c] - points[i, c], points[i, c] - boxes[node, c + 3], 0.0)
                apart += side * side
            if apart > spacing * spacing or nodes[node, STOP] <= i + 1:
                continue
            if nodes[node, CHILD]:
                queue[waiting], queue[waiting + 1] = nodes[node, CHILD], nodes[node, CHILD] + 1
                waiting += 2
                continue
            for j in range(max(nodes[node, START], i + 1), nodes[node, STOP]):
                square = 0.0
                for c in range(3):
                    square += (points[j, c] - points[i, c]) ** 2
                kept[j] &= square >= spacing * spacing
