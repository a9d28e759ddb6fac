"""The cloud with its shapes, coloured by shape or by signed distance."""

from functools import partial
from typing import Any

import numpy as np

from eigenscope.clouds.shapes.primitives import Primitive
from eigenscope.labs.shapes import KIND_NAMES
from eigenscope.labs.shapes.result import ShapesResult
from eigenscope.text import tr
from eigenscope.workflow.params import places_in
from eigenscope.workflow.result import Export, format_value
from eigenscope_app.scene import Categories, Coloring, Label, Lines, Scalars
from eigenscope_app.scene.overlays import Overlay
from eigenscope_app.theme import theme
from eigenscope_app.views.cloud_view import CloudLabView
from eigenscope_app.views.shapes.report import WORST, deviation_scale, write_report
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import Swatch

_NAMED_IN_LEGEND = 16


class ShapesView(CloudLabView[ShapesResult]):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._result: ShapesResult | None = None
        colorings = {"shape": tr("Shapes"), "distance": tr("Distance")}
        self.cloud.strip.add_segments("color", colorings, self._show)
        tip = tr("Draw each shape's outline and number. Click a point to single out its shape.")
        self.cloud.strip.add_toggle("outlines", tr("Outlines"), tip, self._show, on=True)
        tip = tr("While this is on, a click fits the plane, pipe, stem or target at that place")
        self._fitting = self.cloud.strip.add_toggle("fit_here", tr("Fit here"), tip, self._show)
        self.cloud.point_picked.connect(self._pick)
        self.column.addWidget(self.cloud)

    @property
    def selected(self) -> int:
        """The index of the shape that is inspected, or −1."""
        return self._result.inspected.index if self._result and self._result.inspected else -1

    def draw(self, result: ShapesResult) -> None:
        super().draw(result)
        self._result = result
        self.cloud.set_axes(result.unit)
        self._show()

    def exports(self, result: ShapesResult) -> tuple[Export, ...]:
        if result.inspected is None:
            return ()
        write = partial(write_report, result, result.inspected, self.host.setup.input)
        return (Export("report", tr("Report"), (".pdf",), write),)

    def _pick(self, row: int | None) -> None:
        if (result := self._result) is None or result.preview:
            return
        if row is not None and self._fitting.isChecked():
            near = [*places_in(self.host.setup.params.near), result.cloud.points[row].tolist()]
            self.host.set_params(near=near, inspect=None)
        else:
            number = 0 if row is None else int(result.shapes.labels[row]) + 1
            self.host.set_params(inspect=number or None)

    def _show(self, *_: Any) -> None:
        if (result := self._result) is None:
            return
        pane, shapes = self.cloud.main, result.shapes
        chosen = self.selected if 0 <= self.selected < len(shapes.surfaces) else None
        caption = "" if chosen is None else _summary(result, chosen)
        pane.set_cloud(result.cloud.points, self._coloring(result), caption)
        outlined = range(len(shapes.surfaces)) if self.cloud.strip.value("outlines") else ()
        items = [
            item
            for index in (outlined if chosen is None else [chosen])
            for item in _overlays(shapes.surfaces[index], index)
        ]
        pane.set_overlay("shapes", *sorted(items, key=lambda item: isinstance(item, Label)))
        pane.set_lit(None)
        worst = result.inspected.defects[:WORST] if result.inspected else []
        labels = (Label(each.place, f"{each.peak:+.3g}") for each in worst)
        pane.set_overlay("defects", *labels)
        if result.inspected is not None:
            distances = result.inspected.deviations.distances

            def light(lit: Any) -> None:
                if self._result is result:
                    pane.set_lit(lit)

            self.host.compute("lit", lambda: ~np.isnan(distances), light)

    def _coloring(self, result: ShapesResult) -> Coloring:
        shapes = result.shapes
        if inspected := result.inspected:
            return Scalars(inspected.deviations.distances, deviation_scale(inspected, result.unit))
        if self.cloud.strip.value("color") == "distance" and shapes.surfaces:
            band = float(np.median([each.threshold for each in shapes.surfaces]))
            scale = ColorScale(-band, band, True, tr("Signed distance"), result.unit)
            return Scalars(shapes.distances, scale)
        swatches = [
            Swatch(_name(each, index) if index < _NAMED_IN_LEGEND else "", theme().category(index))
            for index, each in enumerate(shapes.surfaces)
        ]
        return Categories(shapes.labels, [*swatches, Swatch(tr("Remainder"), theme().neutral)])


def _name(surface: Primitive, index: int) -> str:
    return f"{index + 1} {KIND_NAMES[surface.kind]}"


def _summary(result: ShapesResult, index: int) -> str:
    """The shape's row of the listing, an entry to a line."""
    listing = result.listings[0]
    lines = [
        f"{column.label}  {format_value(value, column.format)} {column.unit}"
        for column, value in zip(listing.columns[2:], listing.rows[index][2:], strict=True)
        if value is not None
    ]
    return "\n".join([_name(result.shapes.surfaces[index], index), *lines])


def _overlays(surface: Primitive, index: int) -> list[Overlay]:
    color, grid = theme().category(index), surface.grid()
    rows, columns = grid.shape[:2]
    across = np.linspace(0, rows - 1, min(rows, 3)).round().astype(int)
    along = np.linspace(0, columns - 1, min(columns, 5)).round().astype(int)
    items: list[Overlay] = []
    items += Lines(grid[across], color, 1.5), Lines(grid[:, along].swapaxes(0, 1), color, 1.5)
    if surface.kind == "cylinder":
        ends = surface.origin + surface.box[:, 2:] * surface.axes[2]
        items.append(Lines(ends, color, 1.5, dashed=True))
    middle = grid[:, (columns - 1) // 2 : columns // 2 + 1].mean(axis=(0, 1))
    return [*items, Label(middle, str(index + 1))]


VIEW = ShapesView
