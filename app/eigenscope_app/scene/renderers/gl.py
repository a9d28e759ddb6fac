"""A scene drawn by the graphics card. Importing this module loads VTK, which is slow."""

import math
from typing import Any

import numpy as np
import pyvista as pv
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget
from pyvistaqt import QtInteractor
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper

from eigenscope.arrays import Array, Floats
from eigenscope_app.scene.camera import NEAR
from eigenscope_app.scene.extent import Extent
from eigenscope_app.scene.layer import Scene
from eigenscope_app.scene.overlays import Lines, Markers, Mesh, Overlay, always_shows
from eigenscope_app.scene.renderers.blocks import Painted
from eigenscope_app.scene.renderers.gl_shading import shade
from eigenscope_app.theme import theme

_DEPTH = 4.0  # radii of the cloud that are drawn, before and behind its centre
_PROGRAM_POINT_SIZE = 0x8642
_SIZED = "//VTK::ValuePass::Impl\ngl_PointSize = clamp(sizes.x / gl_Position.w, sizes.y, sizes.z);"
_ROUND = "//VTK::Color::Impl\nif (length(gl_PointCoord - 0.5) > 0.5) { discard; }"


class GlRenderer:
    """A visible `QtInteractor`. The canvas beneath it takes the mouse and the keys."""

    def __init__(self, canvas: QWidget) -> None:
        self.widget = QtInteractor(canvas, multi_samples=0, lighting="none", auto_update=False)
        self.widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.widget.setAcceptDrops(False)  # dropped files belong to the window
        self.widget.setProperty("chrome", True)  # the software renderer draws exported figures
        self._renderer = self.widget.renderer
        self._renderer.AddObserver("StartEvent", self._let_shaders_size_points)
        self._renderer.AddObserver("EndEvent", self._shade)
        self._cloud, self._dots = pv.PolyData(), _actor(dots=True)
        self._surface = _actor()
        self._dots.GetMapper().SetInputData(self._cloud)
        self._renderer.AddActor(self._dots)
        self._renderer.AddActor(self._surface)
        self._painted: Painted | None = None
        self._faces: Array | None = None
        self._overlays: dict[tuple[Overlay, Extent], Any] = {}
        self._scene: Scene | None = None

    def draw(self, scene: Scene, painted: Painted) -> None:
        if painted is not self._painted or scene.faces is not self._faces:
            self._load(scene, painted)
        self._place_overlays(scene)
        self._aim(scene, painted.blocks.count)
        self._scene = scene
        self._renderer.SetBackground(*pv.Color(theme().canvas).float_rgb)
        self.widget.render()

    def close(self) -> None:
        self.widget.close()
        self.widget.setParent(None)
        self.widget.deleteLater()

    def _let_shaders_size_points(self, *_: object) -> None:
        self.widget.render_window.GetState().vtkglEnable(_PROGRAM_POINT_SIZE)

    def _shade(self, *_: object) -> None:
        if (scene := self._scene) and self._painted and scene.look.shading:
            pixels = scene.screen.zoom * scene.layer.extent.radius
            near, far = (
                end * pixels for end in self._renderer.GetActiveCamera().GetClippingRange()
            )
            reach = scene.shading_reach(self._painted.blocks.count)
            shade(self.widget.render_window, near, far, 1 / scene.screen.focal, reach)

    def _load(self, scene: Scene, painted: Painted) -> None:
        """The coordinates are uploaded once; after that, only colours and which points show."""
        last, colors = self._painted, painted.colors.ravel()
        if last is None or last.blocks is not painted.blocks:
            xyz = painted.blocks.xyz.transpose(0, 2, 1).reshape(-1, 3)
            self._cloud.SetPoints(pv.vtk_points(np.ascontiguousarray(xyz)))
        shown = np.flatnonzero(colors)
        self._cloud.SetVerts(pv.CellArray.from_arrays([0, len(shown)], shown))
        self._cloud.GetPointData().SetScalars(_rgb(colors))
        surface = pv.PolyData()
        if scene.faces is not None:
            colors = painted.by_index()
            faces = scene.faces[colors[scene.faces].all(axis=1)]
            surface.SetPoints(pv.vtk_points(_local(scene, scene.layer.points)))
            surface.SetPolys(pv.CellArray.from_regular_cells(faces))
            surface.GetPointData().SetScalars(_rgb(colors))
        self._surface.GetMapper().SetInputData(surface)
        self._painted, self._faces = painted, scene.faces

    def _place_overlays(self, scene: Scene) -> None:
        wanted = [(item, scene.layer.extent) for item in scene.overlays if not always_shows(item)]
        for key in self._overlays.keys() - wanted:
            self._renderer.RemoveActor(self._overlays.pop(key))
        for key in wanted:
            if key not in self._overlays:
                self._overlays[key] = _overlay_actor(scene, key[0])
                self._renderer.AddActor(self._overlays[key])

    def _aim(self, scene: Scene, count: int) -> None:
        screen, radius = scene.screen, scene.layer.extent.radius
        _, down, away = screen.camera.axes
        target = (screen.camera.target - scene.layer.extent.center) / radius
        slack = scene.slack / (screen.zoom * radius)
        camera = self._renderer.GetActiveCamera()
        camera.SetParallelProjection(screen.camera.parallel)
        if screen.camera.parallel:
            eye, w = target - away * (away @ target + _DEPTH), 1.0
            camera.SetParallelScale(screen.height / (2 * screen.zoom * radius))
            camera.SetClippingRange(0, 2 * _DEPTH)
        else:
            w = screen.camera.distance / radius
            eye = target - away * w
            camera.SetViewAngle(2 * math.degrees(math.atan(screen.height / 2 / screen.focal)))
            camera.SetClippingRange(max(NEAR * w, -away @ eye - _DEPTH), abs(away @ eye) + _DEPTH)
        camera.SetPosition(*eye)
        camera.SetFocalPoint(*(eye + away))
        camera.SetViewUp(*-down)
        size, least, most = scene.point_sizes(count)
        _set_sizes(self._dots, size * w, least, most)
        # Towards the eye, so that an outline is not lost in the surface that it was fitted to.
        for actor in self._overlays.values():
            shrink = 1.0 if screen.camera.parallel else max(0.5, 1 - slack / w)
            actor.SetScale(shrink)
            actor.SetPosition(*(-away * slack if screen.camera.parallel else eye * (1 - shrink)))


def _local(scene: Scene, points: Floats) -> Array:
    """Centred and scaled first, float32 holds survey coordinates without jitter."""
    return ((points - scene.layer.extent.center) / scene.layer.extent.radius).astype(np.float32)


def _rgb(words: Array) -> Any:
    return numpy_to_vtk(np.ascontiguousarray(words.view(np.uint8).reshape(-1, 4)[:, 2::-1]), True)


def _actor(dots: bool = False) -> Any:
    actor = vtkActor()
    actor.SetMapper(vtkPolyDataMapper())
    actor.GetMapper().SetInputData(pv.PolyData())
    actor.GetProperty().LightingOff()
    if dots:
        shaders = actor.GetShaderProperty()
        shaders.AddVertexShaderReplacement("//VTK::ValuePass::Impl", True, _SIZED, False)
        shaders.AddFragmentShaderReplacement("//VTK::Color::Impl", True, _ROUND, False)
        _set_sizes(actor, 1, 1, 1)
    return actor


def _set_sizes(actor: Any, *sizes: float) -> None:
    actor.GetShaderProperty().GetVertexCustomUniforms().SetUniform3f("sizes", sizes)


def _overlay_actor(scene: Scene, item: Overlay) -> Any:
    actor, data = _actor(dots=isinstance(item, Markers)), pv.PolyData()
    pixel = scene.ratio * theme().scale
    if isinstance(item, Lines):
        points = item.path
        starts = np.flatnonzero(np.isfinite(points[:-1] + points[1:]).all(axis=1))
        data.SetLines(pv.CellArray.from_regular_cells(np.c_[starts, starts + 1]))
        actor.GetProperty().SetLineWidth(item.width * pixel)
        points = np.where(np.isfinite(points), points, scene.layer.extent.center)
    elif isinstance(item, Mesh):
        points = item.triangles.reshape(-1, 3)
        data.SetPolys(pv.CellArray.from_regular_cells(np.arange(len(points)).reshape(-1, 3)))
        actor.GetProperty().SetOpacity(item.opacity)
    else:
        assert isinstance(item, Markers)
        points = item.drawn
        data.SetVerts(pv.CellArray.from_arrays([0, len(points)], np.arange(len(points))))
        _set_sizes(actor, *[item.size * pixel] * 3)
    data.SetPoints(pv.vtk_points(_local(scene, points), allow_empty=True))
    actor.GetMapper().SetInputData(data)
    actor.GetProperty().SetColor(*pv.Color(item.color).float_rgb)
    return actor
