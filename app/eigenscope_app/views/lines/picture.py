"""The points with their fits, or with one draw of the search."""

from collections.abc import Callable
from typing import Any

import numpy as np

from eigenscope.arrays import Array
from eigenscope.labs.lines import CONSENSUS
from eigenscope.labs.lines.result import LinesResult
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.views.lines.overlay import ErrorBand, FitOverlay
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.plot import pen
from eigenscope_app.widgets.plots.point_plot import PointPlot


def method_color(method: str) -> str:
    colors = theme()
    others = {
        "ols": colors.rival,
        "tls": colors.highlight,
        "huber": colors.category(6),
        "theil-sen": colors.text,
    }
    return others.get(method, colors.model)


class LinesPicture(PointPlot):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        colors = theme()
        self.truth = self.add_curve(colors.muted, 1.2, dash=True, z=1, framed=False)
        self.rivals = {
            m: FitOverlay(self, method_color(m), 2) for m in ("ols", "tls", "huber", "theil-sen")
        }
        self.consensus = FitOverlay(self, colors.model, 2.5, z=2)
        self.uncertainty = ErrorBand(self)
        self.candidate = FitOverlay(self, colors.highlight, 2, z=3)
        self.sample = self.add_points(colors.highlight, 16, alpha=0, z=4)
        self.sample.setPen(pen(colors.highlight, 2.5))
        self.several: list[tuple[FitOverlay, Any]] = []  # a circle or a line's segments, per model

    def show_fits(self, result: LinesResult, every_method: bool) -> None:
        colors = theme()
        several = len(result.fits) > 1 or bool(result.segments)
        wanted = {result.method} | (set() if several else {"ols"})
        shown = [e for e in result.method_fits if e.model and (every_method or e.method in wanted)]
        models = {method_fit.method: method_fit.model for method_fit in shown}
        self._reset(result, {m: models.get(m) for m in self.rivals}, several)
        lines = [
            Swatch(
                e.label if every_method else f"{e.label}:  {e.equation}",
                method_color(e.method),
                "line",
            )
            for e in reversed(shown)
            if not (several and e.method in CONSENSUS)
        ]
        if result.truth is not None:
            lines.append(Swatch(tr("True model"), colors.muted, "dash"))
        if not several and result.fits and result.truth is None:
            color = method_color(result.method)
            if self.uncertainty.show(result.fits[0].model, color):
                lines.insert(1, Swatch(tr("±2 standard errors"), color, "strong area"))

        if several:
            self.consensus.show(None)
            shades = [colors.category(index) for index in range(len(result.fits))]
            keys = [
                Swatch(tr("Model {number}", number=n), c, "line") for n, c in enumerate(shades, 1)
            ]
            self.set_points(result.points, [colors.neutral, *shades], result.labels)
            self.set_legend([*keys, Swatch(tr("Outliers"), colors.neutral), *lines])
        elif result.fits and result.method in CONSENSUS:
            self.consensus.show(result.fits[0].model, result.fits[0].threshold, result.residuals)
            self._split(
                result, result.labels, [Swatch(tr("Inlier band"), colors.model, "area"), *lines]
            )
        else:
            self.consensus.show(models.get("ransac"))
            self.set_points(result.points, [colors.inlier])
            self.set_legend(lines)

    def show_draw(self, result: LinesResult, draw: int) -> None:
        colors, fit, xy = theme(), result.fits[0], result.points.xy
        assert fit.trace is not None
        candidate, leader = fit.trace.candidate(draw), fit.trace.leaders[draw]
        self._reset(result, dict.fromkeys(self.rivals), False)
        self.candidate.show(candidate, fit.threshold, result.residuals)
        self.consensus.show(fit.trace.candidate(leader) if leader >= 0 else None)
        self.sample.setData(*xy[fit.trace.samples[draw]].T)

        def labels() -> Array:
            if candidate is None:
                return np.zeros(len(xy), np.uint8)
            return np.abs(result.misses(candidate, xy)) <= fit.threshold

        keys = [
            Swatch(tr("Sample"), colors.highlight, "ring"),
            Swatch(tr("Candidate and its band"), colors.highlight, "line"),
            Swatch(tr("Best so far"), colors.model, "line"),
        ]
        if result.truth is not None:
            keys.append(Swatch(tr("True model"), colors.muted, "dash"))
        self._split(result, labels, keys)

    def _split(self, result: LinesResult, labels: Callable[[], Array], keys: list[Swatch]) -> None:
        inlier, outlier = theme().inlier, theme().outlier
        self.set_points(result.points, [outlier, inlier], labels)
        self.set_legend([Swatch(tr("Inliers"), inlier), Swatch(tr("Outliers"), outlier), *keys])

    def _reset(self, result: LinesResult, rivals: dict[str, Any], several: bool) -> None:
        """Draw what both kinds of picture share, and clear what only one of them has."""
        self.set_labels(*result.axes.names)
        self.set_times(*result.axes.times)
        self.set_equal(result.residuals == "perpendicular")
        self.uncertainty.show(None)
        self.truth.setData(*(np.empty((0, 2)) if result.truth is None else result.truth).T)
        for method, model in rivals.items():
            self.rivals[method].show(model)
        self.candidate.show(None)
        self.sample.clear()
        fits = result.fits if several else ()
        while len(self.several) < len(fits):
            color = theme().category(len(self.several))
            stretches = self.add_curve(color, 4, z=2, framed=False)
            self.several.append((FitOverlay(self, color, 2.5, z=2), stretches))
        for index, (overlay, stretches) in enumerate(self.several):
            segmented = index < len(fits) and bool(result.segments)
            stretches.setVisible(segmented)
            if segmented:
                stretches.setData(*result.segments[index].reshape(-1, 2).T, connect="pairs")
            if index < len(fits) and not segmented:
                overlay.show(fits[index].model, fits[index].threshold)
            else:
                overlay.show(None)
