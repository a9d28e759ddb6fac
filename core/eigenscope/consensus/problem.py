"""One fit from its rows to its verdict: what any search starts from, and how it ends."""

from dataclasses import dataclass
from typing import Generic

from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.estimator import Estimator, Frame, M
from eigenscope.consensus.fit import Fit, RansacOptions
from eigenscope.consensus.inliers import classify, select
from eigenscope.consensus.significance import log_significance
from eigenscope.consensus.subsample import Subsample, take_subsample, usable_rows
from eigenscope.text import tr

FEWEST_TO_TEST = 15  # distinct points; with fewer, chance explains any model


@dataclass(frozen=True, eq=False)
class Problem(Generic[M]):
    estimator: Estimator[M]
    rows: Floats
    options: RansacOptions
    index: Indices  # the rows in play
    skipped: int
    subsample: Subsample

    @classmethod
    def of(
        cls, estimator: Estimator[M], rows: Floats, options: RansacOptions, among: Indices | None
    ) -> "Problem[M]":
        index = usable_rows(rows, estimator.sample_size) if among is None else among
        subsample = take_subsample(estimator, rows, index, options.seed, options.threshold is None)
        skipped = len(rows) - len(index) if among is None else 0
        return cls(estimator, rows, options, index, skipped, subsample)

    @property
    def frame(self) -> Frame:
        return self.subsample.frame

    @property
    def threshold(self) -> float | None:
        """The one that was given, in `frame`."""
        return None if self.options.threshold is None else self.options.threshold / self.frame.scale

    def columns(self) -> Floats:
        """All the rows in play, in `frame`."""
        return self.frame.columns(self.rows, self.index)

    def conclude(self, model: Floats, threshold: float, drawn: int) -> Fit[M]:
        """Mark the model's inliers among all the rows, and say whether to trust it."""
        estimator, options, frame = self.estimator, self.options, self.frame
        inliers, count, rms = classify(estimator, model, self.rows, self.index, frame, threshold)
        reason = self._weakness(model, threshold)
        testable = options.threshold is None and self.subsample.variety >= FEWEST_TO_TEST
        refused = bool(reason) and testable
        if count < options.min_inliers:
            message = tr("The best model has {count} inliers, and {needed} are required.")
            reason, refused = message.format(count=count, needed=options.min_inliers), True
        band = options.threshold or float(threshold * frame.scale)
        described = estimator.describe(model, frame)
        return Fit(
            described, inliers, band, drawn, rms * frame.scale, self.skipped, reason, refused
        )

    def _weakness(self, model: Floats, threshold: float) -> str:
        """Why the model is not to be trusted, or ""."""
        estimator, subsample = self.estimator, self.subsample
        if subsample.variety < FEWEST_TO_TEST:
            message = tr("{count} distinct points are too few to tell a model from chance.")
            return message.format(count=subsample.variety)
        inliers = select(subsample.columns, estimator.squares(model, subsample.columns), threshold)
        too_few = inliers.shape[1] < 2 * estimator.sample_size
        if (
            too_few
            or log_significance(estimator, model[None], subsample, subsample.size)[0, 0] <= 0
        ):
            return tr("The best consensus is no better than chance would give in scattered points.")
        return estimator.degeneracy(model, inliers, threshold)
