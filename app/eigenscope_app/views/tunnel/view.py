"""The tunnel in 3-D beside one section, above a map or a plot along the chainage."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtWidgets import (
    QFileDialog,
    QHBoxLayout,
    QMenu,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from eigenscope.arrays import Floats
from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.labs.tunnel.result import TunnelResult
from eigenscope.labs.tunnel.tables import length_formats
from eigenscope.text import tr
from eigenscope.workflow.result import Export
from eigenscope_app.scene import Label, Markers, Scalars, Solid
from eigenscope_app.theme import theme
from eigenscope_app.views.cloud_view import CloudLabView
from eigenscope_app.views.tunnel import overlays
from eigenscope_app.views.tunnel.along import FIGURES, MapPlot, MetricPlot, deviation_scale, figures
from eigenscope_app.views.tunnel.report import write_report
from eigenscope_app.views.tunnel.section import FACTORS, SectionPlot, section_title, usual_factor
from eigenscope_app.views.tunnel.table_page import TablePage
from eigenscope_app.widgets.boxes import STRETCH, hbox
from eigenscope_app.widgets.controls.number_box import Slider
from eigenscope_app.widgets.controls.toolstrip import ToolStrip, set_options
from eigenscope_app.widgets.host import Host

_TABLES = {
    "bulges": tr("Table of bulges"),
    "steps": tr("Table of ring steps"),
    "intrusions": tr("Table of intrusions"),
    "sections": tr("Table of sections"),
}
_FILES = {"profile": tr("Profile…"), "alignment": tr("Alignment…"), "envelope": tr("Envelope…")}


class TunnelView(CloudLabView[TunnelResult]):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._result: TunnelResult | None = None
        self._found: Inspection | None = None
        self._chainage: float | None = None  # where the user has put the section
        factors = {"auto": tr("auto")} | {str(each): f"×{each}" for each in FACTORS}
        self._factors = self.cloud.strip.add_menu(
            "exaggeration", tr("Exaggerate"), factors, self._show_section
        )
        self._typical = self.cloud.strip.add_toggle(
            "typical",
            tr("Typical"),
            tr("Show the typical profile, not one section"),
            self._show_section,
        )
        self._inside = self.cloud.strip.add_toggle(
            "inside", tr("Inside"), tr("Stand in the tunnel, before the section"), self._enter
        )
        files = self.cloud.strip.add_button(
            "files", tr("Design"), tr("Open a file of the design"), lambda: None
        )
        files.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        files.setMenu(menu := QMenu(files))
        for name, title in _FILES.items():
            menu.addAction(title, partial(self._choose_file, name, title))
        self.section, self.map = SectionPlot(), MapPlot()
        self.map.color_bar.hide()  # the 3-D view shows the same scale
        self.plots: dict[str, MapPlot | MetricPlot] = {"map": self.map}
        self.plots |= {key: MetricPlot(key) for key in FIGURES}
        self._stack = QStackedWidget()
        for plot in self.plots.values():
            self._stack.addWidget(plot)
            plot.pointed.connect(self._point_on_map if plot is self.map else self._move_to)
        self.table = TablePage()
        self.table.view.on_click(lambda row: self._move_to(self.table.view.listing.rows[row][0]))
        self._stack.addWidget(self.table)
        self.strip, self.slider = ToolStrip(), Slider()
        pages = {"map": tr("Map"), **FIGURES, **_TABLES}
        self._pages = self.strip.add_menu("page", "", pages, self._show_page)
        self.slider.setObjectName("chainage")
        self.slider.setAccessibleName(tr("Chainage"))
        self.slider.setToolTip(tr("Moves the section along the tunnel."))
        self.slider.valueChanged.connect(self._slide)
        self.strip.row.addSpacing(8)
        self.strip.row.addWidget(self.slider, 1)
        self._readout = self.strip.add_label()
        self.cloud.point_picked.connect(self._pick)

        self._lower = QWidget()
        lower, upper = QVBoxLayout(self._lower), QHBoxLayout()
        lower.setContentsMargins(0, 0, 0, 0)
        lower.setSpacing(0)
        lower.addWidget(self.strip)
        lower.addWidget(self._stack, 1)
        upper.addWidget(self.cloud, 4)
        upper.addWidget(self.section, 3)
        bar = hbox(None, self.cloud.strip, STRETCH, self.cloud.tools, spacing=None)
        self.column.addLayout(bar)
        self.column.addLayout(upper, 5)
        self.column.addWidget(self._lower, 3)

    def draw(self, result: TunnelResult) -> None:
        super().draw(result)
        earlier, found, pane = self._found, result.inspection, self.cloud.main
        self._result, self._found = result, found
        self.cloud.set_axes(result.unit)
        for widget in self.section, self._lower:
            widget.setVisible(found is not None)
        if found is None or earlier is None or earlier.bore.located is not found.bore.located:
            self._chainage = None
            self._mark(None)
        if found is None:
            pane.set_cloud(result.cloud.points, Solid())
            pane.set_swatches([])
            for name in "findings", "section":
                pane.set_overlay(name)
            return
        scale = deviation_scale(found, result.unit)
        coloring = Solid() if result.deviations is None else Scalars(result.deviations, scale)
        pane.set_cloud(result.cloud.points, coloring)
        pane.set_overlay("findings", *overlays.findings(found))
        pane.set_swatches(overlays.swatches())
        self._factors.setItemText(0, f"{tr('auto')} ×{usual_factor(found)}")
        set_options(self._pages, {"map": tr("Map"), **figures(found), **_TABLES})
        self._show_page()
        self._show_section()

    def take_files(self, paths: Sequence[Path]) -> bool:
        drawing = len(paths) == 1 and paths[0].suffix.lower() == ".dxf"
        if drawing:
            self.host.set_params(profile=str(paths[0]))
        return drawing

    def state(self) -> dict[str, Any]:
        return super().state() | {"chainage": self._chainage}

    def restore(self, state: Mapping[str, Any]) -> None:
        set_options(self._pages, {"map": tr("Map"), **FIGURES, **_TABLES})
        super().restore(state)
        self._move_to(state.get("chainage"))

    def exports(self, result: TunnelResult) -> tuple[Export, ...]:
        if result.inspection is None:
            return ()
        write = partial(write_report, result, result.inspection, self.host.setup)
        return (Export("report", tr("Report"), (".pdf",), write),)

    def _slide(self, index: int) -> None:
        if self._found is not None:
            self._move_to(float(self._found.sections.chainage[index]))

    def _move_to(self, chainage: float | None, *_: Any) -> None:
        self._chainage = chainage
        self._show_section()
        if self._inside.isChecked():
            self._enter(True)

    def _enter(self, inside: bool) -> None:
        if not inside:
            self.cloud.viewpoint.project("parallel")
        elif (found := self._found) is not None:
            bore, at = found.bore, found.sections.chainage[found.nearest_section(self._chainage)]
            # From three sizes back, the whole section is in sight.
            eye, ahead = bore.line.place([at - 3 * bore.size, at], *bore.outline.centroid)
            self.cloud.stand_at(eye, ahead - eye)

    def _show_page(self, *_: Any) -> None:
        page, found, result = self.strip.value("page"), self._found, self._result
        self._stack.setCurrentWidget(self.plots.get(page, self.table))
        if found is None or result is None:
            return
        if page in self.plots:
            self.plots[page].draw(found, result.unit)
        else:
            self.table.show_listing(next(each for each in result.listings if each.key == page))

    def _show_section(self, *_: Any) -> None:
        found, result = self._found, self._result
        if found is None or result is None:
            return
        index = found.nearest_section(self._chainage)
        self.slider.blockSignals(True)
        self.slider.setMaximum(len(found.sections) - 1)
        self.slider.setValue(index)
        self.slider.blockSignals(False)
        chosen, chainage = self._factors.currentData(), float(found.sections.chainage[index])
        factor = usual_factor(found) if chosen == "auto" else int(chosen)
        shown = None if self._typical.isChecked() else index
        self.section.show_section(found, shown, factor, result.unit)
        self.section.set_title(f"{section_title(found, shown, result.unit)} (×{factor})")
        self.cloud.main.set_overlay("section", overlays.section_ring(found, index))
        coarse = length_formats(found.bore.size)[0]
        widest = f"{found.bore.stop:{coarse}} {result.unit} "
        self._readout.setMinimumWidth(self.fontMetrics().horizontalAdvance(widest))
        self._readout.setText(f"{chainage:{coarse}} {result.unit}")
        for plot in self.plots.values():
            if not plot.line.moving:
                plot.line.setValue(chainage)

    def _pick(self, row: int | None) -> None:
        found = None if self._result is None or self._result.preview else self._found
        if found is None or row is None or math.isnan(found.bore.located[row, 0]):
            self._mark(None)
            return
        local = found.bore.located[row] + np.array([0, 0, found.bore.start])
        self._move_to(float(local[2]))
        self._mark(local)

    def _point_on_map(self, chainage: float, around: float) -> None:
        self._move_to(chainage)
        if self._found is not None and 0 <= around <= self._found.bore.outline.girth:
            unrolled = self._found.unrolled
            row = np.abs(unrolled.chainage - chainage).argmin()
            offset = unrolled.offsets[row, np.abs(unrolled.around - around).argmin()]
            place = np.append(self._found.bore.outline.at(around, offset), chainage)
            self._mark(None if math.isnan(offset) else place)

    def _mark(self, local: Floats | None) -> None:
        """Show one place (right, up, chainage) on the map and in 3-D."""
        found = self._found
        if local is None or found is None:
            self.map.spot.clear()
            self.cloud.main.set_overlay("spot")
            return
        self.map.spot.setData(local[2:], found.bore.outline.measure(local[None])[1])
        place, deviation = (
            found.bore.line.place(*local[[2, 0, 1]]),
            found.reference.measure(local[None])[0],
        )
        text = format(deviation, "+" + length_formats(found.bore.size)[1])
        self.cloud.main.set_overlay(
            "spot", Markers(place[None], theme().text, 8), Label(place, text)
        )

    def _choose_file(self, name: str, title: str) -> None:
        kinds = (
            tr("Drawings and tables") + " (*.dxf *.csv *.txt *.xlsx);;" + tr("All files") + " (*)"
        )
        if path := QFileDialog.getOpenFileName(self, title, filter=kinds)[0]:
            self.host.set_params(**{name: path})
