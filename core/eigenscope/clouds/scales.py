"""Read a surface at a given scale, or at the scale that suits each place best.

At large scales patches are fitted to the centroids of grid cells, weighted by their counts, and one
patch serves all the points of a cell. So the cost does not grow with the radius.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Array, Floats, Floats32, Mask
from eigenscope.clouds import patches as fit
from eigenscope.clouds.cells import cell_labels, centroids
from eigenscope.clouds.neighbours import map_neighbours
from eigenscope.clouds.readings import (
    VARIATION,
    WEIGHT,
    bar_others,
    blank_readings,
    link_members,
    read_patches,
)
from eigenscope.clouds.survey import FEWEST, USUAL, Distinct, Survey, sampled_quantile, survey
from eigenscope.clouds.tree import Tree, build_tree
from eigenscope.text import tr

SAMPLES = 64  # centroids under a patch
_FINEST = 36  # points under a patch of the finest scale
_FIRST_CELL = 0.7  # in survey reaches: such a cell holds about four points
_RUNGS = 3  # sizes of cell to a doubling, for a given radius
_BLOCK = 1 << 18  # anchors indexed at a time
_TRACE = 2.0**-8  # the weight left to an outlier: its cell must keep a place
# Scans are full of level and upright faces. A grid askew to them does not slice their noise in two.
_ASKEW = np.linalg.qr([[0.81, 0.42, -0.37], [-0.29, 0.93, 0.47], [0.53, -0.23, 0.77]])[0].copy()

Cost = Callable[[Floats, int], Floats]  # of each of so many patches


class _Shape(NamedTuple):
    samples: int
    degree: int
    cost: Cost
    radius: float = np.inf


@dataclass
class Cells:
    points: Floats
    weights: Floats32
    labels: Array  # the cell of each point of the cloud
    tree: Tree | None = None

    @classmethod
    def of(cls, scan: Survey) -> "Cells":
        """One for each point."""
        tree = scan.cloud.tree
        return cls(
            tree.points, scan.weights.copy(), np.arange(len(tree.points), dtype=np.int32), tree
        )

    def merged(self, size: float) -> "Cells":
        labels, count = cell_labels(self.points, size, _ASKEW)
        means, totals = centroids(self.points, self.weights, labels, count)
        if not (kept := totals > 0).all():
            labels = (np.cumsum(kept, dtype=np.int32) - 1).clip(0)[labels]
            means, totals = means[kept], totals[kept]
        return Cells(means, totals, labels[self.labels])

    def index(self) -> Tree:
        """Put the cells in the order of their tree, so that they are not held twice."""
        if self.tree is None:
            self.tree = build_tree(self.points)
            self.points, self.weights = self.tree.points, self.weights[self.tree.order]
            self.labels = self.tree.unsort(np.arange(len(self.points), dtype=np.int32))[self.labels]
        return self.tree


class _Reader:
    """Collects the readings of a survey's points, or of those at `places`, strays apart."""

    def __init__(self, scan: Survey, places: Array | None = None) -> None:
        self.scan, self.places = scan, slice(None) if places is None else places
        self.points = scan.cloud.tree.points[self.places]
        self.hopeful = scan.weights[self.places] > 0
        self.outlying = np.zeros_like(self.hopeful)
        self.tight = np.ones_like(self.hopeful)  # the finest patch was far from flat, or missing
        self.readings = blank_readings(len(self.points))
        self.raw = Cells.of(scan)

    def read(self, chosen: Mask, anchors: Cells, samples: Cells, shape: _Shape) -> None:
        """Fit patches to `samples` at the `anchors` of the `chosen` points, and read them there."""
        if not chosen.any() or len(samples.points) < FEWEST:
            return
        tree, verdicts = samples.index(), (self.hopeful, self.outlying)
        points, unit, readings = self.points, self.scan.cloud.unit, self.readings
        labels = anchors.labels[self.places]
        first, following = np.full(len(anchors.points), -1, np.int32), np.empty_like(labels)
        link_members(chosen, labels, first, following)

        def work(queries: Tree, heads: Array, start: int, stop: int, found: Array) -> None:
            at, members = queries.points[start:stop], (heads[start:stop], following)
            barred = np.zeros(stop - start, np.int64)
            if samples is not self.raw:
                bar_others(tree.points, found, members[0], points, unit, readings, barred)
            patches = fit.fit_patches(
                tree.points, samples.weights, at, found, barred, shape.degree, shape.radius
            )
            # Rounded coordinates, or a few scan lines, can fit far better than the scanner did.
            fit.raise_noise(patches, self.scan.noise)
            costs = shape.cost(patches, stop - start)
            read_patches(patches, at, costs, barred, members, points, unit, readings, *verdicts)

        for start in range(0, len(first), _BLOCK):
            rows = start + np.flatnonzero(first[start : start + _BLOCK] >= 0)
            if shape.radius < np.inf:
                tasks.progress(tr("Fitting patches"), start / len(first))
            if len(rows):
                queries = build_tree(anchors.points.take(rows, 0))
                heads = first[rows[queries.order]]
                map_neighbours(partial(work, queries, heads), tree, shape.samples, queries)

    def climb(self, degree: int, cost: Cost) -> None:
        """Read at scales √2 apart, each point from its own spacing until its cost rises."""
        reach, count = self.scan.reach, len(self.scan.reach)
        size = _FIRST_CELL * max(sampled_quantile(reach, 0.1), 1e-6)
        ladder, (begun, forgiven) = deque([self.raw, self.raw]), np.zeros((2, count), bool)
        while self.hopeful.any():
            tasks.progress(tr("Fitting patches"), 1 - np.sqrt(len(ladder[-1].points) / count))
            samples = ladder.popleft()  # cells half the size, which nest in the anchors' cells
            ladder.append(anchors := samples.merged(size * self.scan.cloud.unit))
            trying = self.hopeful & begun
            self.read(trying, anchors, samples, _Shape(SAMPLES, degree, cost))
            del samples
            # A rise where most still gain may be the work of a stray, soon to be discounted.
            if 2 * np.count_nonzero(trying & self.hopeful) > np.count_nonzero(trying):
                forgiven = trying & ~self.hopeful & ~forgiven
                self.hopeful |= forgiven
            new = self.hopeful & ~begun & (reach <= size / _FIRST_CELL)
            self.read(new, anchors, self.raw, _Shape(_FINEST, degree, cost))
            bent, unread = self.readings[new, VARIATION] > 0.04, self.readings[new, WEIGHT] == 0
            self.tight[new] = bent | unread
            if len(ladder[0].points) < _FINEST:
                return
            begun |= new
            size *= np.sqrt(2)
            self._discount_outliers(ladder)

    def _discount_outliers(self, ladder: deque[Cells]) -> None:
        """Keep strays that hid one another in the survey from bending the coarser patches."""
        rows = np.flatnonzero(self.outlying & (self.raw.weights == 1))
        self.raw.weights[rows] = _TRACE
        for cells in ladder:
            if cells is not self.raw:
                at = cells.labels[rows]
                offsets = self.raw.points[rows] - cells.points[at]
                np.subtract.at(cells.weights, at, np.float32(1 - _TRACE))
                np.subtract.at(cells.points, at, offsets * (1 - _TRACE) / cells.weights[at, None])


def read_best(scan: Survey) -> Floats32:
    """Quartic patches, at the scale where noise times standard error is least.

    While a patch fits to within the noise, that product falls as 1 / radius³. Once the surface has
    more detail than a quartic, the apparent noise rises steeply and so does the product.
    """
    reader = _Reader(scan)
    reader.climb(4, _doubt)
    # Where even the finest quartic wraps round a thin pipe or an edge, a smaller quadric may not.
    reader.read(reader.tight & (scan.weights > 0), reader.raw, reader.raw, _Shape(14, 2, _doubt))
    return reader.readings


def grid(scan: Survey, rung: int) -> Cells:
    """Indexed cells, of a size from a ladder so that nearby radii can share them."""
    cells = Cells.of(scan).merged(scan.cloud.unit * 2 ** (rung / _RUNGS))
    if len(cells.points):
        cells.index()
    return cells


def read_within(
    scan: Survey,
    radius: float,
    places: Array | None = None,
    gridded: Callable[[Survey, int], Cells] = grid,
) -> Floats32:
    """Cubic patches of the given radius, read at every point or at those in `places`."""
    reader = _Reader(scan, places)
    densest, usual = (sampled_quantile(scan.reach, q) * scan.cloud.unit for q in (0.01, 0.5))
    across = usual * np.sqrt(len(scan.reach) / USUAL)  # the radius of a disc that holds them all
    k = int(np.clip(USUAL * min(radius / densest, 2) ** 2, USUAL, SAMPLES))
    rung = round(_RUNGS * np.log2(max(min(radius, across) / (3 * scan.cloud.unit), 1e-9)))
    cells = reader.raw if k < SAMPLES else gridded(scan, rung)
    reader.read(reader.hopeful, cells, cells, _Shape(k, 3, _uncertainty, radius))
    return reader.readings


def read_many(scan: Survey, k: int) -> Floats32:
    """Cubic patches that hold about `k` points, for `k` above `SAMPLES`."""

    def mismatch(patches: Floats, count: int) -> Floats:
        held = np.maximum(fit.patch_row(patches, fit.COUNT, count), 1)
        return np.where(
            _uncertainty(patches, count) > 0, np.maximum(held / k, k / held) ** 2, np.nan
        )

    reader = _Reader(scan)
    reader.climb(3, mismatch)
    return reader.readings


def read_nearest(cloud: Distinct, k: int) -> tuple[Survey, Floats32]:
    """A quadric on each point's `k` nearest. The survey's own fits serve, except beside strays."""
    readings = blank_readings(len(cloud.rows))
    scan = survey(cloud, k, readings)
    spoilt = scan.weights == 0
    if spoilt.any():
        strays = build_tree(cloud.tree.points[spoilt])
        map_neighbours(lambda _, __, found: spoilt.put(found, True), cloud.tree, 2 * k, strays)
        reader = _Reader(scan, np.flatnonzero(spoilt))
        reader.read(reader.hopeful, reader.raw, reader.raw, _Shape(k, 2, _uncertainty))
        readings[spoilt] = reader.readings
    return scan, readings


def _uncertainty(patches: Floats, count: int) -> Floats:
    return fit.patch_row(patches, fit.NOISE, count) * fit.patch_row(patches, fit.ERROR, count)


def _doubt(patches: Floats, count: int) -> Floats:
    """The uncertainty, or NaN where the noise is too thick for a surface to show at this scale."""
    blur = fit.patch_row(patches, fit.BLUR, count)
    return np.where(blur < 0.15, _uncertainty(patches, count) * (1 + (blur / 0.04) ** 2), np.nan)
