"""The cloud with its shapes, coloured by shape or by signed distance."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from eigenscope.clouds.shapes.primitives import Primitive
from eigenscope.labs.shapes import KIND_NAMES
from eigenscope.labs.shapes.result import ShapesResult
from eigenscope.text import tr
from eigenscope.workflow.result import format_value
from eigenscope_app.scene import Categories, Coloring, Label, Lines, Mesh, Scalars
from eigenscope_app.scene.overlays import Overlay
from eigenscope_app.theme import theme
from eigenscope_app.views.cloud_view import CloudLabView
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import Swatch

_NAMED_IN_LEGEND = 16


class ShapesView(CloudLabView[ShapesResult]):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._result: ShapesResult | None = None
        self.selected = -1
        colorings = {"shape": tr("Shapes"), "distance": tr("Distance")}
        self.cloud.strip.add_segments("color", colorings, self._show)
        tip = tr("Draw each shape's outline and number. Click a point to single out its shape.")
        self.cloud.strip.add_toggle("outlines", tr("Outlines"), tip, self._show, on=True)
        self.cloud.point_picked.connect(self._pick)
        self.column.addWidget(self.cloud)

    def draw(self, result: ShapesResult) -> None:
        super().draw(result)
        if self._result is None or self._result.cloud is not result.cloud:
            self.selected = -1
        self._result = result
        self.cloud.set_axes(result.unit)
        self._show()

    def state(self) -> dict[str, Any]:
        return super().state() | {"shape": self.selected + 1}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        self.selected = int(state.get("shape", 0)) - 1
        self._show()

    def _pick(self, row: int | None) -> None:
        if self._result is not None and not self._result.preview:
            self.selected = -1 if row is None else int(self._result.shapes.labels[row])
            self._show()

    def _show(self, *_: Any) -> None:
        if (result := self._result) is None:
            return
        pane, shapes = self.cloud.main, result.shapes
        chosen = self.selected if 0 <= self.selected < len(shapes.surfaces) else None
        caption = "" if chosen is None else _summary(result, chosen)
        pane.set_cloud(result.cloud.points, self._coloring(result, chosen), caption)
        outlined = range(len(shapes.surfaces)) if self.cloud.strip.value("outlines") else ()
        items = [
            item
            for index in (outlined if chosen is None else [chosen])
            for item in _overlays(shapes.surfaces[index], index, filled=index == chosen)
        ]
        pane.set_overlay("shapes", *sorted(items, key=lambda item: isinstance(item, Label)))
        pane.set_lit(None)
        if chosen is not None:

            def light(lit: Any) -> None:
                if self._result is result and self.selected == chosen:
                    pane.set_lit(lit)

            self.host.compute("lit", lambda: shapes.labels == chosen, light)

    def _coloring(self, result: ShapesResult, chosen: int | None) -> Coloring:
        shapes = result.shapes
        if self.cloud.strip.value("color") == "distance" and shapes.surfaces:
            measured = shapes.surfaces if chosen is None else [shapes.surfaces[chosen]]
            band = float(np.median([each.threshold for each in measured]))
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


def _overlays(surface: Primitive, index: int, filled: bool) -> list[Overlay]:
    color, grid = theme().category(index), surface.grid()
    rows, columns = grid.shape[:2]
    across = np.linspace(0, rows - 1, min(rows, 3)).round().astype(int)
    along = np.linspace(0, columns - 1, min(columns, 5)).round().astype(int)
    items: list[Overlay] = [Mesh.grid(grid, color, 0.2)] if filled else []
    items += Lines(grid[across], color, 1.5), Lines(grid[:, along].swapaxes(0, 1), color, 1.5)
    if surface.kind == "cylinder":
        ends = surface.origin + surface.box[:, 2:] * surface.axes[2]
        items.append(Lines(ends, color, 1.5, dashed=True))
    middle = grid[:, (columns - 1) // 2 : columns // 2 + 1].mean(axis=(0, 1))
    return [*items, Label(middle, str(index + 1))]


VIEW = ShapesView
