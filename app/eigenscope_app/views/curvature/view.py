"""The cloud coloured by curvature, above its histogram and the k₁-k₂ plane."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from eigenscope.clouds.spatial.region import Region
from eigenscope.labs.curvature.probes import Spot, probe_point
from eigenscope.labs.curvature.result import QUANTITIES, CurvatureResult, values_of
from eigenscope.text import tr
from eigenscope.workflow.params import places_in
from eigenscope_app.scene import Label, Markers, Solid
from eigenscope_app.theme import theme
from eigenscope_app.views.cloud_view import CloudLabView
from eigenscope_app.views.curvature.card import PointCard, spot_overlays
from eigenscope_app.views.curvature.picture import CurvaturePicture, Focus, compose
from eigenscope_app.views.curvature.plots import BOX_NAMES, CurvaturePlane, Histogram, box_color
from eigenscope_app.widgets.boxes import hbox
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import Swatch


class CurvatureView(CloudLabView[CurvatureResult]):
    def __init__(self, host: Host) -> None:
        super().__init__(host, select=True)
        self._result: CurvatureResult | None = None
        self._focus, self._picked = Focus(), -1
        strip = self.cloud.strip
        titles = {key: quantity.title for key, quantity in QUANTITIES.items()}
        menu = strip.add_menu("color", "", titles, lambda key: self._look(quantity=key))
        menu.setAccessibleName(tr("Colour by"))
        tip = tr("Remove the boxes and the brush")
        self._clear = strip.add_button(
            "clear", tr("Clear"), tip, lambda: self._look(boxes=(), brush={})
        )
        self._clear.hide()
        tip = tr("Turn the clicked point's piece of surface inside out")
        self._flip = strip.add_button("flip.piece", tr("Flip"), tip, self._flip_piece)
        self._flip.hide()
        self.card = PointCard(self.cloud.main.stage)
        self.histogram = Histogram(lambda brush: self._look(brush=brush))
        self.plane = CurvaturePlane(lambda brush: self._look(brush=brush))
        self._plots = QWidget()
        hbox(self._plots, (self.histogram, 3), (self.plane, 2), spacing=None)
        self.column.addWidget(self.cloud, 1)
        self.column.addWidget(self._plots)
        self.cloud.point_picked.connect(self._pick)
        self.cloud.region_selected.connect(self._add_box)

    def draw(self, result: CurvatureResult) -> None:
        super().draw(result)
        earlier, self._result = self._result, result
        if earlier is None or earlier.cloud is not result.cloud:
            self._focus, self._picked = Focus(self._focus.quantity), -1
            self.cloud.set_axes(result.unit)
            self.cloud.main.set_cloud(result.cloud.points, Solid(theme().neutral))
        self._look()
        self._probe()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # The legends' height-for-width defeats stretch factors.
        self._plots.setFixedHeight(
            max(round(0.29 * self.height()), 9 * self.fontMetrics().height())
        )

    def state(self) -> dict[str, Any]:
        focus = self._focus
        brush = {key: list(ends) for key, ends in focus.brush.items()}
        boxes = [list(box) for box in focus.boxes]
        return super().state() | {"brush": brush, "boxes": boxes, "point": self._picked}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        brush = {k: tuple(ends) for k, ends in state.get("brush", {}).items() if k in QUANTITIES}
        self._look(brush=brush, boxes=tuple(map(tuple, state.get("boxes", ())))[: len(BOX_NAMES)])
        self._pick(state.get("point"))

    def _add_box(self, region: Region) -> None:
        """A third box starts a new comparison."""
        boxes = self._focus.boxes
        self._look(boxes=(*boxes, region) if len(boxes) < len(BOX_NAMES) else (region,))

    def _look(self, **changes: Any) -> None:
        focus = replace(self._focus, **changes)
        if tuple(focus.brush) not in (self.plane.axes, (focus.plotted,)):
            focus = replace(focus, brush={})
        self._focus, result = focus, self._result
        self._clear.setVisible(bool(focus.boxes or focus.brush))
        if result is not None:
            size = max(self.plane.height() // 3, 40), max(self.plane.width() // 3, 40)
            self.host.compute(
                "picture",
                lambda: compose(result, focus, size),
                lambda picture: self._show(result, focus, picture),
            )

    def _show(self, result: CurvatureResult, focus: Focus, picture: CurvaturePicture) -> None:
        pane = self.cloud.main
        if result.cloud.points is not pane.points:
            return  # another cloud has come meanwhile
        pane.set_cloud(pane.points, picture.coloring)
        pane.set_lit(picture.lit)
        marks: list[Markers | Label] = []
        for index, box in enumerate(picture.boxes):
            marks += (
                Markers(box.centre[None], box_color(index), 11),
                Label(box.centre, BOX_NAMES[index]),
            )
        pane.set_overlay("boxes", *marks)
        values, colored = values_of(result.sample, focus.plotted), focus.plotted == focus.quantity
        self.histogram.show_values(focus.plotted, values, picture.scale, colored, picture.boxes)
        self.plane.show_density(picture.plane, picture.corners, result.unit_of("k1"))
        for plot in self.histogram, self.plane:
            plot.show_brush(focus.brush)

    def _pick(self, row: int | None) -> None:
        self._picked = -1 if row is None else row
        self._probe()

    def _flip_piece(self) -> None:
        if self._result is not None:
            place = self._result.cloud.points[self._picked].tolist()
            self.host.set_params(flip=[*places_in(self.host.setup.params.flip), place])

    def _probe(self) -> None:
        result, row = self._result, self._picked
        self._flip.setVisible(result is not None and 0 <= row < len(result.cloud))
        if result is None or not 0 <= row < len(result.cloud):
            self.card.hide()
            self.cloud.main.set_overlay("point")
            self.cloud.main.set_swatches([])
        elif not result.preview:

            def show(spot: Spot) -> None:
                if row == self._picked:
                    self.card.show_spot(spot, result)
                    self.cloud.main.set_overlay("point", *spot_overlays(spot))
                    patch = Swatch(tr("Neighbours and patch"), theme().inlier, "area")
                    normal = Swatch(tr("Normal"), theme().text, "dash")
                    self.cloud.main.set_swatches([patch, normal] if spot.count else [])

            self.host.compute("point", lambda: probe_point(result, row), show)
