"""What the lines lab hands to its view."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.consensus.fit import Fit, Trace
from eigenscope.consensus.models.circle import Circle
from eigenscope.consensus.models.line import Line
from eigenscope.files.reading import unique_names
from eigenscope.files.tables.table import write_table
from eigenscope.text import tr
from eigenscope.workflow.inputs.point_edits import Points
from eigenscope.workflow.result import Export, Result

Model = Line | Circle


@dataclass(frozen=True, eq=False)
class MethodFit:
    """One method's showing. It has no model if it could not fit these points."""

    method: str
    label: str
    model: Model | None
    equation: str
    error: float | None  # against the true model if there is one; otherwise RMS on its inliers
    spread: float | None  # the standard deviation of the differences from the true model
    seconds: float


@dataclass(frozen=True, kw_only=True, eq=False)
class LinesResult(Result):
    points: Points
    axis_names: tuple[str, str]
    equal_axes: bool
    truth: Floats | None  # a path, for generated points
    method: str
    method_fits: tuple[MethodFit, ...] = ()  # least squares first, RANSAC last
    fits: tuple[Fit[Model], ...] = ()  # by `method`, in the order found
    segments: tuple[Floats, ...] = ()  # (m, 2, 2) for each fit, when there are several lines
    histogram: tuple[Floats, Floats] | None = None  # edges and counts of distances to the first fit

    @property
    def trace(self) -> Trace[Model] | None:
        """The draws that led to the first fit."""
        return self.fits[0].trace if self.fits else None

    def labels(self) -> Array:
        """Per point, the number of the model that it supports, from 1, or 0 for none."""
        labels = np.zeros(len(self.points.xy), np.uint8)
        for number, fit in enumerate(self.fits, 1):
            labels += fit.inliers * np.uint8(number)
        return labels

    def exports(self) -> tuple[Export, ...]:
        label = tr("Points with their inlier flags")
        return (Export("points", label, (".csv",), self._write_points),) if self.fits else ()

    def _write_points(self, path: Path) -> None:
        xy, labels = self.points.xy, self.labels()
        residuals = self.fits[0].model.distances(xy)
        for number, fit in enumerate(self.fits[1:], 2):
            residuals[labels == number] = fit.model.distances(xy[labels == number])
        names = unique_names([*self.axis_names, "inlier", "model", "residual"])
        columns = [*xy.T, np.minimum(labels, 1), labels, residuals]
        write_table(path, dict(zip(names, columns, strict=True)))


def digits_needed(bounds: Floats) -> int:
    """Significant digits that place a model well within `bounds`, however far off they lie."""
    with np.errstate(divide="ignore"):
        remoteness = (np.abs(bounds).max(axis=0) / np.ptp(bounds, axis=0)).max()
    return 4 + int(math.log10(max(remoteness, 1))) if remoteness < 1e11 else 15


def equation(model: Model, digits: int) -> str:
    def plus(value: float) -> str:
        return f"{'−' if value < 0 else '+'} {abs(value):.{digits}g}"

    if isinstance(model, Circle):
        x, y = model.center
        return f"(x {plus(-x)})² + (y {plus(-y)})² = {model.radius:.5g}²"
    if math.isinf(model.slope):
        return f"x = {-model.offset:z.{digits}g}".replace(" -", " −")
    return f"y = {model.slope:.{digits}g}x {plus(model.intercept)}".replace(" -", " −")
