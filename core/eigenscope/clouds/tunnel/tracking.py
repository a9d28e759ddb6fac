"""Following a tunnel ring by ring from a seed, and joining its stretches across gaps."""

from dataclasses import dataclass, replace

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.clouds.tunnel.rings import CENTER, OVAL, RADIUS, SLOPE, Slabs, fit_rings
from eigenscope.clouds.tunnel.seeds import find_seeds
from eigenscope.consensus.models.plane import square_axes
from eigenscope.runtime import tasks
from eigenscope.text import tr

_STRIDE = 0.5  # radii from one ring to the next
_COASTING = 4  # strides taken blind before a stretch ends
_MOST_STRETCHES = 200
_ROUND = np.zeros(2)
_ENOUGH = 150  # points in a ring; with fewer it is made longer


@dataclass(frozen=True, eq=False)
class Station:
    """One ring of the tunnel, in world coordinates."""

    center: Floats
    axes: Floats  # rows: right, up, forward
    radius: float
    oval: Floats  # (c, s) of `rings`
    rms: float = 0.0

    def turned(self) -> "Station":
        return replace(self, axes=self.axes * [[-1], [1], [-1]], oval=self.oval * [1, -1])

    def moved(self, distance: float) -> "Station":
        return replace(self, center=self.center + distance * self.axes[2])


class Tracker:
    """Walks through shuffled `points` (n, 3), remembering those that it has passed."""

    def __init__(self, points: Floats) -> None:
        from scipy.spatial import KDTree

        self.points = points
        self.passed = np.zeros(len(points), bool)
        self._tree = KDTree(points, 64, compact_nodes=False, balanced_tree=False)

    def follow(self, first: Station, seed: int) -> list[Station]:
        """The whole tunnel that `first` belongs to, in order."""
        stretches = [self._stretch(first)]
        while len(stretches) < _MOST_STRETCHES:
            start = self.settle(seed, first.radius)
            if start is None:
                break
            stretches.append(self._stretch(start))
        stretches.sort(key=len, reverse=True)
        line = stretches.pop(0)
        for _ in range(2):
            while (joined := _next_stretch(line[-1], stretches)) is not None:
                line += joined
            line = _reverse(line)
        while len(line) > 8 and _has_lapped(line[0], line[-1]):
            line.pop()
        return line

    def settle(self, seed: int, radius: float | None = None) -> Station | None:
        """A sound ring among the points not yet passed, if there is one."""
        for model in find_seeds(self.points[~self.passed], seed, radius):
            station: Station | None = Station(model[:3], square_axes(model[3:6]), model[6], _ROUND)
            for _ in range(2):
                station = station and self._ring(station)
            if station is not None:
                return station
        return None

    def _stretch(self, first: Station) -> list[Station]:
        self._pass(first)
        return [*_reverse(self._walk(first.turned())), first, *self._walk(first)]

    def _walk(self, here: Station) -> list[Station]:
        stations: list[Station] = []
        blind = 0
        while blind < _COASTING:
            tasks.progress(tr("Following the tunnel"), np.mean(self.passed[:2000], dtype=float))
            stride = _STRIDE * here.radius
            found = self._ring(here.moved((1 + blind) * stride), fresh=True)
            if found is None or (found.center - here.center) @ here.axes[2] < stride / 4:
                blind += 1
                continue
            self._pass(found)
            stations.append(here := found)
            blind = 0
        return stations

    def _near(self, station: Station, half: float) -> tuple[Indices, Floats]:
        """The points within `half` along the axis: their rows and their local coordinates."""
        reach = np.hypot(1.2 * station.radius, half)
        rows = np.array(self._tree.query_ball_point(station.center, reach), np.int64)
        local = (self.points[rows] - station.center) @ station.axes.T
        inside = np.abs(local[:, 2]) <= half
        return rows[inside], local[inside]

    def _pass(self, station: Station) -> None:
        """Claim the points of this ring and those behind it."""
        rows, local = self._near(station, 1.2 * _STRIDE * station.radius)
        self.passed[rows[local[:, 2] < 0.6 * _STRIDE * station.radius]] = True

    def _ring(self, guess: Station, fresh: bool = False) -> Station | None:
        """The ring near `guess`, unless it is unsound or has been passed already."""
        for lengths in 1, 2, 4:
            rows, local = self._near(guess, lengths * _STRIDE * guess.radius)
            if len(rows) >= _ENOUGH:
                break
        judged = self.passed[rows[local[:, 2] > 0] if fresh else rows]
        if not len(rows) or np.count_nonzero(judged) > 0.7 * len(judged):
            return None
        slab = Slabs(local, np.array([0]), np.array([len(local)]), np.zeros(1))
        start = np.array([[0, 0, 0, 0, guess.radius, *guess.oval]])
        rings = fit_rings(slab, start, slope=0.02, oval=1.0)
        ring, along = rings.values[0], rings.along[0]
        if not rings.sound[0] or np.hypot(*ring[SLOPE]) > 0.7:
            return None
        center = guess.center + np.append(ring[CENTER] + along * ring[SLOPE], along) @ guess.axes
        forward = np.append(ring[SLOPE], 1) @ guess.axes
        right = np.cross(forward, guess.axes[1])
        axes = np.array([right, np.cross(right, forward), forward])
        axes /= np.linalg.norm(axes, axis=1, keepdims=True)
        return Station(center, axes, ring[RADIUS], ring[OVAL], rings.rms[0])


def _reverse(stations: list[Station]) -> list[Station]:
    return [station.turned() for station in reversed(stations)]


def _has_lapped(first: Station, last: Station) -> bool:
    """Whether a closed loop has come round to its start, or past it."""
    gap = first.center - last.center
    return bool(np.linalg.norm(gap) < 1.5 * last.radius and gap @ last.axes[2] < last.radius / 4)


def _next_stretch(end: Station, stretches: list[list[Station]]) -> list[Station] | None:
    """Take from `stretches` the nearest that carries on from `end`, facing the same way."""
    options = []
    for index, stretch in enumerate(stretches):
        for backwards, head in enumerate((stretch[0], stretch[-1].turned())):
            gap = head.center - end.center
            length = np.linalg.norm(gap)
            # On an arc, the chord bisects the directions at its ends.
            mean = end.axes[2] + head.axes[2]
            aside = np.linalg.norm(np.cross(gap, mean)) / (np.linalg.norm(mean) + 1e-9)
            ahead = min(gap @ end.axes[2], gap @ head.axes[2])
            if ahead > 0.6 * length and aside < 0.5 * end.radius + 0.25 * length:
                options.append((length, index, backwards))
    if not options:
        return None
    _, index, backwards = min(options)
    stretch = stretches.pop(index)
    return _reverse(stretch) if backwards else stretch
