"""A sample of a scan in which each point knows its neighbours, its normal and its noise."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigenscope.arrays import Array, Floats, Indices
from eigenscope.clouds.spatial import patches as fit
from eigenscope.clouds.spatial.neighbours import map_neighbours
from eigenscope.clouds.spatial.normals import fit_planes
from eigenscope.clouds.spatial.oriented_sample import sample_with_normals
from eigenscope.clouds.spatial.scan_lines import thin_lines
from eigenscope.clouds.spatial.tree import build_tree
from eigenscope.consensus.estimator import Frame
from eigenscope.runtime.kernels import kernel

SAMPLE_SIZE = 60_000
_NEIGHBOURS = 16
_LINKS = np.array([1, 2, 4, 7, 11, 15])  # of those, by rank: near and far, enough to connect a scan
_ROUGH = 0.05  # the surface variation from which a normal is not to be trusted


@dataclass(frozen=True, eq=False)
class ScanGraph:
    rows: Floats  # (n, 7) in `frame`: position, normal, and 1 if that can be trusted
    noise: Floats  # about a quadric on the neighbours
    area: Floats  # that each point stands for, with a mean of 1
    links: tuple[Indices, Array]  # where each point's neighbours start, and the neighbours
    frame: Frame

    @cached_property
    def rough(self) -> float:
        """The noise that a quarter of the scan exceeds."""
        return float(np.quantile(self.noise, 0.75))

    @cached_property
    def points(self) -> Floats:
        return self.rows[:, :3] * self.frame.scale + self.frame.origin


def scan_graph(points: Floats, most: int, needed: int = 3) -> ScanGraph:
    """Up to `most` of `points` (n, 3). Neighbours reach across scan lines that lie far apart."""
    rows = sample_with_normals(points, most, needed).rows
    low, middle, high = np.quantile(rows[:2000, :3], [0.1, 0.5, 0.9], axis=0)
    frame = Frame(middle, 2.0 ** math.frexp((high - low).max())[1])
    tree = build_tree((rows[:, :3] - middle) / frame.scale)
    rows = np.column_stack([tree.points, rows[tree.order, 3:]])
    stays, lined = thin_lines(tree)
    spaced = tree if stays.all() else build_tree(tree.points[stays])
    places = np.flatnonzero(stays)[slice(None) if stays.all() else spaced.order]
    if lined.any():
        planes = fit_planes(spaced, _NEIGHBOURS, build_tree(tree.points[lined]))
        rows[lined, 3:] = np.column_stack(
            [np.nan_to_num(planes.normals), planes.variation < _ROUGH]
        )
    noise, weights = np.empty(len(rows)), np.ones(len(places), np.float32)

    area = np.empty(len(rows))

    def work(start: int, stop: int, found: Array) -> Array:
        at, count = tree.points[start:stop], stop - start
        barred = np.zeros(count, np.int64)
        patches = fit.fit_patches(spaced.points, weights, at, found, barred, 2, np.inf)
        noise[start:stop] = (patches[:, fit.NOISE] * patches[:, fit.REACH]).ravel()[:count]
        area[start:stop] = fit.patch_row(patches, fit.REACH, count) ** 2
        return places[found.take(_LINKS, axis=1, mode="clip")]

    ends = np.concatenate(map_neighbours(work, spaced, _NEIGHBOURS, tree))
    starts = np.append(0, np.cumsum(np.bincount(ends.ravel(), minlength=len(rows)) + len(_LINKS)))
    neighbours = np.empty(starts[-1], np.int32)
    _link_both_ways(ends, starts[:-1].copy(), neighbours)
    area = np.fmin(area, np.quantile(np.nan_to_num(area), 0.99)) + 1e-300  # strays stand for none
    return ScanGraph(rows, np.nan_to_num(noise), area / area.mean(), (starts, neighbours), frame)


@kernel
def _link_both_ways(ends: Indices, free: Indices, neighbours: Array) -> None:
    for i in range(len(ends)):
        for j in ends[i]:
            neighbours[free[i]] = j
            free[i] += 1
            neighbours[free[j]] = i
            free[j] += 1
