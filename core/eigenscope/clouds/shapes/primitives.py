"""Shapes cut down to the part that was scanned, and which of them each point lies on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.neighbours import nearest
from eigenscope.clouds.spatial.tree import build_tree
from eigenscope.consensus.models.cylinder import Cylinder
from eigenscope.consensus.models.plane import Plane, square_axes
from eigenscope.consensus.models.sphere import Sphere
from eigenscope.runtime.kernels import kernel
from eigenscope.runtime.threads import map_chunks
from eigenscope.text import tr

Model = Plane | Sphere | Cylinder

_OUTLINE_SAMPLE = 5000
_CHUNK = 1 << 16


@dataclass(frozen=True, eq=False)
class Primitive:
    """A model within a box. The last of the `axes` is a plane's normal or a cylinder's axis."""

    kind: str  # "plane", "sphere" or "cylinder"
    model: Model
    threshold: float
    origin: Floats  # on a plane or an axis, or at a sphere's centre
    axes: Floats  # (3, 3) rows
    box: Floats  # (2, 3) lowest and highest corner, in those axes
    margin: float  # a point this far outside the box, plus the threshold, still belongs
    arc: float  # radians that a round shape reaches either side of its middle
    reason: str = ""  # why it is not to be trusted

    @property
    def radius(self) -> float:
        return 0.0 if isinstance(self.model, Plane) else self.model.radius

    @property
    def center(self) -> Floats:
        """The middle of a plane's rectangle or of a cylinder's axis; a sphere's centre."""
        free = {"plane": [1, 1, 0], "cylinder": [0, 0, 1], "sphere": [0, 0, 0]}[self.kind]
        return self.origin + (self.box.mean(axis=0) * free) @ self.axes

    @property
    def size(self) -> Floats:
        return self.box[1] - self.box[0]

    def grid(self) -> Floats:
        """Vertices (rows, columns, 3) to draw it with."""
        if self.kind == "plane":
            local = self.box[:, :1], self.box[:, 1], np.zeros(1)
        elif self.kind == "cylinder":
            around = self.radius * np.exp(1j * self.arc * np.linspace(-1, 1, 33))
            local = around.real, around.imag, self.box[:, 2:]
        else:
            down = self.radius * np.exp(1j * self.arc * np.linspace(0, 1, 11))[:, None]
            around = down.imag * np.exp(2j * np.pi * np.linspace(0, 1, 21))
            local = around.real, around.imag, down.real
        return np.stack(np.broadcast_arrays(*local), axis=-1) @ self.axes + self.origin


def bound(model: Model, threshold: float, points: Floats) -> Primitive:
    """The model, within a box around those of its inlying `points` that have company."""
    kind, points = type(model).__name__.lower(), points[detail_order(len(points), _OUTLINE_SAMPLE)]
    gaps = nearest(build_tree(points), 6)[0][:, -1]
    points = points[gaps <= 4 * np.quantile(gaps, 0.9)]
    arc = 0.0
    if isinstance(model, Plane):
        origin = points[0] - model.normal * model.distances(points[0])
        axes = _tightest_axes(points - origin, model.normal)
    elif isinstance(model, Cylinder):
        origin, axes = model.point, square_axes(model.axis)
        right, up = axes[:2] @ (points - origin).T
        angles = np.sort(np.arctan2(up, right))
        bare = np.diff(angles, append=angles[0] + 2 * np.pi)
        middle, arc = angles[bare.argmax()] + bare.max() / 2 + np.pi, np.pi - bare.max() / 2
        facing = np.cos(middle) * axes[0] + np.sin(middle) * axes[1]
        axes = np.array([facing, np.cross(model.axis, facing), model.axis])
    else:
        origin = model.center
        pole = points.mean(axis=0) - origin + (0, 0, 1e-9 * model.radius)
        axes = square_axes(pole / np.linalg.norm(pole))
        arc = np.arccos(np.clip(((points - origin) @ axes[2]).min() / model.radius, -1, 1))
    local = (points - origin) @ axes.T
    box = np.array([local.min(axis=0), local.max(axis=0)])
    return Primitive(kind, model, threshold, origin, axes, box, float(np.median(gaps)), arc)


def _tightest_axes(offsets: Floats, normal: Floats) -> Floats:
    """The turn about `normal`, to a degree, that gives the smallest rectangle."""
    right, up, _ = square_axes(normal)
    turns = np.radians(np.arange(180))[:, None]
    directions = np.cos(turns) * right + np.sin(turns) * up
    widths = np.ptp(directions @ offsets[:1000].T, axis=1)
    best = (widths[:90] * widths[90:]).argmin()
    return np.array([directions[best], directions[best + 90], normal])


def assign(points: Floats, surfaces: Sequence[Primitive]) -> tuple[Array, Floats32, Floats]:
    """Give each point to the nearest surface that has it within its threshold and its box.

    Returns int8 labels (n,) with −1 for none, signed distances (n,) with NaN for none, and per
    surface its count and its sum of squared distances.
    """
    labels, distances = np.empty(len(points), np.int8), np.empty(len(points), np.float32)
    table = np.zeros((len(surfaces), 7, 3))
    for row, each in zip(table, surfaces, strict=True):
        row[:3], row[3], row[4] = each.axes, each.origin, each.box.mean(axis=0)
        row[5] = each.size / 2 + each.margin + each.threshold
        row[6] = each.radius, each.kind == "sphere", each.threshold

    def work(start: int, stop: int) -> Floats:
        part, sums = slice(start, stop), np.zeros((len(surfaces), 2))
        _assign(points[part], table, labels[part], distances[part], sums)
        return sums

    sums = map_chunks(work, len(points), _CHUNK, tr("Looking for shapes"))
    return labels, distances, np.sum(sums, axis=0)


@kernel
def _assign(
    points: Floats, table: Floats, labels: Array, distances: Floats32, sums: Floats
) -> None:
    for i in range(len(points)):
        label, nearest = -1, np.nan
        for k in range(len(table)):
            x = points[i, 0] - table[k, 3, 0]
            y = points[i, 1] - table[k, 3, 1]
            z = points[i, 2] - table[k, 3, 2]
            u = x * table[k, 0, 0] + y * table[k, 0, 1] + z * table[k, 0, 2]
            v = x * table[k, 1, 0] + y * table[k, 1, 1] + z * table[k, 1, 2]
            w = x * table[k, 2, 0] + y * table[k, 2, 1] + z * table[k, 2, 2]
            radius, ball, threshold = table[k, 6, 0], table[k, 6, 1], table[k, 6, 2]
            distance = math.sqrt(u * u + v * v + ball * w * w) - radius if radius else w
            if (
                abs(distance) <= threshold
                and not abs(distance) >= abs(nearest)
                and abs(u - table[k, 4, 0]) <= table[k, 5, 0]
                and abs(v - table[k, 4, 1]) <= table[k, 5, 1]
                and abs(w - table[k, 4, 2]) <= table[k, 5, 2]
            ):
                label, nearest = k, distance
        labels[i], distances[i] = label, nearest
        if label >= 0:
            sums[label, 0] += 1
            sums[label, 1] += nearest * nearest
