"""The tunnel in 3-D beside one section, above a map or a plot along the chainage."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.clouds.tunnel.unrolled import crown_angle, place_on_wall
from eigenscope.labs.tunnel.result import TunnelResult, length_formats
from eigenscope.text import tr
from eigenscope.workflow.result import Export
from eigenscope_app.scene import Label, Markers, Solid
from eigenscope_app.theme import theme
from eigenscope_app.views.cloud_view import CloudLabView
from eigenscope_app.views.tunnel import overlays
from eigenscope_app.views.tunnel.along import FIGURES, MapPlot, MetricPlot, deviation_scale
from eigenscope_app.views.tunnel.report import write_report
from eigenscope_app.views.tunnel.section import FACTORS, SectionPlot, section_title, usual_factor
from eigenscope_app.widgets.boxes import STRETCH, hbox
from eigenscope_app.widgets.controls.number_box import Slider
from eigenscope_app.widgets.controls.toolstrip import ToolStrip
from eigenscope_app.widgets.host import Host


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
        self.section, self.map = SectionPlot(), MapPlot()
        self.map.color_bar.hide()  # the 3-D view shows the same scale
        self.plots: dict[str, MapPlot | MetricPlot] = {"map": self.map}
        self.plots |= {key: MetricPlot(key) for key in FIGURES}
        self._stack = QStackedWidget()
        for plot in self.plots.values():
            self._stack.addWidget(plot)
            plot.pointed.connect(self._point_on_map if plot is self.map else self._move_to)
        self.strip, self.slider = ToolStrip(), Slider()
        self.strip.add_segments("page", {"map": tr("Map"), **FIGURES}, self._show_page)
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
        if found is None or earlier is None or earlier.bore is not found.bore:
            self._chainage = None
            self._mark(None)
        if found is None:
            pane.set_cloud(result.cloud.points, Solid())
            pane.set_swatches([])
            for name in "findings", "section":
                pane.set_overlay(name)
            return
        scale, bore = deviation_scale(found, result.unit), found.bore
        coloring = overlays.Deviations(bore.distances, scale, found.design_radius, bore.radius)
        pane.set_cloud(result.cloud.points, coloring)
        pane.set_overlay("findings", *overlays.findings(found))
        pane.set_swatches(overlays.swatches())
        self._factors.setItemText(0, f"{tr('auto')} ×{usual_factor(found)}")
        self._show_page()
        self._show_section()

    def state(self) -> dict[str, Any]:
        return super().state() | {"chainage": self._chainage}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        self._move_to(state.get("chainage"))

    def exports(self, result: TunnelResult) -> tuple[Export, ...]:
        if result.inspection is None:
            return ()
        write = partial(write_report, result, result.inspection, self.host.setup.input)
        return (Export("report", tr("Report"), (".pdf",), write),)

    def _slide(self, index: int) -> None:
        if self._found is not None:
            self._move_to(float(self._found.sections.chainage[index]))

    def _move_to(self, chainage: float | None, *_: Any) -> None:
        self._chainage = chainage
        self._show_section()

    def _show_page(self, *_: Any) -> None:
        plot = self.plots[self.strip.value("page")]
        self._stack.setCurrentWidget(plot)
        if self._found is not None and self._result is not None:
            plot.draw(self._found, self._result.unit)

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
        self.section.show_section(found, index, factor, result.unit)
        self.section.set_title(f"{section_title(found, index, result.unit)} (×{factor})")
        self.cloud.main.set_overlay("section", overlays.section_ring(found, index))
        coarse = length_formats(found.bore.radius)[0]
        widest = f"{found.bore.length:{coarse}} {result.unit} "
        self._readout.setMinimumWidth(self.fontMetrics().horizontalAdvance(widest))
        self._readout.setText(f"{chainage:{coarse}} {result.unit}")
        for plot in self.plots.values():
            if not plot.line.moving:
                plot.line.setValue(chainage)

    def _pick(self, row: int | None) -> None:
        found = None if self._result is None or self._result.preview else self._found
        if found is None or row is None or math.isnan(found.bore.distances[row]):
            self._mark(None)
            return
        local = found.bore.line.locate(self.cloud.main.points[[row]])[0]
        self._move_to(float(local[2]))
        self._mark((local[2], float(crown_angle(local)), float(found.bore.distances[row])))

    def _point_on_map(self, chainage: float, angle: float) -> None:
        self._move_to(chainage)
        if self._found is not None and abs(angle) <= 180:
            unrolled = self._found.unrolled
            row = np.abs(unrolled.chainage - chainage).argmin()
            distance = unrolled.distances[row, np.abs(unrolled.angle - angle).argmin()]
            self._mark(None if math.isnan(distance) else (chainage, angle, distance))

    def _mark(self, spot: tuple[float, float, float] | None) -> None:
        """Show one place (chainage, angle, distance from the line) on the map and in 3-D."""
        found = self._found
        if spot is None or found is None:
            self.map.spot.clear()
            self.cloud.main.set_overlay("spot")
            return
        self.map.spot.setData(spot[:1], spot[1:2])
        place = place_on_wall(found.bore, *np.array(spot))
        text = format(spot[2] - found.design_radius, "+" + length_formats(found.bore.radius)[1])
        self.cloud.main.set_overlay(
            "spot", Markers(place[None], theme().text, 8), Label(place, text)
        )
