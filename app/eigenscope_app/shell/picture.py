"""The centre of the window: the current lab's view, veiled while it has nothing true to show."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from eigenscope.errors import InputError
from eigenscope.text import tr
from eigenscope.workflow.project import MISSHAPEN
from eigenscope.workflow.setup import Input
from eigenscope_app.figure_export import tell_children
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.theme import theme
from eigenscope_app.views.base import View, make_view
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.controls.timeline import Timeline

if TYPE_CHECKING:
    from eigenscope_app.shell.glimpse import Glimpse


class Veil(QWidget):
    """Clicks pass through, so that an edit that caused a problem can be put right."""

    text = ""
    problem = False

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def say(self, text: str, problem: bool) -> None:
        if (text, problem) != (self.text, self.problem):
            self.text, self.problem = text, problem
            self.update()
        self.raise_()
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shade = QColor(theme().canvas)
            shade.setAlphaF(0.9 if self.problem else 1.0)
            painter.fillRect(self.rect(), shade)
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 1.2)
            painter.setFont(font)
            painter.setPen(QColor(theme().danger if self.problem else theme().muted))
            area = QRectF(self.rect()).adjusted(self.width() / 6, 0, -self.width() / 6, 0)
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(area, flags, self.text)


class Picture(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._views: dict[str, View[Any]] = {}
        self._drawn: dict[str, Input] = {}  # the source of what each view holds
        self._pending: dict[str, Mapping[str, Any]] = {}  # states to restore after the next draw
        self._first: dict[str, dict[str, Any]] = {}
        self._column = vbox(self, spacing=None)
        self.veil = Veil(self)
        self.glimpse: Glimpse | None = None
        self.setMinimumSize(360, 240)
        workspace.computed.connect(self._draw)
        workspace.workers.changed.connect(self._narrate)
        workspace.workers.changed.connect(self._end_glimpse)
        workspace.glimpsed.connect(self._show_glimpse, Qt.ConnectionType.QueuedConnection)

    @property
    def view(self) -> View[Any]:
        """The current lab's, built on first use."""
        lab = self.workspace.document.lab
        if lab not in self._views:
            self._views[lab] = make_view(lab, self.workspace)
            self._views[lab].hide()
            self._column.addWidget(self._views[lab])
            self._first[lab] = View.state(self._views[lab])
        return self._views[lab]

    @property
    def timeline(self) -> Timeline | None:
        """The one in sight, if it has steps."""
        found = self.findChildren(Timeline)
        return next((each for each in found if each.isVisible() and each.isEnabled()), None)

    def states(self) -> dict[str, Mapping[str, Any]]:
        return {lab: view.state() for lab, view in self._views.items()} | self._pending

    def first_state(self) -> dict[str, Any]:
        """The display choices that the current view starts with."""
        return self._first.get(self.workspace.document.lab, {})

    def restore(self, states: Mapping[str, Mapping[str, Any]]) -> None:
        self._pending.update(states)
        if self.workspace.final is not None:
            self._restore_pending()

    def rebuild(self, states: Mapping[str, Mapping[str, Any]] | None = None) -> None:
        """Start every view afresh, in a new theme or for a new project."""
        self._pending = dict(self.states() if states is None else states)
        self.close_views()
        self._draw()

    def close_views(self) -> None:
        self.workspace.workers.cancel("view.")
        for lab in list(self._views):
            self._close_view(lab)

    def _close_view(self, lab: str) -> None:
        view = self._views.pop(lab)
        self._drawn.pop(lab, None)
        view.close()
        tell_children(view, "shutdown")  # frees OpenGL while it still can
        view.setParent(None)
        view.deleteLater()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for cover in filter(None, (self.veil, self.glimpse)):
            cover.setGeometry(self.rect())

    def _show_glimpse(self, cloud: Any) -> None:
        from eigenscope_app.shell.glimpse import Glimpse  # loads the 3-D view

        if self.workspace.workers.running("load") is not None:
            self.glimpse = self.glimpse or Glimpse(self)
            self.glimpse.setGeometry(self.rect())
            self.glimpse.show_cloud(cloud)

    def _end_glimpse(self) -> None:
        """It stays until the lab has something to put in its place."""
        workspace = self.workspace
        if self.glimpse and workspace.outcome and workspace.workers.running("load") is None:
            self.glimpse.pane.canvas.shutdown()
            self.glimpse.setParent(None)
            self.glimpse.deleteLater()
            self.glimpse = None

    def _draw(self) -> None:
        outcome, document = self.workspace.outcome, self.workspace.document
        for lab, view in list(self._views.items()):
            if lab == document.lab:
                continue
            view.hide()
            if lab in self._drawn and self._drawn[lab] != document.setup_of(lab).input.source:
                self.workspace.workers.cancel(f"view.{lab}.")
                self._pending.setdefault(lab, View.state(view))
                self._close_view(lab)  # or it would keep a closed scan in memory
        self._end_glimpse()
        if outcome is None:
            self._narrate()
        elif outcome.result is None:
            self.veil.say(outcome.problem, problem=True)
        else:
            self.view.show()
            self._column.activate()
            self.view.draw(outcome.result)
            self._drawn[document.lab] = outcome.setup.input.source
            if self.workspace.final is not None:
                self._restore_pending()
            self.veil.hide()

    def _restore_pending(self) -> None:
        if (state := self._pending.pop(self.workspace.document.lab, None)) is not None:
            try:
                self.view.restore(state)
            except MISSHAPEN:
                problem = InputError(tr("The saved view is damaged and was left out."))
                self.workspace.workers.failed.emit(problem)

    def _narrate(self) -> None:
        if self.workspace.outcome is None:
            labels = [job.label for job in self.workspace.workers.jobs if job.label]
            self.veil.say((labels[-1] if labels else tr("Preparing")) + "…", problem=False)
            if self.glimpse is not None:
                self.glimpse.raise_()
