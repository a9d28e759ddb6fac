"""Quality against real bytes, with the current settings marked, beside the picture they give."""

import math

from PySide6.QtWidgets import QWidget

from eigenscope.labs.image.result import ImageResult
from eigenscope.text import tr
from eigenscope.workflow.result import Chart
from eigenscope_app.theme import theme
from eigenscope_app.views.image.panes import Rebuilt
from eigenscope_app.widgets.boxes import hbox
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.image_pane import ImageCamera, ImagePane
from eigenscope_app.widgets.legend import Legend, Swatch
from eigenscope_app.widgets.plots.chart import ChartPlot


class SizePage(QWidget):
    def __init__(self, host: Host, camera: ImageCamera) -> None:
        super().__init__()
        self.host = host
        self.plot = ChartPlot()
        self.key = Legend()
        self.plot.column.addWidget(self.key)
        self.dot = self.plot.add_points(theme().text, 12, z=2)
        self.rebuilt = ImagePane(tr("Reconstruction"), camera)
        self._asked: tuple[object, int] = (None, 0)
        hbox(self, (self.plot, 1), (self.rebuilt, 1), margins=(0, 0, 4, 4), spacing=None)

    def draw(self, result: ImageResult) -> None:
        self.rebuilt.set_source(Rebuilt(result.coded), result.coded.shape)
        if result.image is not self._asked[0] or result.params.block != self._asked[1]:
            self._asked = (result.image, result.params.block)
            self._show_chart(Chart(tr("Measuring sizes…"), "", "", ()))
            self.host.compute("sizes", result.sizes, self._show_chart)
        bits, psnr = result.values.get("bits_per_pixel"), result.values["psnr"]
        known = bits is not None and math.isfinite(psnr)
        self.dot.setData([bits or 0.0] * known, [psnr] * known)
        label = tr("Your settings") if result.coded.step else tr("Set Quantisation to appear here")
        self.key.set_swatches([Swatch(label, theme().text)])

    def _show_chart(self, chart: Chart) -> None:
        self.plot.set_chart(chart)
        self.plot.add(self.dot, 2)  # a new chart clears the plot
