"""Cutting a mesh's polygons into triangles that cover them and nothing else."""

from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.runtime import tasks


def triangulate(sizes: Any, corners: Any, points: Floats) -> Indices | None:
    """For polygons of `sizes` corners, whose numbers among `points` follow each other.

    A polygon becomes a fan, unless the fan would fold over itself, as it may in a concave one.
    """
    with np.errstate(invalid="ignore"):  # a corner that is no number ends up out of range
        sizes, corners = np.asarray(sizes, np.int64), np.asarray(corners, np.int64)
    if (sizes == 3).all():
        return corners.reshape(-1, 3) if len(sizes) else None
    starts, counts = np.cumsum(sizes) - sizes, np.maximum(sizes - 2, 0)
    owner = np.repeat(np.arange(len(sizes)), counts)
    first, step = starts[owner], np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
    fans = corners[np.column_stack([first, first + step + 1, first + step + 2])]
    if not len(fans) or not 0 <= fans.min() <= fans.max() < len(points):
        return fans  # the reader refuses these
    with np.errstate(all="ignore"):
        a, b, c = (points[corner] for corner in fans.T)
        areas = np.cross(b - a, c - a)
        normals = np.column_stack([np.bincount(owner, part, len(sizes)) for part in areas.T])
        folded = np.unique(owner[(areas * normals[owner]).sum(axis=1) < 0])
    kept = ~np.isin(owner, folded)
    triangles, owners = [fans[kept]], [owner[kept]]
    for polygon in folded.tolist():
        tasks.checkpoint()
        ring = corners[starts[polygon] : starts[polygon] + sizes[polygon]]
        triangles.append(ring[_clip_ears(points[ring], normals[polygon])])
        owners.append(np.full(len(triangles[-1]), polygon))
    return np.concatenate(triangles)[np.argsort(np.concatenate(owners), kind="stable")]


def _clip_ears(ring: Floats, normal: Floats) -> Indices:
    from mapbox_earcut import triangulate_float64

    axis = int(np.abs(normal).argmax())
    # Seen from the normal's side the ring runs anticlockwise, as earcut's triangles do.
    across = [(axis + 1) % 3, (axis + 2) % 3][:: 1 if normal[axis] > 0 else -1]
    flat = np.ascontiguousarray((ring - ring[0])[:, across])
    return (
        triangulate_float64(flat, np.array([len(ring)], np.uint32)).reshape(-1, 3).astype(np.int64)
    )
