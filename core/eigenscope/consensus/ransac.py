"""RANSAC as the library runs it. It departs from `textbook` in four ways.

A model scores by MSAC or, with no threshold, by its significance. Models race on a subsample. Each
new leader is refitted on the spot. And the winner is refitted until its inliers settle.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.estimator import Estimator, M
from eigenscope.consensus.fit import Fit, RansacOptions
from eigenscope.consensus.hypotheses import FIRST_BATCH, Hypotheses, degenerate
from eigenscope.consensus.inliers import gather_inliers, select
from eigenscope.consensus.problem import FEWEST_TO_TEST, Problem
from eigenscope.consensus.sampling import draws_needed
from eigenscope.consensus.scoring import count_and_gain, squared_limit
from eigenscope.consensus.subsample import PROBE_SIZE, take_subsample
from eigenscope.consensus.verdict.clumps import beyond_clump
from eigenscope.consensus.verdict.contrast import log_contrast, stands_out
from eigenscope.consensus.verdict.few_points import keep_the_plausible
from eigenscope.consensus.verdict.significance import log_significance, noise_threshold

_FINAL_REFITS, _LEADER_REFITS = 10, 2
_ATTEMPTS = 4


@dataclass(frozen=True, eq=False)
class _Candidate:
    model: Floats
    score: float
    band: float
    count: float


def find_model(
    estimator: Estimator[M], rows: Floats, options: RansacOptions, among: Indices | None = None
) -> Fit[M]:
    """The best model in `rows` (n, d; see `as_rows`), or in the complete rows `among` them.

    One that is no better than chance is returned too, with the reason: call `accepted` on the
    fit to raise instead. `NoModelError` comes from here only if no sample gives a model at all.
    """
    return solve_problem(Problem.of(estimator, rows, options, among))


def solve_problem(problem: Problem[M]) -> Fit[M]:
    estimator, rows, options = problem.estimator, problem.rows, problem.options
    automatic = options.threshold is None
    for attempts_left in reversed(range(_ATTEMPTS if automatic else 1)):
        best, hypotheses, scores = _search(problem)
        model, threshold = _polish(problem, best, automatic, _FINAL_REFITS if options.refit else 0)
        if not (attempts_left and (again := _look_past(problem, best, model, threshold))):
            break
        problem = again

    subsample, frame = problem.subsample, problem.frame
    if options.refit and automatic and subsample.size < FEWEST_TO_TEST:
        model, threshold = keep_the_plausible(estimator, model, subsample.columns, threshold)
    if options.refit and subsample.size < len(problem.index):
        support = gather_inliers(estimator, model, rows, problem.index, frame, threshold)
        model = estimator.refitted(model, support)
    fit = problem.conclude(model, threshold, hypotheses.drawn)
    if not options.trace:
        return fit
    counts = problem.counts(hypotheses.models, threshold)
    return replace(fit, trace=hypotheses.trace(scores, counts, subsample.index, frame))


def measure_threshold(problem: Problem[Any]) -> float:
    """The threshold that a search with the default options settles on."""
    problem = replace(problem, options=RansacOptions(seed=problem.options.seed))
    return _polish(problem, _search(problem)[0], True, _FINAL_REFITS)[1]


def _look_past(
    problem: Problem[M], best: _Candidate, model: Floats, threshold: float
) -> Problem[M] | None:
    """The problem without what won it, if that is a clump or a broad ridge and so no model."""
    estimator, subsample, options = problem.estimator, problem.subsample, problem.options
    rest = beyond_clump(estimator, model, subsample, threshold)
    if FEWEST_TO_TEST <= len(rest) < subsample.size and not problem.past_a_clump:
        apart = take_subsample(estimator, problem.rows, rest, options.seed, True)
        return replace(problem, subsample=apart, past_a_clump=True)
    widest = options.contrast_up_to / problem.frame.scale
    # A refit widens a band of 2σ to 3σ. One that it widens far more was the crest of a ridge.
    if (
        widest
        and best.score > 0
        and (threshold > 2 * widest or not stands_out(estimator, model, subsample, threshold))
    ):
        narrower = replace(options, contrast_up_to=best.band * problem.frame.scale / 2)
        return replace(problem, options=narrower)
    return None


def _search(problem: Problem[Any]) -> tuple[_Candidate, Hypotheses, Floats]:
    """The winner, the draws, and the score of each."""
    estimator, options = problem.estimator, problem.options
    automatic = options.threshold is None
    # A wide band holds many points. Do not stop on it before a tight model had its chance.
    share = 0.15 if options.contrast_up_to else 0.35
    fewest = draws_needed(share, estimator.sample_size, 0.999) if automatic else FIRST_BATCH
    hypotheses = Hypotheses(estimator, problem.subsample.columns, options, fewest)
    best, best_drawn, all_scores = None, -math.inf, []
    for models in hypotheses:
        scores, bands, counts = _race(problem, models)
        all_scores.append(scores)
        top = scores.argmax()
        if scores[top] == -math.inf and best is None and not np.isnan(models[:, 0]).all():
            top = np.isnan(models[:, 0]).argmin()  # a bare sample: nothing else to score
        elif scores[top] <= best_drawn:
            continue
        best_drawn = scores[top]
        leader = _Candidate(models[top], scores[top], bands[top], counts[top])
        if options.refit:
            leader = _optimise(problem, leader)
        if best is None or leader.score > best.score:
            best = leader
            if not automatic or best.score > 0:
                hypotheses.expect(best.count)
    if best is None:
        raise degenerate()
    return best, hypotheses, np.concatenate(all_scores)


def _race(problem: Problem[Any], models: Floats) -> Floats:
    """Rows (3, k): score, band and inlier count. Rejected and abandoned models score −∞.

    The best quarter of the models goes on to four times as many points.
    """
    estimator, subsample, threshold = problem.estimator, problem.subsample, problem.threshold
    table = np.full((3, len(models)), -math.inf)
    racing = np.flatnonzero(~np.isnan(models[:, 0]))
    size = PROBE_SIZE
    while len(racing):
        if len(racing) <= 4 or 2 * size > subsample.size:
            size = subsample.size
        if threshold is None and (widest := problem.options.contrast_up_to / problem.frame.scale):
            scores, bands, counts = log_contrast(estimator, models[racing], subsample, size, widest)
        elif threshold is None:
            scores, bands, counts = log_significance(estimator, models[racing], subsample, size)
        else:
            counts, scores = count_and_gain(
                estimator, models[racing], subsample.columns, size, threshold
            )
            bands = threshold
        if size == subsample.size:
            table[0, racing], table[1, racing], table[2, racing] = scores, bands, counts
            break
        racing = racing[np.argsort(-scores, kind="stable")[: max(4, len(racing) // 4)]]
        size *= 4
    return table


def _optimise(problem: Problem[Any], leader: _Candidate) -> _Candidate:
    """Local optimisation: refit on the inliers, and keep the result if it scores better."""
    model = _polish(problem, leader, False, _LEADER_REFITS)[0]
    score, band, count = _race(problem, model[None])[:, 0]
    return _Candidate(model, score, band, count) if score > leader.score else leader


def _polish(
    problem: Problem[Any], start: _Candidate, automatic: bool, rounds: int
) -> tuple[Floats, float]:
    """Refit and reselect until the inliers settle; if `automatic`, the threshold follows."""
    estimator, subsample = problem.estimator, problem.subsample
    model, threshold = start.model, float(start.band)
    squares = estimator.squares(model, subsample.columns)
    for _ in range(rounds):
        before = squares <= squared_limit(threshold)
        model = estimator.refitted(model, select(subsample.columns, squares, threshold))
        squares = estimator.squares(model, subsample.columns)
        if automatic:
            threshold = max(
                noise_threshold(estimator, squares, threshold), subsample.least_threshold
            )
        changed = np.count_nonzero(before != (squares <= squared_limit(threshold)))
        if changed <= subsample.size // 2000:
            break
    return model, threshold
