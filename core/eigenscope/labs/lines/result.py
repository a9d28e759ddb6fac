"""What the lines lab hands to its view."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.consensus.fit import Fit, Trace
from eigenscope.consensus.models.circle import Circle
from eigenscope.consensus.models.line import Line
from eigenscope.files.reading import unique_names
from eigenscope.files.tables.table import write_table
from eigenscope.labs.lines.axes import Axes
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
    error: float | None  # against the true model if there is one; else RMS on RANSAC's inliers
    spread: float | None  # the standard deviation of the differences from the true model
    seconds: float


@dataclass(frozen=True, kw_only=True, eq=False)
class LinesResult(Result):
    points: Points
    axes: Axes
    residuals: str  # "vertical" or "perpendicular"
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

    def misses(self, model: Model, xy: Floats) -> Floats:
        """Signed residuals, of the kind that this result uses."""
        return (
            model.residuals(xy, self.residuals) if isinstance(model, Line) else model.distances(xy)
        )

    def equation(self, model: Model) -> str:
        """Over dates, x counts from the first day, since no one knows a value for 1970."""
        bounds = self.points.bounds
        if self.axes.times[0] != "date" or not isinstance(model, Line) or math.isinf(model.slope):
            return _equation(model, digits_needed(bounds))
        start = np.array([math.floor(bounds[0, 0]), 0])
        shifted = Line(model.normal, float(model.distances(start)))
        day = np.datetime64(int(start[0]), "D")
        formula = _equation(shifted, digits_needed(bounds - start))
        return formula.replace("x", f" (x − {day})")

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
        residuals = self.misses(self.fits[0].model, xy)
        for number, fit in enumerate(self.fits[1:], 2):
            residuals[labels == number] = self.misses(fit.model, xy[labels == number])
        names = unique_names([*self.axes.names, "inlier", "model", "residual"])
        columns = [*map(_written, xy.T, self.axes.times), np.minimum(labels, 1), labels, residuals]
        write_table(path, dict(zip(names, columns, strict=True)))


def _written(values: Floats, time: str) -> Array:
    """Dates go out as dates again."""
    if time != "date":
        return values
    moments = np.datetime64(0, "ms") + np.rint(values * 864e5).astype("m8[ms]")
    unit: Any = (
        "D"
        if not np.any(values % 1 > 0)
        else "ms"
        if np.any(moments > moments.astype("M8[s]"))
        else "s"
    )
    return np.where(np.isnan(values), "", np.datetime_as_string(moments, unit))


def digits_needed(bounds: Floats) -> int:
    """Significant digits that place a model well within `bounds`, however far off they lie."""
    with np.errstate(divide="ignore"):
        remoteness = (np.abs(bounds).max(axis=0) / np.ptp(bounds, axis=0)).max()
    return 4 + int(math.log10(max(remoteness, 1))) if remoteness < 1e11 else 15


def _equation(model: Model, digits: int) -> str:
    def plus(value: float) -> str:
        return f"{'−' if value < 0 else '+'} {abs(value):.{digits}g}"

    if isinstance(model, Circle):
        x, y = model.center
        return f"(x {plus(-x)})² + (y {plus(-y)})² = {model.radius:.5g}²"
    if math.isinf(model.slope):
        return f"x = {-model.offset:z.{digits}g}".replace(" -", " −")
    return f"y = {model.slope:.{digits}g}x {plus(model.intercept)}".replace(" -", " −")
