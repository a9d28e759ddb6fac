"""What the consensus loop needs to know about a kind of model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from eigenscope.arrays import Floats, Floats32, Indices
from eigenscope.runtime.kernels import kernel

M = TypeVar("M")


@dataclass(frozen=True, eq=False)
class Frame:
    """The loop works on (coordinates − origin) / scale, which are of order 1."""

    origin: Floats  # one entry per coordinate column
    scale: float  # a power of two, so that dividing by it loses nothing
    stretch: float = 1.0  # another, by which x is multiplied first where it has a unit of its own

    def columns(self, rows: Floats, index: Indices) -> Floats:
        """`rows[index]` in this frame, transposed. Columns after the coordinates stay as given."""
        columns = np.empty((rows.shape[1], len(index)))
        _gather(rows, index, self.origin, 1 / self.scale, columns)
        if self.stretch != 1:
            columns[0] *= self.stretch
        return columns


class Estimator(ABC, Generic[M]):
    """A kind of model. Inside the loop a model is a vector, and points are `columns` (d, n).

    Both are in a `Frame`; `describe` turns the vector into the `M` that callers get.
    """

    sample_size: int  # points that determine a model
    coordinates: int  # leading columns that are positions; any others, such as normals, ride along
    ambient: int  # residuals are measured among the last `ambient` of the coordinates
    residual_dims: int = 1  # 1 for a distance to a curve or surface, 2 for one to a point in 2-D
    separate_units: bool = False  # whether x may be scaled apart from the other coordinates
    crowding: float  # a band ±t holds at most (2t × crowding)^residual_dims of a unit box
    squared_distances: Callable[..., None]  # a kernel of (models, each coordinate, squares)

    @abstractmethod
    def solve(self, columns: Floats, samples: Indices) -> Floats:
        """Models (k, p) through `samples` (k, sample_size). NaN first in a row rejects it."""

    def measure(
        self, models: Floats, columns: Floats, start: int, stop: int, squares: Floats32
    ) -> None:
        """Fill `squares` (k, stop − start) with squared residuals. NaN and inf are outliers."""
        self.squared_distances(models, *columns[: self.coordinates, start:stop], squares)

    @abstractmethod
    def refit(self, model: Floats, inliers: Floats) -> Floats:
        """The model with the least geometric error on `inliers` (d, m), starting from `model`."""

    def textbook_refit(self, model: Floats, inliers: Floats) -> Floats:
        """The refit of textbook RANSAC, where that is not the geometric one."""
        return self.refit(model, inliers)

    @abstractmethod
    def describe(self, model: Floats, frame: Frame) -> M:
        """The model in the caller's coordinates."""

    def chance_widths(self, models: Floats, box: Floats, columns: Floats) -> Floats:
        """(k, 2): by chance a band ±t holds (t / width)^residual_dims, in each of two boxes."""
        return np.tile(box / (2 * self.crowding), (len(models), 1))

    def signed(self, model: Floats, columns: Floats) -> Floats | None:
        """Signed residuals (n,), for a curve whose band can be compared with its two flanks."""
        return None

    def degeneracy(self, model: Floats, inliers: Floats, threshold: float) -> str:
        """Why these inliers do not pin the model down, or "" if they do."""
        return ""

    def normalised(self, model: Floats) -> Floats:
        """The multiple of `model` that `measure` takes, where multiples are the same model."""
        return model

    def refitted(self, model: Floats, inliers: Floats) -> Floats:
        """`refit`, or `model` as it is where the inliers give nothing better."""
        if inliers.shape[1] <= self.sample_size:
            return model
        refitted = self.refit(model, inliers)
        return refitted if np.isfinite(refitted).all() else model

    def squares(self, model: Floats, columns: Floats) -> Floats32:
        """Squared residuals (n,) of one model."""
        squares = np.empty((1, columns.shape[1]), np.float32)
        self.measure(model[None], columns, 0, columns.shape[1], squares)
        return squares[0]


@kernel
def _gather(rows: Floats, index: Indices, origin: Floats, factor: float, columns: Floats) -> None:
    for axis in range(rows.shape[1]):
        shift, stretch = (origin[axis], factor) if axis < len(origin) else (0.0, 1.0)
        for i in range(len(index)):
            columns[axis, i] = (rows[np.uint64(index[i]), axis] - shift) * stretch
