"""Where a tunnel may be: short cylinders, drawn by RANSAC, that explain the points around them."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Floats, Mask
from eigenscope.clouds.scout import scout_cloud
from eigenscope.clouds.shapes.facing import KINDS
from eigenscope.consensus.cylinder import CYLINDER
from eigenscope.consensus.draws import draw_samples
from eigenscope.consensus.shape import Shape
from eigenscope.consensus.sphere import SPHERE

_SCOUT_SIZE, _DRAWS, _SCORED, _OFFERED = 20_000, 6000, 192, 8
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


def _cylinders(points: Floats, seed: int, radius: float | None) -> Floats:
    tasks.checkpoint()
    columns = np.ascontiguousarray(scout_cloud(points, _SCOUT_SIZE).rows.T)
    origin = np.median(columns[:3], axis=1)
    columns[:3] -= origin[:, None]
    samples = draw_samples(columns[:3], 2, seed, 0, _DRAWS, True)
    models = CYLINDER.solve(columns, samples)
    first = columns[:3, samples[:, 0]].T
    radii = np.where(models[:, 6] > 0, models[:, 6], np.nan)  # a point drawn with its copy gives 0
    turned = np.abs(np.einsum("ki,ki->k", *columns[3:6, samples].T)) < 0.94
    agreed = np.abs(np.linalg.norm(first - models[:, :3], axis=1) / radii - 1) < 0.04
    sized = np.abs(np.log(radii / radius)) < 0.5 if radius else True
    # Close pairs come first: far ones are seldom on one straight stretch.
    gaps = np.linalg.norm(first - columns[:3, samples[:, 1]].T, axis=1)
    usable = np.flatnonzero(turned & agreed & sized)
    models = models[usable[np.argsort(gaps[usable] > 4 * radii[usable], kind="stable")[:_SCORED]]]
    merit = _merit(models, columns)
    best = np.argsort(-merit, kind="stable")[:_OFFERED]
    models[:, :3] += origin
    return models[best[merit[best] > 0]]


def _merit(models: Floats, columns: Floats) -> Floats:
    """Inliers near each centre, if they are much of what is there and face it from all round."""

    def within(shape: Shape[Any], vectors: Floats, radii: float) -> Mask:
        squares = np.empty((len(vectors), columns.shape[1]), np.float32)
        shape.measure(vectors, columns, 0, columns.shape[1], squares)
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
