"""Curvature at a given scale, or at the scale that suits each place best.

At large scales patches are fitted to the centroids of grid cells, weighted by their counts, and one
patch serves all the points of a cell. So the cost does not grow with the radius.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32, Mask, sampled_quantile
from eigenscope.clouds.curvature.neighbourhoods import (
    USUAL,
    Neighbourhoods,
    fit_neighbourhoods,
    without_vegetation,
)
from eigenscope.clouds.curvature.tensors import (
    NORMAL,
    RADIUS,
    TENSOR,
    VARIATION,
    WEIGHT,
    bar_others,
    blank_tensors,
    blend_patches,
    link_members,
)
from eigenscope.clouds.curvature.thick_noise import cell_normals, sharpen
from eigenscope.clouds.spatial import patches as fit
from eigenscope.clouds.spatial.distinct import FEWEST, DistinctPoints
from eigenscope.clouds.spatial.grid import cell_labels, centroids
from eigenscope.clouds.spatial.neighbours import map_neighbours
from eigenscope.clouds.spatial.tree import Tree, build_tree
from eigenscope.runtime import tasks
from eigenscope.text import tr

SAMPLES = 64  # centroids under a patch
_FINEST = 36  # points under a patch of the finest scale
_FIRST_CELL = 0.7  # in neighbourhood reaches: such a cell holds about four points
_RUNGS = 3  # sizes of cell to a doubling, for a given radius
_BLOCK = 1 << 18  # anchors indexed at a time
_THICK = 0.9  # with this share of ragged neighbourhoods, the noise is the scanner's
_ROUGHEST = 2.0  # beside vegetation, a patch this many times rougher than the ground is on leaves
_TRACE = 2.0**-8  # the weight left to an outlier: its cell must keep a place
# Scans are full of level and upright faces. A grid askew to them does not slice their noise in two.
_ASKEW = np.linalg.qr([[0.81, 0.42, -0.37], [-0.29, 0.93, 0.47], [0.53, -0.23, 0.77]])[0].copy()

Cost = Callable[[Floats, int], Floats]  # of each of so many patches


class _PatchSpec(NamedTuple):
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
    def of(cls, around: Neighbourhoods) -> "Cells":
        """One for each point."""
        tree = around.cloud.tree
        return cls(
            tree.points, around.weights.copy(), np.arange(len(tree.points), dtype=np.int32), tree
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


class _Blender:
    """Collects the tensors of a cloud's points, or of those at `places`, strays apart."""

    def __init__(self, around: Neighbourhoods, places: Array | None = None) -> None:
        self.around, self.places = around, slice(None) if places is None else places
        self.points = around.cloud.tree.points[self.places]
        self.hopeful = around.weights[self.places] > 0
        self.outlying = np.zeros_like(self.hopeful)
        self.tight = np.ones_like(self.hopeful)  # the finest patch was far from flat, or missing
        self.tensors = blank_tensors(len(self.points))
        self.raw = Cells.of(around)

    def add_patches(self, chosen: Mask, anchors: Cells, samples: Cells, spec: _PatchSpec) -> None:
        """Fit patches to `samples` at the `anchors` of the `chosen` points, and blend them in."""
        if not chosen.any() or len(samples.points) < FEWEST:
            return
        tree, verdicts = samples.index(), (self.hopeful, self.outlying)
        points, unit, tensors = self.points, self.around.cloud.unit, self.tensors
        labels = anchors.labels[self.places]
        first, following = np.full(len(anchors.points), -1, np.int32), np.empty_like(labels)
        link_members(chosen, labels, first, following)

        def work(queries: Tree, heads: Array, start: int, stop: int, found: Array) -> None:
            at, members = queries.points[start:stop], (heads[start:stop], following)
            barred = np.zeros(stop - start, np.int64)
            if samples is not self.raw:
                bar_others(tree.points, found, members[0], points, unit, tensors, barred)
            patches = fit.fit_patches(
                tree.points, samples.weights, at, found, barred, spec.degree, spec.radius
            )
            # Rounded coordinates, or a few scan lines, can fit far better than the scanner did.
            fit.raise_noise(patches, self.around.noise)
            costs = spec.cost(patches, stop - start)
            scatter = (patches[:, fit.NOISE] * patches[:, fit.REACH]).ravel()[: len(costs)]
            costs[scatter > _ROUGHEST * self.around.ground] = np.nan
            blend_patches(patches, at, costs, barred, members, points, unit, tensors, *verdicts)

        for start in range(0, len(first), _BLOCK):
            rows = start + np.flatnonzero(first[start : start + _BLOCK] >= 0)
            if spec.radius < np.inf:
                tasks.progress(tr("Fitting patches"), start / len(first))
            if len(rows):
                queries = build_tree(anchors.points.take(rows, 0))
                heads = first[rows[queries.order]]
                map_neighbours(partial(work, queries, heads), tree, spec.samples, queries)

    def climb(self, degree: int, cost: Cost) -> None:
        """Fit at scales √2 apart, each point from its own spacing until its cost rises."""
        reach, count = self.around.reach, len(self.around.reach)
        size = _FIRST_CELL * max(sampled_quantile(reach, 0.1), 1e-6)
        ladder, (begun, forgiven) = deque([self.raw, self.raw]), np.zeros((2, count), bool)
        while self.hopeful.any():
            tasks.progress(tr("Fitting patches"), 1 - np.sqrt(len(ladder[-1].points) / count))
            samples = ladder.popleft()  # cells half the size, which nest in the anchors' cells
            ladder.append(anchors := samples.merged(size * self.around.cloud.unit))
            trying = self.hopeful & begun
            self.add_patches(trying, anchors, samples, _PatchSpec(SAMPLES, degree, cost))
            del samples
            # A rise where most still gain may be the work of a stray, soon to be discounted.
            if 2 * np.count_nonzero(trying & self.hopeful) > np.count_nonzero(trying):
                forgiven = trying & ~self.hopeful & ~forgiven
                self.hopeful |= forgiven
            new = self.hopeful & ~begun & (reach <= size / _FIRST_CELL)
            self.add_patches(new, anchors, self.raw, _PatchSpec(_FINEST, degree, cost))
            bent, missing = self.tensors[new, VARIATION] > 0.04, self.tensors[new, WEIGHT] == 0
            self.tight[new] = bent | missing
            if len(ladder[0].points) < _FINEST:
                return
            begun |= new
            size *= np.sqrt(2)
            self._discount_outliers(ladder)

    def _discount_outliers(self, ladder: deque[Cells]) -> None:
        """Keep strays that hid one another at the finest scale from bending the coarser patches."""
        rows = np.flatnonzero(self.outlying & (self.raw.weights == 1))
        self.raw.weights[rows] = _TRACE
        for cells in ladder:
            if cells is not self.raw:
                at = cells.labels[rows]
                offsets = self.raw.points[rows] - cells.points[at]
                np.subtract.at(cells.weights, at, np.float32(1 - _TRACE))
                np.subtract.at(cells.points, at, offsets * (1 - _TRACE) / cells.weights[at, None])


def at_best_scale(around: Neighbourhoods) -> Floats32:
    """Quartic patches, at the scale where noise times standard error is least.

    While a patch fits to within the noise, that product falls as 1 / radius³. Once the surface has
    more detail than a quartic, the apparent noise rises steeply and so does the product.
    """
    around = without_vegetation(around)
    blender = _Blender(around)
    blender.climb(4, _blurred_uncertainty)
    # Where even the finest quartic wraps round a thin pipe or an edge, a smaller quadric may not.
    blender.add_patches(
        blender.tight & (around.weights > 0),
        blender.raw,
        blender.raw,
        _PatchSpec(14, 2, _blurred_uncertainty),
    )
    if around.ragged > _THICK and around.ground == np.inf:
        _see_through_noise(blender)
    return blender.tensors


def _see_through_noise(blender: _Blender) -> None:
    """Edges and fine detail never look thin in thick noise. They take a quadric at the scale at
    which the rest of the scan does, and then all normals are sharpened."""
    tensors, around = blender.tensors, blender.around
    known = tensors[:, WEIGHT] > 0
    if known.mean() < 0.02:  # as many look thin by chance in a cloud that fills a volume
        return
    size = float(np.median(tensors[known, RADIUS])) / 4  # a patch is about four cells in radius
    every = replace(Cells.of(around), weights=np.ones_like(around.weights))
    ladder = [every.merged(size * around.cloud.unit)]
    blender.add_patches(~known, ladder[0], ladder[0], _PatchSpec(SAMPLES, 2, _uncertainty))
    while (size := size / 2**0.5) > _FIRST_CELL / 2 * sampled_quantile(around.reach, 0.5):
        ladder.append(every.merged(size * around.cloud.unit))
    for cells in (*ladder, every):
        tasks.checkpoint()
        finer = cell_normals(cells.index(), cells.weights)
        sharpen(tensors[:, NORMAL:TENSOR], finer[cells.labels])


def grid(around: Neighbourhoods, rung: int) -> Cells:
    """Indexed cells, of a size from a ladder so that nearby radii can share them."""
    cells = Cells.of(around).merged(around.cloud.unit * 2 ** (rung / _RUNGS))
    if len(cells.points):
        cells.index()
    return cells


def at_radius(
    around: Neighbourhoods,
    radius: float,
    places: Array | None = None,
    gridded: Callable[[Neighbourhoods, int], Cells] = grid,
) -> Floats32:
    """Cubic patches of the given radius, at every point or at those in `places`."""
    blender = _Blender(around, places)
    densest, usual = (sampled_quantile(around.reach, q) * around.cloud.unit for q in (0.01, 0.5))
    across = usual * np.sqrt(len(around.reach) / USUAL)  # the radius of a disc that holds them all
    k = int(np.clip(USUAL * min(radius / densest, 2) ** 2, USUAL, SAMPLES))
    rung = round(_RUNGS * np.log2(max(min(radius, across) / (3 * around.cloud.unit), 1e-9)))
    cells = blender.raw if k < SAMPLES else gridded(around, rung)
    blender.add_patches(blender.hopeful, cells, cells, _PatchSpec(k, 3, _uncertainty, radius))
    return blender.tensors


def at_count(around: Neighbourhoods, k: int) -> Floats32:
    """Cubic patches that hold about `k` points, for `k` above `SAMPLES`."""

    def mismatch(patches: Floats, count: int) -> Floats:
        held = np.maximum(fit.patch_row(patches, fit.COUNT, count), 1)
        return np.where(
            _uncertainty(patches, count) > 0, np.maximum(held / k, k / held) ** 2, np.nan
        )

    blender = _Blender(around)
    blender.climb(3, mismatch)
    return blender.tensors


def from_nearest(cloud: DistinctPoints, k: int) -> tuple[Neighbourhoods, Floats32]:
    """A quadric on each point's `k` nearest. Those beside strays are fitted again without them."""
    tensors = blank_tensors(len(cloud.rows))
    around = fit_neighbourhoods(cloud, k, tensors)
    spoilt = around.weights == 0
    if spoilt.any():
        strays = build_tree(cloud.tree.points[spoilt])
        map_neighbours(lambda _, __, found: spoilt.put(found, True), cloud.tree, 2 * k, strays)
        blender = _Blender(around, np.flatnonzero(spoilt))
        blender.add_patches(
            blender.hopeful, blender.raw, blender.raw, _PatchSpec(k, 2, _uncertainty)
        )
        tensors[spoilt] = blender.tensors
    return around, tensors


def _uncertainty(patches: Floats, count: int) -> Floats:
    return fit.patch_row(patches, fit.NOISE, count) * fit.patch_row(patches, fit.ERROR, count)


def _blurred_uncertainty(patches: Floats, count: int) -> Floats:
    """The uncertainty, or NaN where the noise is too thick for a surface to show at this scale."""
    blur = fit.patch_row(patches, fit.BLUR, count)
    return np.where(blur < 0.15, _uncertainty(patches, count) * (1 + (blur / 0.04) ** 2), np.nan)
