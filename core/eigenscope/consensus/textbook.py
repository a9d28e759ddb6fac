"""RANSAC as the textbooks have it. `ransac` is the improved form, and the default.

1. Draw a minimal sample at random, and solve for the model through it.
2. Count the points within a threshold of that model.
3. Keep the model with most, and refit it to them once.

If a share w of the points are inliers and a sample has s, then

    k = ln(1 − p) / ln(1 − wˢ)

draws hold a sample of inliers alone with probability p.

M. A. Fischler and R. C. Bolles, "Random sample consensus: a paradigm for model fitting with
applications to image analysis and automated cartography", Communications of the ACM 24, 381–395,
1981.
"""

from dataclasses import replace

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.estimator import Estimator, M
from eigenscope.consensus.fit import Fit, RansacOptions
from eigenscope.consensus.hypotheses import Hypotheses, degenerate
from eigenscope.consensus.inliers import select
from eigenscope.consensus.problem import Problem
from eigenscope.consensus.ransac import measure_threshold
from eigenscope.consensus.scoring import count_and_gain


def textbook_ransac(
    estimator: Estimator[M], rows: Floats, options: RansacOptions, among: Indices | None = None
) -> Fit[M]:
    """The textbook has no automatic threshold, so without one it borrows that of `find_model`."""
    problem = Problem.of(estimator, rows, options, among)
    points, threshold = problem.columns(), problem.threshold or measure_threshold(problem)

    best, most, counts = None, -1.0, []
    hypotheses = Hypotheses(estimator, points, options)
    for models in hypotheses:
        inliers = count_and_gain(estimator, models, points, points.shape[1], threshold)[0]
        inliers[np.isnan(models[:, 0])] = -np.inf
        counts.append(inliers)
        if inliers.max() > most:
            best, most = models[inliers.argmax()], inliers.max()
            hypotheses.expect(most)
    if best is None:
        raise degenerate()
    if options.refit and most > estimator.sample_size:
        consensus = select(points, estimator.squares(best, points), threshold)
        best = estimator.textbook_refit(best, consensus)

    fit = problem.conclude(best, threshold, hypotheses.drawn)
    if not options.trace:
        return fit
    scores = np.concatenate(counts)
    return replace(
        fit, trace=hypotheses.trace(scores, scores.clip(0), problem.index, problem.frame)
    )
