"""Simplification by PCA in curvature space.

A point's vector is (k₁, k₂, K, H), standardised over the cloud. In each cell of a grid the vectors
are centred and their covariance is diagonalised. A point scores its energy in the components whose
eigenvalue passes a threshold. Each pass drops the lower-scoring half and starts again on the rest.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Array, Floats, Indices, as_choice, as_count, as_positive
from eigenscope.clouds.curvature import Curvature
from eigenscope.clouds.voxels import grid_of
from eigenscope.text import tr

FEATURES = ("all", "gaussian")
_POINTS_PER_CELL = 100


@dataclass(frozen=True, eq=False)
class CurvatureOrder:
    order: Indices  # the longest survivors first
    survivors: tuple[int, ...]  # how many are left after each pass
    spectrum: Floats  # (cells, features): each cell's eigenvalues in the first pass, largest first

    def first(self, count: int) -> Indices:
        return self.order[:count]

    def passes(self, count: int) -> int:
        """How many passes leave no more than `count` points."""
        return (count < len(self.order)) + sum(left > count for left in self.survivors)


def rank_by_curvature(
    points: Floats,
    curvature: Curvature,
    cells: int | None = None,
    threshold: float = 0.1,
    floor: int = 2,
    features: str = "all",
    seed: int = 0,
) -> CurvatureOrder:
    """Order distinct `points` (n, 3) by how many passes they survive.

    `cells` is the number of occupied cells, by default one to a hundred points. The best `floor`
    points of each cell outlast all others, or smooth walls would empty. `features="gaussian"` uses
    K alone. Equal scores are ordered at random.
    """
    threshold, floor = as_positive(threshold, "threshold"), as_count(floor, "floor", 0)
    wanted = max(1, len(points) // _POINTS_PER_CELL) if cells is None else as_count(cells, "cells")
    labels, count = grid_of(points, min(wanted, len(points)))
    vectors = _standardised(curvature, as_choice(features, "features", FEATURES))
    order = np.random.default_rng(as_count(seed, "seed", 0)).permutation(len(points))
    lefts = [len(points)]
    spectrum = _energies(vectors, labels, count, threshold)[1]
    while lefts[-1] > 1:
        tasks.progress(tr("Ranking points"), 1 - lefts[-1] / len(points))
        alive = order[: lefts[-1]]
        scores, _ = _energies(vectors[:, alive], labels[alive], count, threshold)
        alive[:] = alive[np.argsort(-scores, kind="stable")]
        if floor:
            places = np.minimum(_places_in_cell(labels[alive]), floor)
            alive[:] = alive[np.argsort(places, kind="stable")]
        lefts.append((lefts[-1] + 1) // 2)
    return CurvatureOrder(order, tuple(lefts[1:]), spectrum)


def _standardised(curvature: Curvature, features: str) -> Floats:
    """(features, n), with 0 where the curvature is unknown."""
    principal = np.array([curvature.k1, curvature.k2])
    known = curvature.valid
    if not known.any():
        return np.zeros((4 if features == "all" else 1, len(known)))
    # A few wild values would otherwise own the whole variance.
    limit = np.quantile(np.abs(principal[:, known]), 0.995)
    k1, k2 = principal.clip(-limit, limit)
    vectors = np.array([k1, k2, k1 * k2, (k1 + k2) / 2] if features == "all" else [k1 * k2])
    vectors -= vectors[:, known].mean(axis=1, keepdims=True)
    spread = vectors[:, known].std(axis=1, keepdims=True)
    return np.nan_to_num(vectors / np.where(spread > 0, spread, 1))


def _energies(
    vectors: Floats, labels: Array, cells: int, threshold: float
) -> tuple[Floats, Floats]:
    """Each point's score, and each cell's eigenvalues."""
    sizes = np.maximum(np.bincount(labels, minlength=cells), 1)
    centred = [row - (np.bincount(labels, row, cells) / sizes)[labels] for row in vectors]
    pairs = list(combinations_with_replacement(range(len(vectors)), 2))
    covariance = np.zeros((cells, len(vectors), len(vectors)))
    for i, j in pairs:
        covariance[:, j, i] = np.bincount(labels, centred[i] * centred[j], cells) / sizes
    eigenvalues, axes = np.linalg.eigh(covariance, UPLO="L")
    projector = (axes * (eigenvalues > threshold)[:, None, :]) @ axes.mT
    scores = np.zeros(len(labels))
    for i, j in pairs:
        tasks.checkpoint()
        scores += (1 + (i != j)) * projector[labels, i, j] * centred[i] * centred[j]
    return scores, eigenvalues[:, ::-1].clip(0)


def _places_in_cell(labels: Array) -> Indices:
    """For each point, how many before it have its label."""
    by_cell, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
    places = np.empty(len(labels), np.int64)
    places[by_cell] = np.arange(len(labels)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places
