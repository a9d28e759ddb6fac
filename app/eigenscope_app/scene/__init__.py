"""The 3-D view of a point cloud. Everything goes in and comes out in world coordinates."""

from eigenscope_app.scene.coloring import Categories, Coloring, Rgb, Scalars, Solid
from eigenscope_app.scene.overlays import Label, Lines, Markers, Mesh, Overlay
from eigenscope_app.scene.view import CloudView
from eigenscope_app.scene.viewpoint import Viewpoint

__all__ = [
    "Categories",
    "CloudView",
    "Coloring",
    "Label",
    "Lines",
    "Markers",
    "Mesh",
    "Overlay",
    "Rgb",
    "Scalars",
    "Solid",
    "Viewpoint",
]
