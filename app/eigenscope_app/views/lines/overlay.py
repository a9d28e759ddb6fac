"""A line or circle with its band, drawn as far as the view reaches and no farther."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from eigenscope.arrays import Floats
from eigenscope.consensus.models.circle import Circle
from eigenscope.consensus.models.line import Line
from eigenscope.labs.lines.result import Model
from eigenscope_app.widgets.plots.plot import Plot, brush


class FitOverlay:
    def __init__(
        self, plot: Plot, color: str, width: float, dash: bool = False, z: int = 1
    ) -> None:
        self.model: Model | None = None
        self.threshold = 0.0
        self.curve = plot.add_curve(color, width, dash, z, framed=False)
        self._band = plot.add(QGraphicsPathItem(), -1, framed=False)
        self._band.setPen(pg.mkPen(None))
        self._band.setBrush(brush(color, 0.13))
        self._box = plot.box
        self._box.sigRangeChanged.connect(self._redraw)

    def show(self, model: Model | None, threshold: float = 0.0, residuals: str = "") -> None:
        if residuals == "vertical" and isinstance(model, Line):
            threshold *= float(model.normal[1])
        if (model, threshold) != (self.model, self.threshold):
            self.model, self.threshold = model, threshold
            self._redraw()

    def _redraw(self) -> None:
        self.curve.setVisible(self.model is not None)
        self._band.setVisible(self.model is not None and 0 < self.threshold < math.inf)
        if self.model is None:
            return
        view = np.array(self._box.viewRange())
        middle, size = view.mean(axis=1), np.ptp(view, axis=1)

        def path(offset: float) -> Floats:
            if isinstance(self.model, Line):
                return _line_path(self.model, offset, middle, size)
            assert self.model is not None
            return _circle_path(self.model, offset, middle, size)

        self.curve.setData(*path(0).T)
        if self._band.isVisible():
            outline = np.vstack([path(self.threshold), path(-self.threshold)[::-1]])
            shape: QPainterPath = pg.arrayToQPath(*outline.T)
            self._band.setPath(shape)


class ErrorBand:
    """Where the true line probably lies: two standard errors to either side of the fitted one."""

    def __init__(self, plot: Plot) -> None:
        self.line: Line | None = None
        self.area = plot.add(QGraphicsPathItem(), -0.5, framed=False)
        self.area.setPen(pg.mkPen(None))
        self._box = plot.box
        self._box.sigRangeChanged.connect(self._redraw)

    def show(self, model: Model | None, color: str = "black") -> bool:
        """Whether the model has such a band."""
        self.line = model if isinstance(model, Line) and math.isfinite(model.slope_error) else None
        self.area.setBrush(brush(color, 0.35))
        self._redraw()
        return self.line is not None

    def _redraw(self) -> None:
        self.area.setVisible(self.line is not None)
        if self.line is not None:
            across, (low, high) = self._box.viewRange()
            x = np.linspace(across[0], across[1], 200)
            y, error = self.line.predict(x), 2 * self.line.error_at(x)
            outline = np.append(y + error, (y - error)[::-1]).clip(2 * low - high, 2 * high - low)
            self.area.setPath(pg.arrayToQPath(np.append(x, x[::-1]), outline))


def _line_path(line: Line, offset: float, middle: Floats, size: Floats) -> Floats:
    """Worked out where the view is a unit square, so that axes of any ratio are alike."""
    normal = line.normal * size
    length = math.hypot(*normal)
    normal /= length
    foot = np.clip((offset - line.distances(middle)) / length, -1, 1) * normal
    return middle + (foot + np.outer([-1, 1], [normal[1], -normal[0]])) * size


def _circle_path(circle: Circle, offset: float, middle: Floats, size: Floats) -> Floats:
    """Only the arc that faces the view, so that a huge circle stays smooth."""
    toward = middle - circle.center
    distance, reach = math.hypot(*toward), math.hypot(*size)
    half = math.asin(reach / distance) if distance > reach else math.pi
    angles = math.atan2(toward[1], toward[0]) + np.linspace(-half, half, 121)
    radius = np.clip(circle.radius + offset, max(distance - reach, 0), distance + reach)
    return circle.center + radius * np.column_stack([np.cos(angles), np.sin(angles)])
