"""How the bore as a whole moves: steps between rings, and its rise and sway."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.tunnel.bore import Bore
from eigenscope.clouds.tunnel.profile import FINEST
from eigenscope.clouds.tunnel.robust import (
    fit_majority,
    fit_rows,
    quantiles,
    row_quantiles,
    spread_rows,
)
from eigenscope.consensus.models.plane import square_axes

_SECTORS, _PER_CELL = 24, 10
_LEAST_STEP = 0.002  # of the size: 5 mm in a metro tunnel
_CLEAR = 4.0  # times what the shift leaves unexplained; lumps in rough rock reach about 2


@dataclass(frozen=True, eq=False)
class Step:
    """The lining beyond `chainage` lies this much to the right of, and above, that before it."""

    chainage: float
    right: float
    up: float
    position: Floats  # on the centreline

    @property
    def size(self) -> float:
        return float(np.hypot(self.right, self.up))


@dataclass(frozen=True, eq=False)
class Course:
    """The centreline against the alignment, or else a straight grade and a steady curve."""

    chainage: Floats
    sway: Floats  # to the right
    rise: Floats


def find_steps(bore: Bore) -> tuple[tuple[Step, ...], Floats]:
    """The steps in order, and the share of each of the sample's offsets that they account for."""
    outline, chainage = bore.outline, bore.local[:, 2]
    # Rows are a sixteenth of the size, or as much longer as it takes to fill their cells.
    fine = np.linspace(bore.start, bore.stop, int(16 * bore.length / bore.size) + 2)
    filled = np.minimum(np.diff(np.searchsorted(chainage, fine)) / (_SECTORS * _PER_CELL), 1)
    count, totals = int(filled.sum()), np.append(0, filled.cumsum())
    edges = np.interp(np.linspace(0, totals[-1], count + 1), totals, fine)
    if count < 4:
        return (), np.zeros(len(chainage))
    firsts = np.searchsorted(chainage, edges)
    row, near = spread_rows(firsts[:-1], firsts[1:], 3 * _SECTORS * _PER_CELL)
    close = np.abs(bore.offsets[near]) < bore.profile.reach
    row, near = row[close], near[close]
    cells = row * _SECTORS + outline.sectors(bore.around[near], _SECTORS)
    medians, sizes = quantiles(cells, bore.offsets[near], count * _SECTORS)
    grid = np.where(sizes > 2, medians, np.nan).reshape(count, _SECTORS)
    normals = outline.normals(outline.middles(_SECTORS))
    # Across one row, since the joint may lie anywhere within it.
    jumps = fit_rows(grid[2:] - grid[:-2], normals, FINEST * bore.size)
    sizes = np.hypot(*jumps.values.T) * (jumps.variances.max(axis=1) < 0.5)
    unexplained = np.nan_to_num(row_quantiles(np.abs(jumps.residuals), 0.8))
    sizes[sizes < np.maximum(_LEAST_STEP * bore.size, _CLEAR * unexplained)] = 0
    middles, steps = (edges[:-1] + edges[1:]) / 2, []
    while sizes.any():
        at = int(sizes.argmax())
        sizes[max(at - 2, 0) : at + 3] = 0
        steps.append(_joint(bore, middles[at], middles[at + 2], grid[at], grid[at + 2]))
    if not steps:
        return (), np.zeros(len(chainage))
    return _rings(bore, sorted(steps), edges, grid, normals)


def _joint(bore: Bore, start: float, stop: float, before: Floats, after: Floats) -> float:
    """Where the points between two rows turn from being like one to being like the other."""
    rows = slice(*np.searchsorted(bore.local[:, 2], [start, stop]))
    sectors, offsets = bore.outline.sectors(bore.around[rows], _SECTORS), bore.offsets[rows]
    votes = np.nan_to_num(np.abs(offsets - after[sectors]) - np.abs(offsets - before[sectors]))
    return float(bore.local[rows, 2][votes.cumsum().argmax()])


def _rings(
    bore: Bore, joints: list[float], edges: Floats, grid: Floats, normals: Floats
) -> tuple[tuple[Step, ...], Floats]:
    """Each stretch between joints has a shift of its own, which may drift along it."""
    from scipy.ndimage import median_filter

    fits, middles = fit_rows(grid, normals, FINEST * bore.size), (edges[:-1] + edges[1:]) / 2
    known = fits.variances.max(axis=1) < 0.5
    ends, replaced, chainage = [], bore.local[:, :2].copy(), bore.local[:, 2]
    for start, stop in pairwise([chainage[0] - bore.size, *joints, chainage[-1] + bore.size]):
        whole = known & (edges[:-1] >= start) & (edges[1:] <= stop)
        if not whole.any():
            whole[np.abs(middles - (start + stop) / 2).argmin()] = True
        shifts = median_filter(fits.values[whole], (3, 1), mode="nearest")
        rows = slice(*np.searchsorted(bore.local[:, 2], [start, stop], "right"))
        for axis in 0, 1:
            replaced[rows, axis] -= np.interp(chainage[rows], middles[whole], shifts[:, axis])
        ends.append((shifts[0], shifts[-1]))
    accounted = bore.offsets - bore.outline.measure(replaced)[0]
    steps = (
        Step(
            joint,
            float(after[0][0] - before[1][0]),
            float(after[0][1] - before[1][1]),
            bore.line.place(joint),
        )
        for joint, (before, after) in zip(joints, pairwise(ends), strict=True)
    )
    return tuple(step for step in steps if step.size >= _LEAST_STEP * bore.size), accounted


def steady_course(bore: Bore) -> Course:
    """Against the grade and the curve that most of the length keeps, so a trough shows whole."""
    chainage = np.linspace(
        bore.start, bore.stop, int(np.clip(4 * bore.length / bore.size, 50, 800))
    )
    path = bore.line.place(chainage) - bore.line.place(bore.start)
    path, along = path / bore.length, (chainage - bore.start) / bore.length
    right, up, _ = square_axes(path[-1] / np.linalg.norm(path[-1]))
    finest, straight = FINEST * bore.size / bore.length, np.column_stack([along, along**0])

    def misses(terms: Floats, values: Floats) -> tuple[Floats, Floats]:
        fit = fit_majority(terms, values, 0.5, finest)[0]
        return fit, (values - terms @ fit) * bore.length

    if np.isnan(bore.grade):  # a shaft has neither grade nor curve
        return Course(chainage, misses(straight, path @ right)[1], misses(straight, path @ up)[1])
    x, y = path @ np.cross([0, 0, 1], right), path @ right
    sway = misses(np.column_stack([x, x**0]), y)[1]
    # The circle y = a (x² + y²) + bx + c, whose gradient has the same length all round.
    (a, b, c), curved = misses(np.column_stack([x * x + y * y, x, x**0]), y)
    if np.median(np.abs(sway)) > 3 * np.median(np.abs(curved)) + FINEST * bore.size:
        sway = curved / np.sqrt(1 + b * b - 4 * a * c)
    return Course(chainage, sway, misses(straight, path[:, 2])[1])
