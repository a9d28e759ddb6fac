"""The rows on their first two components."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from eigenscope.arrays import Floats
from eigenscope.labs.pca.data import Data
from eigenscope.labs.pca.result import PcaResult
from eigenscope.text import tr
from eigenscope.workflow.inputs.point_edits import Points
from eigenscope_app.theme import theme
from eigenscope_app.views.pca.marks import arrows, axis_title, group_swatches, neuron_weights
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.learning import neuron_colors, neuron_label
from eigenscope_app.widgets.plots.plot import brush
from eigenscope_app.widgets.plots.point_plot import PointPlot

_MOST_ARROWS = 14
_MOST_NAMES = 60
_LONGEST_NAME = 22


class ScorePlot(PointPlot):
    def __init__(self, host: Host) -> None:
        super().__init__(host, editable=False)

    def set_scores(self, data: Data, plane: Points, shares: Floats) -> None:
        if plane is not self.points:
            colors = [swatch.color for swatch in group_swatches(data)]
            self.set_points(plane, colors, lambda: data.groups.index)
        self.set_labels(axis_title(shares, 0), axis_title(shares, 1))


class Biplot(ScorePlot):
    """Scores, with an arrow for each of the columns that weigh most, or for each neuron."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.loadings = self.add_curve(theme().muted, 1, z=1, framed=False)
        self.neurons = [self.add_curve(color, 3, z=2, framed=False) for color in neuron_colors()]
        self.names = self.add(Names(), 3, framed=False)

    def draw(self, result: PcaResult, frame: int) -> None:
        data, model = result.data, result.model
        self.set_scores(data, result.plane, model.shares)
        swatches = group_swatches(data)
        axes = np.pad(model.axes[:2], [(0, 2 - len(model.axes[:2])), (0, 0)])
        reach = 0.75 * np.abs(result.plane.bounds).min(axis=0)
        tips, names = np.empty((0, 2)), []
        if model.kernel is None and model.training is None:
            heaviest = np.argsort(-np.hypot(*axes))[:_MOST_ARROWS]
            tips = axes.T[heaviest] / np.abs(axes).max()
            names = [data.names[index] for index in heaviest]
            swatches.append(Swatch(tr("Loadings"), theme().muted, "line"))
        self.loadings.setData(*arrows(np.zeros(2), tips, reach))
        labels = [(tip * reach, name, True) for tip, name in zip(tips, names, strict=True)]
        if data.labels is not None and not data.groups.names and len(data.labels) <= _MOST_NAMES:
            labels += [
                (xy, str(n), False) for xy, n in zip(result.plane.xy, data.labels, strict=True)
            ]
        self.names.set_labels(labels)

        weights = neuron_weights(result, frame) @ axes.T
        for index, (curve, color) in enumerate(zip(self.neurons, neuron_colors(), strict=True)):
            curve.setData(*arrows(np.zeros(2), weights[index : index + 1], reach))
            if index < len(weights):
                swatches.append(Swatch(neuron_label(index), color, "line"))
        self.set_legend([swatch for swatch in swatches if swatch.label])


class Names(pg.GraphicsObject):
    """Plain text beside places, on the side away from the origin. What would overlap is skipped."""

    def __init__(self) -> None:
        super().__init__()
        self.labels: list[tuple[Floats, str, bool]] = []

    def set_labels(self, labels: list[tuple[Floats, str, bool]]) -> None:
        """Each is a place, its text, and whether it stands out. Earlier ones go first."""
        self.labels = [label for label in labels if np.isfinite(label[0]).all()]
        self.update()

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: object) -> None:
        to_screen = self.sceneTransform()
        painter.setTransform(to_screen.inverted()[0], combine=True)
        room = to_screen.mapRect(self.boundingRect())
        taken: list[QRectF] = []
        for (x, y), text, strong in self.labels:
            text = text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"
            box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-2, 1, 2, -1)
            shift = QPointF(np.sign(x) * (box.width() / 2 + 2), -np.sign(y) * box.height() / 2)
            box.moveCenter(to_screen.map(QPointF(x, y)) + shift)
            if room.contains(to_screen.map(QPointF(x, y))):
                box.moveLeft(max(room.left(), min(box.left(), room.right() - box.width())))
            if not any(box.intersects(other) for other in taken):
                taken.append(box)
                if strong:
                    painter.fillRect(box, brush(theme().canvas, 0.65))
                painter.setPen(QColor(theme().text if strong else theme().muted))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
