"""The line that most points follow, as a regression of y on x, and whether it has a slope."""

from dataclasses import replace

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.consensus.curves.scaled_columns import ScaledColumns
from eigenscope.consensus.curves.standard_errors import with_errors
from eigenscope.consensus.fit import Fit
from eigenscope.consensus.hypotheses import Hypotheses
from eigenscope.consensus.models.line import VERTICAL, Line
from eigenscope.consensus.problem import FEWEST_TO_TEST, Problem
from eigenscope.consensus.regression import mm
from eigenscope.consensus.verdict import trend
from eigenscope.consensus.verdict.few_points import keep_the_plausible
from eigenscope.consensus.verdict.significance import noise_threshold
from eigenscope.text import tr

_DRAWS = 200  # half outliers need 25; more find the least of several nearly equal scales
_SCORED = 256  # points on which the drawn lines are ranked
_BAND = 3.0  # σ


class Majority:
    """Lengths are in the problem's frame. `fit` does the work that needs all the rows."""

    def __init__(self, problem: Problem[Line], table: ScaledColumns, spread: Floats) -> None:
        self.problem, self.spread = problem, spread
        starts = self._draw(table.exact)
        remote = (
            np.abs(problem.frame.origin) * (problem.frame.stretch, 1) / problem.frame.scale / spread
            + 1
        )
        precision = 2.0**-48 * (remote[1] + abs(starts[0, 0]) * remote[0])
        scaled = table.exact / spread[:, None]
        # Rounding is noise too, however many values it leaves exactly on one line.
        unrounded = np.array([scaled[0], table.untied[1] / spread[1]])
        self.line = mm.least_scale(unrounded, starts, precision)
        if problem.options.refit:
            self.line = mm.efficient(scaled, self.line)
        else:
            self.line = replace(self.line, slope=starts[0, 0], intercept=starts[0, 1])
        sigma, model = self.line.scale * spread[1], self._vector(self.line)
        measured = noise_threshold(VERTICAL, VERTICAL.squares(model, table.exact), _BAND * sigma)
        self.threshold = float(np.clip(measured, _BAND * sigma, mm.EFFICIENT * sigma))
        # The test leaves out only what has no weight: a narrower band would itself make a trend.
        misses = np.abs(VERTICAL.signed(model, table.exact))
        self._kept = table.untied[:, misses <= mm.EFFICIENT * sigma] / spread[:, None]
        self.strength = abs(trend.rank_correlation(self._kept))

    def fit(self) -> Fit[Line]:
        problem, line, threshold = self.problem, self.line, self.threshold
        options, frame, columns = problem.options, problem.frame, problem.columns()
        scaled, few = columns / self.spread[:, None], len(problem.index) < FEWEST_TO_TEST
        if options.refit:
            line = mm.efficient(scaled, line)
        model = self._vector(line)
        if few and options.refit:
            model = VERTICAL.refitted(
                model, columns[:, abs(VERTICAL.signed(model, columns)) <= threshold]
            )
            model, threshold = keep_the_plausible(VERTICAL, model, columns, threshold)
        drawn = self._hypotheses
        fit = replace(
            problem.conclude(model, threshold, drawn.drawn, self._weakness()), residuals="vertical"
        )
        if options.trace:
            counts = problem.counts(drawn.models, threshold)
            fit = replace(
                fit, trace=drawn.trace(self._scores, counts, problem.subsample.index, frame)
            )
        if few:
            return with_errors(fit, problem.rows)
        across, up = self.spread * frame.scale / (frame.stretch, 1)
        slope_error, mean_x, mean_error = mm.standard_errors(scaled, line)
        errors = slope_error * up / across, mean_x * across + frame.origin[0], mean_error * up
        return replace(fit, model=Line(fit.model.normal, fit.model.offset, *map(float, errors)))

    def _draw(self, columns: Floats) -> Floats:
        """Slopes and intercepts (k, 2) through random pairs, by least trimmed squares."""
        options = self.problem.options
        draws = options.iterations if options.confidence == 1 else min(options.iterations, _DRAWS)
        self._hypotheses = Hypotheses(
            VERTICAL, columns, replace(options, iterations=draws, trace=True), draws
        )
        size, scores = min(columns.shape[1], _SCORED), []
        for models in self._hypotheses:
            squares = np.empty((len(models), size), np.float32)
            VERTICAL.measure(models / self.spread[1], columns, 0, size, squares)
            squares.sort(axis=1)
            scores.append(-squares[:, : size // 2 + 2].sum(axis=1, dtype=float))
        self._scores = np.nan_to_num(np.concatenate(scores), nan=-np.inf, neginf=-np.inf)
        ranked = np.nan_to_num(self._hypotheses.models[np.argsort(-self._scores, kind="stable")])
        return -ranked[:, ::2] * (self.spread[0], 1) / self.spread[1]

    def _vector(self, line: mm.Regression) -> Floats:
        across, up = self.spread
        return np.array([-line.slope * up / across, 1, -line.intercept * up])

    def _weakness(self) -> str:
        if self.strength < trend.SIGNIFICANT:
            return tr(
                "y follows x no more than chance would have it. If both are lengths in one unit, "
                "choose perpendicular residuals."
            )
        if trend.fills_a_slanted_box(self._kept):
            return tr("The points fill an area evenly, as chance would, and follow no line in it.")
        return ""
