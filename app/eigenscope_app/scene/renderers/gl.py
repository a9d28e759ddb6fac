"""Points drawn by the graphics card. Importing this module loads VTK, which is slow."""

import numpy as np
import pyvista as pv
from pyvistaqt import QtInteractor
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkFloatArray, vtkUnsignedCharArray
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper

from eigenscope.arrays import Array, Floats, Floats32
from eigenscope_app.scene.camera import Screen
from eigenscope_app.scene.extent import Extent
from eigenscope_app.theme import theme

_DEPTH_RANGE = 50.0  # radii of the cloud, before and behind its centre
_OPAQUE = np.array([0, 0, 0, 255], np.uint8).view(np.uint32)
_ROUND_POINTS = """//VTK::Color::Impl
if (length(gl_PointCoord - 0.5) > 0.5) { discard; }
"""


class GlPoints:
    """One actor in a `QtInteractor` that stays out of sight, and whose pixels are read back.

    Inside the window it would make Qt compose every repaint of every lab through OpenGL.
    """

    def __init__(self) -> None:
        self.widget = QtInteractor(multi_samples=0, lighting="none", auto_update=False)
        self.widget.grabFramebuffer()  # makes the context
        self.widget.enable_parallel_projection()
        self._points: Floats | None = None
        self._extent: Extent | None = None
        self._mesh = pv.PolyData()
        mapper = vtkPolyDataMapper()
        mapper.SetInputData(self._mesh)
        self._actor = vtkActor()
        self._actor.SetMapper(mapper)
        self._actor.GetProperty().LightingOff()
        shaders = self._actor.GetShaderProperty()
        shaders.AddFragmentShaderReplacement("//VTK::Color::Impl", True, _ROUND_POINTS, False)
        self.widget.renderer.AddActor(self._actor)

    def load(self, points: Floats, rgb: Array, extent: Extent) -> None:
        if points is not self._points or extent is not self._extent:
            self._points, self._extent = points, extent
            # Centred and scaled first, float32 holds survey coordinates without jitter.
            self._mesh.SetPoints(
                pv.vtk_points(((points - extent.center) / extent.radius).astype(np.float32))
            )
            self._mesh.SetVerts(pv.CellArray.from_arrays([0, len(points)], np.arange(len(points))))
        self._mesh.GetPointData().SetScalars(numpy_to_vtk(rgb, deep=True))

    def draw(self, screen: Screen, extent: Extent, size: int) -> tuple[Array, Floats32]:
        """Render, and return each pixel's RGBX word and depth."""
        _, down, away = screen.camera.axes
        target = (screen.camera.target - extent.center) / extent.radius
        target -= away * (away @ target)
        camera = self.widget.renderer.GetActiveCamera()
        camera.SetFocalPoint(*target)
        camera.SetPosition(*(target - away * _DEPTH_RANGE))
        camera.SetViewUp(*-down)
        camera.SetParallelScale(screen.height / (2 * screen.zoom * extent.radius))
        camera.SetClippingRange(0, 2 * _DEPTH_RANGE)
        self._actor.GetProperty().SetPointSize(size)
        self.widget.renderer.SetBackground(*pv.Color(theme().canvas).float_rgb)
        window = self.widget.render_window
        width, height = screen.width, screen.height
        window.SetSize(width, height)
        window.Render()
        colors, depths = vtkUnsignedCharArray(), vtkFloatArray()
        window.GetRGBACharPixelData(0, 0, width - 1, height - 1, True, colors)
        window.GetZbufferData(0, 0, width - 1, height - 1, depths)
        words = vtk_to_numpy(colors).view(np.uint32).reshape(height, width)[::-1]
        shares = vtk_to_numpy(depths).reshape(height, width)[::-1]
        depth = shares * np.float32(2 * _DEPTH_RANGE * extent.radius * screen.zoom)
        depth[shares >= 1] = np.nan
        return words | _OPAQUE, depth
