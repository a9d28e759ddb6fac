"""A sweep as a curve with its spread, or as a heat map. A click picks a setting."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal

from eigenscope.text import tr
from eigenscope.workflow.params import Spec, specs
from eigenscope.workflow.result import Chart, Series, format_value
from eigenscope.workflow.sweep import Sweep
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.legend import ColorBar
from eigenscope_app.widgets.plots.chart import ChartPlot

_MOST_TICKS = {"bottom": 4, "left": 8}


class SweepPlot(ChartPlot):
    picked = Signal(object)  # parameter values by name

    def __init__(self) -> None:
        super().__init__(zoom=False)
        self._bar = ColorBar()
        self.column.addWidget(self._bar)
        self._bar.hide()
        self.places: dict[str, dict[float, Any]] = {}  # by parameter: place on the axis → value
        self.canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        self.canvas.setToolTip(tr("Click to apply that setting."))
        self.canvas.scene().sigMouseClicked.connect(self._pick)

    def show_sweep(self, sweep: Sweep, metric: str) -> None:
        axes = [specs(type(sweep.setup.params))[name] for name in sweep.axes]
        titles = [f"{spec.label} ({spec.unit})" if spec.unit else spec.label for spec in axes]
        mean, deviation = sweep.statistics(metric)
        column, seeds = sweep.metrics[metric], len(sweep.values[metric])
        values = sweep.axes[axes[0].name]
        to_scale = len(axes) == 1 and axes[0].kind in ("number", "integer")
        log = to_scale and axes[0].log
        x = np.array(values if to_scale else range(len(values)), float)
        if len(axes) == 1:
            label = tr("Mean ± standard deviation over {n} seeds", n=seeds) if seeds > 1 else ""
            series = Series(label, x.tolist(), mean.tolist(), deviation.tolist())
            self.set_chart(Chart("", titles[0], column.title, (series,), log))
        else:
            self.set_chart(Chart("", titles[0], titles[1], ()))
            scale = ColorScale.fit(mean, False, column.label, column.unit)
            image = self.add(pg.ImageItem(scale.rgb(mean.T), levels=(0, 255)))
            image.setRect(QRectF(-0.5, -0.5, *mean.shape))
            self._bar.set_scale(scale, missing=bool(np.isnan(mean).any()))
        self._bar.setVisible(len(axes) == 2)
        self.places = {}
        self.item.getAxis("left").setTicks(None)
        for side, spec in zip(("bottom", "left"), axes, strict=False):
            swept = sweep.axes[spec.name]
            places = (np.log10(x) if log else x) if to_scale else range(len(swept))
            self.places[spec.name] = dict(zip(places, swept, strict=True))
            self.item.getAxis(side).setTicks(None if to_scale else [_ticks(spec, swept, side)])

    def _pick(self, event: Any) -> None:
        point = self.box.mapSceneToView(event.scenePos())
        values = {
            name: places[min(places, key=lambda place: abs(place - at))]
            for (name, places), at in zip(self.places.items(), point.toTuple(), strict=False)
        }
        if values:
            self.picked.emit(values)


def _ticks(spec: Spec, values: tuple[Any, ...], side: str) -> list[tuple[int, str]]:
    if spec.choices:  # the short names, since every one must fit
        return list(enumerate(map(str, values)))
    labelled = list(enumerate(map(format_value, values)))
    return labelled[:: -(-len(values) // _MOST_TICKS[side])]
