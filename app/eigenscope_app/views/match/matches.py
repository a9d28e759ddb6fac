"""The matches on the photos, above the two plots whose cuts decide them."""

import numpy as np
from PySide6.QtWidgets import QHBoxLayout

from eigenscope.labs.match.result import MatchResult
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.views.match.pair import MatchSelection, Outline, PairPage, frame, match_marks
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.image_pane import ImageCamera
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.histogram import Bars, Marker
from eigenscope_app.widgets.plots.plot import Plot
from eigenscope_app.widgets.plots.scree import ScreePlot

_EDGES = np.linspace(0, 1, 51)


class MatchesPage(PairPage):
    def __init__(self, host: Host, camera: ImageCamera, selection: MatchSelection) -> None:
        super().__init__(camera)
        self._selection = selection
        self._result: MatchResult | None = None
        self.ratios = RatioPlot(host)
        self.spectrum = ScreePlot(host, tr("Descriptor spectrum"))
        plots = QHBoxLayout()
        for plot in self.ratios, self.spectrum:
            plot.setMinimumHeight(round(170 * theme().scale))
            plots.addWidget(plot, 1)
        self.column.addLayout(plots, 3)
        self.pane.clicked.connect(self._pick)

    def draw(self, result: MatchResult) -> None:
        self._result, colors = result, theme()
        inliers = result.inliers
        count = int(inliers.sum())
        swatches = [
            Swatch(tr("Inliers: {count:,}", count=count), colors.inlier),
            Swatch(tr("Outliers: {count:,}", count=len(inliers) - count), colors.outlier),
        ]
        outlines = []
        if result.homography is not None:
            outlines.append(Outline(frame(result, result.homography), colors.model))
            swatches.append(Swatch(tr("Homography"), colors.model, "line"))
        if result.truth is not None:
            outlines.append(Outline(frame(result, result.truth), colors.rival, dash=True))
            swatches.append(Swatch(tr("Truth"), colors.rival, "dash"))
        self.pane.set_title(tr("No homography") if result.no_model else tr("Matches"))
        self.pane.show_pair(result, match_marks(result, inliers), outlines)
        self.legend.set_swatches(swatches)
        self.ratios.draw(result)
        self.spectrum.set_shares(result.basis.shares, result.components)
        self.spectrum.cut.setBounds((2.5, self.spectrum.cut.maxRange[1]))

    def _pick(self, x: float, y: float) -> None:
        """A click on either end of a match explains it."""
        if self._result is None or not len(self._result.registration.src):
            return
        registration, (first, second) = self._result.registration, self._result.sheet.places
        gaps = np.minimum(
            first.distances(registration.src, (x, y)), second.distances(registration.dst, (x, y))
        )
        if gaps.min() * self.pane.to_widget().m11() <= 8:
            self._selection.pick(registration.src[gaps.argmin()])


class RatioPlot(Plot):
    """Heights are square roots, or the few good matches would vanish beside the crowd near 1."""

    def __init__(self, host: Host) -> None:
        x = tr("Nearest ÷ second-nearest distance")
        super().__init__(tr("Ratio test"), x, tr("Keypoints"), zoom=False)
        colors = theme()
        self.rejected, self.outliers, self.inliers = (
            self.add(Bars(color, 1), z)
            for z, color in enumerate((colors.neutral, colors.outlier, colors.inlier))
        )
        marker = Marker(host, lambda x: host.set_params(ratio=round(x, 3)))
        self.cut = self.add(marker, 3, framed=False)
        self.cut.setBounds((0.01, 1))

    def draw(self, result: MatchResult) -> None:
        ratios = result.matches.ratios
        matched = ratios[result.matches.pairs[:, 0]]
        agreed = matched[result.inliers]
        for bars, own in (self.rejected, ratios), (self.outliers, matched), (self.inliers, agreed):
            bars.set_bins(_EDGES, np.sqrt(np.histogram(own, _EDGES)[0]))
        top = 1.08 * max(self.rejected.counts.max(), 1)
        unit = max(1, int(float(f"{(top / 3.7) ** 2:.1g}")))
        counts = [unit * step**2 for step in range(5)]
        self.item.getAxis("left").setTicks([[(count**0.5, f"{count:,}") for count in counts]])
        self.box.setRange(xRange=(-0.02, 1.04), yRange=(0, top), padding=0)
        self.cut.show_value(result.matches.ratio)
        label = tr("Rejected: {count:,}", count=len(ratios) - len(matched))
        self.set_legend([Swatch(label, theme().neutral)])
