"""Before and after, with the error against the count below."""

from typing import Any

from eigenscope.labs.simplify.result import SimplifyResult
from eigenscope.text import tr
from eigenscope_app.scene import Categories, Coloring, Scalars, Solid
from eigenscope_app.theme import theme
from eigenscope_app.views.cloud_view import CloudLabView
from eigenscope_app.views.simplify.plots import ErrorCurves, Spectrum
from eigenscope_app.widgets.boxes import hbox
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import Swatch


class SimplifyView(CloudLabView[SimplifyResult]):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._result: SimplifyResult | None = None
        colorings = {"error": tr("Error map"), "fates": tr("Kept and dropped")}
        self.cloud.strip.add_segments("color", colorings, self._recolor)
        self.cloud.set_split(True)
        self.cloud.beside.set_swatches([Swatch(tr("Kept"), theme().inlier)])
        self.curves, self.spectrum = ErrorCurves(host), Spectrum()
        self.spectrum.hide()
        plots = hbox(None, (self.curves, 1), (self.spectrum, 1), spacing=None)
        self.column.addWidget(self.cloud, 2)
        self.column.addLayout(plots, 1)

    def draw(self, result: SimplifyResult) -> None:
        super().draw(result)
        self._result = result
        self.cloud.set_axes(result.unit)
        self._recolor()
        caption = tr("After: {count:,} points", count=len(result.kept))
        self.cloud.beside.set_cloud(result.kept, Solid(theme().inlier), caption)
        if len(result.kept):
            self.curves.draw(result)
        self.spectrum.draw(result)

    def _recolor(self, *_: Any) -> None:
        if (result := self._result) is not None:
            caption = tr("Before: {count:,} points", count=len(result.cloud))
            self.cloud.main.set_cloud(result.cloud.points, self._coloring(result), caption)

    def _coloring(self, result: SimplifyResult) -> Coloring:
        if not len(result.kept):  # the first run is under way
            return Solid()
        if self.cloud.strip.value("color") == "error":
            scale = ColorScale(0.0, result.error_range, title=tr("Error"), unit=result.unit)
            return Scalars(result.error, scale)
        fates = (
            Swatch(tr("Dropped"), theme().neutral),
            Swatch(tr("Kept"), theme().inlier),
            Swatch(tr("Stray"), theme().outlier),
        )
        return Categories(result.fates, fates)


VIEW = SimplifyView
