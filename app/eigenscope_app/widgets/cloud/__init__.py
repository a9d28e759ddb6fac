"""The 3-D view of a point cloud. Everything goes in and comes out in world coordinates."""

from eigenscope_app.widgets.cloud.coloring import Categories, Coloring, Rgb, Scalars, Solid
from eigenscope_app.widgets.cloud.overlays import Dots, Label, Lines, Mesh, Overlay
from eigenscope_app.widgets.cloud.view import CloudView
from eigenscope_app.widgets.cloud.viewpoint import Viewpoint

__all__ = [
    "Categories",
    "CloudView",
    "Coloring",
    "Dots",
    "Label",
    "Lines",
    "Mesh",
    "Overlay",
    "Rgb",
    "Scalars",
    "Solid",
    "Viewpoint",
]
