"""How often RANSAC succeeds, against what the formula promises."""

import numpy as np

from eigenscope.consensus.fit import RansacOptions
from eigenscope.consensus.sampling import draws_needed
from eigenscope.consensus.textbook import textbook_ransac
from eigenscope.labs.lines import LinesParams
from eigenscope.labs.lines.stages import find_fits, gather, residuals_for
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow.result import Chart, Note, Report, Series
from eigenscope.workflow.setup import Setup

_SEEDS = 400
_MOST_POINTS, _MOST_DRAWS = 2000, 2000
_GOOD_ENOUGH = 0.9  # of the inliers that a thorough search finds


def success(setup: Setup[LinesParams]) -> Report:
    p, (points, axes, _) = setup.params, gather(setup)
    xy = points.xy
    if len(xy) > _MOST_POINTS:
        xy = xy[np.random.default_rng(p.seed).choice(len(xy), _MOST_POINTS, replace=False)]
    options = RansacOptions(p.threshold, seed=p.seed, trace=True)
    thorough = find_fits(xy, p.model, "ransac", residuals_for(p, axes), options)[0].accepted()
    assert thorough.trace is not None
    estimator = thorough.trace.estimator
    inliers = np.count_nonzero(thorough.inliers)
    share = inliers / (len(xy) - thorough.skipped)
    draws = int(np.clip(2 * draws_needed(share, estimator.sample_size, 0.99), 10, _MOST_DRAWS))

    clean, found = np.zeros(draws), np.zeros(draws)
    for run in range(_SEEDS):
        tasks.progress(tr("Trying seeds"), run / _SEEDS)
        options = RansacOptions(thorough.threshold, draws, 1, p.seed + run, refit=False, trace=True)
        trace = textbook_ransac(estimator, xy, options).trace
        assert trace is not None
        clean += np.maximum.accumulate(thorough.inliers[trace.samples].all(axis=1))
        found += np.maximum.accumulate(trace.counts >= _GOOD_ENOUGH * inliers)

    steps = np.arange(1, draws + 1)
    rates = 100 * np.array(
        [1 - (1 - share**estimator.sample_size) ** steps, clean / _SEEDS, found / _SEEDS]
    )
    x, (formula, drew, reached) = steps.tolist(), rates.tolist()
    series = (
        Series(tr("Formula: 1 − (1 − wˢ)ᵏ"), x, formula, style="dash"),
        Series(tr("Drew inliers alone"), x, drew, style="line"),
        Series(tr("Reached 90% of the inliers"), x, reached, style="line"),
    )
    note = tr(
        "{seeds} seeds, with w = {share:.2f} and s = {size}. A sample of noisy inliers can still "
        "give a poor model, which the formula does not know.",
        seeds=_SEEDS,
        share=share,
        size=estimator.sample_size,
    )
    chart = Chart(tr("Success rate"), tr("Draws"), tr("Runs that succeeded (%)"), series)
    return Report((chart,), notes=(Note(note),))
