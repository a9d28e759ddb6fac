"""Finding one stretch of tunnel by PCA of its normals, and following it in both directions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.spatial.normals import fit_planes
from eigenscope.clouds.spatial.tree import build_tree
from eigenscope.clouds.tunnel.profile import Profile, refine_profile, sketch_profile
from eigenscope.clouds.tunnel.robust import tukey
from eigenscope.consensus.models.plane import square_axes
from eigenscope.runtime import tasks

FEWEST = 24  # points that can place a section
ROUGHEST = 0.08  # of the size: a standard deviation at which a wall is no longer a surface
_PATCHES, _PATCH = 600, 24  # so each normal comes from a patch about a third of the size across
_SLAB_POINTS = 4000
_LONGEST_GAP = 40  # steps of one size
_BEND_STEPS = 9  # over which the curvature is judged
_CONVEX = 0.85  # of its hull that a bore fills; a profile that strays into a second one fills less
_TWO_WAYS = 0.06  # the least share of the normals' variance that holds a section in a second way


@dataclass(frozen=True, eq=False)
class Station:
    center: Floats
    axes: Floats  # rows: right, up, forward

    def locate(self, points: Floats) -> Floats:
        return (points - self.center) @ self.axes.T

    def moved(self, shift: Floats, slope: Floats, ahead: float = 0.0) -> "Station":
        forward = np.append(slope, 1) @ self.axes
        forward /= np.linalg.norm(forward)
        if abs(forward[2]) < 0.9:
            axes = square_axes(forward)
        else:  # gravity cannot say which way is up in a shaft
            up = self.axes[1] - forward * (self.axes[1] @ forward)
            up /= np.linalg.norm(up)
            axes = np.array([np.cross(forward, up), up, forward])
        return Station(self.center + shift @ self.axes[:2] + ahead * forward, axes)


def find_starts(points: Floats, random: np.random.Generator) -> Iterator[tuple[Station, Profile]]:
    """Stretches that look like a tunnel, from ever smaller parts of the shuffled `points`."""
    for level in range(5):
        pool = points[: 20_000 << level]
        for _ in range(3):
            tasks.checkpoint()
            spot = pool[random.integers(len(pool))]
            apart = np.linalg.norm(pool - spot, axis=1)
            part = pool[apart <= np.quantile(apart, 0.25**level)]
            if start := _settle(pool, part, spot):
                yield start


def _settle(pool: Floats, part: Floats, spot: Floats) -> tuple[Station, Profile] | None:
    """Narrow `part` down to a slab about as long as it is wide, and learn its profile."""
    for _ in range(4):
        if len(part) < 4 * FEWEST:
            return None
        patches = np.ascontiguousarray(part[:_PATCHES] - spot)
        normals = fit_planes(build_tree(patches), _PATCH).normals
        normals = normals[np.isfinite(normals[:, 0])]
        # Every normal is square to the axis, so the axis is their least principal component.
        variances, vectors = np.linalg.eigh(normals.T @ normals)
        station = Station(spot, square_axes(vectors[:, 0].copy()))
        local = station.locate(pool)
        own = station.locate(part[:_SLAB_POINTS])
        middle = own[:, :2].mean(axis=0)
        size = np.quantile(np.hypot(*(own[:, :2] - middle).T), 0.6)
        along = np.clip(0, *np.quantile(own[:, 2], [0.3, 0.7]))
        within = np.hypot(*(local[:, :2] - middle).T) < 2.5 * size
        part = pool[within & (np.abs(local[:, 2] - along) < size)]
        spot = spot + np.append(middle, along) @ station.axes
    if variances[1] <= max(_TWO_WAYS * len(normals), 2 * variances[0]) or len(part) < 4 * FEWEST:
        return None
    station, part = Station(spot, station.axes), part[:_SLAB_POINTS]
    for _ in range(3):
        local = station.locate(part)
        if (sketch := sketch_profile(local)) is None or sketch.outline.area <= 0:
            return None
        profile = refine_profile(sketch, local)
        centroid, placed = profile.outline.centroid, _place(profile, local)
        if placed is None:
            return None
        station, profile = station.moved(centroid + placed[0], placed[1]), profile.moved(-centroid)
    profile = refine_profile(profile, station.locate(part))
    smooth = profile.noise < ROUGHEST * profile.outline.size
    return (station, profile) if smooth and is_hollow(profile, station.locate(part)) else None


def is_hollow(profile: Profile, local: Floats) -> bool:
    """Fittings and traffic put some points inside. A ball, a heap or a second bore puts more."""
    from scipy.spatial import ConvexHull

    outline = profile.outline
    if outline.area < _CONVEX * ConvexHull(outline.vertices, qhull_options="QJ").volume:
        return False
    offsets = outline.measure(local)[0]
    return bool((offsets < -profile.band).sum() < 0.4 * (np.abs(offsets) < profile.band).sum())


def follow(points: Floats, first: Station, profile: Profile) -> Floats:
    """The centres (m, 3) of sections about one size apart, in order along `first`'s axis."""
    from scipy.spatial import KDTree

    size = profile.outline.size
    ball = np.hypot(1.3 * np.hypot(*profile.outline.vertices.T).max(), size)
    tree, claimed = KDTree(points, balanced_tree=False), np.zeros(len(points), bool)
    ways: list[list[Floats]] = [[], []]
    for centres, step in zip(ways, (-size, size), strict=True):
        station, missed = first, 0
        turns: list[Floats] = []
        while missed < _LONGEST_GAP:
            tasks.checkpoint()
            # A gap is crossed on the curve that led into it.
            bend = np.median(turns[-_BEND_STEPS:], axis=0) if len(turns) > 2 else np.zeros(2)
            station = station.moved(bend * step / 2, bend, step)
            rows = np.array(tree.query_ball_point(station.center, ball), int)
            local = station.locate(points[rows])
            slab = np.abs(local[:, 2]) < 0.75 * size
            core = rows[np.abs(local[:, 2]) < 0.25 * size]
            if claimed[core].sum() > len(core) / 2:  # a loop has closed
                break
            missed += 1
            if placed := _place(profile, local[slab][:: 1 + slab.sum() // 600]):
                turns.append(bend + placed[1] / missed)
                station, missed = station.moved(*placed[:2]), 0
                centres.append(station.center + placed[2] * station.axes[2])
                claimed[rows[np.abs(local[:, 2]) < 0.6 * size]] = True
    path = np.array([*ways[0][::-1], first.center, *ways[1]])
    apart = np.linalg.norm(np.diff(path, axis=0), axis=1) > 0.1 * size
    return path[np.append(True, apart)]


def _place(profile: Profile, local: Floats) -> tuple[Floats, Floats, float] | None:
    """The shift and slope that lay the profile on a slab, and where along it the lining is."""
    if len(local) < FEWEST:
        return None
    outline, size = profile.outline, profile.outline.size
    along, fit = local[:, 2:] / size, np.zeros(4)
    for band in 0.5, 0.25, 0.12, 0.06, 0.0:  # sizes: wide enough at first for a sharp bend
        offsets, around = outline.measure(local[:, :2] - fit[:2] - along * fit[2:])
        weights = tukey(offsets, max(band * size, profile.reach))
        normals = outline.normals(around)
        terms = np.hstack([normals, normals * along])
        # A slab that is thin, or seen on one side, keeps the course that it came with.
        normal = (terms.T * weights) @ terms + (0.002 * weights.sum() + 1e-9) * np.eye(4)
        fit += np.linalg.solve(normal, (weights * offsets) @ terms)
    lining = weights.sum()
    held = np.linalg.eigvalsh(normal[:2, :2])[0] > _TWO_WAYS * lining
    if not held or lining < max(FEWEST / 2, 0.25 * len(local)):
        return None
    return fit[:2], fit[2:] / size, float(weights @ local[:, 2] / lining)
