"""A box for numbers of any magnitude, and a slider that jumps to where it is pressed."""

import math
import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QSlider, QStyle

from eigenscope.workflow.params import Spec

_HANDLE = 16  # pixels, as in the style sheet
_GROUPED = re.compile(r"[1-9]\d{0,2}([, ]\d{3})+")


class NumberBox(QDoubleSpinBox):
    def __init__(self, spec: Spec) -> None:
        self._whole = spec.kind == "integer"
        super().__init__()
        self.setDecimals(0 if self._whole else 30)
        self.setRange(max(spec.low, 1e-30 if spec.log else -1e30), min(spec.high, 1e30))
        self.setKeyboardTracking(False)
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0.000000") + 16)
        if not self._whole:
            self.setStepType(QAbstractSpinBox.StepType.AdaptiveDecimalStepType)

    def textFromValue(self, value: float) -> str:
        return str(round(value)) if self._whole else f"{value:.6g}"

    def valueFromText(self, text: str) -> float:
        value = self._parse(text)
        if value is None or text == self.textFromValue(self.value()):  # keeps the digits not shown
            return self.value()
        return min(max(value, self.minimum()), self.maximum())

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        usable = self._parse(text) is not None
        state = QValidator.State.Acceptable if usable else QValidator.State.Intermediate
        return state, text, position

    def fixup(self, text: str) -> str:
        return text

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the dock

    def _parse(self, text: str) -> float | None:
        """A comma groups thousands in a whole number, and is the decimal mark in any other."""
        if self._whole and _GROUPED.fullmatch(text.strip()):
            text = re.sub("[, ]", "", text)
        try:
            value = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            return None
        return value if math.isfinite(value) else None


class Slider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            ends = self.minimum(), self.maximum()
            at = QStyle.sliderPositionFromValue(*ends, self.value(), self.width() - _HANDLE)
            if abs(event.position().x() - _HANDLE / 2 - at) > _HANDLE / 2:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            ends = self.minimum(), self.maximum()
            x = round(event.position().x() - _HANDLE / 2)
            self.setValue(QStyle.sliderValueFromPosition(*ends, x, self.width() - _HANDLE))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()
