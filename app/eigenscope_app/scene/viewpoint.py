"""How a cloud is being looked at. Views that share a viewpoint move together."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from eigenscope.arrays import Floats
from eigenscope.clouds.spatial.region import Region, slab
from eigenscope_app.scene.camera import POLES, PROJECTIONS, Camera
from eigenscope_app.scene.extent import Extent

POINT_SIZES = (0.3, 3.0)
_REACH = 0.2  # of the cloud's radius: how far ahead a walker's target lies, which sets the pace


@dataclass(frozen=True)
class Look:
    camera: Camera = field(default_factory=Camera)
    clip: Region = ()  # only what is inside is drawn
    point_size: float = 1.0  # times the size that just closes the gaps
    shading: bool = True
    surfaces: bool = True  # of a mesh, in place of its vertices


class Viewpoint(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.look = Look()
        self.extent = Extent.of(np.zeros((0, 3)))
        self._framed: Extent | None = None

    def change(self, **changes: Any) -> None:
        look = replace(self.look, **changes)
        if look != self.look:
            self.look = look
            self.changed.emit()

    def follow(self, extent: Extent) -> None:
        """Go home for a new cloud, but stay put for a variant of the last."""
        self.extent = extent
        if self._framed is None or not self._framed.resembles(extent):
            self._framed = extent
            self.change(camera=self._outside(extent.home()), clip=())

    def go_home(self) -> None:
        self.change(camera=self._outside(self.extent.home()))

    def look_from(self, azimuth: float, elevation: float) -> None:
        self.change(camera=self._outside(Camera(azimuth=azimuth, elevation=elevation)))

    def project(self, projection: str) -> None:
        """A walk starts in the middle of the cloud, looking along it."""
        camera = self.look.camera
        if projection == camera.projection:
            return
        if projection == "walk":
            level = np.cross(POLES[camera.pole][2], camera.axes[0])
            along = self.extent.nearest_axis(level, lengthwise=True)
            self.stand_at(self.extent.middle_across(along), along)
        elif camera.projection == "walk":
            self.change(
                camera=replace(self.extent.home(), projection=projection).framing(self.extent.body)
            )
        else:
            self.change(camera=replace(camera, projection=projection))

    def stand_at(self, point: Floats, direction: Floats) -> None:
        eye, ahead = np.asarray(point, float), np.asarray(direction, float)
        self.change(camera=self.look.camera.standing(eye, ahead, _REACH * self.extent.radius))

    def _outside(self, camera: Camera) -> Camera:
        """Framing the cloud, in perspective if the view is."""
        projection = "parallel" if self.look.camera.parallel else "perspective"
        return replace(camera, projection=projection).framing(self.extent.body)

    def clip_at(self, share: float) -> None:
        """Hide the nearest `share` of the cloud. The plane keeps the direction it first had."""
        facing = self.extent.nearest_axis(self.look.camera.axes[2])
        normal = np.array(self.look.clip[:3]) if self.look.clip else facing
        along = self.extent.body @ normal
        start = along.min() + share * np.ptp(along)
        self.change(clip=slab(normal, start, along.max() + 1e6 * self.extent.radius))

    def clipped_share(self) -> float:
        along = self.extent.body @ np.array(self.look.clip[:3])
        return float(np.clip((self.look.clip[3] - along.min()) / (np.ptp(along) or 1.0), 0, 1))

    def state(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        return asdict(self.look)

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take up a `state()`. A damaged one leaves the view as it is: no result depends on it."""
        try:
            saved = state["camera"]
            x, y, z, width, height, azimuth, elevation, size, *clip = numbers = [
                float(value)
                for value in (
                    *saved["target"],
                    *saved["span"],
                    saved["azimuth"],
                    saved["elevation"],
                    state["point_size"],
                    *state["clip"],
                )
            ]
            pole, shading = str(saved["pole"]), bool(state["shading"])
            projection = str(dict(saved).get("projection", "parallel"))
        except (KeyError, TypeError, ValueError):
            return
        sound = all(map(math.isfinite, numbers)) and min(width, height) > 0
        if sound and pole in POLES and projection in PROJECTIONS and len(clip) in (0, 5):
            self.change(
                camera=Camera((x, y, z), (width, height), azimuth, elevation, pole, projection),
                clip=tuple(clip),
                point_size=float(np.clip(size, *POINT_SIZES)),
                shading=shading,
                surfaces=bool(state.get("surfaces", True)),
            )
