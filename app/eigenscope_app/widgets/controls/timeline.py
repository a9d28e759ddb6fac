"""Play, pause, step and scrub through the recorded steps of an algorithm."""

import time

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtWidgets import QSlider

from eigenscope.text import tr
from eigenscope_app.widgets.controls.toolstrip import ToolStrip
from eigenscope_app.widgets.icons import icon

_PLAY_SECONDS = 15.0  # a long recording speeds up to fit
_SLOWEST_RATE = 3.0  # steps a second


class Timeline(ToolStrip):
    """Positions run from 0 to `count - 1`. It rests at the end, where the final result is."""

    moved = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._buttons = {}
        for name, tip, act in (
            ("first", tr("Go to the start (Home)"), lambda: self.go(0)),
            ("back", tr("Step back (,)"), lambda: self.step(-1)),
            ("play", tr("Play or pause (Space)"), self.toggle),
            ("forward", tr("Step forward (.)"), lambda: self.step(1)),
            ("last", tr("Go to the end (End)"), lambda: self.go(self.count - 1)),
        ):
            button = self._buttons[name] = self.add_button(f"timeline.{name}", "", tip, act)
            button.setIcon(icon(name))
            button.setAccessibleName(tip)
            button.setAutoRepeat(name in ("back", "forward"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setObjectName("timeline")
        self.slider.setAccessibleName(tr("Timeline"))
        self.slider.setRange(0, 0)
        self.slider.valueChanged.connect(self.moved)
        self.slider.sliderPressed.connect(self.pause)
        self.row.addWidget(self.slider, 1)
        self.caption = self.add_label()
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._advance)
        self._started = (0.0, 0)

    @property
    def count(self) -> int:
        return self.slider.maximum() + 1

    @property
    def position(self) -> int:
        return self.slider.value()

    @property
    def at_end(self) -> bool:
        return self.position == self.slider.maximum()

    def set_count(self, count: int) -> None:
        """Take a new recording, silently: the caller draws `position` next."""
        was_at_end = self.at_end
        blocked = self.slider.blockSignals(True)
        self.slider.setMaximum(max(0, count - 1))
        if was_at_end:
            self.slider.setValue(self.slider.maximum())
        self.slider.blockSignals(blocked)
        self.setEnabled(count > 1)

    def set_caption(self, text: str) -> None:
        self.caption.setText(text)
        # Only ever wider, or the slider would shift under the pointer.
        self.caption.setFixedSize(self.caption.sizeHint().expandedTo(self.caption.minimumSize()))

    def go(self, position: int) -> None:
        self.pause()
        self.slider.setValue(position)

    def step(self, steps: int) -> None:
        self.go(self.position + steps)

    def toggle(self) -> None:
        if self._timer.isActive():
            self.pause()
            return
        if self.at_end:
            self.slider.setValue(0)
        self._started = (time.monotonic(), self.position)
        self._timer.start()
        self._buttons["play"].setIcon(icon("pause"))

    def pause(self) -> None:
        self._timer.stop()
        self._buttons["play"].setIcon(icon("play"))

    def hideEvent(self, event: QEvent) -> None:
        self.pause()

    def _advance(self) -> None:
        since, position = self._started
        rate = max(_SLOWEST_RATE, self.count / _PLAY_SECONDS)
        self.slider.setValue(position + int((time.monotonic() - since) * rate))
        if self.at_end:
            self.pause()
