"""The scan in its own colours, with its histogram below and its slice beside it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu, QToolButton

from eigenscope.labs.scan.result import ScanResult
from eigenscope.text import tr
from eigenscope.workflow.result import format_value
from eigenscope.workflow.setup import Edit
from eigenscope_app.scene import Categories, Lines, Markers, Overlay
from eigenscope_app.theme import theme
from eigenscope_app.views.cloud_view import CloudLabView, scan_coloring
from eigenscope_app.views.scan.plots import RangeHistogram, SliceSheet
from eigenscope_app.widgets.boxes import STRETCH, hbox
from eigenscope_app.widgets.host import Host

_MOST_FIELDS = 24  # in the probe, so that it fits in the picture


class ScanView(CloudLabView[ScanResult]):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._result: ScanResult | None = None
        self.probed: int | None = None
        self.own_colors.setVisible(False)
        strip = self.cloud.strip
        self._classes = strip.add_button(
            "classes", tr("Classes"), tr("Show or hide each class"), bool
        )
        self._classes.setMenu(QMenu(self._classes))
        self._classes.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        tip = tr("Narrow the cloud to these points, for every scan lab. Undo brings the rest back.")
        self._keep = strip.add_button("keep_shown", tr("Keep shown"), tip, self._narrow)
        self._keep_slice = strip.add_button(
            "keep_slice", tr("Keep slice"), tip, partial(self._narrow, to_slice=True)
        )
        self.histogram, self.sheet = RangeHistogram(host), SliceSheet()
        self.histogram.setFixedHeight(round(112 * theme().scale))
        self.sheet.hide()
        self.column.addLayout(hbox(None, strip, STRETCH, self.cloud.tools))
        self.column.addLayout(hbox(None, (self.cloud, 3), (self.sheet, 2)), 1)
        self.column.addWidget(self.histogram)
        self.cloud.point_picked.connect(self._probe)

    def draw(self, result: ScanResult) -> None:
        super().draw(result)
        if self._result is None or self._result.cloud is not result.cloud:
            self.probed = None
        self._result = result
        self.cloud.set_axes(result.unit)
        self._list_classes(result)
        self._keep.setVisible(bool(result.filters))
        self._keep.setEnabled(bool(result.values["shown"]))
        self._keep_slice.setVisible(bool(len(result.sliced)))
        self._show_cloud(result)
        self.histogram.draw(result, self.cloud.main.coloring)
        self.sheet.setVisible(result.slice is not None)
        self.sheet.draw(result)

    def filters(self) -> Sequence[Edit]:
        return self._result.filters if self._result else ()

    def _show_cloud(self, result: ScanResult) -> None:
        pane, points = self.cloud.main, result.cloud.points
        coloring = scan_coloring(result.cloud, result.color, result.unit)
        if isinstance(coloring, Categories) and result.classes:
            listed = zip(coloring.swatches, result.classes.codes, strict=True)
            swatches = [s._replace(label="") if code in result.hidden else s for s, code in listed]
            coloring = replace(coloring, swatches=swatches)
        row = self.probed
        pane.set_cloud(points, coloring, "" if row is None else _fields_of(result, row))
        pane.set_shown(result.shown)
        marker = [] if row is None else [Markers(points[[row]], theme().highlight, 9, through=True)]
        pane.set_overlay("probe", *marker)
        cut: list[Overlay] = []
        if result.slice is not None:
            cut = [Lines(result.slice.frame, theme().highlight, 1.5)]
            cut.append(
                Markers(
                    points[result.sliced[:: 1 + len(result.sliced) // 20_000]], theme().highlight, 2
                )
            )
        pane.set_overlay("slice", *cut)

    def _list_classes(self, result: ScanResult) -> None:
        classes, menu = result.classes, self._classes.menu()
        self._classes.setVisible(classes is not None)
        menu.clear()
        if classes is not None:
            for code, name in zip(classes.codes.tolist(), classes.names, strict=True):
                others = sorted(set(result.hidden) ^ {code})
                hide = partial(self.host.set_params, hide=", ".join(map(str, others)) or None)
                action = menu.addAction(name)
                action.triggered.connect(lambda _, hide=hide: hide())
                action.setObjectName(f"class.{code}")
                action.setCheckable(True)
                action.setChecked(code not in result.hidden)

    def _narrow(self, to_slice: bool = False) -> None:
        if (result := self._result) is None:
            return
        edits = result.filters
        if to_slice and result.slice is not None:
            edits += (Edit("crop", result.slice.region),)
        self.host.begin_drag()  # one step of undo
        self.host.set_edits((*self.host.setup.input.edits, *edits))
        self.host.set_params(hide=None, low=None, high=None, **{"slice": "off"} if to_slice else {})
        self.host.end_drag()

    def _probe(self, row: int | None) -> None:
        self.probed = row
        if self._result is not None:
            self._show_cloud(self._result)


def _fields_of(result: ScanResult, row: int) -> str:
    """A line to each of a point's coordinates and fields."""
    cloud, classes = result.cloud, result.classes
    lines = [
        f"{axis}  {value:.10g} {result.unit}"
        for axis, value in zip("xyz", cloud.points[row], strict=True)
    ]
    for name, values in list(cloud.fields.items())[:_MOST_FIELDS]:
        digits = ".7g" if values.dtype == np.float32 else ".15g" if values.dtype.kind == "f" else ""
        named = f"  {classes.names[classes.rows[row]]}" if classes and name == classes.field else ""
        lines.append(f"{name}  {format_value(values[row], digits)}{named}")
    return "\n".join(lines + ["…"] * (len(cloud.fields) > _MOST_FIELDS))


VIEW = ScanView
