"""One fit from its rows to its verdict: what any search starts from, and how it ends."""

from dataclasses import dataclass
from typing import Generic

from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.estimator import Estimator, Frame, M
from eigenscope.consensus.fit import Fit, RansacOptions
from eigenscope.consensus.inliers import classify, select
from eigenscope.consensus.scoring import count_and_gain
from eigenscope.consensus.subsample import Subsample, take_subsample, usable_rows
from eigenscope.consensus.verdict.contrast import is_long, stands_out
from eigenscope.consensus.verdict.significance import log_significance
from eigenscope.text import tr

FEWEST_TO_TEST = 15  # distinct points; with fewer, chance explains any model


@dataclass(frozen=True, eq=False)
class Problem(Generic[M]):
    estimator: Estimator[M]
    rows: Floats
    options: RansacOptions
    index: Indices  # the rows in play
    copies: tuple[tuple[int, Indices], ...]  # a row in play, and its many copies that are not
    skipped: int
    subsample: Subsample
    past_a_clump: bool = False  # the subsample leaves one out

    @classmethod
    def of(
        cls, estimator: Estimator[M], rows: Floats, options: RansacOptions, among: Indices | None
    ) -> "Problem[M]":
        index = usable_rows(rows, estimator.sample_size) if among is None else among
        skipped, copies = len(rows) - len(index) if among is None else 0, []
        subsample = take_subsample(estimator, rows, index, options.seed, options.threshold is None)
        for row in subsample.placeholders:
            same = (rows[index, : estimator.coordinates] == rows[row, : estimator.coordinates]).all(
                1
            )
            copies.append((row, index[same]))
            index = index[~same | (index == row)]
        if copies:
            subsample = take_subsample(
                estimator, rows, index, options.seed, options.threshold is None
            )
        return cls(estimator, rows, options, index, tuple(copies), skipped, subsample)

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

    def counts(self, models: Floats, threshold: float) -> Floats:
        """Each model's inliers; an estimate, where the subsample is not all the rows."""
        some = self.subsample
        counts = count_and_gain(self.estimator, models, some.columns, some.size, threshold)[0]
        return counts * len(self.index) / some.size

    def conclude(
        self, model: Floats, threshold: float, drawn: int, reason: str | None = None
    ) -> Fit[M]:
        """Mark the model's inliers among all the rows, and judge it unless `reason` is given."""
        estimator, options, frame = self.estimator, self.options, self.frame
        inliers, count, rms = classify(estimator, model, self.rows, self.index, frame, threshold)
        for row, copies in self.copies:
            inliers[copies] = inliers[row]
        if self.subsample.variety < FEWEST_TO_TEST:
            message = tr("{count} distinct points are too few to tell a model from chance.")
            reason = message.format(count=self.subsample.variety)
        elif reason is None:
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
        inliers = select(subsample.columns, estimator.squares(model, subsample.columns), threshold)
        # A clump that was set aside may have been all that a line's flanks held.
        alone = self.past_a_clump and inliers.shape[1] > 0.9 * subsample.size
        alone = alone and is_long(inliers[:2], threshold)
        significant = (
            (alone or not self.options.contrast_up_to)
            and inliers.shape[1] >= 2 * estimator.sample_size
            and log_significance(estimator, model[None], subsample, subsample.size)[0, 0] > 0
        )
        if not (significant or stands_out(estimator, model, subsample, threshold)):
            return tr("The best consensus is no better than chance would give in scattered points.")
        return estimator.degeneracy(model, inliers, threshold)
