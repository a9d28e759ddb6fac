"""Two columns of a table, freed of their units and of their rounding."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.consensus.subsample import Subsample

TESTED = 4000  # points; any prefix of a subsample is a fair one


@dataclass(frozen=True, eq=False)
class ScaledColumns:
    """Arrays are (2, n), in the subsample's frame until they are divided by a `spread`."""

    exact: Floats
    untied: Floats  # tied values spread out, up to half way to the nearest other level
    unrounded: Floats  # and the others too, over the step of the grid that they lie on

    @classmethod
    def of(cls, subsample: Subsample) -> "ScaledColumns":
        exact = np.ascontiguousarray(subsample.columns[:, :TESTED])
        widths, grids = np.zeros_like(exact), np.zeros((2, 1))
        # Each point's move follows from its place in sorted order, not from the rows' own.
        moves = np.empty_like(exact)
        moves[:, np.lexsort(exact)] = np.random.default_rng(0).random(exact.shape) - 0.5
        for column, width, grid in zip(exact, widths, grids, strict=True):
            levels, level, counts = np.unique(column, return_inverse=True, return_counts=True)
            if len(levels) > 1:
                steps = np.diff(levels, prepend=-np.inf, append=np.inf)
                width[:] = (np.minimum(steps[:-1], steps[1:]) * (counts > 1))[level]
                # On a grid, the gaps and their differences are multiples of its step.
                differences = np.diff(np.sort(steps[1:-1]), prepend=0)
                grid[0] = differences[differences > 1e-6 * steps.min()].min()
        return cls(exact, exact + moves * widths, exact + moves * np.maximum(widths, grids))

    def spread(self, trimmed: float) -> Floats:
        """Each column's range (2,), less that share of the points at either end."""
        ordered, count = np.sort(self.exact), self.exact.shape[1]
        end = max(round(trimmed * count), int(count >= 8))
        inner = ordered[:, -1 - end] - ordered[:, end]
        return np.where(inner > 0, inner, ordered[:, -1] - ordered[:, 0])
