"""A tunnel as found in a cloud: its centreline, and its points in that line's coordinates."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.grid import cell_labels
from eigenscope.clouds.spatial.magnitude import within_range
from eigenscope.clouds.tunnel.centreline import Centreline, smooth_line
from eigenscope.clouds.tunnel.rings import CENTER, RADIUS, Rings, Slabs, fit_rings, semi_axes
from eigenscope.clouds.tunnel.seeds import FEWEST, find_seeds
from eigenscope.clouds.tunnel.tracking import Station, Tracker
from eigenscope.clouds.tunnel.walls import find_walls, on_walls
from eigenscope.consensus.models.line import Line
from eigenscope.consensus.subsample import usable_rows
from eigenscope.errors import NoModelError
from eigenscope.runtime import tasks
from eigenscope.runtime.threads import map_chunks
from eigenscope.text import tr

SAMPLE_SIZE = 2_000_000  # the most points that sections and maps are made from
_TRACKED_PER_CELL = 5000  # in a cube of three radii
_REACH = 2.0  # radii from the line, beyond which a point is no part of the tunnel
_TURNS = 3  # of refinement; twice as many if there are walls
_LEAST_LINING = 0.2  # share of the cloud


@dataclass(frozen=True, eq=False)
class Bore:
    """Chainage runs from 0 to `length`: eastwards, or upwards in a shaft, unless reversed."""

    line: Centreline
    length: float
    radius: float  # the median of the rings' mean radii
    stations: Floats  # (m,) chainages of rings about half a radius apart
    rings: Floats  # (m, 7) their vectors
    walls: tuple[Line, ...]  # straight sides below the arch, in (right, up)
    local: Floats  # (k, 3) right, up, chainage of an even sample, sorted by chainage
    distances: Floats32  # (n,) of every point from the line; NaN away from the tunnel

    @property
    def chord(self) -> Floats:
        return np.subtract(*self.line.place([self.length, 0.0]))

    @property
    def heading(self) -> float:
        """From end to end, in degrees clockwise from +y; NaN in a plumb shaft."""
        east, north, rise = self.chord
        plumb = math.hypot(east, north) < 0.01 * abs(rise)
        return math.nan if plumb else round(math.degrees(math.atan2(east, north)), 3) % 360

    @property
    def grade(self) -> float:
        """Rise over the distance run in plan; NaN in a plumb shaft."""
        path = self.line.place(np.linspace(0, self.length, 1000))
        run = np.hypot(*np.diff(path[:, :2], axis=0).T).sum()
        return float(self.chord[2] / run) if run > 0.01 * self.length else math.nan

    def rings_at(self, chainage: Floats) -> Floats:
        return _interpolate(chainage, self.stations, self.rings)


def find_bore(points: Floats, seed: int = 0, reverse: bool = False) -> Bore:
    """The tunnel in `points` (n, 3; see `as_rows`), or `NoModelError`."""
    tasks.progress(tr("Looking for a tunnel"))
    points = within_range(points)
    index = usable_rows(points, 1)
    sample = points[index[detail_order(len(index), SAMPLE_SIZE)]]
    del index
    random = np.random.default_rng(seed)
    guess = next(find_seeds(sample, seed), None)
    if guess is None:
        raise NoModelError(_no_tunnel())
    cells, _ = cell_labels(sample, 3 * guess[6])
    tracker = Tracker(sample[_thinned(cells, _TRACKED_PER_CELL, random)])
    first = tracker.settle(seed)
    if first is None:
        raise NoModelError(_no_tunnel())
    stations = tracker.follow(first, seed)
    line, length, chainages, rings, walls = _refine(stations, tracker.points, reverse)
    radius = float(np.median(np.add(*semi_axes(rings))) / 2)
    reach = _REACH * rings[:, RADIUS].max()
    local, distances = _measure(points, line, length, radius, reach, random)
    return Bore(line, length, radius, chainages, rings, walls, local, distances)


def _no_tunnel() -> str:
    return tr("No round tunnel or pipe was found in this cloud.")


def _interpolate(chainage: Floats, stations: Floats, rings: Floats) -> Floats:
    return np.stack([np.interp(chainage, stations, column) for column in rings.T], axis=-1)


def _thinned(groups: Array, most: float, random: np.random.Generator) -> Array:
    """A mask that keeps about `most` of each group, and all of a smaller one."""
    chances = (most / np.maximum(np.bincount(groups), 1)).astype(np.float32)
    return random.random(len(groups), np.float32) < chances[groups]


def _by_chainage(local: Floats) -> Floats:
    return local.take(np.argsort(local[:, 2]), axis=0)


def _refine(
    stations: list[Station], points: Floats, reverse: bool
) -> tuple[Centreline, float, Floats, Floats, tuple[Line, ...]]:
    """Alternate between rings square to the line and a line through the rings' centres."""
    centres = np.array([each.center for each in stations])
    radii = np.array([each.radius for each in stations])
    radius = float(np.median(radii))
    errors = np.array([each.rms for each in stations]) / 2 + 2e-3 * radius
    forward = centres[-1] - centres[0] if len(stations) > 1 else stations[0].axes[2]
    forward = forward / np.linalg.norm(forward)
    east, north, rise = forward
    if ((rise if abs(rise) > 0.97 else east + 1e-3 * north) < 0) != reverse:
        centres, radii, errors, forward = centres[::-1], radii[::-1], errors[::-1], -forward
    guesses = np.zeros((len(radii), 7))
    guesses[:, RADIUS] = radii
    for turn in range(2 * _TURNS):
        tasks.progress(tr("Fitting the centreline"))
        line = smooth_line(centres, errors, forward, radius)
        chainages, local = line.locate(np.ascontiguousarray(centres))[:, 2], line.locate(points)
        expected = np.interp(local[:, 2], chainages, guesses[:, RADIUS])
        misfit = np.abs(np.hypot(local[:, 0], local[:, 1]) / expected - 1)
        lined = np.abs(local[:, 2] - local[:, 2].clip(*chainages[[0, -1]])) < 3 * radius
        lining = _by_chainage(local[lined & (misfit < 0.08)])
        if len(lining) < max(_LEAST_LINING * len(points), FEWEST):
            raise NoModelError(_no_tunnel())
        start, stop = _portal(lining, radius), -_portal(-lining[::-1], radius)
        count = int(np.clip(max(2 * (stop - start) / radius, 8), 1, len(lining) // 60))
        middles = start + (np.arange(count) + 0.5) * (stop - start) / count
        near = local[misfit < 0.5]
        walls = find_walls(near, radius)
        # Walls have dragged the first centres down, so the first cuts are made high.
        arch = near[~on_walls(near, walls, 0.1 * radius * (turn < _TURNS))]
        slabs = Slabs.cut(_by_chainage(arch), middles, (stop - start) / count)
        rings = fit_rings(slabs, _interpolate(middles, chainages, guesses), oval=0.3)
        _check(rings)
        fitted, along = rings.values[rings.sound], rings.along[rings.sound]
        centres = line.place(along, *fitted[:, CENTER].T)
        errors = rings.errors[:, CENTER].max(axis=1) + 0.15 * rings.rms + 1e-4 * radius
        errors, guesses = errors[rings.sound], fitted * [0, 0, 0, 0, 1, 1, 1]
        if turn == _TURNS - 1 and not walls:
            break
    return line.from_chainage(start), stop - start, along - start, fitted, walls


def _portal(lining: Floats, radius: float) -> float:
    """Where the sorted `lining` starts. A floor that runs on outside fills only a few sectors."""
    start = _first_of_many(lining[:, 2])
    sectors = (np.arctan2(lining[:, 1], lining[:, 0]) * (6 / np.pi) + 6).astype(np.uint8)
    full = np.flatnonzero(np.bincount(sectors) >= max(FEWEST, len(lining) / 50))
    firsts = [_first_of_many(lining[sectors == each, 2]) for each in full]
    most = float(np.median(firsts)) if firsts else start
    return most if most > start + radius / 4 else start


def _first_of_many(ordered: Floats) -> float:
    """The first value that is no straggler: the next ten span less than the fifty after."""
    head = ordered[: 60 + len(ordered) // 50]
    return float(head[np.argmax(head[10:-50] - head[:-60] <= head[60:] - head[10:-50])])


def _check(rings: Rings) -> None:
    """Clutter may hold a ring by chance. A ball or a cone has many, but not of one radius."""
    if np.count_nonzero(rings.count >= FEWEST) > 3 * np.count_nonzero(rings.sound):
        raise NoModelError(_no_tunnel())
    radii, along = rings.values[rings.sound, RADIUS], rings.along[rings.sound]
    if not len(radii) or (len(radii) > 1 and np.median(abs(np.diff(radii) / np.diff(along))) > 0.1):
        raise NoModelError(_no_tunnel())


def _measure(
    points: Floats,
    line: Centreline,
    length: float,
    radius: float,
    reach: float,
    random: np.random.Generator,
) -> tuple[Floats, Floats32]:
    """Every point's distance from the line, and a sample that thins only the dense stretches."""
    distances, stretches = np.empty(len(points), np.float32), np.empty(len(points), np.uint16)
    count = int(min(8 * length / radius, 60_000)) + 1

    def measure(start: int, stop: int) -> Array:
        right, up, chainage = line.locate(points[start:stop]).T
        distance = np.sqrt(right * right + up * up)
        inside = (distance < reach) & (np.abs(chainage - length / 2) < (length + 0.1 * radius) / 2)
        distances[start:stop] = np.where(inside, distance, np.nan)
        place = (chainage * (count / length)).clip(0, count - 1)
        stretches[start:stop] = np.where(inside, place, count)
        return np.bincount(stretches[start:stop], minlength=count + 1).astype(np.int32)

    line.locate(points[:0])  # builds its lookup once, before the threads need it
    tallies = map_chunks(measure, len(points), 1 << 17, tr("Measuring deviations"))
    counts = np.sum(tallies, axis=0)[:count]
    ordered = np.sort(counts)
    totals = ordered.cumsum() + ordered * np.arange(count)[::-1]  # if none kept more than this one
    chances = np.append(np.interp(SAMPLE_SIZE, [0, *totals], [0, *ordered]) / (counts + 1e-9), 0)
    if totals[-1] <= SAMPLE_SIZE:
        chances[:count] = 1
    salt = int(random.integers(1 << 32))

    def pick(start: int, stop: int) -> Floats:
        draws = np.random.default_rng([salt, start]).random(stop - start, np.float32)
        kept = np.flatnonzero(draws < chances[stretches[start:stop]])
        return line.locate(points[start:stop].take(kept, axis=0))

    return _by_chainage(np.concatenate(map_chunks(pick, len(points), 1 << 17))), distances
