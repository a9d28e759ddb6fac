"""What stands inside a clearance envelope."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.grid import cell_labels, centroids
from eigenscope.clouds.spatial.neighbours import nearest
from eigenscope.clouds.spatial.tree import Tree, build_tree
from eigenscope.clouds.tunnel.bore import Bore
from eigenscope.clouds.tunnel.design import Placed
from eigenscope.clouds.tunnel.outline import Outline, crown_angle
from eigenscope.clouds.tunnel.profile import FINEST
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
    depth: float  # inside the envelope
    local: Floats  # (k, 3) right, up, chainage of its points in the sample


def usual_envelope(bore: Bore) -> Outline:
    """The profile at nine tenths of its size, or less where roughness alone would reach that."""
    vertices = bore.outline.resampled(min(len(bore.outline.vertices), 180)).vertices
    return Outline(vertices * min(0.9, 1 - 1.5 * bore.profile.band / bore.size))


def find_intrusions(bore: Bore, envelope: Placed, stride: int = 1) -> tuple[Intrusion, ...]:
    """Objects within the `envelope`, deepest first. Strays and a sound level floor are not."""
    profile, outline = bore.profile, bore.outline
    if envelope.outline.size < FINEST * bore.size:
        return ()
    # Most points are lining and far from the envelope, which the profile's vertices can tell.
    shifts = envelope.shifts - envelope.shifts.mean(axis=0)
    room = envelope.outline.measure(outline.vertices - envelope.shifts.mean(axis=0))[0]
    room -= np.hypot(*shifts.T).max() + np.diff(outline.arc).max()
    level = outline.normals(outline.arc[:-1])[:, 1] < -0.95
    level &= ~bore.arch.follows if bore.arch else True
    rows = np.flatnonzero(np.abs(bore.offsets[::stride]) > room.min()) * stride
    vertices, sizes = profile.vertex(bore.around[rows]), np.abs(bore.offsets[rows])
    floor = level[vertices] & (sizes < 1.5 * profile.band)
    inside = bore.local[rows[(sizes > room[vertices]) & ~floor]]
    depths = -envelope.measure(inside)
    inside, depths = inside[depths > 0], depths[depths > 0]
    if len(inside) <= _COMPANY:
        return ()
    share = min(_MOST_POINTS / len(inside), 1.0) / stride
    kept = np.sort(detail_order(len(inside), _MOST_POINTS))
    inside, depths = inside[kept], depths[kept]
    tree = build_tree(inside)
    gaps, company = nearest(tree, _COMPANY + 1)
    reach = _reach(bore, tree, envelope, share, inside[:, 2])
    solid = gaps[:, -1] < reach
    if not solid.any():
        return ()
    # A point is no deeper than half of its company is, so that strays alongside add nothing.
    depths = np.minimum(depths, np.median(depths[company], axis=1))
    depths[gaps[:, -1] > 1.3 * np.median(gaps[company, -1], axis=1)] = 0
    inside, depths = inside[solid], depths[solid]
    # Services run along a tunnel, so longer steps are allowed that way.
    gap = max(0.05 * bore.size, float(np.median(reach[solid])) / 2)
    groups = _connect(inside * [1, 1, 0.25], gap)
    order = np.argsort(groups, kind="stable")
    found = []
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        if len(rows) >= _COMPANY and (depth := float(depths[rows].max())) > 0:
            tasks.checkpoint()
            local = inside[rows]
            deepest = local[depths[rows].argmax()]
            position, angle = bore.line.place(*deepest[[2, 0, 1]]), float(crown_angle(deepest))
            found.append(Intrusion(local[0, 2], local[-1, 2], angle, position, depth, local))
    return tuple(sorted(found, key=lambda each: -each.depth))


def _reach(bore: Bore, tree: Tree, envelope: Placed, share: float, chainage: Floats) -> Floats:
    """How close company is on an object: much as on the lining there, and closer than in air."""
    count = math.ceil(bore.length / bore.size)
    edges = np.linspace(bore.start, bore.stop, count + 1)
    scanned = share * np.diff(np.searchsorted(bore.local[:, 2], edges)) + 1
    on_lining = np.sqrt(_COMPANY / np.pi * bore.outline.girth * bore.length / count / scanned)
    # Probes spiral evenly through each stretch of the envelope.
    steps = np.arange(count * _PROBES) + 0.5
    along, outline = bore.middles(len(steps)), envelope.outline
    spokes = outline.at(steps * 0.382 * outline.girth) - outline.centroid
    across = outline.centroid + 0.9 * np.sqrt(steps * 0.7549 % 1)[:, None] * spokes
    probes = np.column_stack([across + envelope.shift_at(along), along])
    in_air = np.median(nearest(tree, _COMPANY, probes)[0][:, -1].reshape(count, -1), axis=1)
    return np.minimum(3 * on_lining, 0.5 * in_air)[bore.rows(chainage, count)]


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
