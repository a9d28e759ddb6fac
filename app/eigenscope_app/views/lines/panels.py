"""The small plots and the table that go with the picture."""

import math
from itertools import zip_longest
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QLabel, QWidget

from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.models.line import Line
from eigenscope.labs.lines.result import LinesResult
from eigenscope.labs.lines.summary import error_title
from eigenscope.text import tr
from eigenscope.workflow.result import format_value
from eigenscope_app.theme import theme
from eigenscope_app.views.lines.picture import method_color
from eigenscope_app.widgets.controls.timeline import Timeline
from eigenscope_app.widgets.controls.toolstrip import plain_label
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import Legend, Swatch
from eigenscope_app.widgets.plots.draws import BestSoFar, DrawPlot, draw_keys
from eigenscope_app.widgets.plots.histogram import Bars, Marker
from eigenscope_app.widgets.plots.plot import Plot


class Pair(QWidget):
    """Two plots, along the longer side."""

    def __init__(self, *plots: Any) -> None:
        super().__init__()
        self.plots = plots
        self._box = QBoxLayout(QBoxLayout.Direction.TopToBottom, self)
        self._box.setContentsMargins(0, 0, 0, 0)
        for plot in plots:
            self._box.addWidget(plot, 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways = QBoxLayout.Direction
        self._box.setDirection(ways.LeftToRight if _is_wide(self) else ways.TopToBottom)

    def draw(self, result: LinesResult) -> None:
        for plot in self.plots:
            plot.draw(result)


class Residuals(Plot):
    """Distances from the model, with the threshold to drag."""

    def __init__(self, host: Host) -> None:
        super().__init__(x=tr("Distance from the model"), y=tr("Points"), zoom=False)
        colors = theme()
        self.bars = self.add(Bars(colors.inlier))
        self.marker = self.add(Marker(host, lambda at: host.set_params(threshold=at)), 1, False)
        self.marker.sigPositionChangeFinished.connect(self._frame)
        self._rgb = np.array([QColor(c).getRgb()[:3] for c in (colors.outlier, colors.inlier)])  # type: ignore[index]

    def draw(self, result: LinesResult) -> None:
        threshold = result.fits[0].threshold if result.fits else math.inf
        edges, counts = result.histogram or (np.arange(2.0), np.zeros(1))
        self.bars.set_bins(edges, counts, self._rgb[(edges[1:] <= threshold * 1.001).astype(int)])
        self.marker.setVisible(threshold < math.inf)
        self.set_legend(
            [Swatch(tr("Threshold: drag it"), theme().text, "line")] * (threshold < math.inf)
        )
        self.rise_to(max(counts.max(), 1))
        if not self.marker.moving:  # or the axis would slide away under the pointer
            self._frame()
            if threshold < math.inf:
                self.marker.show_value(threshold)

    def _frame(self) -> None:
        reach = self.bars.edges[-1]
        self.box.setXRange(0, reach, padding=0)
        self.marker.setBounds((reach / 1000, reach))


class Scores(BestSoFar):
    def draw(self, result: LinesResult) -> None:
        self.set_trace(result.trace)


class DrawSpace(DrawPlot):
    """Draws as points: a line's angle and offset, or a circle's centre. Good ones cluster."""

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline)
        self.final = self.add_points(theme().model, 13, "x", z=2)
        self.set_legend([*draw_keys(), Swatch(tr("Final fit"), theme().model, "cross")])

    def draw(self, result: LinesResult) -> None:
        self.setHidden(result.trace is None)
        if (trace := result.trace) is None:
            return
        model, frame, bounds = result.fits[0].model, trace.frame, result.points.bounds
        if not isinstance(model, Line):
            self.set_labels(tr("Centre x"), tr("Centre y"))
            self.scatter(trace, lambda at: (trace.vectors[at, :2] * frame.scale + frame.origin).T)
            self.final.setData(*model.center[:, None])
            self.box.setRange(xRange=bounds[:, 0], yRange=bounds[:, 1], padding=0.1)
            return
        if result.residuals == "vertical":
            self._draw_slopes(result, model)
            return
        angle = math.degrees(math.atan2(model.direction[1], model.direction[0]))

        def place(draws: Indices) -> Floats:
            """Angles are taken within 90° of the fit's, so that its cluster is never cut in two."""
            normals, offsets = trace.vectors[draws, :2], trace.vectors[draws, 2]
            side = np.where(normals @ model.normal < 0, -1, 1)
            turn = np.arcsin(np.clip(-side * (normals @ model.direction), -1, 1))
            return np.array([angle + np.degrees(turn), -side * offsets * frame.scale])

        self.set_labels(tr("Angle (°)"), tr("Offset"))
        self.scatter(trace, place)
        self.final.setData([angle], [-model.distances(frame.origin)])
        reach = math.hypot(*np.ptp(bounds, axis=0)) / 2
        self.box.setRange(xRange=(angle - 90, angle + 90), yRange=(-reach, reach), padding=0.02)

    def _draw_slopes(self, result: LinesResult, line: Line) -> None:
        """An angle means nothing between two units."""
        trace = result.trace
        assert trace is not None
        (x, y), scale, (across, up) = (
            trace.frame.origin,
            trace.frame.scale,
            np.ptp(result.points.bounds, axis=0),
        )

        def place(draws: Indices) -> Floats:
            a, b, c = trace.vectors[draws].T
            with np.errstate(all="ignore"):
                return np.array([-a / b * trace.frame.stretch, y - c * scale / b])

        self.set_labels(tr("Slope"), tr("y at the median x"))
        self.scatter(trace, place)
        self.final.setData([line.slope], [line.predict(x)])
        slopes = line.slope - 3 * up / across, line.slope + 3 * up / across
        self.box.setRange(xRange=slopes, yRange=(y - up, y + up), padding=0.02)


def _is_wide(widget: QWidget) -> bool:
    return widget.width() > widget.height()


class Methods(QWidget):
    """Every method's equation, error and time: a line each, or two lines where it is narrow."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(2, 0, 10, 4)
        self._grid.setHorizontalSpacing(8)
        self._grid.setVerticalSpacing(0)
        self._heads = self._cells("muted")
        self.rows = [(Legend(), self._cells("")) for _ in range(5)]
        self._arrange()

    def draw(self, result: LinesResult) -> None:
        for head, text in zip(self._heads[1:], (error_title(result), "ms"), strict=True):
            head.setText(text)
        for (key, cells), method_fit in zip_longest(self.rows, result.method_fits):
            swatches, texts = [], ["", "", ""]
            if method_fit is not None:
                swatches = [Swatch(method_fit.label, method_color(method_fit.method), "line")]
                error = format_value(method_fit.error, ".3g")
                texts = [method_fit.equation, error, f"{method_fit.seconds * 1e3:.2f}"]
            key.set_swatches(swatches)
            for cell, text in zip(cells, texts, strict=True):
                cell.setText(text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        wide, line = _is_wide(self), self.fontMetrics().height()
        for column in 1, 2:
            self._grid.addWidget(self._heads[column], 0, column + 1)
        for index, (key, (equation, error, time)) in enumerate(self.rows):
            row = 1 + 2 * index
            self._grid.addWidget(key, row, 0, 1, 1 if wide else 2)
            self._grid.addWidget(equation, *((row, 1, 1, 1) if wide else (row + 1, 0, 1, 4)))
            self._grid.addWidget(error, row, 2)
            self._grid.addWidget(time, row, 3)
            equation.setContentsMargins(*((0, 0, 0, 0) if wide else (2 * line, 0, 0, line)))
        self._grid.setColumnStretch(0, 2)
        self._grid.setColumnStretch(1, 3)
        self._grid.setRowStretch(1 + 2 * len(self.rows), 1)

    def _cells(self, role: str) -> list[QLabel]:
        equation, error, time = (
            plain_label(wrap=True),
            plain_label(role=role),
            plain_label(role=role),
        )
        equation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for cell in error, time:
            cell.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return [equation, error, time]
