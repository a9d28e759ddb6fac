"""A box for numbers of any magnitude, and a slider that jumps to where it is pressed."""

import math
import re

from PySide6.QtCore import QLocale, QObject, Qt
from PySide6.QtGui import QMouseEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QLineEdit, QSlider, QStyle

from eigenscope.files.tables.spelling import parse_number
from eigenscope.workflow.params import Spec

_HANDLE = 16  # pixels, as in the style sheet
_NUMERAL = re.compile(r"(?:[\deE]|[^\w%°])+")


class NumberBox(QDoubleSpinBox):
    def __init__(self, spec: Spec) -> None:
        self._whole, self._unit, self._spec = spec.kind == "integer", spec.unit, spec
        super().__init__()
        self.setDecimals(0 if self._whole and not spec.share else 30)
        self.setRange(max(spec.low, 1e-30 if spec.log else -1e30), min(spec.high, 1e30))
        if spec.share:
            self.setMinimum(1e-30)
        self.setKeyboardTracking(False)
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0.000000") + 16)
        if not self._whole:
            self.setStepType(QAbstractSpinBox.StepType.AdaptiveDecimalStepType)

    def textFromValue(self, value: float) -> str:
        return str(round(value)) if self._whole and not 0 < value < 1 else f"{value:.6g}"

    def valueFromText(self, text: str) -> float:
        value = self._parse(text)
        if value is None or text == self.textFromValue(self.value()):  # keeps the digits not shown
            return self.value()
        if self._spec.share and not 0 < value < 1:
            value = round(max(value, self._spec.low))
        return min(max(value, self.minimum()), self.maximum())

    def stepBy(self, steps: int) -> None:
        if self._spec.share:  # steps go from count to count
            self.setValue(max(int(self.value()) + steps, self._spec.low))
        else:
            super().stepBy(steps)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        usable = self._parse(text) is not None
        state = QValidator.State.Acceptable if usable else QValidator.State.Intermediate
        return state, text, position

    def fixup(self, text: str) -> str:
        return text

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the dock

    def _parse(self, text: str) -> float | None:
        """The mark in 1,000 groups thousands, unless only a fraction would suit the box, or the
        system's decimal mark is a comma. 12,5 and 1.234,5 can be read in one way only.
        """
        text = text.strip().removesuffix(self._unit)
        if not _NUMERAL.fullmatch(text):  # the 5 of "5 mm" need not be in the box's unit
            return None
        marks = ",." if QLocale().decimalPoint() == "," and "." not in text else ".,"
        readings = (parse_number(text, mark) for mark in marks)
        values = [value for value in readings if value is not None and math.isfinite(value)]
        return min(values, key=self._misfit, default=None)

    def _misfit(self, value: float) -> tuple[bool, float]:
        outside = not self.minimum() <= value <= self.maximum()
        return (False, -abs(value)) if self._whole else (outside, 0)


def enter_typed(window: QObject) -> bool:
    """Do as Return would in each box that has been typed in. Returns whether there was one."""
    typed = [line for line in window.findChildren(QLineEdit) if line.isModified()]
    for line in typed:
        line.setModified(False)
        if isinstance(box := line.parent(), QAbstractSpinBox):
            box.interpretText()
        else:
            line.editingFinished.emit()
    return bool(typed)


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
