"""The lines lab: editable points and their fits, a timeline of the draws, and small plots."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QToolButton

from eigenscope.labs.lines.result import LinesResult
from eigenscope.labs.lines.summary import verdict
from eigenscope.text import tr
from eigenscope_app.theme import theme
from eigenscope_app.views.base import View
from eigenscope_app.views.lines.panels import DrawSpace, Methods, Pair, Residuals, Scores
from eigenscope_app.views.lines.picture import LinesPicture
from eigenscope_app.widgets.controls.pages import Pages
from eigenscope_app.widgets.controls.timeline import Timeline
from eigenscope_app.widgets.controls.toolstrip import plain_label
from eigenscope_app.widgets.host import Host


class LinesView(View[LinesResult]):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.result: LinesResult | None = None
        self.picture = LinesPicture(host)
        self.verdict = plain_label(wrap=True)
        self.verdict.setContentsMargins(10, 0, 10, 2)
        self.picture.column.insertWidget(1, self.verdict)
        self.timeline = timeline = Timeline()
        self.pages = Pages(
            {
                "residuals": (tr("Residuals"), lambda: Pair(Residuals(host), Scores(timeline))),
                "draws": (tr("Draws"), lambda: Pair(DrawSpace(timeline), Scores(timeline))),
                "methods": (tr("All methods"), Methods),
            }
        )
        self._split = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        self._split.addWidget(self.picture, 1)
        self._split.addWidget(self.pages)
        self.picture.column.addWidget(timeline)
        self.column.addLayout(self._split)
        # Or the side-by-side layout's own minimum would stop the view from ever getting narrow.
        self.setMinimumWidth(round(440 * theme().scale))
        self._every_method = self.pages.strip.findChild(QToolButton, "page.methods")
        assert self._every_method is not None
        self._every_method.toggled.connect(self._redraw)
        timeline.moved.connect(self._redraw)

    def draw(self, result: LinesResult) -> None:
        self.result = result
        trace = result.trace
        self.timeline.set_count(len(trace) + 1 if trace else 1)
        note = verdict(result)
        self.verdict.setVisible(note is not None)
        if note is not None and note.text != self.verdict.text():
            self.verdict.setText(note.text)
            self.verdict.setStyleSheet(f"color: {getattr(theme(), note.level)}")
        self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The small plots go beside the picture if there is room, and otherwise beneath it."""
        scale, width, height = theme().scale, self.width(), self.height()
        if width >= max(700 * scale, 1.1 * height):
            self._split.setDirection(QBoxLayout.Direction.LeftToRight)
            self.pages.setMinimumHeight(0)
            self.pages.setMaximumHeight(height)
            self.pages.setFixedWidth(round(max(280 * scale, 0.28 * width)))
        else:
            self._split.setDirection(QBoxLayout.Direction.TopToBottom)
            self.pages.setMinimumWidth(0)
            self.pages.setMaximumWidth(width)
            self.pages.setFixedHeight(round(max(180, 150 * scale, 0.28 * height)))

    def _redraw(self) -> None:
        if (result := self.result) is None or self._every_method is None:
            return
        trace, draw = result.trace, self.timeline.position
        if trace is None or draw == len(trace):
            self.picture.show_fits(result, self._every_method.isChecked())
            caption = tr("Final fit after {count:,} draws", count=len(trace)) if trace else ""
        else:
            self.picture.show_draw(result, draw)
            caption = tr(
                "Draw {draw:,}: {count:,} inliers, best {best:,}",
                draw=draw + 1,
                count=trace.counts[draw],
                best=trace.counts[max(trace.leaders[draw], 0)],
            )
        self.timeline.set_caption(caption)
        self.pages.draw(result)


VIEW = LinesView
