"""The status bar: what is running, Cancel, and how long the last result took."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QProgressBar, QSizePolicy, QStatusBar, QToolButton

from eigenscope.text import tr
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.controls.toolstrip import plain_label
from eigenscope_app.widgets.naming import named

_QUIET_MILLISECONDS = 50  # a shorter job would only flicker


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 8, 0)
        self.activity, self.timing = plain_label(), plain_label(role="muted")
        self.activity.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(160)
        self.cancel = named("cancel", QToolButton())
        self.cancel.setText(tr("Cancel"))
        self.cancel.clicked.connect(workspace.cancel)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 8)
        self.addWidget(self.activity, 1)
        for widget in self.bar, self.cancel, self.timing:
            self.addPermanentWidget(widget)
        self.timing.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.apply_theme()
        self._set_busy(False)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._quiet.timeout.connect(lambda: self._follow(waited=True))
        workspace.workers.changed.connect(self._follow)
        workspace.computed.connect(self._show_timing)

    def apply_theme(self) -> None:
        # At a fixed size, new text does not lay the window out again.
        metrics = QFontMetrics(QApplication.font())
        self.timing.setFixedSize(metrics.horizontalAdvance("0" * 24), metrics.height())

    def tell(self, message: str) -> None:
        self.showMessage(message, 6000)

    def _follow(self, waited: bool = False) -> None:
        jobs = [job for job in self._workspace.workers.jobs if job.label]
        if not jobs:
            self._quiet.stop()
            self._set_busy(False)
        elif waited or not self.bar.isHidden():
            self._set_busy(True)
            self.activity.setText(f"{jobs[0].label}…")
            self.bar.setRange(0, 0 if jobs[0].fraction is None else 1000)
            self.bar.setValue(round(1000 * (jobs[0].fraction or 0)))
        elif not self._quiet.isActive():
            self._quiet.start()

    def _set_busy(self, busy: bool) -> None:
        self.bar.setVisible(busy)
        self.cancel.setVisible(busy)
        if not busy:
            self.activity.clear()
            self.bar.setRange(0, 1)  # ends the animation

    def _show_timing(self) -> None:
        outcome = self._workspace.outcome
        if outcome is None or outcome.result is None:
            self.timing.clear()
        elif outcome.result.preview:
            self.timing.setText(tr("Preview"))
        else:
            seconds = outcome.seconds
            taken = f"{seconds:.1f} s" if seconds >= 0.999 else f"{seconds * 1000:.3g} ms"
            self.timing.setText(tr("Computed in {time}", time=taken))
