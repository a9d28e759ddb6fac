"""A user's own model, given as two plain functions, in the loop that the built-in ones run in."""

import math
import warnings
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.exceptions import RankWarning
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats, Floats32, Indices, as_count, as_rows, named_columns
from eigenscope.consensus.estimator import Estimator, Frame, M
from eigenscope.consensus.fit import CONFIDENCE, ITERATIONS, Fit, RansacOptions
from eigenscope.consensus.hypotheses import degenerate
from eigenscope.consensus.problem import Problem
from eigenscope.consensus.ransac import solve_problem
from eigenscope.consensus.sampling import draw_samples
from eigenscope.consensus.verdict.contrast import FAR
from eigenscope.errors import InputError
from eigenscope.text import tr

_CHANCE_ROWS = 400
_SHARES = np.array([0.05, 0.1, 0.25, 0.5, 0.75, 0.95])  # of them, at which a band's width is read
_PILOT_DRAWS = 200
_HEADROOM = 256  # residuals are binned up to 16 frames, and the pilot sees only typical ones
_PRECISION = 2.0**-48  # frames


def fit_model(
    data: ArrayLike,
    solve: Callable[[Floats], M | None],
    residuals: Callable[[M, Floats], ArrayLike],
    sample_size: int,
    *,
    threshold: float | None = None,
    iterations: int = ITERATIONS,
    confidence: float = CONFIDENCE,
    seed: int = 0,
    min_inliers: int = 0,
    refit: bool = True,
    trace: bool = False,
) -> Fit[M]:
    """Fit a model of your own to the rows of `data` (n, d), with the options of `fit_line`.

    `solve(rows)` gives the model through `sample_size` rows, or None if they define none. If it can
    also fit more rows than that, it refits the inliers. `residuals(model, rows)` gives one
    distance for each row, signed or not.

    >>> x = np.arange(30.0)
    >>> data = np.column_stack([x, np.where(x % 5, x * x - 3, 500)])
    >>> parabola = lambda rows: np.polyfit(*rows.T, 2)
    >>> misses = lambda terms, rows: np.polyval(terms, rows[:, 0]) - rows[:, 1]
    >>> fit_model(data, parabola, misses, 3).model.round(6) + 0
    array([ 1.,  0., -3.])
    """
    options = RansacOptions(
        threshold, iterations, confidence, seed, min_inliers, refit, trace=trace
    )
    for name, function in ("solve", solve), ("residuals", residuals):
        if not callable(function):
            raise InputError(tr("{name} must be a function.", name=name))
    flat = (
        named_columns(data) is None and np.iterable(data) and all(map(np.isscalar, islice(data, 1)))
    )
    rows = as_rows(np.reshape(data, (-1, 1)) if flat else data, "data")
    size = as_count(sample_size, "sample_size")
    estimator = _Custom(rows[:, 0] if flat else rows, solve, residuals, size)
    problem = Problem.of(estimator, rows, options, None)

    # From here on a point is its row number, since only the user's functions can read the rows.
    index = problem.subsample.index
    frame = Frame(np.empty(0), estimator.prepare(index, options.seed))
    numbers = index[None].astype(np.float64)
    subsample = replace(problem.subsample, frame=frame, columns=numbers, dithered=numbers)
    subsample = replace(subsample, resolution=_PRECISION, least_threshold=_PRECISION)
    problem = replace(problem, rows=np.arange(float(len(rows)))[:, None], subsample=subsample)
    return solve_problem(problem).accepted()


class _Custom(Estimator[M]):
    """A model's vector is its place in a list of all that were solved."""

    crowding = 1.5  # a Gaussian cloud's middle is this much denser than the box of its bulk

    def __init__(
        self,
        data: Floats,
        solve: Callable[[Floats], M | None],
        residuals: Callable[[M, Floats], ArrayLike],
        sample_size: int,
    ) -> None:
        self._data, self._solve, self._residuals = data, solve, residuals
        self.sample_size, self.coordinates = sample_size, data[:1].size
        self.ambient = self.coordinates
        self._models: list[M] = []
        self._widths: dict[float, float] = {}
        self._scale = 1.0

    def prepare(self, index: Indices, seed: int) -> float:
        """Make the rows that stand for chance, and return a length of the residuals' order."""
        self.coordinates, random = 0, np.random.default_rng([seed, 1])
        some = self._data[index].reshape(len(index), -1)
        ordered, even = np.sort(some, axis=0), []
        for column in ordered.T:
            low, high = np.quantile(column, [0.1, 0.9])
            wanted = low + (high - low) * random.uniform(-0.125, 1.125, _CHANCE_ROWS)
            # Values that do occur, so that grids and categories stay what they are.
            even.append(column[np.searchsorted((column[1:] + column[:-1]) / 2, wanted)])
        shape = (-1, *self._data.shape[1:])
        self._even = np.column_stack(even).reshape(shape)
        self._shuffled = random.permuted(some, axis=0).reshape(shape)

        pilots = draw_samples(
            np.empty((0, len(index))), self.sample_size, seed, 0, _PILOT_DRAWS, False
        )
        solved = (self._solved(index[sample]) for sample in pilots)
        sizes = [self._distances(at, self._even) for at in islice(filter(math.isfinite, solved), 9)]
        finite = np.concatenate([np.empty(0), *sizes])
        if not len(finite := finite[np.isfinite(finite)]):
            raise degenerate()
        typical = np.median(finite) or finite.max() or 1.0
        self._scale = 2.0 ** math.frexp(_HEADROOM * typical)[1]
        return self._scale

    def solve(self, columns: Floats, samples: Indices) -> Floats:
        return np.array([[self._solved(rows)] for rows in columns[0, samples].astype(np.int64)])

    def measure(
        self, models: Floats, columns: Floats, start: int, stop: int, squares: Floats32
    ) -> None:
        rows = self._data[columns[0, start:stop].astype(np.int64)]
        rows.flags.writeable = False
        for place, row in zip(models[:, 0], squares, strict=True):
            row[:] = np.minimum(self._distances(place, rows), 1e18) ** 2

    def refit(self, model: Floats, inliers: Floats) -> Floats:
        """`solve` may refuse more rows than a sample, or ignore them: a refit must fit better."""
        try:
            refitted = np.array([self._solved(inliers[0].astype(np.int64))])
        except (ValueError, TypeError, AssertionError):
            return model
        before, after = (self.squares(each, inliers).sum(dtype=float) for each in (model, refitted))
        return refitted if after <= before else model

    def chance_widths(self, models: Floats, box: Floats, columns: Floats) -> Floats:
        """From each model's residuals on rows that are spread evenly over the data's box."""
        for place in set(models[:, 0].tolist()) - self._widths.keys():
            ordered = np.sort(self._distances(place, self._even))
            spans = ordered[(_SHARES * len(ordered)).astype(int)] / _SHARES
            self._widths[place] = min(spans.min() / self.crowding, 1e18) + 1e-300
        return np.array([[self._widths[place]] * 2 for place in models[:, 0].tolist()])

    def degeneracy(self, model: Floats, inliers: Floats, threshold: float) -> str:
        """A model that ignores how the columns go together may have found one column's mode."""
        off = self._distances(model[0], self._shuffled) / threshold
        lost = inliers.shape[1] - np.count_nonzero(off <= 1)
        amid_clutter = (off > 1).any() and np.median(off[off > 1]) > FAR
        if self.ambient == 1 or amid_clutter or lost > 3 * math.sqrt(np.count_nonzero(off > 1) + 1):
            return ""
        return tr("The model fits as well when each column is shuffled, so it is one of chance.")

    def describe(self, model: Floats, frame: Frame) -> M:
        return self._models[int(model[0])]

    def _solved(self, rows: Indices) -> float:
        try:
            with (
                np.errstate(all="ignore"),
                warnings.catch_warnings(action="ignore", category=RankWarning),
            ):
                model = self._solve(self._data[rows])
        except (np.linalg.LinAlgError, ArithmeticError):
            model = None
        if model is None:
            return math.nan
        self._models.append(model)
        return len(self._models) - 1

    def _distances(self, place: float, rows: Array) -> Floats:
        """In the frame. What cannot be computed is infinitely far."""
        if math.isnan(place):
            return np.full(len(rows), np.inf)
        with np.errstate(all="ignore"):
            found: Any = np.asarray(self._residuals(self._models[int(place)], rows), np.float64)
        if found.size != len(rows):
            message = tr("residuals must give one number for each of {count} rows, not {shape}.")
            raise InputError(message.format(count=len(rows), shape=found.shape))
        return np.fmin(np.abs(found.ravel()) / self._scale, np.inf)
