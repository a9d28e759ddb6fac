"""The loop that every RANSAC here runs in: models from random minimal samples, until enough."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.estimator import Estimator, Frame, M
from eigenscope.consensus.fit import RansacOptions, Trace
from eigenscope.consensus.sampling import draw_samples, draws_needed
from eigenscope.errors import NoModelError
from eigenscope.runtime import tasks
from eigenscope.text import tr

FIRST_BATCH, _LARGEST_BATCH = 16, 1024


class Hypotheses:
    """Yields batches of models (k, p), with NaN first in the row of a rejected sample."""

    def __init__(
        self,
        estimator: Estimator[Any],
        columns: Floats,
        options: RansacOptions,
        first_batch: float = FIRST_BATCH,
    ) -> None:
        self._estimator, self._columns, self._options = estimator, columns, options
        self._first_batch = first_batch
        self._most = float(options.iterations)
        if options.confidence < 1:  # by then every possible sample has very probably been drawn
            self._most = min(self._most, 10 * math.comb(columns.shape[1], estimator.sample_size))
        self._needed, self.drawn = self._most, 0
        self._record: list[tuple[Indices, Floats]] = []

    def __iter__(self) -> Iterator[Floats]:
        estimator, options = self._estimator, self._options
        positions = self._columns[: estimator.coordinates]
        while (start := self.drawn) < self._needed:
            tasks.progress(tr("Drawing samples"), start / self._needed)
            batch = min(max(3 * start, self._first_batch), _LARGEST_BATCH)
            self.drawn = int(min(self._needed, start + batch))
            samples = draw_samples(
                positions, estimator.sample_size, options.seed, start, self.drawn, options.local
            )
            models = estimator.solve(self._columns, samples)
            if options.trace:
                self._record.append((samples, models))
            yield models

    def expect(self, inliers: float) -> None:
        """Stop once a model with this many inliers has very probably been drawn."""
        share, size = inliers / self._columns.shape[1], self._estimator.sample_size
        self._needed = min(self._most, draws_needed(share, size, self._options.confidence))

    @property
    def models(self) -> Floats:
        """All that were drawn, if they were traced."""
        return np.concatenate([models for _, models in self._record])

    def trace(self, scores: Floats, counts: Floats, index: Indices, frame: Frame) -> Trace[M]:
        """`index` gives the input's row of each of the columns."""
        improved = scores > np.maximum.accumulate(np.append(-math.inf, scores[:-1]))
        leaders = np.maximum.accumulate(np.where(improved, np.arange(len(scores)), -1))
        rows = index[np.concatenate([samples for samples, _ in self._record])]
        whole = np.rint(counts).astype(np.int64)
        return Trace(rows, whole, leaders, self.models, self._estimator, frame)


def degenerate() -> NoModelError:
    return NoModelError(tr("The points are degenerate: no sample of them defines a model."))
