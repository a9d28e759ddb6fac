"""What goes into the consensus loop, and what comes out."""

from dataclasses import dataclass, field
from typing import Generic, Self

import numpy as np

from eigenscope.arrays import Floats, Indices, Mask, as_count, as_positive
from eigenscope.consensus.estimator import Estimator, Frame, M
from eigenscope.display import Displayed
from eigenscope.errors import NoModelError

ITERATIONS = 10_000
CONFIDENCE = 0.999


@dataclass(frozen=True)
class RansacOptions:
    """How to look for a model. Bad values raise `InputError`."""

    threshold: float | None = None  # the largest residual of an inlier; None: from the noise
    iterations: int = ITERATIONS  # the most draws
    confidence: float = CONFIDENCE  # stop when this sure of a clean draw; 1 never stops early
    seed: int = 0
    min_inliers: int = 0
    refit: bool = True
    local: bool = False  # every second draw takes neighbours, which finds small shapes sooner
    trace: bool = False
    # Bands up to this are judged against their flanks; with 0, all are against the points' box.
    contrast_up_to: float = 0.0

    def __post_init__(self) -> None:
        checked = {
            "iterations": as_count(self.iterations, "iterations"),
            "confidence": as_positive(self.confidence, "confidence", most=1),
            "seed": as_count(self.seed, "seed", least=0),
            "min_inliers": as_count(self.min_inliers, "min_inliers", least=0),
        }
        if self.threshold is not None:
            checked["threshold"] = as_positive(self.threshold, "threshold")
        for name, value in checked.items():
            object.__setattr__(self, name, value)


@dataclass(frozen=True, eq=False)
class Trace(Generic[M]):
    """Every draw of a search, in order."""

    samples: Indices  # (k, sample size) rows of the input
    counts: Indices  # (k,) inliers at the fit's threshold; scaled up if a subset was searched
    leaders: Indices  # (k,) the best draw so far; −1 until there is one
    vectors: Floats = field(repr=False)  # (k, p) in `frame`; NaN where the sample was rejected
    estimator: Estimator[M] = field(repr=False)
    frame: Frame = field(repr=False)

    def __len__(self) -> int:
        return len(self.samples)

    def candidate(self, draw: int) -> M | None:
        """The model through that draw's sample, or None if the sample was rejected."""
        vector = self.vectors[draw]
        return None if np.isnan(vector[0]) else self.estimator.describe(vector, self.frame)


@dataclass(frozen=True, eq=False)
class Fit(Displayed, Generic[M], first="model inliers threshold weak"):
    """A model, the points that support it, and how far to trust it."""

    model: M
    inliers: Mask  # (n,) within `threshold` of `model`; lines up with the input
    threshold: float  # infinite for methods that use every point
    iterations: int  # draws made
    rms: float  # of the inliers' residuals
    skipped: int  # rows left out because they hold NaN
    reason: str = ""  # why the fit is weak
    refused: bool = False  # so weak that `accepted` raises
    trace: Trace[M] | None = None
    note: str = ""  # what else to know about a model that is reliable
    residuals: str = "perpendicular"  # or "vertical": what `threshold` and `rms` measure

    @property
    def weak(self) -> bool:
        return bool(self.reason)

    def accepted(self) -> Self:
        """This fit, or `NoModelError` if it was refused."""
        if self.refused:
            raise NoModelError(self.reason)
        return self
