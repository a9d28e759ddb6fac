"""What stands inside a clearance circle about the centreline."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.grid import cell_labels, centroids
from eigenscope.clouds.spatial.neighbours import nearest
from eigenscope.clouds.spatial.tree import Tree, build_tree
from eigenscope.clouds.tunnel.bore import Bore
from eigenscope.clouds.tunnel.floor import Floor
from eigenscope.clouds.tunnel.unrolled import crown_angle
from eigenscope.runtime import tasks

_COMPANY = 8  # a point is on an object if this many others are close
_MOST_POINTS = 200_000
_PROBES = 24  # per stretch


@dataclass(frozen=True, eq=False)
class Intrusion:
    start: float  # chainages
    stop: float
    angle: float  # of its deepest part, in degrees clockwise from the crown
    position: Floats  # of that part, in world coordinates
    depth: float  # inside the clearance circle
    local: Floats  # (k, 3) right, up, chainage of its points in the sample


def find_intrusions(bore: Bore, clearance: float, floor: Floor | None) -> tuple[Intrusion, ...]:
    """Objects within `clearance` of the line, deepest first. Strays and the `floor` are not."""
    inside = bore.local[np.hypot(bore.local[:, 0], bore.local[:, 1]) < clearance]
    if floor is not None:
        inside = inside[floor.line.distances(inside[:, :2]) > floor.thickness]
    if len(inside) <= _COMPANY:
        return ()
    share = min(_MOST_POINTS / len(inside), 1.0)
    inside = inside[np.sort(detail_order(len(inside), _MOST_POINTS))]
    tree = build_tree(inside)
    gaps, company = nearest(tree, _COMPANY + 1)
    reach = _reach(bore, tree, clearance, share, inside[:, 2])
    solid = gaps[:, -1] < reach
    if not solid.any():
        return ()
    # A point is no deeper than half of its company is, so that strays alongside add nothing.
    distances = np.hypot(inside[:, 0], inside[:, 1])
    distances = np.maximum(distances, np.median(distances[company], axis=1))
    distances[gaps[:, -1] > 1.3 * np.median(gaps[company, -1], axis=1)] += clearance
    inside, distances = inside[solid], distances[solid]
    # Services run along a tunnel, so longer steps are allowed that way.
    gap = max(0.05 * bore.radius, float(np.median(reach[solid])) / 2)
    groups = _connect(inside * [1, 1, 0.25], gap)
    order = np.argsort(groups, kind="stable")
    found = []
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        if len(rows) >= _COMPANY and (depth := float(clearance - distances[rows].min())) > 0:
            tasks.checkpoint()
            local = inside[rows]
            deepest = local[distances[rows].argmin()]
            position, angle = bore.line.place(*deepest[[2, 0, 1]]), float(crown_angle(deepest))
            found.append(Intrusion(local[0, 2], local[-1, 2], angle, position, depth, local))
    return tuple(sorted(found, key=lambda each: -each.depth))


def _reach(bore: Bore, tree: Tree, clearance: float, share: float, chainage: Floats) -> Floats:
    """How close company is on an object: much as on the lining there, and closer than in air."""
    count = math.ceil(bore.length / bore.radius)
    edges = np.linspace(0, bore.length, count + 1)
    scanned = share * np.diff(np.searchsorted(bore.local[:, 2], edges)) + 1
    on_lining = np.sqrt(_COMPANY * 2 * bore.radius * edges[1] / scanned)
    # Probes spiral evenly through each stretch of the circle.
    steps = np.arange(count * _PROBES) + 0.5
    out, turn = 0.9 * clearance * np.sqrt(steps * 0.7549 % 1), steps * 2.39996
    probes = np.column_stack([out * np.cos(turn), out * np.sin(turn), steps * edges[1] / _PROBES])
    in_air = np.median(nearest(tree, _COMPANY, probes)[0][:, -1].reshape(count, -1), axis=1)
    stretch = (chainage / edges[1]).astype(np.int64).clip(0, count - 1)
    return np.minimum(3 * on_lining, 0.5 * in_air)[stretch]


def _connect(points: Floats, gap: float) -> Array:
    """A label for each point, shared by those that steps of about twice `gap` can link."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    cells, count = cell_labels(points, gap)
    middles, _ = centroids(points, np.ones(len(points)), cells, count)
    pairs = KDTree(middles).query_pairs(2.5 * gap, output_type="ndarray")
    links = coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(count, count))
    return connected_components(links, directed=False)[1][cells]
