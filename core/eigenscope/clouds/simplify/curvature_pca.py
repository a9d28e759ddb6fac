"""Simplification by PCA in curvature space.

A point's vector is (k₁, k₂, K, H), standardised over the cloud. In each cell of a grid the vectors
are centred and their covariance is diagonalised. A point scores its energy in the components whose
eigenvalue passes a threshold. Each pass drops the lower-scoring half and starts again on the rest.
"""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Indices, as_choice, as_count, as_positive
from eigenscope.clouds.curvature.estimate import Curvature
from eigenscope.clouds.simplify.voxels import grid_of
from eigenscope.runtime import tasks
from eigenscope.runtime.kernels import kernel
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
    lefts, scores = [len(points)], np.empty(len(points))
    spectrum = np.zeros((count, vectors.shape[1]))
    while lefts[-1] > 1:
        tasks.progress(tr("Ranking points"), 1 - lefts[-1] / len(points))
        alive = order[: lefts[-1]]
        rows = np.sort(alive)  # neighbours in memory are quicker to visit
        scores[rows], eigenvalues = _energies(vectors, labels, rows, count, threshold)
        spectrum = eigenvalues if len(lefts) == 1 else spectrum
        alive[:] = _best_first(alive, scores[alive])
        if floor:
            places = np.empty(len(alive), np.int64)
            _places_in_cell(labels, alive, np.zeros(count, np.int64), places)
            alive[:] = _best_first(alive, -np.minimum(places, floor))
        lefts.append((lefts[-1] + 1) // 2)
    return CurvatureOrder(order, tuple(lefts[1:]), spectrum)


def _best_first(rows: Indices, scores: Array) -> Indices:
    """A stable sort by falling score, as a plain sort of integers, which is several times faster.

    Each holds a score's leading bits above its position.
    """
    bits = (scores - scores.min()).astype(np.float32).view(np.int32).astype(np.int64)
    keys = (-bits << 32) | np.arange(len(rows))
    keys.sort()
    return rows[keys & 0xFFFFFFFF]


def _standardised(curvature: Curvature, features: str) -> Floats:
    """(n, features), with 0 where the curvature is unknown."""
    principal = np.array([curvature.k1, curvature.k2])
    known = curvature.valid
    if not known.any():
        return np.zeros((len(known), 4 if features == "all" else 1))
    # A few wild values would otherwise own the whole variance.
    limit = np.quantile(np.abs(principal[:, known]), 0.995)
    k1, k2 = principal.clip(-limit, limit)
    vectors = np.array([k1, k2, k1 * k2, (k1 + k2) / 2] if features == "all" else [k1 * k2])
    vectors[:, ~known] = 0
    vectors -= known * (vectors.sum(axis=1, keepdims=True) / known.sum())
    spread = np.sqrt(np.vecdot(vectors, vectors) / known.sum())
    return np.divide(vectors.T, np.where(spread > 0, spread, 1), order="C")


def _energies(
    vectors: Floats, labels: Array, rows: Indices, cells: int, threshold: float
) -> tuple[Floats, Floats]:
    """The score of each of `rows` among those of its cell, and each cell's eigenvalues."""
    length = vectors.shape[1]
    sizes, means = np.zeros(cells), np.zeros((cells, length))
    covariance = np.zeros((cells, length, length))
    _cell_moments(vectors, labels, rows, sizes, means, covariance)
    eigenvalues, axes = np.zeros_like(means), np.zeros_like(covariance)
    spread = sizes > 1
    eigenvalues[spread], axes[spread] = np.linalg.eigh(covariance[spread], UPLO="L")
    axes *= (eigenvalues > threshold)[:, None, :]
    scores = np.empty(len(rows))
    _project(vectors, labels, rows, means, axes, scores)
    return scores, eigenvalues[:, ::-1].clip(0)


@kernel
def _cell_moments(
    vectors: Floats, labels: Array, rows: Indices, sizes: Floats, means: Floats, covariance: Floats
) -> None:
    for i in rows:
        sizes[labels[i]] += 1
        for a in range(vectors.shape[1]):
            means[labels[i], a] += (vectors[i, a] - means[labels[i], a]) / sizes[labels[i]]
    for i in rows:
        cell = labels[i]
        for a in range(vectors.shape[1]):
            share = (vectors[i, a] - means[cell, a]) / sizes[cell]
            for b in range(a + 1):
                covariance[cell, a, b] += share * (vectors[i, b] - means[cell, b])


@kernel
def _project(
    vectors: Floats, labels: Array, rows: Indices, means: Floats, axes: Floats, scores: Floats
) -> None:
    for at in range(len(rows)):
        i, energy = rows[at], 0.0
        for axis in range(vectors.shape[1]):
            along = 0.0
            for a in range(vectors.shape[1]):
                along += axes[labels[i], a, axis] * (vectors[i, a] - means[labels[i], a])
            energy += along * along
        scores[at] = energy


@kernel
def _places_in_cell(labels: Array, rows: Indices, counts: Indices, places: Indices) -> None:
    """For each of `rows`, how many before it are in its cell."""
    for at in range(len(rows)):
        places[at] = counts[labels[rows[at]]]
        counts[labels[rows[at]]] += 1
