"""Error-driven simplification: keep, again and again, a point where the surface is worst served.

Every point knows its distance d to the nearest kept point, and its distance e to the tangent plane
there. Every node of the tree knows the largest d² and the largest need below it, so finding the
neediest point is one descent, and a new point visits only the leaves that it can come closer to.
"""

import threading

import numpy as np

from eigenscope.arrays import Array, Floats, Indices
from eigenscope.clouds.simplify.surface import SurfacePoints
from eigenscope.clouds.spatial.tree import CHILD, START, STOP
from eigenscope.runtime import tasks
from eigenscope.runtime.kernels import kernel
from eigenscope.text import tr

_SPREAD = 0.002  # weight of d² beside e², against holes
_FARTHEST_EVERY = 6  # one pick in so many goes to the widest gap, which bounds it
_NEAR = 0.6  # how far a pick may move, as a share of its d²
_WORK = 1 << 20  # points updated between two reports of progress
_GAP, _NEED = range(2)


class Greedy:
    """A nested order of `tree.points`, worked out only as far as it is asked for.

    By default it serves the mean error: the pick may go to a neighbour of the neediest point that
    stands better for the place. A `strict` order serves the largest error, and never does that.
    """

    def __init__(self, surface: SurfacePoints, strict: bool = False) -> None:
        tree = surface.tree
        count = len(tree.points)
        self._strict = strict
        self._planes = (surface.normals, np.zeros(count, bool) if strict else surface.doubtful)
        self._tree = (tree.points, tree.nodes, tree.boxes)
        self._scores = (np.full((count, 2), np.inf), np.full((len(tree.nodes), 2), np.inf))
        self._order, self._worst = np.empty(count, np.int64), np.empty(count)
        self._scratch = (np.empty(len(tree.nodes), np.int32), np.empty(count, np.int32))
        self._done = 0
        self._lock = threading.Lock()
        self.nbytes = 60 * count

    def first(self, count: int) -> Indices:
        """Positions in `tree.points` of the first `count` picks."""
        while self._done < count:
            tasks.progress(tr("Ranking points"), self._done / count)
            self._advance(count)
        return self._order[:count]

    def count_within(self, tolerance: float) -> int:
        """How many picks bring every point within `tolerance`. For a strict order."""
        checked, total = 0, len(self._order)
        while checked < total:
            if checked == self._done:
                tasks.progress(tr("Ranking points"))
                self._advance(total)
            done = self._done
            met = np.flatnonzero(self._worst[checked:done] <= tolerance * tolerance)
            if len(met):
                return checked + int(met[0]) + 1
            checked = done
        return total

    def _advance(self, count: int) -> None:
        with self._lock:
            self._done = _pick_more(
                self._tree,
                self._planes,
                self._scores,
                self._scratch,
                self._strict,
                self._order[:count],
                self._worst,
                self._done,
            )


_Tree = tuple[Floats, Array, Floats]  # points, nodes, boxes
_Pair = tuple[Array, Array]


@kernel
def _pick_more(
    tree: _Tree,
    planes: _Pair,
    scores: _Pair,
    scratch: _Pair,
    strict: bool,
    order: Indices,
    worst: Floats,
    done: int,
) -> int:
    points, nodes, _ = tree
    work = 0
    while done < len(order) and work < _WORK:
        widest = done % _FARTHEST_EVERY == 0 or not scores[1][0, _NEED] > 0
        pick = _largest(nodes, scores, _GAP if widest else _NEED)
        visited, won = _contest(tree, scores, pick, scratch)
        if not strict and (not widest or planes[1][pick]):
            better = _representative(points, planes, scratch[1][:won], pick, scores[0][pick, _GAP])
            if better != pick:
                pick = better
                visited, won = _contest(tree, scores, pick, scratch)
        _assign(points, planes, scores[0], pick, scratch[1][:won], 0.0 if strict else _SPREAD)
        _raise_maxima(nodes, scores, scratch[0][:visited])
        order[done], worst[done] = pick, scores[1][0, _NEED]
        done += 1
        work += won + 4 * visited
    return done


@kernel
def _largest(nodes: Array, scores: _Pair, column: int) -> int:
    of_points, of_nodes = scores
    node = 0
    while nodes[node, CHILD]:
        child = nodes[node, CHILD]
        node = child + (of_nodes[child + 1, column] > of_nodes[child, column])
    best = int(nodes[node, START])
    for i in range(best + 1, nodes[node, STOP]):
        if of_points[i, column] > of_points[best, column]:
            best = i
    return best


@kernel
def _contest(tree: _Tree, scores: _Pair, pick: int, scratch: _Pair) -> tuple[int, int]:
    """List the nodes visited, parents first, and the points to which `pick` would be nearest."""
    points, nodes, boxes = tree
    (of_points, of_nodes), (queue, winnings) = scores, scratch
    x, y, z = points[pick, 0], points[pick, 1], points[pick, 2]
    queue[0], at, visited, won = 0, 0, 1, 0
    while at < visited:
        node = queue[at]
        at += 1
        child = nodes[node, CHILD]
        if child:
            for branch in range(child, child + 2):
                dx = max(boxes[branch, 0] - x, x - boxes[branch, 3], 0.0)
                dy = max(boxes[branch, 1] - y, y - boxes[branch, 4], 0.0)
                dz = max(boxes[branch, 2] - z, z - boxes[branch, 5], 0.0)
                if dx * dx + dy * dy + dz * dz <= of_nodes[branch, _GAP]:
                    queue[visited] = branch
                    visited += 1
            continue
        for i in range(np.uint64(nodes[node, START]), np.uint64(nodes[node, STOP])):
            dx, dy, dz = points[i, 0] - x, points[i, 1] - y, points[i, 2] - z
            winnings[won] = i
            won += dx * dx + dy * dy + dz * dz < of_points[i, _GAP]
    return visited, won


@kernel
def _representative(points: Floats, planes: _Pair, cell: Array, pick: int, gap: float) -> int:
    """The point near `pick` whose plane leaves `cell` the least Σe², found from its moments."""
    normals, doubtful = planes
    sx = sy = sz = xx = xy = xz = yy = yz = zz = 0.0
    px, py, pz = points[pick, 0], points[pick, 1], points[pick, 2]
    for i in cell:
        x, y, z = points[i, 0] - px, points[i, 1] - py, points[i, 2] - pz
        sx, sy, sz = sx + x, sy + y, sz + z
        xx, xy, xz, yy, yz, zz = (
            xx + x * x,
            xy + x * y,
            xz + x * z,
            yy + y * y,
            yz + y * z,
            zz + z * z,
        )
    best, least = pick, np.inf
    for i in cell:
        x, y, z = points[i, 0] - px, points[i, 1] - py, points[i, 2] - pz
        if x * x + y * y + z * z < _NEAR * gap and not doubtful[i]:
            a, b, c = normals[i, 0], normals[i, 1], normals[i, 2]
            height = a * x + b * y + c * z
            cost = a * a * xx + b * b * yy + c * c * zz + 2 * (a * b * xy + a * c * xz + b * c * yz)
            cost += height * (len(cell) * height - 2 * (a * sx + b * sy + c * sz))
            if cost < least:
                best, least = int(i), cost
    return best


@kernel
def _assign(
    points: Floats, planes: _Pair, scores: Floats, pick: int, cell: Array, spread: float
) -> None:
    normals, doubtful = planes
    a, b, c = normals[pick, 0], normals[pick, 1], normals[pick, 2]
    for i in cell:
        x = points[i, 0] - points[pick, 0]
        y = points[i, 1] - points[pick, 1]
        z = points[i, 2] - points[pick, 2]
        gap = x * x + y * y + z * z
        error = gap if np.isnan(a) else (a * x + b * y + c * z) ** 2
        scores[i, _GAP] = gap
        scores[i, _NEED] = (0.0 if doubtful[i] else error) + spread * gap
    scores[pick, _GAP] = scores[pick, _NEED] = -1.0  # never again


@kernel
def _raise_maxima(nodes: Array, scores: _Pair, visited: Array) -> None:
    of_points, of_nodes = scores
    for at in range(len(visited) - 1, -1, -1):
        node = visited[at]
        child = nodes[node, CHILD]
        below = of_nodes if child else of_points
        start, stop = (child, child + 2) if child else (nodes[node, START], nodes[node, STOP] + 0)
        gap = need = -1.0
        for i in range(np.uint64(start), np.uint64(stop)):
            gap, need = max(gap, below[i, _GAP]), max(need, below[i, _NEED])
        of_nodes[node, _GAP], of_nodes[node, _NEED] = gap, need
