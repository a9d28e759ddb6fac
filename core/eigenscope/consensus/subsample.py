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
_MOST_PLACEHOLDERS = 3
_BOX_POINTS = 2000  # that give the box its orientation and its sides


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
    placeholders: list[int]  # a row of each point that is repeated far more than any real one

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
    variety, placeholders = len(index), []
    if np.count_nonzero(steps) == np.count_nonzero(ranges):  # copies tie in every column
        marks = _fingerprints((positions - medians) / np.where(extents > 0, extents, 1))
        ordered = np.sort(marks)
        starts = np.append(0, 1 + np.flatnonzero(ordered[1:] != ordered[:-1]))
        variety, repeats = len(starts), np.diff(starts, append=len(marks))
        if variety > estimator.sample_size + _MOST_PLACEHOLDERS:
            placeholders = [
                int(index[(marks == m).argmax()]) for m in ordered[starts[_heaped(repeats)]]
            ]
        # On a coarse grid, different measurements land on one point; on a fine one they are copies.
        fine = np.prod(steps / (extents + steps + 1e-300)) * len(index) < 0.1
        if distinct and fine and estimator.sample_size <= variety < len(index):
            first = np.sort(np.unique(marks, return_index=True)[1])
            index = index[first]
            medians, extents, ranges, gaps, steps = _summarise(positions[first])

    stretch = 1.0
    if estimator.separate_units and extents.all():
        stretch = 2.0 ** np.clip(math.frexp(extents[1])[1] - math.frexp(extents[0])[1], -1000, 1000)
        for lengths in extents, ranges, gaps, steps:
            lengths[0] *= stretch
    frame = Frame(medians, 2.0 ** math.frexp(extents.max())[1], stretch)
    dithered = columns = frame.columns(rows, index)
    if steps.any():
        dithered = columns.copy()
        jitter = random.random((estimator.coordinates, len(index))) - 0.5
        dithered[: estimator.coordinates] += jitter * (steps / frame.scale)[:, None]
    precision = 2.0**-49 * (
        max(abs(medians[0]) * stretch, *np.abs(medians[1:]), 0) / frame.scale + 16
    )
    box = np.array([extents + steps, ranges + steps])[:, -estimator.ambient :] / frame.scale
    if estimator.coordinates == 2:
        box = _principal_box(dithered[:2, :_BOX_POINTS]) + precision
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
        placeholders,
    )


def _heaped(repeats: Indices) -> Indices:
    """Those few that far outnumber all others, as 0, 0, 0 does where it stands for no reading.

    Counts on a coarse grid fall off gently, from one level to the next.
    """
    top = np.argpartition(-repeats, _MOST_PLACEHOLDERS)[: _MOST_PLACEHOLDERS + 1]
    top = top[np.argsort(-repeats[top])]
    cliffs = np.flatnonzero(repeats[top[:-1]] > 4 * repeats[top[1:]] + 2)
    return top[: cliffs.max(initial=-1) + 1]


def _principal_box(columns: Floats) -> Floats:
    """The extents of the bulk, and the ranges, along axes that turn with the points."""
    offsets = columns - np.median(columns, axis=1, keepdims=True)
    lengths = np.hypot(*offsets)
    offsets *= 1 / np.maximum(
        lengths, np.median(lengths) + 1e-300
    )  # so a far point has no more say
    axes = np.linalg.eigh(offsets @ offsets.T)[1]
    ordered, ends = np.sort(axes.T @ columns), (len(lengths) + 25) // 50
    # The axes are a degree or two off, which would pass the very corners for tails.
    ranges = (ordered[:, -1 - ends] - ordered[:, ends]) / 0.96
    return np.array([_summarise(ordered.T)[1], ranges])


def _background_widths(sides: Floats, ranges: Floats, count: int) -> Floats:
    """Two widths over which chance might spread points.

    The first is the thinnest side of the box that holds their bulk. The second is a share of the
    next side, because a level line with no outliers fills its own box and stands out only by how
    thin that is. Noise has tails; a box that is filled to a hard edge must be far thinner.
    """
    thinnest, second = np.argsort(sides)[[0, min(1, len(sides) - 1)]]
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
