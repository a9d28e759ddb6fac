"""The Study dock: a lab's longer experiments, filling in as they run."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from eigenscope.text import tr
from eigenscope.workflow.lab import Study, find, get_lab
from eigenscope.workflow.output import report_listings
from eigenscope.workflow.result import Listing, Report
from eigenscope.workflow.setup import Setup
from eigenscope_app.shell.docks.panel import Panel
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.controls.toolstrip import plain_label
from eigenscope_app.widgets.naming import named
from eigenscope_app.widgets.rows import Rows, listing_rows, note_rows, selectable_label


class StudyPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.report = Report()
        self._asked: tuple[Study, Setup[Any]] | None = None
        self._title, self._remark = plain_label(role="heading"), selectable_label("muted")
        self._again = named("study.again", QPushButton(tr("Run again")))
        self._again.clicked.connect(lambda: self._asked and self.run(self._asked[0].name))
        top = QHBoxLayout()
        top.addWidget(self._title, alignment=Qt.AlignmentFlag.AlignTop)
        top.addWidget(self._remark, 1, Qt.AlignmentFlag.AlignTop)
        top.addWidget(self._again)
        self._charts = Rows(_make_chart, lambda plot, chart: plot.set_chart(chart), across=True)
        self._tables, self._notes = listing_rows(most_rows=40), note_rows()
        self.figure = QWidget()
        body = vbox(self.figure, (self._charts, 100), self._tables, self._notes, spacing=None)
        body.addStretch(1)
        self.column.addLayout(top)
        self.column.addWidget(self.figure, 1)

    def run(self, name: str) -> None:
        setup = self.workspace.setup
        lab = get_lab(setup.lab)
        study = find(lab.studies, name)
        self._asked = (study, setup)
        self._show(Report())
        self.workspace.workers.start(
            "study", study.title, lambda: lab.study(name, setup), self._show, self._show
        )
        self.wanted.emit()

    def listings(self) -> tuple[Listing, ...]:
        return report_listings(self.report)

    def refresh(self) -> None:
        if self._asked is None:
            self._remark.setText(tr("Choose a study above the picture."))
            self._again.hide()
            return
        study, setup = self._asked
        outdated = setup != self.workspace.setup
        self._title.setText(study.title)
        self._remark.setText(tr("Run with earlier settings.") if outdated else study.help)
        self._again.setVisible(outdated and setup.lab == self.workspace.document.lab)

    def apply_theme(self) -> None:
        super().apply_theme()
        self._charts.clear()
        self._show(self.report)

    def _show(self, report: Report) -> None:
        self.report = report
        self._charts.show_items(report.charts)
        self._tables.show_items(report.listings)
        self._notes.show_items(report.notes)
        self.refresh()


def _make_chart() -> Any:
    from eigenscope_app.widgets.plots.chart import ChartPlot

    plot = ChartPlot(zoom=False)
    plot.setMinimumHeight(210)
    return plot
