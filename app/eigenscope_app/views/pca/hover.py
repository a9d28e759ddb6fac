"""A scatter plot of a table's rows that names the one under the pointer."""

from typing import Any

import numpy as np
import pyqtgraph as pg

from eigenscope.labs.pca.result import PcaResult
from eigenscope_app.theme import theme
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.plots.plot import brush, pen
from eigenscope_app.widgets.plots.point_plot import PointPlot

_REACH = 8  # pixels


class RowPlot(PointPlot):
    """Its points are the rows of the result last given to `name_rows`."""

    def __init__(self, host: Host, editable: bool) -> None:
        super().__init__(host, editable)
        colors = theme()
        self.tip = pg.TextItem(
            color=colors.text, fill=brush(colors.canvas, 0.95), border=pen(colors.border, 1)
        )
        self.tip.textItem.setFont(self.font())
        self.add(self.tip, 10, framed=False).hide()
        self._halo = self.add_points(colors.text, 18, alpha=0.25, z=-1)
        self._named: PcaResult | None = None
        self.box.hoverEvent = self._hover

    def name_rows(self, result: PcaResult) -> None:
        self._named = result
        self._hide_tip()

    def _hover(self, event: Any) -> None:
        if event.isExit() or event.buttons() or self._named is None or self.points is None:
            self._hide_tip()
            return
        rows = self._near(self._place(event.scenePos()), _REACH)
        if not len(rows) or len(self.points.xy) != len(self._named.scores):
            self._hide_tip()
            return
        place = self.points.xy[rows[0]]
        right, high = place > np.mean(self.box.viewRange(), axis=1)
        self.tip.setVisible(True)  # first: pyqtgraph lays out no hidden text
        self.tip.setText(self._named.describe_row(int(rows[0])))
        self.tip.setAnchor((1.08 if right else -0.08, -0.15 if high else 1.15))  # inwards
        self.tip.setPos(*place)
        self._halo.setData(*place[:, None])

    def _hide_tip(self) -> None:
        self.tip.hide()
        self._halo.clear()
