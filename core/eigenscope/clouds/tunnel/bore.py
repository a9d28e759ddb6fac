"""A tunnel as found in a cloud: one profile swept along a smooth line.

Each section is placed on the profile by a robust shift, the shifts are smoothed into the line, and
the profile is learned again from the sections about that line.
"""

import math
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.grid import cell_labels
from eigenscope.clouds.spatial.magnitude import within_range
from eigenscope.clouds.tunnel.centreline import (
    Centreline,
    distances_along,
    line_through,
    smooth_centres,
)
from eigenscope.clouds.tunnel.outline import Outline
from eigenscope.clouds.tunnel.profile import (
    FINEST,
    Arch,
    Profile,
    find_arch,
    refine_profile,
    sketch_profile,
)
from eigenscope.clouds.tunnel.robust import fit_rows, quantiles, spread, tukey
from eigenscope.clouds.tunnel.tracking import FEWEST, ROUGHEST, find_starts, follow, is_hollow
from eigenscope.display import Displayed
from eigenscope.errors import NoModelError
from eigenscope.runtime import tasks
from eigenscope.runtime.threads import map_chunks
from eigenscope.text import tr

SAMPLE_SIZE = 2_000_000  # the most points that sections and maps are made from
_POOL, _PER_CUBE = 500_000, 6000  # points that the line is fitted to: in all, and in three sizes
_REACH = 3.0  # times the profile's farthest point; beyond it nothing is part of the tunnel
_TURNS = 4
_SECTORS = 16  # each about as wide as the lumps of rough rock, so that their errors are separate
_LEAST_LINING = 0.2  # share of the cloud
_TRIES = 4  # stretches that are followed before the cloud is refused


@dataclass(frozen=True, eq=False)
class Bore(Displayed, first="length radius width height area heading grade"):
    """Chainage runs from `start` to `stop`: eastwards, or upwards in a shaft, unless reversed.

    The line passes through the centre of the arch if there is one, or else of the area.
    """

    line: Centreline = field(repr=False)
    start: float
    length: float
    profile: Profile = field(repr=False)
    arch: Arch | None = field(repr=False)
    # An even sample, sorted by chainage:
    local: Floats = field(repr=False)  # (k, 3) right, up, chainage
    offsets: Floats = field(repr=False)  # outwards from the profile
    around: Floats = field(repr=False)  # how far round it
    # (n, 3) right, up and the distance from `start` of every point; NaN away from the tunnel
    located: Floats32 = field(repr=False)

    @property
    def outline(self) -> Outline:
        return self.profile.outline

    @property
    def stop(self) -> float:
        return self.start + self.length

    @property
    def size(self) -> float:
        return self.outline.size

    @property
    def radius(self) -> float:
        """Of the tube or the arch; NaN if the profile has none."""
        return self.arch.radius if self.arch else math.nan

    @property
    def width(self) -> float:
        return float(np.ptp(self.outline.vertices[:, 0]))

    @property
    def height(self) -> float:
        return float(np.ptp(self.outline.vertices[:, 1]))

    @property
    def area(self) -> float:
        return self.outline.area

    @property
    def chord(self) -> Floats:
        return np.subtract(*self.line.place([self.stop, self.start]))

    @property
    def heading(self) -> float:
        """From end to end, in degrees clockwise from +y; NaN in a plumb shaft."""
        east, north, rise = self.chord
        plumb = math.hypot(east, north) < 0.01 * abs(rise)
        return math.nan if plumb else round(math.degrees(math.atan2(east, north)), 3) % 360

    @property
    def grade(self) -> float:
        """Rise over the distance run in plan; NaN in a plumb shaft."""
        path = self.line.place(np.linspace(self.start, self.stop, 1000))
        run = np.hypot(*np.diff(path[:, :2], axis=0).T).sum()
        return float(self.chord[2] / run) if run > 0.01 * self.length else math.nan

    def rows(self, chainage: Floats, count: int) -> Array:
        """Which of `count` equal stretches each chainage lies in."""
        return ((chainage - self.start) * (count / self.length)).astype(np.int64).clip(0, count - 1)

    def middles(self, count: int) -> Floats:
        return self.start + (np.arange(count) + 0.5) * self.length / count

    def starting_at(self, start: float) -> "Bore":
        if not (ahead := start - self.start):
            return self
        local = self.local + np.array([0, 0, ahead])
        return replace(self, line=self.line.from_chainage(-ahead), start=start, local=local)


def find_bore(
    points: Floats, seed: int = 0, reverse: bool = False, alignment: Floats | None = None
) -> Bore:
    """The tunnel in `points` (n, 3; see `as_rows`), or `NoModelError`.

    It runs the way of the `alignment` (m, 3), if there is one.
    """
    tasks.progress(tr("Looking for a tunnel"))
    points = within_range(points)
    pool = points[detail_order(len(points), _POOL)]
    pool = pool[~np.isnan(pool).any(axis=1)]
    random = np.random.default_rng(seed)
    for station, profile in islice(find_starts(pool, random), _TRIES * (len(pool) > FEWEST)):
        cubes, _ = cell_labels(pool - station.center, 3 * profile.outline.size)
        even = pool[random.random(len(pool)) * np.bincount(cubes)[cubes] < _PER_CUBE]
        centres = follow(even, station, profile)
        if len(centres) == 1:
            centres = centres + np.outer([-0.1, 0.1], profile.outline.size * station.axes[2])
        if _runs_backwards(centres, alignment) != (reverse and alignment is None):
            centres = centres[::-1]
        if swept := _sweep(even, centres, profile):
            return _measure(points, *swept, seed)
    raise NoModelError(tr("No tunnel or pipe was found in this cloud."))


def _runs_backwards(centres: Floats, alignment: Floats | None) -> bool:
    if alignment is not None:
        ends = line_through(alignment, float(np.ptp(centres, axis=0).max())).locate(
            centres[[0, -1]]
        )
        return bool(ends[0, 2] > ends[1, 2])
    east, north, rise = (centres[-1] - centres[0]) / np.linalg.norm(centres[-1] - centres[0])
    return bool((rise if abs(rise) > 0.97 else east + 1e-3 * north) < 0)


def _sweep(
    points: Floats, centres: Floats, first: Profile
) -> tuple[Centreline, float, Profile] | None:
    """The line, its length and the profile; None if they do not describe a tunnel."""
    size, along = first.outline.size, distances_along(centres)
    evenly = np.linspace(0, along[-1], max(round(along[-1] / size), 1) + 1)
    tracked = np.abs(
        evenly - along[np.interp(evenly, along, range(len(along))).round().astype(int)]
    )
    weights = (tracked < size) / (first.noise + 0.005 * size) ** 2
    centres = np.column_stack([np.interp(evenly, along, axis) for axis in centres.T])
    line = line_through(smooth_centres(centres, weights), size)
    start, stop = -1.5 * size, along[-1] + 1.5 * size
    farthest = 1.5 * np.hypot(*first.outline.vertices.T).max()
    profile = first
    for turn in range(_TURNS + 1):
        tasks.progress(tr("Fitting the centreline"))
        # The first turns only have to come close, which a few hundred points to a station do.
        used = len(points) if turn >= _TURNS - 1 else max(20_000, int(600 * along[-1] / size))
        local = line.locate(points[:used])
        local = local[np.hypot(local[:, 0], local[:, 1]) < farthest]
        within = local[(local[:, 2] > start - size / 2) & (local[:, 2] < stop + size / 2)]
        even = _evenly_along(within, size)
        if turn < 2:  # afresh, since the first sections lay askew
            if (sketch := sketch_profile(even[:40_000])) is None:
                return None
            profile = sketch
        profile = refine_profile(profile, even[: 100_000 if turn == _TURNS else 25_000])
        offsets, around = profile.outline.measure(within)
        lining = np.abs(offsets) < profile.reach
        if lining.sum() < max(_LEAST_LINING * len(points[:used]), 4 * FEWEST):
            return None
        sectors = profile.outline.sectors(around, _SECTORS)
        start = _portal(within[lining, 2], sectors[lining], size)
        stop = -_portal(-within[lining, 2], sectors[lining], size)
        if profile.noise > ROUGHEST * size or stop - start < 0.1 * size:
            return None
        if turn == _TURNS:
            break
        arch = find_arch(profile) if turn == _TURNS - 1 else None
        middle = arch.center if arch else profile.outline.centroid
        stations, shifts, weights = _shifts(profile, within[:, 2], sectors, offsets, start, stop)
        if np.count_nonzero(weights) < 2:
            return None
        centres = smooth_centres(line.place(stations, *(shifts + middle).T), weights)
        line, profile = line_through(centres, size), profile.moved(-middle)
        start, stop = start - stations[0], stop - stations[0]
    if not _is_tube(profile, local, start, stop):
        return None
    return line.from_chainage(start), stop - start, profile


def _evenly_along(local: Floats, size: float) -> Floats:
    """Thin the shuffled points by a scanner, or its stretch alone would be the typical one."""
    stretches = ((local[:, 2] - local[:, 2].min(initial=0)) * (2 / size)).astype(int)
    counts = np.bincount(stretches, minlength=1)
    draws = np.arange(len(local)) * 0.618034 % 1
    return local[
        draws * counts[stretches] <= np.median(counts[counts >= min(counts.max(), FEWEST)])
    ]


def _shifts(
    profile: Profile, chainage: Floats, sectors: Array, offsets: Floats, start: float, stop: float
) -> tuple[Floats, Floats, Floats]:
    """Stations half a size apart, where each one's section lies, and the weight of that."""
    from scipy.ndimage import median_filter

    outline, size = profile.outline, profile.outline.size
    count = max(round(2 * (stop - start) / size), 4)
    step = (stop - start) / count
    rows = np.floor((chainage - start) / step).astype(int) + 1  # one spare station at each end
    near = (np.abs(offsets) < profile.reach + 0.1 * size) & (rows > 0) & (rows <= count)
    medians, sizes = quantiles(
        (rows * _SECTORS + sectors)[near], offsets[near], (count + 2) * _SECTORS
    )
    cells = np.where(sizes > 2, medians, np.nan).reshape(-1, _SECTORS)
    normals = outline.normals(outline.middles(8 * _SECTORS)).reshape(_SECTORS, 8, 2).mean(axis=1)
    fits = fit_rows(cells, normals, FINEST * size)
    # What a shift leaves unexplained shows how much rough walls could feign. Their lumps span
    # neighbouring cells too, which doubles the error.
    error = 2 * max(spread(fits.residuals), FINEST * size)
    variances = fits.variances.max(axis=1)
    known = (variances < 2) & (np.isfinite(cells).sum(axis=1) >= 4)
    shifts, weights = np.where(known[:, None], fits.values, 0), known / (variances * error**2)
    if known.sum() > 5:  # a displaced ring is no turn of the line
        usual = median_filter(shifts[known], (5, 1), mode="nearest")
        apart = np.hypot(*(shifts[known] - usual).T)
        weights[known] *= tukey(apart, 4 * max(error, float(np.median(apart)))) + 1e-6
    return start + (np.arange(count + 2) - 0.5) * step, shifts, weights


def _portal(chainage: Floats, sectors: Array, size: float) -> float:
    """Where the lining starts. A floor that runs on outside fills only a few sectors."""
    near = np.flatnonzero(chainage < np.quantile(chainage, 0.001) + 8 * size)
    near = near[np.argsort(chainage[near])]
    chainage, sectors = chainage[near], sectors[near].astype(np.uint8)
    start = _first_of_many(chainage)
    full = np.flatnonzero(np.bincount(sectors) >= max(4 * FEWEST, len(chainage) / 50))
    firsts = [_first_of_many(chainage[sectors == each]) for each in full]
    most = float(np.median(firsts)) if firsts else start
    return most if most > start + size / 4 else start


def _first_of_many(ordered: Floats) -> float:
    """The first value that is no straggler: the next ten span less than the fifty after."""
    if len(ordered) <= 60:
        return float(ordered[0])
    head = ordered[: 60 + len(ordered) // 50]
    return float(head[np.argmax(head[10:-50] - head[:-60] <= head[60:] - head[10:-50])])


def _is_tube(profile: Profile, local: Floats, start: float, stop: float) -> bool:
    """A ball or a heap is filled along its axis, and a room is short and walled at both ends."""
    outline, size = profile.outline, profile.outline.size
    local = local[(local[:, 2] > start - size) & (local[:, 2] < stop + size)]
    offsets = outline.measure(local)[0]
    lining = np.count_nonzero(np.abs(offsets) < profile.band)
    inside = local[offsets < -profile.band, 2]
    if not is_hollow(profile, local) or profile.seen.mean() < 0.3:
        return False
    # An end wall is a thin slab that is, by area, a quarter as well scanned as the lining.
    wall = 0.25 * outline.area * lining / (outline.girth * (stop - start))
    edges = np.linspace(-size, size, 21)
    slabs = (np.histogram(inside, end + edges)[0] for end in (start, stop))
    walled = all(np.ptp(counts[1:] + counts[:-1]) > wall for counts in slabs)
    return not walled or stop - start > 4 * np.ptp(outline.vertices, axis=0).max()


def _measure(points: Floats, line: Centreline, length: float, profile: Profile, seed: int) -> Bore:
    """Locate every point, and draw a sample that thins only the dense stretches."""
    outline, located = profile.outline, np.empty((len(points), 3), np.float32)
    reach = _REACH * np.hypot(*outline.vertices.T).max()
    count = int(min(8 * length / outline.size, 60_000)) + 1

    def stretches(chainage: Array) -> Array:
        return np.nan_to_num((chainage * (count / length)).clip(0, count - 1), nan=count).astype(
            int
        )

    def locate(start: int, stop: int) -> Array:
        local = line.locate(points[start:stop])
        right, up, chainage = local.T
        beside = np.abs(chainage - length / 2) < (length + 0.1 * outline.size) / 2
        local[~(beside & (right * right + up * up < reach * reach))] = np.nan
        located[start:stop] = local
        return np.bincount(stretches(chainage), minlength=count + 1).astype(np.int32)

    line.locate(points[:0])  # builds its lookup once, before the threads need it
    tallies = map_chunks(locate, len(points), 1 << 17, tr("Measuring deviations"))
    counts = np.sum(tallies, axis=0)[:count]
    ordered = np.sort(counts)
    totals = ordered.cumsum() + ordered * np.arange(count)[::-1]  # if none kept more than this one
    chances = np.append(np.interp(SAMPLE_SIZE, [0, *totals], [0, *ordered]) / (counts + 1e-9), 0)
    if totals[-1] <= SAMPLE_SIZE:
        chances[:count] = 1

    def pick(start: int, stop: int) -> Floats32:
        draws = np.random.default_rng([seed, start]).random(stop - start, np.float32)
        return located[start:stop].compress(draws < chances[stretches(located[start:stop, 2])], 0)

    picked = np.concatenate(map_chunks(pick, len(points), 1 << 17))
    picked = picked.take(np.argsort(picked[:, 2].copy()), axis=0)
    # Copies of a stray would pass for a surface.
    fresh = np.append(True, (picked[1:] != picked[:-1]) @ np.ones(3, bool))
    local = picked.compress(fresh, axis=0).astype(float)
    offsets, around = np.hstack(
        map_chunks(lambda start, stop: outline.measure(local[start:stop]), len(local), 1 << 17)
    )
    return Bore(line, 0.0, length, profile, find_arch(profile), local, offsets, around, located)
