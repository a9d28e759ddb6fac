"""The pop-up in which a colour bar's range, map and pass/fail bands are set."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QFrame, QPushButton, QWidget

from eigenscope.text import tr
from eigenscope.workflow.params import Spec
from eigenscope_app.widgets.colors import MAPS, ColorScale
from eigenscope_app.widgets.controls.number_box import NumberBox
from eigenscope_app.widgets.controls.toolstrip import plain_label, set_options
from eigenscope_app.widgets.naming import named


class ScaleEditor(QFrame):
    edited = Signal(object)  # a `ColorScale`, or None to go back to the lab's own

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self._scale, self._factor = ColorScale(0, 1), 1.0
        self._ends = [
            named(f"scale.{end}", NumberBox(Spec("number", 0, "", ""))) for end in ("low", "high")
        ]
        self._labels = plain_label(), plain_label()
        self._map = named("scale.map", QComboBox())
        set_options(self._map, MAPS)
        self._bands = named("scale.bands", QCheckBox(tr("Pass or fail")))
        self._bands.setToolTip(tr("Show what lies below, within and above the range, with shares."))
        reset = named("scale.reset", QPushButton(tr("Reset")))
        form = QFormLayout(self)
        for label, box in zip(self._labels, self._ends, strict=True):
            form.addRow(label, box)
            box.valueChanged.connect(lambda _, box=box: self._move_end(box))
        form.addRow(tr("Colours"), self._map)
        form.addRow(self._bands, reset)
        self._map.currentIndexChanged.connect(lambda: self._edit(map=self._map.currentData()))
        self._bands.toggled.connect(lambda on: self._edit(banded=on))
        reset.clicked.connect(lambda: self.edited.emit(None))

    def show_scale(self, scale: ColorScale) -> None:
        self._scale = scale
        if not self.isVisible():  # the unit must not change under the user's hands
            self._factor, unit = scale.readable
            for label, text in zip(self._labels, (tr("From"), tr("Up to")), strict=True):
                label.setText(f"{text} ({unit})" if unit else text)
        for box, end in zip(self._ends, (scale.low, scale.high), strict=True):
            with QSignalBlocker(box):
                box.setValue(end * self._factor)
        with QSignalBlocker(self._map), QSignalBlocker(self._bands):
            self._map.setCurrentIndex(self._map.findData(scale.map_name))
            self._bands.setChecked(scale.banded)
        self._map.setEnabled(not scale.banded)

    def _move_end(self, box: NumberBox) -> None:
        """An end that passes the other takes it along."""
        scale, value = self._scale, box.value() / self._factor
        width = max(scale.high - scale.low, abs(value) * 1e-9)
        if box is self._ends[0]:
            self._edit(low=value, high=scale.high if value < scale.high else value + width)
        else:
            self._edit(low=scale.low if value > scale.low else value - width, high=value)

    def _edit(self, **changes: object) -> None:
        self.edited.emit(replace(self._scale, **changes))  # type: ignore[arg-type]
