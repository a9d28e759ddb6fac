"""What is drawn among the points, in world coordinates. What stands in front of it hides it.

Labels, dashed lines and whatever is marked `through` are the exceptions: they always show.
"""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope_app.scene.camera import Screen
from eigenscope_app.scene.coloring import channels, packed

_MOST_DOTS = 20_000


@dataclass(frozen=True, eq=False)
class Lines:
    """A polyline (n, 3), broken at rows of NaN, or several of one length (m, n, 3)."""

    points: Floats
    color: str
    width: float = 2.0
    dashed: bool = False
    through: bool = False

    @property
    def path(self) -> Floats:
        """(n, 3), broken at rows of NaN."""
        points = np.asarray(self.points, float)
        if points.ndim == 3:
            points = np.pad(points, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan)
        return points.reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Mesh:
    """A translucent surface: `faces` (m, 3 or more) index `vertices`."""

    vertices: Floats
    faces: Array
    color: str
    opacity: float = 0.3

    @classmethod
    def grid(cls, vertices: Floats, color: str, opacity: float = 0.3) -> "Mesh":
        """The surface through `vertices` (rows, columns, 3)."""
        at = np.arange(vertices.size // 3).reshape(vertices.shape[:2])
        quads = np.stack([at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]], axis=-1)
        return cls(vertices.reshape(-1, 3), quads.reshape(-1, 4), color, opacity)

    @property
    def triangles(self) -> Floats:
        """(m, 3, 3): the corners of each."""
        faces = np.asarray(self.faces)
        fans = [faces[:, [0, k, k + 1]] for k in range(1, faces.shape[1] - 1)]
        corners = np.asarray(self.vertices, float)[np.concatenate(fans)]
        return corners[np.isfinite(corners).all(axis=(1, 2))]

    def lit(self, screen: Screen) -> tuple[Floats, Array]:
        """Three corners to a triangle, and their 0xAARRGGBB: darker as it turns from the viewer."""
        corners = self.triangles
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        facing = np.abs(normals @ screen.camera.axes[2]) / (
            np.linalg.norm(normals, axis=1) + 1e-300
        )
        rgb = np.outer(0.6 + 0.4 * facing, channels(self.color)).round().astype(np.uint8)
        return corners.reshape(-1, 3), packed(rgb, round(255 * self.opacity)).repeat(3)


@dataclass(frozen=True, eq=False)
class Markers:
    """Points (n, 3) that stand out. Of very many, an even sample is drawn."""

    points: Floats
    color: str
    size: float = 6.0
    through: bool = False

    @property
    def drawn(self) -> Floats:
        points = np.asarray(self.points, float).reshape(-1, 3)
        points = points[detail_order(len(points), _MOST_DOTS)]
        return points[np.isfinite(points).all(axis=1)]


@dataclass(frozen=True, eq=False)
class Label:
    """Plain text beside a world point."""

    position: Floats
    text: str
    color: str | None = None


Overlay = Lines | Mesh | Markers | Label


def always_shows(item: Overlay) -> bool:
    if isinstance(item, Mesh | Label):
        return isinstance(item, Label)
    return item.through or (isinstance(item, Lines) and item.dashed)
