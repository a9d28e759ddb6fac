"""Beside the cloud: the histogram with its range, and the slice laid flat."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.labs.scan.result import ScanResult
from eigenscope.text import tr
from eigenscope_app.scene import Coloring, Scalars
from eigenscope_app.scene.coloring import channels
from eigenscope_app.theme import theme
from eigenscope_app.views.cloud_view import field_title
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.plots.histogram import Bars, Marker
from eigenscope_app.widgets.plots.plot import Plot

_MOST_DOTS = 30_000


class RangeHistogram(Plot):
    def __init__(self, host: Host) -> None:
        super().__init__(zoom=False)
        self._host = host
        self._result: ScanResult | None = None
        self.item.hideAxis("left")
        self.item.setContentsMargins(14, 2, 14, 2)
        self.canvas.setToolTip(tr("Drag the two lines to show only the points between them"))
        self.bars = self.add(Bars(theme().inlier))
        self.ends = [
            self.add(Marker(host, lambda value, end=end: self._move(end, value)), 2, framed=False)  # type: ignore[misc]
            for end in ("low", "high")
        ]

    def draw(self, result: ScanResult, coloring: Coloring) -> None:
        self._result, found = result, result.histogram
        edges, middles = found.edges, (found.edges[1:] + found.edges[:-1]) / 2
        low, high = (
            edges[at] if end is None else end
            for at, end in zip((0, -1), result.limits, strict=True)
        )
        colors = np.tile(channels(theme().inlier), (len(middles), 1))
        if isinstance(coloring, Scalars) and result.color == found.field:
            colors = coloring.scale.rgb(middles)
        colors[(middles < low) | (middles > high)] = channels(theme().border)
        # The root keeps a few walls in sight beside a great deal of ground.
        self.bars.set_bins(edges, np.sqrt(found.counts), colors)
        for marker, value in zip(self.ends, (low, high), strict=True):
            marker.show_value(float(np.clip(value, edges[0], edges[-1])))
        unit, title = result.units["low"], field_title(found.field)
        self.set_labels(f"{title} ({unit})" if unit else title, "")
        self.box.setXRange(edges[0], edges[-1], padding=0.015)
        self.rise_to(float(np.sqrt(found.counts.max())) or 1.0)

    def _move(self, end: str, value: float) -> None:
        """A line that is dragged off its end of the histogram sets no limit."""
        if self._result is not None:
            found = self._result.histogram
            first, last = found.edges[[0, -1]]
            off = value <= first if end == "low" else value >= last
            value = round(
                float(np.clip(value, first, last)), 3 - int(np.floor(np.log10(last - first)))
            )
            self._host.set_params(filter=found.field, **{end: None if off else value})


class SliceSheet(Plot):
    def __init__(self) -> None:
        super().__init__(equal=True)
        self.dots = self.add_points(theme().inlier, size=2.5, alpha=1)
        self._frame = self.add(pg.PlotCurveItem(pen=pg.mkPen(style=Qt.PenStyle.NoPen)))
        self._framed: object = None

    def draw(self, result: ScanResult) -> None:
        if (cut := result.slice) is None:
            return
        rows = result.sliced[detail_order(len(result.sliced), _MOST_DOTS)]
        self.dots.setData(*cut.flat(result.cloud.points[rows]).T)
        names = (tr("Offset") if name == "offset" else name for name in cut.names)
        self.set_labels(*(f"{name} ({result.unit})" if result.unit else name for name in names))
        self.set_title(tr("Slice: {count:,} points", count=len(result.sliced)))
        # On the whole cloud, so that the sheet holds still while the slice moves through it.
        if (bounds := cut.bounds[:, :2].T.tolist()) != self._framed:
            self._framed = bounds
            self._frame.setData(*bounds)
            self.box.enableAutoRange()
