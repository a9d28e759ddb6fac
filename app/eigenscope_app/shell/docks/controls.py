"""The control for one parameter, made from its declaration."""

import html
import math
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QCheckBox, QToolButton, QWidget

from eigenscope.text import tr
from eigenscope.workflow.params import Spec, places_in
from eigenscope.workflow.result import Result
from eigenscope_app.widgets.boxes import hbox, vbox
from eigenscope_app.widgets.controls.drop_down import DropDown
from eigenscope_app.widgets.controls.number_box import NumberBox, Slider
from eigenscope_app.widgets.controls.toolstrip import plain_label, set_options
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.icons import icon

_POSITIONS = 1000


class Control(QWidget):
    def __init__(self, spec: Spec, host: Host) -> None:
        super().__init__()
        self.spec, self.host = spec, host
        self.setToolTip(f"<p>{html.escape(spec.help)}</p>")
        self.column = vbox(self)
        self.row = hbox(None, spacing=4)
        self.column.addLayout(self.row)

    def show_value(self, value: Any, start: Any, result: Result | None) -> None:
        """`start` is what a reset goes back to."""
        raise NotImplementedError

    def _name(self, widget: QWidget, part: str = "", label: str = "") -> None:
        widget.setObjectName(self.spec.name + part)
        widget.setAccessibleName(label or self.spec.label)
        widget.setToolTip(label or self.toolTip())

    def _set(self, value: Any) -> None:
        self.host.set_params(**{self.spec.name: value})


class NumberControl(Control):
    def __init__(self, spec: Spec, host: Host) -> None:
        super().__init__(spec, host)
        self.slider, self.box = Slider(), NumberBox(spec)
        self._name(self.slider)
        self._name(self.box, ".box")
        self._span = slider_span(spec, None)
        self._start: Any = spec.default
        self._shown: object = None
        self.row.addWidget(plain_label(spec.label))
        self._unit = plain_label(f"({spec.unit})" if spec.unit else "", "muted")
        self.row.addWidget(self._unit, 1)
        self._auto = QToolButton()
        self._auto.setCheckable(True)
        self._auto.setText(spec.auto)
        self._auto.setProperty("role", "pill")
        self._name(self._auto, ".auto", f"{spec.label}: {spec.auto}")
        self._reset = QToolButton()
        self._reset.setProperty("role", "reset")
        self._reset.setIcon(icon("reset"))
        self._reset.setIconSize(QSize(14, 14))
        self._name(self._reset, ".reset", tr("Reset {name}", name=spec.label))
        for widget in self._auto, self.box, self._reset:
            self.row.addWidget(widget)
        self._auto.setVisible(bool(spec.auto))
        self.column.addWidget(self.slider)
        self.slider.sliderPressed.connect(lambda: host.begin_drag())
        self.slider.sliderReleased.connect(lambda: host.end_drag())
        self.slider.valueChanged.connect(self._slide)
        self.box.valueChanged.connect(self._set)
        self._auto.clicked.connect(lambda on: self._set(None if on else self._manual_value()))
        self._reset.clicked.connect(lambda: self._set(self._start))

    def show_value(self, value: Any, start: Any, result: Result | None) -> None:
        name = self.spec.name
        if result is not None and name in result.units:
            self._unit.setText(f"({result.units[name]})" if result.units[name] else "")
        shown: Any = result.chosen.get(name) if value is None and result is not None else value
        span = self._span if result is None else slider_span(self.spec, result)
        took = result.chosen.get(name) if self.spec.share and result is not None else None
        state = (value, start, shown, span, self.slider.isSliderDown(), took)
        if state == self._shown:
            return
        self._shown, self._start = state, start
        self._auto.setChecked(value is None)
        self._reset.setEnabled(value != start)
        usable = shown is not None and math.isfinite(shown) and (shown > 0 or not self.spec.log)
        with QSignalBlocker(self.box), QSignalBlocker(self.slider):
            self.box.setSpecialValueText("" if usable else "–")
            if not usable:
                self.box.setValue(self.box.minimum())
            else:
                rounded = value is None and self.spec.kind == "number"
                # A survey coordinate is far larger than its range, and needs more digits.
                digits = 3 + int(math.log10(max(1, abs(shown) / ((span[1] - span[0]) or math.inf))))
                self.box.setValue(float(f"{shown:.{digits}g}") if rounded else shown)
            if self.spec.share and shown < 1:
                shown = took or self.spec.low  # the slider counts
            if not self.slider.isSliderDown():
                self._span = (min(span[0], shown), max(span[1], shown)) if usable else span
                self._place(shown if usable else span[0])

    @property
    def _direct(self) -> bool:
        """Whether the slider's positions are the values themselves."""
        low, high = self._span
        few = high - low <= 10 * _POSITIONS and high < 2**31
        return self.spec.kind == "integer" and not self.spec.log and few

    def _place(self, value: float) -> None:
        if self._direct:
            self.slider.setRange(round(self._span[0]), round(self._span[1]))
            self.slider.setValue(round(value))
            return
        low, high, at = map(math.log if self.spec.log else float, (*self._span, value))
        self.slider.setRange(0, _POSITIONS)
        self.slider.setSingleStep(_POSITIONS // 100)
        self.slider.setPageStep(_POSITIONS // 10)
        if self._value_at(self.slider.value()) != value:  # or rounding would undo an arrow key
            self.slider.setValue(round(_POSITIONS * (at - low) / ((high - low) or 1)))

    def _value_at(self, position: int) -> float:
        if self._direct:
            return position
        (low, high), share = self._span, position / _POSITIONS
        if self.spec.log:
            value = float(f"{low * (high / low) ** share:.3g}")
        else:
            places = math.ceil(2.4 - math.log10((high - low) or 1))
            value = round(low + share * (high - low), places)
        value = min(max(high if share == 1 else value, self.spec.low), self.spec.high)
        return round(value) if self.spec.kind == "integer" else value

    def _slide(self, position: int) -> None:
        self._set(self._value_at(position))

    def _manual_value(self) -> float:
        middle = (self.slider.minimum() + self.slider.maximum()) // 2
        return self._value_at(middle) if self.box.specialValueText() else self.box.value()


class ChoiceControl(Control):
    def __init__(self, spec: Spec, host: Host) -> None:
        super().__init__(spec, host)
        self.box = DropDown()
        self._name(self.box)
        set_options(self.box, spec.choices)
        self.row.addWidget(plain_label(spec.label), 2)
        self.row.addWidget(self.box, 3)
        self.box.currentIndexChanged.connect(lambda: self._set(self.box.currentData()))

    def show_value(self, value: Any, start: Any, result: Result | None) -> None:
        if self.spec.kind == "option":
            offered = result.options.get(self.spec.name, ()) if result else ()
            chosen = result.chosen.get(self.spec.name) if result and value is None else None
            auto = self.spec.auto if chosen is None else f"{chosen} ({self.spec.auto})"
            labels: dict[Any, str] = {None: auto}
            names = (*offered, *(() if value is None else (value,)))
            set_options(self.box, labels | {name: name for name in names})
        with QSignalBlocker(self.box):
            self.box.setCurrentIndex(max(0, self.box.findData(value)))


class FlagControl(Control):
    def __init__(self, spec: Spec, host: Host) -> None:
        super().__init__(spec, host)
        self.box = QCheckBox(spec.label)
        self._name(self.box)
        self.row.addWidget(self.box, alignment=Qt.AlignmentFlag.AlignLeft)
        self.box.toggled.connect(self._set)

    def show_value(self, value: Any, start: Any, result: Result | None) -> None:
        with QSignalBlocker(self.box):
            self.box.setChecked(value)


class PlacesControl(Control):
    """The places are clicked in the picture; this counts them, and forgets them."""

    def __init__(self, spec: Spec, host: Host) -> None:
        super().__init__(spec, host)
        self._count, self._clear = plain_label(role="muted"), QToolButton()
        self._clear.setText(tr("Clear"))
        self._name(self._clear)
        self.row.addWidget(plain_label(spec.label), 1)
        self.row.addWidget(self._count)
        self.row.addWidget(self._clear)
        self._clear.clicked.connect(lambda: self._set(None))

    def show_value(self, value: Any, start: Any, result: Result | None) -> None:
        self._count.setText(str(len(places_in(value)) or self.spec.auto))
        self._clear.setEnabled(value is not None)


def make_control(spec: Spec, host: Host) -> Control:
    if spec.kind == "places":
        return PlacesControl(spec, host)
    kinds = {"flag": FlagControl, "choice": ChoiceControl, "option": ChoiceControl}
    return kinds.get(spec.kind, NumberControl)(spec, host)


def slider_span(spec: Spec, result: Result | None) -> tuple[float, float]:
    """The range that suits the data, within the declared one and always finite."""
    declared = spec.span or (spec.low, spec.high)
    low, high = result.spans.get(spec.name, declared) if result is not None else declared
    high = min(high, spec.high) if math.isfinite(high) else 1000.0
    low = max(low, spec.low) if math.isfinite(low) else 0.0
    if spec.log and low <= 0:
        high = high if high > 0 else 1.0
        low = high * 1e-6
    return low, max(low, high)
