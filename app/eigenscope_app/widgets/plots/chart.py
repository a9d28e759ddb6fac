"""Curves with their spread."""

import numpy as np
import pyqtgraph as pg

from eigenscope.workflow.result import Chart
from eigenscope_app.theme import theme
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.plot import Plot, brush


class ChartPlot(Plot):
    chart: Chart | None = None

    def set_chart(self, chart: Chart) -> None:
        if chart is self.chart:
            return
        self.chart = chart
        self.box.clear()
        self.set_title(chart.title)
        self.set_labels(chart.x_label, chart.y_label)
        self.item.getAxis("bottom").setLogMode(chart.log_x)
        swatches = []
        for index, series in enumerate(chart.series):
            color, dash = theme().category(index), series.style == "dash"
            x, y = np.asarray(series.x, float), np.asarray(series.y, float)
            x = np.log10(np.where(x > 0, x, np.nan)) if chart.log_x else x
            known = np.isfinite(x) & np.isfinite(y)
            if series.spread is not None and known.sum() > 1:
                spread = np.nan_to_num(np.asarray(series.spread, float)[known])
                edges = [pg.PlotCurveItem(x[known], y[known] + s * spread) for s in (-1, 1)]
                self.add(pg.FillBetweenItem(*edges, brush=brush(color, 0.18)), z=-1)
            self.add_curve(color, 2, dash).setData(x, y, connect="finite")
            if series.style == "marked":
                self.add_points(color, 7).setData(x[known], y[known])
            swatches.append(Swatch(series.label, color, "dash" if dash else "line"))
        self.set_legend([swatch for swatch in swatches if swatch.label])
