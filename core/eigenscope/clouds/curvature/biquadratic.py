"""The biquadratic method: a parametric surface through each point's neighbours."""

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32, as_count
from eigenscope.clouds.curvature.neighbourhoods import Neighbourhoods
from eigenscope.clouds.curvature.tensors import (
    NORMAL,
    RADIUS,
    TENSOR,
    VARIATION,
    WEIGHT,
    blank_tensors,
)
from eigenscope.clouds.spatial.distinct import DistinctPoints
from eigenscope.clouds.spatial.neighbours import map_neighbours, pick_links
from eigenscope.errors import InputError
from eigenscope.text import tr

BIQUADRATIC_NEIGHBOURS = 10
MOST_NEIGHBOURS = 500  # the method visits every one of them
TERMS = 9  # uⁱvʲ for i, j ≤ 2, at index 3i + j


def fit_biquadratic(
    cloud: DistinctPoints, neighbors: int | None
) -> tuple[Neighbourhoods, Floats32]:
    """Fit x, y and z, each with the nine terms uⁱvʲ, to every point and its neighbours."""
    points, count = cloud.tree.points, len(cloud.rows)
    k = BIQUADRATIC_NEIGHBOURS if neighbors is None else as_count(neighbors, "neighbors", TERMS - 1)
    if min(k, count) > MOST_NEIGHBOURS:
        message = tr("The biquadratic method takes at most {most} neighbours, not {count}.")
        raise InputError(message.format(most=MOST_NEIGHBOURS, count=k))
    tensors, links = blank_tensors(count), np.empty((count, 3), np.uint32)

    def work(start: int, stop: int, found: Array) -> None:
        near = (points[found] - points[start:stop, None]) / cloud.unit
        with np.errstate(all="ignore"):  # collinear neighbours end as NaN
            u, v, variation = _parameters(near)
            normal, tensor = _fundamental_forms(_fit(u, v, near))
        known = np.isfinite(tensor).all(axis=(1, 2)) & (found.shape[1] >= TERMS)
        part = tensors[start:stop]
        part[known, NORMAL:TENSOR] = normal[known]
        part[known, TENSOR:VARIATION] = tensor[known][:, *np.triu_indices(3)]
        part[:, VARIATION], part[:, RADIUS] = variation, np.linalg.norm(near[:, -1], axis=1)
        part[:, WEIGHT], links[start:stop] = known, pick_links(found)

    map_neighbours(work, cloud.tree, k + 1, label=tr("Fitting patches"))
    return Neighbourhoods(
        cloud, np.ones(count, np.float32), tensors[:, RADIUS].copy(), links
    ), tensors


def _parameters(near: Floats) -> tuple[Floats, Floats, Floats]:
    """Coordinates in the least-squares plane, with u towards the farthest projected neighbour.

    Each spans an interval of length 1. The point itself is left at 0, which changes nothing in the
    fitted surface and makes its derivatives there the coefficients.
    """
    centred = near - near.mean(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(centred.mT @ centred)
    flat = near @ axes[:, :, 1:]
    plane = flat[..., 0] + 1j * flat[..., 1]
    plane /= np.take_along_axis(plane, abs(plane).argmax(axis=1)[:, None], axis=1)
    plane[variances[:, 1] < 1e-8 * variances[:, 2]] = np.nan
    u, v = (side / np.ptp(side, axis=1, keepdims=True) for side in (plane.real, plane.imag))
    return u, v, abs(variances[:, 0]) / variances.sum(axis=1)


def _fit(u: Floats, v: Floats, near: Floats) -> Array:
    """Coefficients (m, 9, 3). A trace of ridge keeps lattices, which fix fewer terms, solvable."""
    design = np.stack([a * b for a in (1, u, u * u) for b in (np.ones_like(v), v, v * v)], axis=1)
    return np.linalg.solve(design @ design.mT + 1e-13 * np.eye(TERMS), design @ near)


def _fundamental_forms(coefficients: Floats) -> tuple[Floats, Floats]:
    """The normal, and the tensor whose trace is 2H and whose nonzero eigenvalues are k₁ and k₂.

    H = (EN + GL − 2FM) / 2(EG − F²) and K = (LN − M²) / (EG − F²), with L, M and N negated so
    that a sphere is positive.
    """
    ru, rv = coefficients[:, 3], coefficients[:, 1]
    ruu, ruv, rvv = 2 * coefficients[:, 6], coefficients[:, 4], 2 * coefficients[:, 2]
    area = np.linalg.norm(np.cross(ru, rv), axis=1, keepdims=True)  # √(EG − F²)
    normal = np.cross(ru, rv) / area
    second = -np.vecdot(np.stack([ruu, ruv, ruv, rvv], axis=1), normal[:, None]).reshape(-1, 2, 2)
    gradients = np.stack([np.cross(rv, normal) / area, np.cross(normal, ru) / area], axis=1)
    return normal, gradients.mT @ second @ gradients
