"""The points that a search draws from and scores on, and what chance alone would do there."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.estimator import Estimator, Frame
from eigenscope.errors import InputError, NoModelError
from eigenscope.runtime.kernels import kernel
from eigenscope.text import tr

SUBSAMPLE_SIZE = 20_000  # a structure of 0.5% of the points still has 100 here
PROBE_SIZE = 512  # a larger subsample is shuffled, so that any prefix of it is a fair sample


@dataclass(frozen=True, eq=False)
class Subsample:
    """A fair sample of the input. Lengths are in `frame`."""

    frame: Frame
    index: Indices  # (m,) rows of the input
    columns: Floats  # (d, m)
    dithered: Floats  # the same, spread over their rounding step, so that a grid is not a model
    background_widths: Floats  # (2,) see `_background_widths`
    resolution: float  # agreement closer than this is a coincidence of rounding
    least_threshold: float
    variety: int  # how many different points there are

    @property
    def size(self) -> int:
        return len(self.index)


def usable_rows(rows: Floats, needed: int) -> Indices:
    """The rows without NaN, of which there must be `needed`."""
    missing = np.isnan(rows)
    index = np.flatnonzero(~missing.any(axis=1)) if missing.any() else np.arange(len(rows))
    if len(index) < needed:
        message = tr("This fit needs at least {needed} points, and has {count}.")
        raise InputError(message.format(needed=needed, count=len(index)))
    return index


def take_subsample(
    estimator: Estimator[Any], rows: Floats, index: Indices, seed: int, distinct: bool
) -> Subsample:
    """Sample `rows[index]`. With `distinct`, copies of a point count as one piece of evidence."""
    random = np.random.default_rng(seed)
    if len(index) > SUBSAMPLE_SIZE:
        stride = len(index) / SUBSAMPLE_SIZE
        picks = (np.arange(SUBSAMPLE_SIZE) + random.random(SUBSAMPLE_SIZE)) * stride
        index = index[np.minimum(picks.astype(np.int64), len(index) - 1)]
    if len(index) > PROBE_SIZE:
        index = random.permutation(index)
    positions = rows.take(index, axis=0)[:, : estimator.coordinates]
    medians, extents, ranges, gaps, steps = _summarise(positions)
    if not extents.any():
        raise NoModelError(tr("All the points are identical."))
    variety = len(index)
    if np.count_nonzero(steps) == np.count_nonzero(ranges):  # copies tie in every column
        marks = _fingerprints(positions - medians)
        variety = 1 + int(np.count_nonzero(np.diff(np.sort(marks))))
        # On a coarse grid, different measurements land on one point; on a fine one they are copies.
        fine = np.prod(steps / (extents + steps + 1e-300)) * len(index) < 0.1
        if distinct and fine and estimator.sample_size <= variety < len(index):
            first = np.sort(np.unique(marks, return_index=True)[1])
            index = index[first]
            medians, extents, ranges, gaps, steps = _summarise(positions[first])

    frame = Frame(medians, 2.0 ** math.frexp(extents.max())[1])
    dithered = columns = frame.columns(rows, index)
    if steps.any():
        dithered = columns.copy()
        jitter = random.random((estimator.coordinates, len(index))) - 0.5
        dithered[: estimator.coordinates] += jitter * (steps / frame.scale)[:, None]
    precision = 2.0**-49 * (np.abs(medians).max() / frame.scale + 16)
    box = np.array([extents + steps, ranges + steps])[:, -estimator.ambient :] / frame.scale
    resolution = max(0.1 * gaps.min() / frame.scale, precision)
    least_threshold = max(0.5 * steps.min() / frame.scale, precision)
    return Subsample(
        frame,
        index,
        columns,
        dithered,
        _background_widths(box[0], box[1], len(index)),
        resolution,
        least_threshold,
        variety,
    )


def _background_widths(sides: Floats, ranges: Floats, count: int) -> Floats:
    """Two widths over which chance might spread points.

    The first is the thinnest side of the box that holds their bulk. The second is a share of the
    next side, because a level line with no outliers fills its own box and stands out only by how
    thin that is. Noise has tails; a box that is filled to a hard edge must be far thinner.
    """
    thinnest, second = np.argsort(sides)[:2]
    hard_edged = count >= 50 and ranges[thinnest] < 1.15 * sides[thinnest]
    return np.array([sides[thinnest], sides[second] * (0.1 if hard_edged else 0.6)])


def _summarise(positions: Floats) -> Floats:
    """Per column: median, extent of the bulk, range, least gap, and rounding step or 0."""
    ordered = np.array(positions.T, order="C")
    ordered.sort(axis=1)
    summary = np.empty((5, len(ordered)))
    _summarise_sorted(ordered, summary)
    return summary


def _fingerprints(positions: Floats) -> Floats:
    """One number per point, which only equal points share."""
    return np.einsum("ij,j->i", positions, math.pi ** -np.arange(positions.shape[1]))


@kernel
def _summarise_sorted(ordered: Floats, summary: Floats) -> None:
    last = ordered.shape[1] - 1
    tenth = (last + 5) // 10
    for axis in range(len(ordered)):
        values = ordered[axis]
        gap, levels = np.inf, 1
        for i in range(last):
            if values[i + 1] > values[i]:
                gap = min(gap, values[i + 1] - values[i])
                levels += 1
        # 1.25 × the 10–90% range is the range of uniform noise, and ignores a far point.
        full, bulk = values[last] - values[0], 1.25 * (values[last - tenth] - values[tenth])
        summary[0, axis] = values[last // 2]
        summary[1, axis] = min(full, bulk) if bulk > 0 else full
        summary[2, axis], summary[3, axis] = full, gap
        # Ties are the sign of rounding. Two levels are not yet a grid.
        summary[4, axis] = 0 if levels == 1 or levels > last else gap if levels > 2 else gap / 4
