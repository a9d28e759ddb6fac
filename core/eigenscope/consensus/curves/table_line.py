"""A line through two columns whose units are unknown, and may differ.

Measurements get the majority's regression of y on x. A thin line that stands out from scattered
clutter gets a perpendicular fit. Each column is first divided by its own spread, so neither the
line nor the verdict depends on the units.
"""

import math
from dataclasses import replace

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.consensus.curves.geometry import find_curve
from eigenscope.consensus.curves.majority import Majority
from eigenscope.consensus.curves.scaled_columns import ScaledColumns
from eigenscope.consensus.curves.standard_errors import with_errors
from eigenscope.consensus.fit import Fit, RansacOptions, Trace
from eigenscope.consensus.inliers import gather_inliers, select
from eigenscope.consensus.models.line import LINE, VERTICAL, Line
from eigenscope.consensus.problem import FEWEST_TO_TEST, Problem
from eigenscope.consensus.ransac import find_model
from eigenscope.consensus.regression.least_squares import same_x
from eigenscope.consensus.sampling import draws_needed
from eigenscope.consensus.verdict import trend
from eigenscope.consensus.verdict.contrast import FAR
from eigenscope.consensus.verdict.significance import noise_threshold

_BULK, _ALMOST_ALL = 0.1, 0.01  # shares trimmed from each end of a column, to measure its spread
_RIVAL_DRAWS = int(draws_needed(0.08, 2, 0.999))  # a line with less does not displace a clear trend
_CLEAR = 5.0  # standard errors, of a trend that no luck explains
_FINER = 3  # a line displaces the majority's if its band is this much thinner
_THIN = 10.0  # elongation from which the two kinds of residual give slopes within 2%
_APART = 2 * FAR  # beyond it the other points may be anything, such as further lines
_BOTH_SIDES, _EVEN = 0.1, 0.3  # of the other points, on the side that has fewer
_STEEP = 1.5  # scaled measurements span x, and so rise by about 1 at most
_MUCH = 0.25  # of the points: so much clutter widens and tilts the majority's regression
_SAME_UNIT = 4.0  # clutter in a drawing fills a box no more oblong than this


def find_table_line(rows: Floats, options: RansacOptions, along_y: bool) -> Fit[Line]:
    """With `along_y`, residuals are vertical whatever the points look like."""
    problem = Problem.of(VERTICAL, rows, options, None)
    table = ScaledColumns.of(problem.subsample)
    bulk, wide = table.spread(_BULK), table.spread(_ALMOST_ALL)
    if not bulk.all():  # exactly level or upright, in any units
        if along_y and not bulk[0]:
            raise same_x()
        fit = find_curve(LINE, rows, "ransac", options)
        return with_errors(replace(fit, residuals="vertical") if along_y else fit, rows)
    majority = Majority(problem, table, bulk)
    if problem.subsample.variety >= FEWEST_TO_TEST:
        if majority.strength > _CLEAR and options.confidence < 1:
            options = replace(options, iterations=min(options.iterations, _RIVAL_DRAWS))
        options = replace(options, contrast_up_to=np.inf, min_inliers=0)
        # A few outliers far to its sides show that the bulk is itself a thin line.
        for spread in [bulk, wide] if np.ptp(np.log2(wide / bulk)) > 1 else [bulk]:
            thin = find_model(LINE, np.ascontiguousarray(table.unrounded.T / spread), options)
            if not thin.weak and _displaces(thin, table, spread, majority, along_y):
                return _in_own_units(problem, thin, table, spread, along_y)
    return majority.fit()


def _displaces(
    thin: Fit[Line], table: ScaledColumns, spread: Floats, majority: Majority, along_y: bool
) -> bool:
    """Whether the `thin` line, found in columns divided by `spread`, is the better answer."""
    points = table.unrounded / spread[:, None]
    inliers, others = points[:, thin.inliers], points[:, ~thin.inliers]
    off, upright = thin.model.distances(others.T) / thin.threshold, abs(thin.model.slope) > 1
    if not len(off):
        return False
    distance, lesser_side = np.median(np.abs(off)), min(np.mean(off > 0), np.mean(off < 0))
    slender = trend.elongation(inliers) > _THIN
    if inliers.shape[1] < FEWEST_TO_TEST and not (slender and lesser_side > _BOTH_SIDES):
        return False  # in the dense corner of skewed data, a few always line up
    if abs(trend.rank_correlation(inliers)) < _CLEAR:
        # Along an axis it may be a mere heap in one column: a floor, a mode or a round number.
        heap, rest = (table.exact[int(not upright), part] for part in (thin.inliers, ~thin.inliers))
        is_level = np.mean(heap == np.median(heap)) > 0.5 and len(np.unique(rest)) < 0.9 * len(rest)
        amid = lesser_side > _BOTH_SIDES and (distance > FAR or thin.inliers.mean() < 0.5)
        along = int(upright)
        is_clump = np.ptp(np.quantile(table.exact[along, thin.inliers], [_BULK, 1 - _BULK])) < (
            table.spread(_ALMOST_ALL)[along] / _THIN
        )
        barred = is_level or is_clump or majority.strength > _CLEAR or (along_y and upright)
        return not barred and (amid or (distance > _APART and not upright))

    finer = _FINER * thin.threshold * spread[1] < majority.threshold * thin.model.normal[1]
    if distance > _APART and (finer or majority.strength < trend.SIGNIFICANT):
        return True
    # Nearer than that, it may be the straight part of a curve or the dense edge of a cloud. Then
    # the other points lie to one side, or have a trend of their own.
    own_trend = trend.rank_correlation(others) * np.sign(thin.model.slope)
    if lesser_side < (_BOTH_SIDES if slender else _EVEN) or own_trend > trend.SIGNIFICANT:
        return False
    misleading = len(off) > _MUCH * len(thin.inliers)
    return bool(finer or misleading or (slender and distance > FAR and not along_y))


def _in_own_units(
    problem: Problem[Line], thin: Fit[Line], table: ScaledColumns, spread: Floats, along_y: bool
) -> Fit[Line]:
    """Refit `thin` on all the rows as they are, and say it in the problem's own units."""
    rows, options, subsample = problem.rows, problem.options, problem.subsample
    slender = trend.elongation((table.unrounded / spread[:, None])[:, thin.inliers]) > _THIN
    refitter = LINE if not along_y and (slender or abs(thin.model.slope) > _STEEP) else VERTICAL
    divisors = np.append(spread, 1)
    scaled = subsample.columns / spread[:, None]
    model, threshold = np.append(thin.model.normal, thin.model.offset), thin.threshold
    least = subsample.least_threshold / spread.max()
    for everything in (False, subsample.size < len(problem.index)) if options.refit else ():
        if everything:
            inliers = gather_inliers(
                LINE, model / divisors, rows, problem.index, problem.frame, threshold
            )
            inliers /= spread[:, None]
        else:
            threshold = max(noise_threshold(LINE, LINE.squares(model, scaled), threshold), least)
            inliers = select(scaled, LINE.squares(model, scaled), threshold)
        model = LINE.normalised(refitter.refitted(model, inliers))

    # The line is settled. Which residuals describe it is all that the units decide.
    upright = abs(model[0]) > _THIN * abs(model[1])
    frame, own = problem.frame, model / divisors
    sides = spread / (frame.stretch, 1)
    drawing = refitter is LINE and (upright or sides.max() < _SAME_UNIT * sides.min())
    if drawing:
        own, plain = own * (frame.stretch, 1, 1), replace(frame, stretch=1.0)
        subsample = replace(subsample, frame=plain, columns=plain.columns(rows, subsample.index))
        problem = replace(problem, estimator=LINE, subsample=subsample)
    size = math.hypot(*own[:2]) if drawing else own[1]
    own, threshold = own / size, threshold / abs(size)
    fit = problem.conclude(own, threshold, thin.iterations, "")
    fit = replace(fit, residuals="perpendicular" if drawing else "vertical")
    if (trace := thin.trace) is not None:
        models = problem.estimator.solve(subsample.columns, trace.samples)
        counts = np.rint(problem.counts(models, threshold)).astype(np.int64)
        drawn = subsample.index[trace.samples], counts, trace.leaders, models
        fit = replace(fit, trace=Trace(*drawn, problem.estimator, problem.frame))
    return with_errors(fit, rows)
