"""Read a surface at a given scale, or at the scale that suits each place best.

At large scales patches are fitted to the centroids of grid cells, weighted by their counts, and one
patch serves all the points of a cell. So the cost does not grow with the radius.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Array, Floats, Floats32, Mask
from eigenscope.clouds import patches as fit
from eigenscope.clouds.cells import cell_labels, centroids
from eigenscope.clouds.neighbours import map_neighbours
from eigenscope.clouds.readings import WEIGHT, blank_readings, link_members, read_patches
from eigenscope.clouds.survey import FEWEST, USUAL, Distinct, Survey, sampled_quantile, survey
from eigenscope.clouds.tree import Tree, build_tree
from eigenscope.text import tr

SAMPLES = 64  # centroids under a patch
_FINEST = 36  # points under a patch of the finest scale
_TRACE = 2.0**-8  # the weight left to an outlier: its cell must keep a place
# Scans are full of level and upright faces. A grid askew to them does not slice their noise in two.
_ASKEW = np.linalg.qr([[0.81, 0.42, -0.37], [-0.29, 0.93, 0.47], [0.53, -0.23, 0.77]])[0].copy()

Cost = Callable[[Floats, int], Floats]  # of each of so many patches


@dataclass(frozen=True)
class _Cells:
    points: Floats
    weights: Floats32
    labels: Array  # the cell of each point of the cloud

    def merged(self, size: float) -> "_Cells":
        labels, count = cell_labels(self.points, size, _ASKEW)
        means, totals = centroids(self.points, self.weights, labels, count)
        kept = totals > 0
        renumbered = (np.cumsum(kept, dtype=np.int32) - 1)[labels]
        return _Cells(means[kept], totals[kept], renumbered[self.labels])

    def indexed(self) -> tuple[Tree, Floats32]:
        tree = build_tree(self.points)
        return tree, self.weights[tree.order]


class _Reader:
    """Collects the readings of the `wanted` points of a survey, strays apart."""

    def __init__(self, scan: Survey, wanted: Mask | bool = True, readings: Floats32 | None = None):
        self.scan = scan
        self.hopeful = (scan.weights > 0) & wanted
        self.readings = blank_readings(len(scan.weights)) if readings is None else readings
        points = scan.cloud.tree.points
        self.outlying = np.zeros(len(points), bool)
        self.raw = _Cells(points, scan.weights.copy(), np.arange(len(points), dtype=np.int32))

    def read(
        self,
        chosen: Mask,
        anchors: _Cells,
        samples: _Cells,
        k: int,
        degree: int,
        cost: Cost,
        radius: float = np.inf,
    ) -> None:
        """Fit patches to `samples` at the `anchors` of the `chosen` points, and read them there."""
        if not chosen.any() or len(samples.points) < FEWEST:
            return
        cloud = self.scan.cloud
        first, following = (
            np.full(len(anchors.points), -1, np.int32),
            np.empty(len(chosen), np.int32),
        )
        link_members(chosen, anchors.labels, first, following)
        queries = build_tree(anchors.points[first >= 0])
        first = first[first >= 0][queries.order]
        tree, weights = (cloud.tree, samples.weights) if samples is self.raw else samples.indexed()

        verdicts = self.hopeful, self.outlying

        def work(start: int, stop: int, found: Array) -> None:
            at, members = queries.points[start:stop], (first[start:stop], following)
            patches = fit.fit_patches(tree.points, weights, at, found, degree, radius)
            costs, points = cost(patches, stop - start), cloud.tree.points
            read_patches(patches, at, costs, members, points, cloud.unit, self.readings, *verdicts)

        map_neighbours(work, tree, k, queries, tr("Fitting patches") if radius < np.inf else None)

    def climb(self, degree: int, cost: Cost) -> None:
        """Read at scales √2 apart, each point from its own spacing until its cost rises."""
        begins = self.scan.reach * np.float32(0.55)  # cells of this size hold about three points
        size = sampled_quantile(begins, 0.1)
        ladder, begun = deque([self.raw, self.raw]), np.zeros(len(begins), bool)
        total = 0
        while self.hopeful.any() and len(ladder[0].points) >= min(_FINEST, len(begins)):
            samples = ladder.popleft()  # cells half the size, which nest in the anchors' cells
            anchors = samples.merged(size * self.scan.cloud.unit)
            ladder.append(anchors)
            total = total or len(anchors.points)
            tasks.progress(tr("Fitting patches"), 1 - len(anchors.points) / total)
            self.read(self.hopeful & begun, anchors, samples, SAMPLES, degree, cost)
            new = self.hopeful & ~begun & (begins <= size)
            self.read(new, anchors, self.raw, _FINEST, degree, cost)
            begun |= new
            size *= np.sqrt(2)
            self._discount_outliers(ladder)

    def _discount_outliers(self, ladder: deque[_Cells]) -> None:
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
    unread = (reader.readings[:, WEIGHT] == 0) & (scan.weights > 0)
    reader.read(unread, reader.raw, reader.raw, USUAL, 2, _doubt)
    return reader.readings


def read_within(scan: Survey, radius: float, wanted: Mask | bool = True) -> Floats32:
    """Cubic patches of the given radius."""
    reader = _Reader(scan, wanted)
    cells = reader.raw.merged(radius / 3)
    densest = sampled_quantile(scan.reach, 0.01) * scan.cloud.unit
    k = int(np.clip(USUAL * min(radius / densest, 2) ** 2, USUAL, SAMPLES))
    reader.read(reader.hopeful.copy(), cells, cells, k, 3, _uncertainty, radius)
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
        readings[spoilt] = 0
        reader = _Reader(scan, spoilt, readings)
        reader.read(reader.hopeful.copy(), reader.raw, reader.raw, k, 2, _uncertainty)
    return scan, readings


def _uncertainty(patches: Floats, count: int) -> Floats:
    return fit.patch_row(patches, fit.NOISE, count) * fit.patch_row(patches, fit.ERROR, count)


def _doubt(patches: Floats, count: int) -> Floats:
    """The uncertainty, or NaN where the noise is too thick for a surface to show at this scale."""
    blur = fit.patch_row(patches, fit.BLUR, count)
    return np.where(blur < 0.15, _uncertainty(patches, count) * (1 + (blur / 0.04) ** 2), np.nan)
