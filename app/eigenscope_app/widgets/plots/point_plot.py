"""A scatter plot whose points can be dragged, added, sprayed and erased with the mouse."""

from collections.abc import Callable, Container, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from eigenscope.arrays import Array, Floats, Indices
from eigenscope.text import tr
from eigenscope.workflow.inputs.point_edits import Points
from eigenscope.workflow.setup import Edit
from eigenscope_app.theme import theme
from eigenscope_app.widgets.colors import faded
from eigenscope_app.widgets.controls.toolstrip import ToolStrip
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.plots.plot import Plot, brush, pen

MOST_DOTS = 4000  # more points than this in sight are drawn as a density
_GRAB, _ERASER, _SPRAY, _CELL = 10, 14, 22, 2  # pixels
_LEFT, _RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class _Box(pg.ViewBox):
    """Offers clicks and drags to the plot before it pans."""

    def __init__(self, click: Callable[[Any], None], drag: Callable[[Any], bool]) -> None:
        super().__init__(enableMenu=False)
        self._click, self._drag = click, drag

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        self._click(event)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if axis is None and event.button() == _LEFT and self._drag(event):
            event.accept()
        else:
            super().mouseDragEvent(event, axis)


class PointPlot(Plot):
    """Edits go to the host, and come back in the next result. Add more controls to `tools`."""

    def __init__(self, host: Host, editable: bool = True) -> None:
        super().__init__(box=_Box(self._click, self._drag) if editable else None)
        self._host = host
        self.points: Points | None = None
        self.dots: list[Any] = []  # one scatter item for each colour
        self.hollow: Container[int] = ()  # colours, by index, drawn as rings or a faded density
        self.density = self.add(pg.ImageItem(), framed=False)
        self._colors: Sequence[str] = ()
        self._label: Callable[[], Array] | None = None
        self._framed: Floats | None = None
        self._earlier: tuple[Edit, ...] = ()  # the edits from before this drag
        self._held: int | None = None
        self._stroke: list[Any] = []
        self._random = np.random.default_rng(0)
        self.box.disableAutoRange()
        self.box.sigRangeChanged.connect(self._follow_view)
        self.box.sigResized.connect(self._follow_view)

        self.tools = ToolStrip()
        names = {"drag": tr("Drag"), "add": tr("Add"), "spray": tr("Spray"), "erase": tr("Erase")}
        self.tools.add_segments("tool", names, self._take_tool)
        self.tools.setToolTip(tr("With any tool, a right click deletes a point."))
        self._revert = self.tools.add_button(
            "revert", tr("Revert"), tr("Take back every edit."), lambda: host.set_edits(())
        )
        self.tools.add_stretch()
        self.tools.add_button("frame", tr("Fit view"), tr("Show all the points."), self.frame)
        if editable:
            self.column.insertWidget(0, self.tools)

    def set_points(
        self, points: Points, colors: Sequence[str], label: Callable[[], Array] | None = None
    ) -> None:
        """`label()` gives each point's index into `colors`; for many points it runs on a worker."""
        self.points, self._colors, self._label = points, colors, label
        self._revert.setEnabled(bool(self._host.setup.input.edits))
        if self._outgrown(points.bounds):
            self.frame()
        self._paint()

    def set_equal(self, equal: bool) -> None:
        """Whether a unit is as long on one axis as on the other."""
        if equal != bool(self.box.state["aspectLocked"]):
            self.box.setAspectLocked(equal)
            self.frame()

    def frame(self) -> None:
        if self.points is not None:
            self._framed = self.points.bounds
            x, y = self._framed.T.tolist()
            self.box.setRange(xRange=x, yRange=y, padding=0.08)

    def _outgrown(self, bounds: Floats) -> bool:
        """Small changes keep the axes still while a slider moves."""
        if self._framed is None:
            return True
        outward = (bounds - self._framed) / np.ptp(self._framed, axis=0) * [[-1], [1]]
        return bool((outward > 0.07).any() or (outward < -0.2).any())

    def _follow_view(self) -> None:
        if self.points is not None and len(self.points.xy) > MOST_DOTS:
            self._paint()

    def _paint(self) -> None:
        assert self.points is not None
        xy, colors, label = self.points.xy, self._colors, self._label

        def labels() -> Array:
            return np.zeros(len(xy), np.uint8) if label is None else label()

        if len(xy) <= MOST_DOTS:
            self._show_dots(xy, labels(), colors)
            return
        corners = np.array(self.box.viewRange(), np.float64).T.copy()
        size = (int(self.box.height()) // _CELL + 1, int(self.box.width()) // _CELL + 1)
        shades = [faded(color) if at in self.hollow else color for at, color in enumerate(colors)]
        rgb = np.array([QColor(color).getRgb()[:3] for color in shades])  # type: ignore[index]

        def work() -> Callable[[], None]:
            from eigenscope_app.widgets.plots.density import density_picture  # loads numba

            classes = labels()
            picture, count = density_picture(xy, classes, rgb, corners, size)
            if count > MOST_DOTS:
                return lambda: self._show_density(picture, corners)
            seen = np.flatnonzero(((xy >= corners[0]) & (xy <= corners[1])).all(axis=1))
            return lambda: self._show_dots(xy[seen], classes[seen], colors)

        def done(show: Callable[[], None]) -> None:
            if self.points is not None and len(self.points.xy) > MOST_DOTS:
                show()

        self._host.compute("density", work, done)

    def _show_dots(self, xy: Floats, labels: Array, colors: Sequence[str]) -> None:
        self.density.hide()
        while len(self.dots) < len(colors):
            self.dots.append(self.add_points(theme().neutral))
        size = (8 if len(xy) < 200 else 5 if len(xy) < 1000 else 4) * theme().scale
        present = ~np.isnan(xy).any(axis=1)
        for index, dots in enumerate(self.dots):
            dots.setVisible(index < len(colors))
            if index < len(colors):
                x, y = xy[present & (labels == index)].T
                if index in self.hollow:
                    dots.set_style(brush(colors[index], 0), 0.85 * size)
                    dots.setPen(pen(colors[index], 1.3))
                else:
                    dots.set_style(brush(colors[index], 0.85), size)
                    if self.hollow:
                        dots.setPen(QPen(Qt.PenStyle.NoPen))
                dots.setData(x, y)

    def _show_density(self, picture: Array, corners: Floats) -> None:
        for dots in self.dots:
            dots.hide()
        self.density.setImage(picture, autoLevels=False, levels=None)
        self.density.setRect(QRectF(*corners[0], *(corners[1] - corners[0])))
        self.density.show()

    def _take_tool(self, tool: str) -> None:
        shapes = Qt.CursorShape
        self.box.setCursor(shapes.ArrowCursor if tool == "drag" else shapes.CrossCursor)

    def _click(self, event: Any) -> None:
        if self.points is None:
            return
        tool, at = self.tools.value("tool"), self._place(event.scenePos())
        edits = self._host.setup.input.edits
        if event.button() == _RIGHT or tool == "erase":
            if len(rows := self._near(at, _GRAB)[:1]):
                self._host.set_edits((*edits, self.points.delete(rows)))
        elif tool == "spray":
            self._host.set_edits((*edits, self.points.add(self._spray(at, 5))))
        elif tool == "add" or event.double():
            self._host.set_edits((*edits, self.points.add(at)))

    def _drag(self, event: Any) -> bool:
        """Each move replaces this drag's one edit. False leaves the drag to pan the view."""
        if self.points is None:
            return False
        tool, at = self.tools.value("tool"), self._place(event.scenePos())
        if event.isStart():
            under = self._near(self._place(event.buttonDownScenePos()), _GRAB)
            self._held = int(under[0]) if len(under) else None
            self._earlier, self._stroke = self._host.setup.input.edits, []
        if tool == "spray":
            self._stroke += self._spray(at, 1).tolist()
            edit = self.points.add(self._stroke)
        elif tool == "erase":
            self._stroke = sorted({*self._stroke, *self._near(at, _ERASER).tolist()})
            edit = self.points.delete(self._stroke)
        elif self._held is not None:
            edit = self.points.move(self._held, *at)
        else:
            return False
        self._host.begin_drag()
        if self._stroke or tool != "erase":
            self._host.set_edits((*self._earlier, edit))
        if event.isFinish():
            self._host.end_drag()
        return True

    def _place(self, scene: QPointF) -> Floats:
        point = self.box.mapSceneToView(scene)
        return np.array([point.x(), point.y()])

    def _pixel(self) -> Floats:
        return np.ptp(self.box.viewRange(), axis=1) / [self.box.width(), self.box.height()]

    def _near(self, at: Floats, pixels: float) -> Indices:
        """The rows within `pixels` on screen, nearest first."""
        assert self.points is not None
        xy, reach = self.points.xy, self._pixel() * pixels * theme().scale
        rows = np.flatnonzero(np.abs(xy[:, 0] - at[0]) <= reach[0])
        distances = np.hypot(*((xy[rows] - at) / reach).T)
        return rows[distances <= 1][np.argsort(distances[distances <= 1])]

    def _spray(self, at: Floats, count: int) -> Floats:
        return at + self._random.normal(0, _SPRAY, (count, 2)) * self._pixel()
