"""A network's weights, picture and curves at any moment of its training."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QStackedLayout, QWidget

from eigenscope.labs.image import METHODS, NETWORKS
from eigenscope.labs.image.result import ImageResult, Progress
from eigenscope.subspace.training import Training
from eigenscope.text import tr
from eigenscope.vision.codec.coded_image import CodedImage
from eigenscope_app.theme import theme
from eigenscope_app.views.image.panes import ErrorPane, Rebuilt, as_tiles
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.controls.timeline import Timeline
from eigenscope_app.widgets.controls.toolstrip import ToolStrip
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.image_pane import ImageCamera, ImagePane
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.learning import TrainingPlot, angle_plot, lateral_plot, moment
from eigenscope_app.widgets.tiles import Tiles


class LearningPage(QWidget):
    def __init__(self, host: Host, camera: ImageCamera) -> None:
        super().__init__()
        self.host = host
        self.weights = Tiles(tr("Weights (mid-grey is 0)"))
        self.rebuilt = ImagePane(tr("Reconstruction"), camera)
        self.error = ErrorPane(camera)
        self.quality = TrainingPlot(tr("Quality"), "PSNR (dB)")
        self.angles, self.lateral = angle_plot(), lateral_plot()
        self.timeline = Timeline()
        self.timeline.moved.connect(self._show_frame)
        self._training: Training | None = None

        watching = QWidget()
        column = vbox(watching)
        self._plots = (self.quality, self.angles, self.lateral)
        for widgets in (self.weights, self.rebuilt, self.error), self._plots:
            row = QHBoxLayout()
            for widget in widgets:
                row.addWidget(widget, 1)
            column.addLayout(row, 1)
        column.addWidget(self.timeline)
        self.stack = QStackedLayout(self)
        self.stack.addWidget(self._invitation())
        self.stack.addWidget(watching)

    def draw(self, result: ImageResult) -> None:
        self._result, training = result, result.training
        self.stack.setCurrentIndex(training is not None)
        if training is self._training:
            return
        self._training = training
        if training is not None:
            self.timeline.set_count(len(training.steps))
            self.lateral.setVisible(training.lateral is not None)
            if training.lateral is not None:
                lengths = np.linalg.norm(training.lateral, axis=1)
                self.lateral.set_neurons(training, lengths[training.held])
            self.host.compute(
                "progress",
                lambda: result.progress(training),
                lambda progress: self._show_progress(training, progress),
            )
            self._show_frame(self.timeline.position)

    def _invitation(self) -> QWidget:
        strip = ToolStrip()
        strip.add_stretch()
        strip.add_label(tr("Choose a network to watch:"))
        for rule in NETWORKS:
            strip.add_button(f"learn.{rule}", METHODS[rule], "", partial(self._train, rule))
        strip.add_stretch()
        return strip

    def _train(self, rule: str) -> None:
        self.host.set_params(method=rule)

    def _show_progress(self, training: Training, progress: Progress) -> None:
        best = np.full(len(progress.psnr), progress.best_psnr)
        self.quality.set_curves(training, [(progress.psnr, theme().model), (best, theme().rival)])
        self.quality.set_legend(
            [
                Swatch(tr("Network"), theme().model, "line"),
                Swatch(METHODS["pca"], theme().rival, "line"),
            ]
        )
        self.angles.set_neurons(training, progress.angles)

    def _show_frame(self, frame: int) -> None:
        result, training = self._result, self._training
        if training is None:
            return
        self.timeline.set_caption(moment(training, frame))
        self.weights.set_patterns(as_tiles(training.weights(frame), result.coded.basis))
        for plot in self._plots:
            plot.now.setValue(frame)

        def show(coded: CodedImage) -> None:
            self.rebuilt.set_source(Rebuilt(coded), coded.shape)
            self.error.set_coded(result, coded)

        self.host.compute("frame", lambda: result.at_frame(training, frame), show)
