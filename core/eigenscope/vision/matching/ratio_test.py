"""Lowe's ratio test: a descriptor matches its nearest neighbour only if no other comes close.

With d₁ and d₂ the distances to the nearest and the second nearest, keep the match if

    d₁ / d₂ < ratio

A false match has many rivals about as near as itself, and a true one seldom has any.

D. G. Lowe, "Distinctive image features from scale-invariant keypoints", International Journal of
Computer Vision 60(2), 91–110, 2004.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.display import Displayed


@dataclass(frozen=True, eq=False)
class Matches(Displayed, first="pairs"):
    """The two nearest rows of b to each of the n rows of a, and the cut that makes a match."""

    nearest: Indices  # (n, 2); −1 where b has too few rows
    distances: Floats  # (n, 2), among the kept components
    ratio: float

    @property
    def ratios(self) -> Floats:
        """(n,) nearest over second-nearest distance; 1 where there is nothing to compare."""
        first, second = self.distances.T
        known = (second > 0) & (second < np.inf)
        return np.divide(first, second, out=np.ones(len(first)), where=known)

    @cached_property
    def pairs(self) -> Indices:
        """(m, 2) rows of a, ascending, and their matches in b."""
        rows = np.flatnonzero(self.ratios < self.ratio)
        return np.column_stack([rows, self.nearest[rows, 0]])
