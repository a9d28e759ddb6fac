"""RANSAC draw by draw: four matches, the homography through them, and the matches that agree."""

from eigenscope.labs.match.result import MatchResult
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.views.match.pair import Marks, Outline, PairPage, frame, links, match_marks
from eigenscope_app.widgets.controls.timeline import Timeline
from eigenscope_app.widgets.image_pane import ImageCamera
from eigenscope_app.widgets.legend import Swatch
from eigenscope_app.widgets.plots.draws import BestSoFar


class DrawsPage(PairPage):
    def __init__(self, camera: ImageCamera) -> None:
        super().__init__(camera)
        self._result: MatchResult | None = None
        self.timeline = Timeline()
        self.progress = BestSoFar(self.timeline)
        self.progress.setMinimumHeight(round(130 * theme().scale))
        self.column.addWidget(self.timeline)
        self.column.addWidget(self.progress, 3)
        self.timeline.moved.connect(lambda: self._result and self.draw(self._result))
        colors = theme()
        self.legend.set_swatches(
            [
                Swatch(tr("Inliers"), colors.inlier),
                Swatch(tr("Outliers"), colors.outlier),
                Swatch(tr("This draw"), colors.highlight, "line"),
                Swatch(tr("Best so far"), colors.model, "line"),
            ]
        )

    def draw(self, result: MatchResult) -> None:
        self._result, registration, trace = result, result.registration, result.registration.trace
        self.timeline.set_count(len(trace) + 1 if trace else 1)
        self.progress.set_trace(trace)
        draw, colors = self.timeline.position, theme()
        if trace is None or draw == len(trace):
            final = tr("Final fit after {count:,} draws", count=registration.iterations)
            self.pane.set_title(result.no_model or final)
            outlines = (
                [Outline(frame(result, result.homography), colors.model)]
                if result.homography
                else []
            )
            self.pane.show_pair(result, match_marks(result, registration.inliers), outlines)
            return
        candidate, leader, sample = trace.candidate(draw), trace.leaders[draw], trace.samples[draw]
        best = trace.candidate(leader) if leader >= 0 else None
        if candidate is None:
            agree = registration.inliers & False
            title = tr("Draw {draw:,}: rejected as collinear or mirrored", draw=draw + 1)
        else:
            agree = (
                candidate.distances(registration.src, registration.dst) <= registration.threshold
            )
            title = tr(
                "Draw {draw:,}: {count:,} inliers, best {best:,}",
                draw=draw + 1,
                count=trace.counts[draw],
                best=trace.counts[max(leader, 0)],
            )
        drawn = Marks(
            links(result, registration.src[sample], registration.dst[sample]),
            colors.highlight,
            10,
            2.5,
        )
        models = (best, colors.model), (candidate, colors.highlight)
        outlines = [Outline(frame(result, model), color) for model, color in models if model]
        self.pane.set_title(title)
        self.pane.show_pair(result, [*match_marks(result, agree), drawn], outlines)
