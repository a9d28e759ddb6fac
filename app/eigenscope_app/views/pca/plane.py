"""Two columns as points, with the axes, the projections and the residuals drawn over them."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from eigenscope.arrays import Floats
from eigenscope.labs.pca.models import Model, first_score_field
from eigenscope.labs.pca.result import PcaResult
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.views.pca.hover import RowPlot
from eigenscope_app.views.pca.marks import arrows, group_swatches, neuron_weights, segments
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import ColorBar, Swatch
from eigenscope_app.widgets.plots.learning import neuron_colors, neuron_label
from eigenscope_app.widgets.plots.plot import brush, pen

_MOST_RESIDUALS = 300
_DEVIATIONS = 2  # the length of an axis


class PlanePlot(RowPlot):
    def __init__(self, host: Host) -> None:
        super().__init__(host, editable=True)
        self.host = host
        colors = theme()
        self.field = self.add(pg.ImageItem(opacity=0.45), -3, framed=False)
        self.residuals = self.add_curve(colors.neutral, 1, z=-2, framed=False)
        self.line = self.add(pg.InfiniteLine(pen=pen(colors.muted, 1)), -1, framed=False)
        self.feet = self.add_points(colors.rival, 4.5, z=1)
        self.axes = self.add_curve(colors.model, 2.5, z=2, framed=False)
        self.neurons = [self.add_curve(color, 3, z=3, framed=False) for color in neuron_colors()]
        self.handle = pg.TargetItem(
            size=14 * colors.scale,
            symbol="o",
            pen=pen(colors.text, 1),
            brush=brush(colors.highlight),
            hoverPen=pen(colors.text, 2),
            hoverBrush=brush(colors.highlight),
        )
        self.add(self.handle, 4, framed=False).setCursor(Qt.CursorShape.OpenHandCursor)
        self.handle.sigPositionChanged.connect(self._turn)
        self.handle.sigPositionChangeFinished.connect(lambda: host.end_drag())
        self.bar = ColorBar()
        self.column.addWidget(self.bar)
        self._model: Model | None = None
        self.box.sigRangeChanged.connect(lambda: self._ask_field())

    def draw(self, result: PcaResult, frame: int) -> None:
        data, model, pca = result.data, result.model, result.model.pca
        if data.points is None:
            return
        groups = group_swatches(data)
        self.name_rows(result)
        if model is not self._model:
            self._model = model
            self.set_labels(*data.names)
            self.set_equal(bool((pca.scale == 1).all()))
            self.set_points(data.points, [s.color for s in groups], lambda: data.groups.index)
            self._ask_field()
        linear = model.kernel is None
        for item in self.residuals, self.line, self.feet:
            item.setVisible(linear)
        self.field.setVisible(not linear)
        self.canvas.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not linear)
        self.bar.setVisible(not linear)
        self.handle.setVisible(linear and model.training is None)

        lengths = _DEVIATIONS * np.sqrt(pca.variances)
        self.axes.setData(*arrows(pca.mean, pca.components * lengths[:, None], pca.scale))
        swatches = [*groups, Swatch(tr("Exact axes (2σ)"), theme().model, "line")]
        weights = neuron_weights(result, frame)
        for index, (curve, color) in enumerate(zip(self.neurons, neuron_colors(), strict=True)):
            reach = weights[index : index + 1] * lengths[0] / (1 + index)
            curve.setData(*arrows(pca.mean, reach, pca.scale))
            if len(reach):
                swatches.append(Swatch(neuron_label(index), color, "line"))
        if linear:
            self._project(result, weights[0] if len(weights) else _direction(result))
            swatches.append(Swatch(tr("Projections"), theme().rival))
            swatches.append(Swatch(tr("Residuals"), theme().neutral, "line"))
        if self.handle.isVisible():
            swatches.append(Swatch(tr("Drag to turn the line"), theme().highlight))
        self.set_legend([swatch for swatch in swatches if swatch.label])

    def _project(self, result: PcaResult, direction: Floats) -> None:
        pca, xy = result.model.pca, result.data.values
        shown = xy[:: 1 + len(xy) // _MOST_RESIDUALS]
        shown = shown[~np.isnan(shown).any(axis=1)]
        unit = direction / (np.linalg.norm(direction) or 1.0)
        step = unit * pca.scale
        feet = pca.mean + np.outer(pca.centre(shown) @ unit, step)
        self.feet.setData(*feet.T)
        self.residuals.setData(*segments(shown, feet))
        self.line.setPos(QPointF(*pca.mean))
        self.line.setAngle(math.degrees(math.atan2(step[1], step[0])))
        if self.points is not None and not self.handle.moving:
            # On the ellipse that the frame holds, so that the handle is always in sight.
            reach = 1 / np.linalg.norm(step / np.ptp(self.points.bounds, axis=0))
            self.handle.setPos(*(pca.mean + 0.45 * reach * step))

    def _turn(self, handle: Any) -> None:
        if handle.moving and self._model is not None:
            x, y = self._model.pca.centre([[handle.pos().x(), handle.pos().y()]])[0]
            self.host.begin_drag()
            self.host.set_params(angle=round(math.degrees(math.atan2(y, x)) % 180, 1))

    def _ask_field(self) -> None:
        model, corners = self._model, np.transpose(self.box.viewRange())
        if model is None or model.kernel is None:
            return

        def show(field: Floats) -> None:
            scale = ColorScale.fit(field, True, tr("First kernel score"), tail=0)
            self.bar.set_scale(scale)
            self.field.setImage(scale.rgb(field), autoLevels=False, levels=None)
            self.field.setRect(QRectF(*corners[0], *(corners[1] - corners[0])))

        self.host.compute("field", lambda: first_score_field(model, corners), show)


def _direction(result: PcaResult) -> Floats:
    if result.angle is None:
        return result.model.axes[0]
    return np.array([math.cos(math.radians(result.angle)), math.sin(math.radians(result.angle))])
