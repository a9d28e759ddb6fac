"""Shapes cut down to the part that was scanned, and which of them each point lies on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32
from eigenscope.clouds.neighbours import nearest
from eigenscope.clouds.tree import build_tree
from eigenscope.consensus.cylinder import Cylinder
from eigenscope.consensus.fit import Fit
from eigenscope.consensus.plane import Plane, square_axes
from eigenscope.consensus.sphere import Sphere
from eigenscope.kernels import kernel
from eigenscope.text import tr
from eigenscope.threads import map_chunks

Model = Plane | Sphere | Cylinder

_OUTLINE_SAMPLE = 5000
_CHUNK = 1 << 16


@dataclass(frozen=True, eq=False)
class Surface:
    """A model within a box. The last of the `axes` is a plane's normal or a cylinder's axis."""

    kind: str  # "plane", "sphere" or "cylinder"
    model: Model
    threshold: float
    center: Floats
    axes: Floats  # (3, 3) rows
    size: Floats  # (3,) of the box about `center`
    margin: float  # a point this far outside the box still belongs

    @property
    def radius(self) -> float:
        return 0.0 if isinstance(self.model, Plane) else self.model.radius

    def grid(self) -> Floats:
        """Vertices (rows, columns, 3) to draw it with."""
        ends, around = np.array([-0.5, 0.5]), np.linspace(0, 2 * np.pi, 25)
        if self.kind == "plane":
            local = ends[:, None] * self.size[0], ends * self.size[1], np.zeros(1)
        else:
            rings, heights = np.full(2, self.radius), ends * self.size[2]
            if self.kind == "sphere":
                rings, heights = (
                    self.radius * np.sin(around[:13]),
                    self.radius * np.cos(around[:13]),
                )
            local = (
                np.outer(rings, np.cos(around)),
                np.outer(rings, np.sin(around)),
                heights[:, None],
            )
        return np.stack(np.broadcast_arrays(*local), axis=-1) @ self.axes + self.center


def bound(kind: str, fit: Fit[Model], points: Floats) -> Surface:
    """The fit's model, within a box around those of its inlying `points` that have company."""
    model, points = fit.model, np.ascontiguousarray(points[:_OUTLINE_SAMPLE])
    gaps = nearest(build_tree(points), 6)[0][:, -1]
    points = points[gaps <= 3 * np.quantile(gaps, 0.9)]
    margin = float(np.median(gaps)) + fit.threshold
    if isinstance(model, Sphere):
        size = np.full(3, 2 * model.radius)
        return Surface(kind, model, fit.threshold, model.center, np.eye(3), size, margin)
    if isinstance(model, Plane):
        anchor = points[0] - model.normal * model.distances(points[0])
        axes = _tightest_axes(points - anchor, model.normal)
        bounded = np.array([True, True, False])
    else:
        anchor, axes, bounded = model.point, square_axes(model.axis), np.array([False, False, True])
    local = (points - anchor) @ axes.T
    low, high = local.min(axis=0), local.max(axis=0)
    size = np.where(bounded, high - low, 2 * getattr(model, "radius", 0.0))
    center = anchor + (bounded * (low + high) / 2) @ axes
    return Surface(kind, model, fit.threshold, center, axes, size, margin)


def _tightest_axes(offsets: Floats, normal: Floats) -> Floats:
    """The turn about `normal`, to a degree, that gives the smallest rectangle."""
    right, up, _ = square_axes(normal)
    turns = np.radians(np.arange(180))[:, None]
    directions = np.cos(turns) * right + np.sin(turns) * up
    widths = np.ptp(directions @ offsets[:1000].T, axis=1)
    best = (widths[:90] * widths[90:]).argmin()
    return np.array([directions[best], directions[best + 90], normal])


def assign(points: Floats, surfaces: Sequence[Surface]) -> tuple[Array, Floats32, Floats]:
    """Give each point to the nearest surface that has it within its threshold and its box.

    Returns int8 labels (n,) with −1 for none, signed distances (n,) with NaN for none, and per
    surface its count and its sum of squared distances.
    """
    labels, distances = np.empty(len(points), np.int8), np.empty(len(points), np.float32)
    table = np.zeros((len(surfaces), 6, 3))
    for row, each in zip(table, surfaces, strict=True):
        row[:3], row[3], row[4] = each.axes, each.center, each.size / 2 + each.margin
        row[5] = each.radius, each.kind == "sphere", each.threshold

    def work(start: int, stop: int) -> Floats:
        part, sums = slice(start, stop), np.zeros((len(surfaces), 2))
        _assign(points[part], table, labels[part], distances[part], sums)
        return sums

    sums = map_chunks(work, len(points), _CHUNK, tr("Assigning points to shapes"))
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
            radius, ball, threshold = table[k, 5, 0], table[k, 5, 1], table[k, 5, 2]
            distance = math.sqrt(u * u + v * v + ball * w * w) - radius if radius else w
            boxed = (abs(u) <= table[k, 4, 0]) & (abs(v) <= table[k, 4, 1])
            near = (abs(w) <= table[k, 4, 2]) & (abs(distance) <= threshold)
            if boxed & near & (not abs(distance) >= abs(nearest)):
                label, nearest = k, distance
        labels[i], distances[i] = label, nearest
        if label >= 0:
            sums[label, 0] += 1
            sums[label, 1] += nearest * nearest
