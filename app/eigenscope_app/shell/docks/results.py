"""The Results dock: the figures that matter, the verdict, then the details."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from eigenscope.text import tr
from eigenscope.workflow.result import Metric, Note, Result, format_value
from eigenscope_app.shell.docks.panel import Panel
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.theme import theme
from eigenscope_app.widgets.rows import Rows, fact_rows, listing_rows, note_rows


class LeadMetric(QWidget):
    """A card with a large value, whose type shrinks until it fits."""

    shown = Metric("", "", None)

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_metric(self, metric: Metric) -> None:
        if metric.label != self.shown.label:
            self.updateGeometry()
        self.shown = metric
        self.setAccessibleName(f"{metric.label}: {metric.text}")
        self.update()

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        label = self.fontMetrics().horizontalAdvance(self.shown.label)
        return QSize(max(label + 8, 5 * line), round(3.5 * line))

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        metric, line = self.shown, self.fontMetrics().height()
        inner = QRectF(self.rect()).adjusted(8, 5, -6, -5)
        value = format_value(metric.value, metric.format)
        unit = f" {metric.unit}" if metric.unit and value != "–" else ""
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme().border))
            painter.setBrush(QColor(theme().canvas))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            painter.setPen(QColor(theme().muted))
            painter.setFont(self._fitted(metric.label, 0.92, inner.width()))
            painter.drawText(inner, Qt.AlignmentFlag.AlignTop, metric.label)
            room = inner.width() - self.fontMetrics().horizontalAdvance(unit)
            font = self._fitted(value, 1.55, room, bold=True)
            baseline = round(inner.bottom() - 0.35 * line)
            painter.setFont(self.font())
            painter.drawText(8 + QFontMetrics(font).horizontalAdvance(value), baseline, unit)
            painter.setFont(font)
            painter.setPen(QColor(theme().text))
            painter.drawText(8, baseline, value)

    def _fitted(self, text: str, scale: float, width: float, bold: bool = False) -> QFont:
        font = QFont(self.font())
        font.setBold(bold)
        natural = QFontMetrics(font).horizontalAdvance(text) or 1
        font.setPointSizeF(font.pointSizeF() * max(0.6, min(scale, 0.96 * width / natural)))
        return font


class ResultsPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.leads = Rows(LeadMetric, LeadMetric.show_metric, spacing=6, across=True)
        self.verdicts, self.notes = note_rows(), note_rows()
        self.facts, self.listings = fact_rows(), listing_rows(choose=workspace.set_params)
        for rows in self.leads, self.verdicts, self.facts, self.listings, self.notes:
            self.column.addWidget(rows)
        self.column.addStretch(1)
        self._shown: Result | None = None

    def refresh(self) -> None:
        result = self.workspace.result or _NOTHING
        if result is self._shown:
            return
        self._shown = result
        verdicts = [note for note in result.notes if note.level != "muted"]
        if result.no_model:
            verdict = tr("No reliable model. {reason}", reason=result.no_model)
            verdicts.insert(0, Note(verdict, "danger"))
        self.leads.show_items([metric for metric in result.metrics if metric.lead])
        self.verdicts.show_items(verdicts)
        self.facts.show_items([(f.label, f.text) for f in result.metrics if not f.lead])
        self.listings.show_items(
            [each for each in result.listings if each.docked and len(each.rows)]
        )
        self.notes.show_items([note for note in result.notes if note.level == "muted"])


_NOTHING = Result()
