"""A large picture beside the scree plot and one more plot, which depends on the method."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from eigenscope.arrays import Floats
from eigenscope.labs.pca.models import variance_along
from eigenscope.labs.pca.result import PcaResult
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.views.pca.plane import PlanePlot
from eigenscope_app.views.pca.scores import Biplot, ScorePlot
from eigenscope_app.widgets.boxes import hbox, vbox
from eigenscope_app.widgets.controls.timeline import Timeline
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.plots.histogram import Marker
from eigenscope_app.widgets.plots.learning import angle_plot, moment
from eigenscope_app.widgets.plots.plot import Plot
from eigenscope_app.widgets.plots.scree import ScreePlot


class TurnPlot(Plot):
    def __init__(self, host: Host) -> None:
        super().__init__(tr("Variance along a line"), tr("Degrees"), tr("Variance"), zoom=False)
        self.curve = self.add_curve(theme().rival, 2)
        self.marker = self.add(Marker(host, lambda x: host.set_params(angle=round(x, 1))), 1, False)
        self.marker.setBounds((0, 180))
        self.item.getAxis("bottom").setTicks([[(x, str(x)) for x in range(0, 181, 45)]])

    def draw(self, result: PcaResult) -> None:
        degrees, pca = np.linspace(0, 180, 91), result.model.pca
        self.curve.setData(degrees, variance_along(pca, degrees))
        self.box.setRange(xRange=(0, 180), yRange=(0, pca.total_variance or 1), padding=0.08)
        self.marker.show_value(result.chosen["angle"] if result.angle is None else result.angle)


class ErrorPlot(Plot):
    def __init__(self) -> None:
        super().__init__(tr("Reconstruction error"), tr("Components"), tr("RMS error"), zoom=False)
        self.curve = self.add_curve(theme().outlier, 2)
        self.now = self.add_points(theme().outlier, 10, z=1)

    def draw(self, errors: Floats, kept: int) -> None:
        self.curve.setData(np.arange(len(errors)), errors)
        self.now.setData([kept], [errors[kept]])
        each = [[(count, str(count)) for count in range(len(errors))]]
        self.item.getAxis("bottom").setTicks(each if len(errors) <= 7 else None)


class Page(QWidget):
    def __init__(self, host: Host, picture: PlanePlot | Biplot) -> None:
        super().__init__()
        self.host, self.picture = host, picture
        self.scree = ScreePlot(host, tr("Scree"))
        self.timeline = Timeline()
        self.timeline.moved.connect(self._show_frame)
        self.aside: Any = None
        self._asides: dict[str, Any] = {}
        self._side = vbox(None, (self.scree, 1), spacing=None)
        self.scree.setMinimumWidth(200)
        row = hbox(None, (picture, 7), (self._side, 3), spacing=None)
        column = vbox(self)
        # Beside the scree plot, its words would be cut short.
        column.addWidget(picture.tools if isinstance(picture, PlanePlot) else picture.choices)
        column.addLayout(row, 1)
        column.addWidget(self.timeline)

    def draw(self, result: PcaResult) -> None:
        self._result, model = result, result.model
        on_points = isinstance(self.picture, PlanePlot)
        if on_points and result.data.points is None:
            return
        self.timeline.setVisible(model.training is not None)
        if model.training is not None:
            self.timeline.set_count(len(model.training.steps))
            self._aside("angles", angle_plot).set_neurons(model.training, model.angles)
        elif model.errors is None:
            self._compare(result, on_points)
        elif on_points:
            self._aside("turn", lambda: TurnPlot(self.host)).draw(result)
        else:
            self._aside("error", ErrorPlot).draw(model.errors, result.kept)
        self.scree.set_shares(model.shares if model.kernel else model.pca.explained, result.kept)
        self._show_frame(self.timeline.position)

    def _compare(self, result: PcaResult, on_points: bool) -> None:
        """The kernel's scores beside the points, or the linear scores beside the kernel's."""
        plot, model = self._aside("scores", lambda: ScorePlot(self.host)), result.model
        if on_points:
            plot.set_title(tr("Kernel scores"))
            plot.set_scores(result, result.plane, model.shares)
        else:
            plot.set_title(tr("Linear scores"))
            plot.set_scores(result, result.linear_plane, model.pca.explained)

    def _aside(self, key: str, make: Callable[[], Plot]) -> Any:
        if key not in self._asides:
            self._asides[key] = make()
            self._side.addWidget(self._asides[key], 1)
        self.aside = self._asides[key]
        for plot in self._asides.values():
            plot.setVisible(plot is self.aside)
        return self.aside

    def _show_frame(self, frame: int) -> None:
        self.picture.draw(self._result, frame)
        if training := self._result.model.training:
            self.timeline.set_caption(moment(training, frame))
            self.aside.now.setValue(frame)
