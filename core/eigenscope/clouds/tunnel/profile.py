"""The tunnel's typical profile: the median of all its sections, laid one on another."""

from dataclasses import dataclass, replace

import numpy as np

from eigenscope.arrays import Array, Floats, Mask
from eigenscope.clouds.tunnel.outline import Outline, directions
from eigenscope.clouds.tunnel.robust import fit_majority, quantiles, spread

FINEST = 1e-4  # of the size: no lining is truer to a shape than this, however exact the scan
_SEEN = 0.1  # of the usual number of points in a sector; strays alone give far fewer
_WIDEST_BRIDGE = np.radians(50)  # a gap or a fitting up to this wide is bridged by a curve
_CLEAR = 0.01  # of the size: what stands this far off the wall, as a cable does, is not wall
_UNTRUE = 0.005  # of the radius: how far a lining may be from an ellipse, and still have one
_MOST_VERTICES = 512


@dataclass(frozen=True, eq=False)
class Profile:
    outline: Outline
    seen: Mask  # for each vertex; the others only bridge a gap
    noise: float  # the lining's standard deviation about it: roughness and the scanner's noise

    @property
    def band(self) -> float:
        """A point this near the outline is certainly lining."""
        return 4 * self.noise + 10 * FINEST * self.outline.size

    @property
    def reach(self) -> float:
        """And one this near may be, while the profile or the line is still astray."""
        return 4 * self.noise + 0.03 * self.outline.size

    def moved(self, shift: Floats) -> "Profile":
        return replace(self, outline=self.outline.moved(shift))

    def vertex(self, around: Array) -> Array:
        """The nearest to each place round the outline."""
        count = len(self.seen)
        return np.interp(around, self.outline.arc, np.arange(count + 1)).round().astype(int) % count


@dataclass(frozen=True, eq=False)
class Arch:
    """The ellipse that a profile follows, in whole or in part."""

    center: Floats
    radius: float  # the mean of the semi-axes
    oval: Floats  # (c, s): the radius varies as c cos 2θ + s sin 2θ, with θ from the crown
    follows: Mask  # for each vertex of the profile
    round: bool  # nearly a circle, and cut by a floor at most: so it was meant as a circle

    def radii(self, angles: Floats) -> Floats:
        return ellipse_radii(self.radius, self.oval, angles)


def ellipse_radii(radius: float, oval: Floats, angles: Floats) -> Floats:
    half, turn = np.hypot(*oval), angles - np.arctan2(oval[1], oval[0]) / 2
    long, short = radius + half, radius - half
    return long * short / np.hypot(short * np.cos(turn), long * np.sin(turn))


def sketch_profile(points: Floats) -> Profile | None:
    """The nearest surface in each direction from the origin, less pipes and trays."""
    count = int(np.clip(len(points) // 12, 36, 180))
    angles = (np.arange(count) + 0.5) * 2 * np.pi / count - np.pi
    sectors = ((np.arctan2(points[:, 0], points[:, 1]) / np.pi + 1) * count / 2).astype(int) % count
    distances = np.hypot(points[:, 0], points[:, 1])
    radii, sizes = quantiles(sectors, distances, count, 0.25)
    seen = _well_seen(sizes) & (radii > 0)
    if seen.mean() < 0.3:
        return None
    nearest, farthest = (quantiles(sectors, distances, count, share)[0] for share in (0.15, 0.9))
    # Between two bores, most directions meet a near wall and then a far one.
    if np.mean(farthest[seen] > 1.5 * nearest[seen]) > 2 / 3:
        return None
    fitted = np.flatnonzero(seen)[_standing_clear(angles[seen], radii[seen])]
    seen[fitted] = False
    behind = farthest[fitted]  # the wall, if it was scanned
    bridge = np.interp(angles[fitted], angles[seen], radii[seen], period=2 * np.pi)
    radii[fitted], seen[fitted] = behind, behind > (1 - _CLEAR) * bridge
    after = np.searchsorted(angles[seen], angles) % seen.sum()
    gaps = (angles[seen][after] - angles[seen][after - 1]) % (2 * np.pi)
    kept = seen | (gaps < _WIDEST_BRIDGE)
    radii = np.interp(angles, angles[seen], radii[seen], period=2 * np.pi)
    outline = Outline((radii[:, None] * directions(angles))[kept])
    return Profile(outline, seen[kept], spread(outline.measure(points)[0]))


def refine_profile(profile: Profile, points: Floats) -> Profile:
    """Move evenly spaced vertices to the median of the points that are near them."""
    outline = profile.outline
    offsets, around = outline.measure(points)
    near = np.abs(offsets) < profile.band + _CLEAR * outline.size
    # A vertex needs a dozen points, and vertices closer than the roughness would tangle.
    most = min(near.sum() / 12, outline.girth / (3 * profile.noise + 1e-300))
    count = int(np.clip(most, 48, _MOST_VERTICES))
    places = np.arange(count) * outline.girth / count
    nearest = (around[near] * (count / outline.girth)).round().astype(int) % count
    medians, sizes = quantiles(nearest, offsets[near], count)
    seen = _well_seen(sizes)
    moves = np.interp(places, places[seen], medians[seen]) if seen.any() else 0 * places
    moved = Outline(outline.at(places, moves))
    return Profile(moved, seen, spread(moved.measure(points[:: 1 + len(points) // 10_000])[0]))


def find_arch(profile: Profile) -> Arch | None:
    """The ellipse of a tube or of an arch, if two fifths of the turn keep close to one."""
    # A close fit tells where an arch leaves its walls. A tube out of true needs a loose one.
    close = _fit_arch(profile, 3 * FINEST)
    if close and close.follows[profile.outline.vertices[:, 1] > close.center[1]].mean() > 0.9:
        return close
    loose = _fit_arch(profile, _UNTRUE)
    return loose if loose and loose.round else None


def _fit_arch(profile: Profile, tolerance: float) -> Arch | None:
    from scipy.ndimage import maximum_filter1d, minimum_filter1d

    outline, size = profile.outline, profile.outline.size
    x, y = (outline.vertices[profile.seen] - outline.centroid).T / size
    terms = np.column_stack([x * x, 2 * x * y, y * y, 2 * x, 2 * y])
    # The conic's value changes by twice the relative distance from it.
    conic, agree = fit_majority(terms, np.ones(len(x)), 1 / 3, 2 * tolerance, _is_plump)
    if not _is_plump(conic):
        return None
    a, b, c, d, e = conic
    form = np.array([[a, b], [b, c]])
    values, vectors = np.linalg.eigh(form)
    middle = -np.linalg.solve(form, [d, e])
    long, short = size * np.sqrt((1 + middle @ form @ middle) / values)
    turn = 2 * np.arctan2(*vectors[:, 0])
    radius, oval = (long + short) / 2, (long - short) / 2 * np.array([np.cos(turn), np.sin(turn)])
    center = outline.centroid + size * middle
    right, up = (outline.vertices - center).T
    angles = np.arctan2(right, up)
    misses = np.hypot(right, up) - ellipse_radii(radius, oval, angles)
    follows = profile.seen.copy()
    follows[profile.seen] = agree
    scatter = np.sqrt(np.mean(misses[follows] ** 2))
    # A bulge that runs the whole length, or a shadow, is a short break and not the arch's end.
    width = int(len(follows) * _WIDEST_BRIDGE / (2 * np.pi)) | 1
    lasting = maximum_filter1d(minimum_filter1d(follows, 5, mode="wrap"), 5, mode="wrap")
    follows = minimum_filter1d(maximum_filter1d(lasting, width, mode="wrap"), width, mode="wrap")
    follows &= (np.abs(misses) < 0.05 * radius) | ~profile.seen
    turned = (follows & profile.seen).mean() * outline.girth / (2 * np.pi * radius)
    if scatter > _UNTRUE * radius or turned < 0.4:
        return None
    rest = profile.seen & ~follows
    level = outline.normals(outline.arc[:-1])[:, 1] < -0.95
    # Load squashes a ring by a percent or two; beyond 3% of the diameter, it was built oval.
    circular, whole = long - short < 0.03 * radius, (rest & ~level).mean() < 0.1
    # Some ellipse fits a part of any curve, and roughness hides where an arch ends.
    if not (whole or (circular and profile.noise < 0.003 * radius)):
        return None
    return Arch(center, float(radius), oval, follows, bool(circular and whole))


def _is_plump(conics: Floats) -> Mask:
    """An ellipse that is at most twice as wide as high; a flatter one is rather two walls."""
    a, b, c = conics.T[:3]
    return np.hypot(a - c, 2 * b) < 0.6 * (a + c)


def _well_seen(sizes: Array) -> Mask:
    return sizes >= max(2, _SEEN * np.quantile(sizes, 0.75))


def _standing_clear(angles: Floats, radii: Floats) -> Mask:
    """The narrow notches whose two edges are leaps: a step or a haunch joins the wall instead."""
    from scipy.spatial import ConvexHull

    points = radii[:, None] * directions(angles)
    sides = ConvexHull(points, qhull_options="QJ").equations
    depths = -(points @ sides[:, :2].T + sides[:, 2]).max(axis=1)
    order = np.roll(np.arange(len(radii)), -depths.argmin())
    deep = np.append(depths[order] > _CLEAR * np.median(radii), False)
    clear = np.zeros(len(radii), bool)
    for start, stop in np.flatnonzero(np.diff(deep)).reshape(-1, 2):
        run = order[np.arange(start, stop + 2) % len(order)]
        leaps = np.diff(radii[run])
        narrow = (angles[run[-1]] - angles[run[0]]) % (2 * np.pi) < _WIDEST_BRIDGE
        clear[run[1:-1]] = narrow and min(-leaps.min(), leaps.max()) > depths[run].max() / 2
    return clear
