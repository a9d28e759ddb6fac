"""Where a tunnel may be: short cylinders, drawn by RANSAC, that explain the points around them."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Indices, Mask
from eigenscope.clouds.shapes.normal_aware import KINDS
from eigenscope.clouds.spatial.oriented_sample import sample_with_normals
from eigenscope.consensus.estimator import Estimator
from eigenscope.consensus.fit import RansacOptions
from eigenscope.consensus.hypotheses import Hypotheses
from eigenscope.consensus.models.cylinder import CYLINDER, CylinderEstimator
from eigenscope.consensus.models.sphere import SPHERE
from eigenscope.runtime import tasks

_SAMPLE_SIZE, _DRAWS, _SCORED, _OFFERED = 20_000, 6000, 192, 8
_BAND, _REACH = 0.05, 1.4  # in radii: of the lining, and of the ball that it should explain
_THIN_SIZES = (2500, 600)
FEWEST = 100


def find_seeds(points: Floats, seed: int, radius: float | None = None) -> Iterator[Floats]:
    """Cylinders (centre, axis, radius) in shuffled `points`, likeliest first, near any `radius`.

    In a very long tunnel an even sample is too thin to show the wall, so ever smaller parts follow.
    Last come thin samples, in which neighbours reach from one scanned profile to the next.
    """
    if len(points) < FEWEST:
        return
    parts = [points]
    yield from _cylinders(points, seed, radius)
    for attempt, shrink in enumerate((6, 6, 36, 36, 216)):
        if (count := len(points) // shrink) >= 5 * FEWEST:
            gaps = np.abs(points - points[attempt]).sum(axis=1)
            parts.append(points[gaps <= np.partition(gaps, count)[count]])
            yield from _cylinders(parts[-1], seed, radius)
    for part, size in product(parts[::2], _THIN_SIZES):
        if len(part) > 2 * size:
            yield from _cylinders(part[:size], seed, radius)


class _SeedEstimator(CylinderEstimator):
    """Rejects a pair whose normals hardly turn, or that disagrees about the radius."""

    def __init__(self, radius: float | None) -> None:
        self.radius = radius

    def solve(self, columns: Floats, samples: Indices) -> Floats:
        """The pair's own length follows each model, as an eighth entry."""
        models, (first, second) = super().solve(columns, samples), columns[:3, samples].T
        radii = np.where(models[:, 6] > 0, models[:, 6], np.nan)  # a point and its copy give 0
        turned = np.abs(np.einsum("ki,ki->k", *columns[3:6, samples].T)) < 0.94
        agreed = np.abs(np.linalg.norm(first - models[:, :3], axis=1) / radii - 1) < 0.04
        sized = np.abs(np.log(radii / self.radius)) < 0.5 if self.radius else True
        models[~(turned & agreed & sized), 0] = np.nan
        return np.column_stack([models, np.linalg.norm(first - second, axis=1)])


def _cylinders(points: Floats, seed: int, radius: float | None) -> Floats:
    columns = np.ascontiguousarray(sample_with_normals(points, _SAMPLE_SIZE).rows.T)
    origin = np.median(columns[:3], axis=1)
    columns[:3] -= origin[:, None]
    options = RansacOptions(iterations=_DRAWS, confidence=1, seed=seed, local=True)
    hypotheses = Hypotheses(_SeedEstimator(radius), columns, options, _DRAWS)
    models = tasks.quietly(lambda: np.vstack([each[~np.isnan(each[:, 0])] for each in hypotheses]))
    # Close pairs come first: far ones are seldom on one straight stretch.
    models = models[np.argsort(models[:, 7] > 4 * models[:, 6], kind="stable")[:_SCORED], :7]
    merit = _merit(models, columns)
    best = np.argsort(-merit, kind="stable")[:_OFFERED]
    models[:, :3] += origin
    return models[best[merit[best] > 0]]


def _merit(models: Floats, columns: Floats) -> Floats:
    """Inliers near each centre, if they are much of what is there and face it from all round."""

    def within(estimator: Estimator[Any], vectors: Floats, radii: float) -> Mask:
        squares = np.empty((len(vectors), columns.shape[1]), np.float32)
        estimator.measure(vectors, columns, 0, columns.shape[1], squares)
        return squares <= np.square(radii * models[:, 6:], dtype=np.float32)

    near = within(SPHERE, np.pad(models[:, :3], [(0, 0), (0, 1)]), _REACH)
    banded = near & within(CYLINDER, models, _BAND)
    lining = near & within(KINDS["cylinder"], models, _BAND)
    counts = np.count_nonzero(lining, axis=1)
    shares = counts / (np.count_nonzero(near, axis=1) + 1)
    products = (columns[3:6, None] * columns[3:6]).reshape(9, -1).T.astype(np.float32)
    scatter = (lining.astype(np.float32) @ products).reshape(-1, 3, 3)
    roundness = np.linalg.eigvalsh(scatter)[:, 1] / (counts + 1)  # ½ for a full ring, 0 if flat
    facing = counts > 0.7 * np.count_nonzero(banded, axis=1)
    return counts * shares * roundness * (facing & (shares > 0.25) & (roundness > 0.1))
