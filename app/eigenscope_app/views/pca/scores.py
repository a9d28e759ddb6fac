"""The rows on any two components."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter

from eigenscope.arrays import Floats
from eigenscope.labs.pca.result import PcaResult
from eigenscope.subspace.table_pca import component_name
from eigenscope.text import tr
from eigenscope.workflow.inputs.point_edits import Points
from eigenscope_app.theme import theme
from eigenscope_app.views.pca.hover import RowPlot
from eigenscope_app.views.pca.marks import (
    arrows,
    axis_title,
    group_swatches,
    neuron_weights,
    row_classes,
)
from eigenscope_app.widgets.controls.toolstrip import ToolStrip, set_options
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.learning import neuron_colors, neuron_label
from eigenscope_app.widgets.plots.plot import brush
from eigenscope_app.widgets.plots.point_plot import MOST_DOTS

_MOST_OFFERED = 100  # components
_MOST_ARROWS = 14
_MOST_NAMES = 60
_LONGEST_NAME = 22


class ScorePlot(RowPlot):
    """Rows with missing cells are rings."""

    def __init__(self, host: Host) -> None:
        super().__init__(host, editable=False)
        self._plane: Points | None = None

    def set_scores(
        self,
        result: PcaResult,
        plane: Points,
        shares: Floats,
        pair: tuple[int, int] = (0, 1),
        bounds: Floats | None = None,
    ) -> None:
        if plane is not self._plane:
            self._plane = plane
            colors = [swatch.color for swatch in group_swatches(result.data)]
            count = len(colors)
            self.hollow = range(count, 2 * count)
            self.set_points(
                plane if bounds is None else replace(plane, bounds=bounds),
                colors * (2 if result.model.pca.cells_filled else 1),
                lambda: row_classes(result, count),
            )
        self.name_rows(result)
        self.set_labels(*(axis_title(shares, index) for index in pair))


class Biplot(ScorePlot):
    """Scores, with an arrow for each of the columns that weigh most, or for each neuron.

    The axes are equal, so that distances and angles mean what they seem to.
    """

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.set_equal(True)
        self.loadings = self.add_curve(theme().muted, 1, z=1, framed=False)
        self.neurons = [self.add_curve(color, 3, z=2, framed=False) for color in neuron_colors()]
        self.names = self.add(Names(), 3, framed=False)
        self.choices = ToolStrip()
        self._menus = [
            self.choices.add_menu(name, label, {}, lambda _: self._choose())
            for name, label in (("across", tr("Across")), ("up", tr("Up")))
        ]
        self.choices.add_stretch()
        self._asked: tuple[PcaResult, int] | None = None
        self._other: tuple[object, tuple[int, int], Points] | None = None  # beyond PC1 and PC2

    def draw(self, result: PcaResult, frame: int) -> None:
        self._asked = result, frame
        count = min(len(result.model.variances), _MOST_OFFERED)
        offered = [component_name(index) for index in range(max(count, 2))]
        for usual, menu in enumerate(self._menus):
            kept = menu.currentData() in offered
            set_options(menu, dict(zip(offered, offered, strict=True)))
            if not kept:
                with QSignalBlocker(menu):
                    menu.setCurrentIndex(usual)
        self._choose()

    def _choose(self) -> None:
        if self._asked is None:
            return
        result, frame = self._asked
        pair = self._menus[0].currentIndex(), self._menus[1].currentIndex()
        if pair == (0, 1):
            self._show(result, frame, result.plane, pair)
        elif self._other and self._other[0] is result.model and self._other[1] == pair:
            self._show(result, frame, self._other[2], pair)
        else:

            def keep(plane: Points) -> None:
                self._other = result.model, pair, plane
                self._choose()

            self._host.compute("scores", lambda: result.plane_of(*pair), keep)

    def _show(self, result: PcaResult, frame: int, plane: Points, pair: tuple[int, int]) -> None:
        data, model = result.data, result.model
        swatches = group_swatches(data)
        if model.pca.cells_filled:
            label = tr("Rows with missing cells")
            if len(plane.xy) > MOST_DOTS:
                label = tr("Rows with missing cells, faded where dense")
            swatches.append(Swatch(label, theme().muted, "ring"))
        axes = np.array(
            [model.axes[at] if at < len(model.axes) else 0 * model.axes[0] for at in pair]
        )
        reach = 0.75 * np.abs(plane.bounds).min(axis=0).max()
        tips, names = np.empty((0, 2)), []
        if model.kernel is None and model.training is None:
            heaviest = np.argsort(-np.hypot(*axes))[:_MOST_ARROWS]
            heaviest = heaviest[~model.pca.constant[heaviest]]
            tips = axes.T[heaviest] / (np.hypot(*axes).max() or 1.0)
            names = [data.names[index] for index in heaviest]
            swatches.append(Swatch(tr("Loadings"), theme().muted, "line"))
        framed = np.vstack([plane.bounds, tips * reach])
        bounds = np.array([framed.min(axis=0), framed.max(axis=0)])
        self.set_scores(result, plane, model.shares, pair, bounds)
        self.loadings.setData(*arrows(np.zeros(2), tips, reach))
        labels = [(tip * reach, name, True) for tip, name in zip(tips, names, strict=True)]
        if data.labels is not None and not data.groups.names and len(data.labels) <= _MOST_NAMES:
            labels += [(xy, str(n), False) for xy, n in zip(plane.xy, data.labels, strict=True)]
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
