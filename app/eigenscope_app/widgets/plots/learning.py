"""Curves over a network's training, and the timeline's words for one moment of it."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg

from eigenscope.arrays import Array, Floats
from eigenscope.subspace.training import Training
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.plot import Plot, pen

_MOST_CURVES = 32


def moment(training: Training, frame: int) -> str:
    samples = tr("{count:,} samples", count=int(training.steps[frame]))
    if training.lateral is None:
        return samples
    return f"{neuron_label(int(training.learner[frame]))} · {samples}"


def neuron_label(index: int) -> str:
    return tr("Neuron {number}", number=index + 1)


def neuron_colors() -> tuple[str, str]:
    """Of the first two neurons; later ones are grey."""
    return theme().outlier, theme().highlight


class TrainingPlot(Plot):
    """Curves with one value for each frame, and a line at the frame on show."""

    def __init__(self, title: str, y: str, y_range: tuple[float, float] | None = None) -> None:
        super().__init__(title, y=y, zoom=False)
        self.curves: list[pg.PlotCurveItem] = []
        self.now = self.add(pg.InfiniteLine(pen=pen(theme().muted, 1)), 2, framed=False)
        self._y = y
        if y_range:
            self.box.setYRange(*y_range)

    def set_curves(self, training: Training, curves: Sequence[tuple[Floats, str]]) -> None:
        """Each curve is its values (frames,) or (frames, n), and a colour."""
        while len(self.curves) < len(curves):
            self.curves.append(self.add_curve(theme().text, z=-len(self.curves)))
        frames = np.append(np.arange(len(training.steps)), np.nan)
        for item in self.curves[len(curves) :]:
            item.setData([], [])
        for item, (values, color) in zip(self.curves, curves, strict=False):
            lines = np.pad(values.reshape(len(values), -1).T, [(0, 0), (0, 1)], mode="edge")
            item.setData(np.tile(frames, len(lines)), lines.ravel(), connect="finite")
            item.setPen(pen(color, 1))
        self.box.setXRange(0, max(1, len(training.steps) - 1), padding=0.02)
        # Frames are evenly spaced in the logarithm of time, and APEX gives each neuron as many.
        if training.lateral is None:
            marks = np.unique(np.searchsorted(training.steps, 100 ** np.arange(1, 5)))
            marks = marks[marks < len(training.steps)]
            ticks = [(mark, f"{float(f'{training.steps[mark]:.1g}'):,.0f}") for mark in marks]
            self.set_labels(tr("Samples shown"), self._y)
        else:
            neurons = np.arange(0, training.learner[-1] + 1, 1 + training.learner[-1] // 4)
            ticks = [(np.searchsorted(training.learner, n), str(n + 1)) for n in neurons]
            self.set_labels(tr("Neuron learning"), self._y)
        self.item.getAxis("bottom").setTicks([[(float(x), label) for x, label in ticks]])

    def set_neurons(self, training: Training, values: Array) -> None:
        """A curve for each column of `values` (frames, m)."""
        curves = list(zip(values.T, neuron_colors(), strict=False))
        swatches = [Swatch(neuron_label(i), color, "line") for i, (_, color) in enumerate(curves)]
        if values.shape[1] > len(curves):
            curves.append((values[:, len(curves) : _MOST_CURVES], theme().neutral))
            swatches.append(Swatch(tr("Later ones"), theme().neutral, "line"))
        self.set_curves(training, curves)
        self.set_legend(swatches)


def angle_plot() -> TrainingPlot:
    return TrainingPlot(tr("Angle to the exact axis"), tr("Degrees"), (0, 90))


def lateral_plot() -> TrainingPlot:
    return TrainingPlot(tr("Lateral weights"), tr("Length"))
