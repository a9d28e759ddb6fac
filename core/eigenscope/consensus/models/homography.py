"""Homographies: the maps between two views of a plane, from pairs of corresponding points."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, Floats32, Indices
from eigenscope.consensus.estimator import Estimator, Frame
from eigenscope.consensus.regression.refinement import NormalEquations, minimise
from eigenscope.consensus.verdict.matches import count_places, evenly, too_few_places
from eigenscope.runtime.kernels import kernel, simd_kernel

_BLOCK = 320  # pairs whose terms fit in the fastest cache
_SOFT_WIDTH, _SOFT_REACH = 1.5, 4  # thresholds; at that reach a pair weighs under 2%


@dataclass(frozen=True, eq=False)
class Homography:
    matrix: Floats  # (3, 3): (u, v, 1) is proportional to matrix @ (x, y, 1)

    @classmethod
    def scaled(cls, matrix: Floats) -> "Homography":
        """With the last entry 1, unless it is 0."""
        return cls(matrix / (matrix[2, 2] or np.abs(matrix).max()))

    @property
    def inverse(self) -> "Homography":
        return Homography.scaled(np.linalg.inv(self.matrix).astype(np.float64))

    def apply(self, xy: ArrayLike) -> Floats:
        """Where points (n, 2) land."""
        points = np.asarray(xy)  # NumPy is several times as quick along the long axis
        mapped = self.matrix[:, :2] @ points.reshape(-1, 2).T + self.matrix[:, 2:]
        with np.errstate(divide="ignore", invalid="ignore"):
            return (mapped[:2] / mapped[2]).T.reshape(points.shape).copy()

    def distances(self, src: ArrayLike, dst: ArrayLike) -> Floats:
        """How far (n,) each point of `src` lands from its partner in `dst`."""
        return np.hypot(*(self.apply(src) - np.asarray(dst)).T)

    def mirrors(self, xy: tuple[float, float]) -> bool:
        """Whether it turns the plane over at a point, where its Jacobian is det(H) / w³."""
        return bool(np.linalg.det(self.matrix) * (self.matrix[2] @ (*xy, 1)) < 0)

    def uncertainty(self, src: Floats, dst: Floats, xy: Floats) -> Floats:
        """The RMS error (k,) to expect at `xy` (k, 2), if it was fitted on five or more pairs.

        The pairs' noise is taken to be independent, and carried through the fit to first order.
        """
        points = np.vstack([src, xy])
        p = np.column_stack([(points - src.mean(axis=0)) / src.std(axis=0), np.ones(len(points))])
        p /= (points @ self.matrix[2, :2] + self.matrix[2, 2])[:, None]
        u, v = ((self.apply(points) - dst.mean(axis=0)) / dst.std(axis=0).max()).T[:, :, None]
        slopes = np.stack([np.c_[p, 0 * p, -u * p[:, :2]], np.c_[0 * p, p, -v * p[:, :2]]], axis=1)
        gains = slopes[len(src) :] @ np.linalg.pinv(slopes[: len(src)].reshape(-1, 8))
        variance = np.square(self.distances(src, dst)).sum() / (2 * len(src) - 8)
        return np.sqrt(variance * np.square(gains).sum(axis=(1, 2)))


def refine_softly(model: Homography, rows: Floats, threshold: float) -> Homography:
    """`model` refitted to the pairs (n, 4) near it, each with the weight 1 / (1 + r² / width²)²."""
    rows = rows.compress(model.distances(rows[:, :2], rows[:, 2:]) <= _SOFT_REACH * threshold, 0)
    some = evenly(rows)
    frame = Frame(some.mean(axis=0), float(np.ptp(some, axis=0).max()))
    estimator = HomographyEstimator(1.0, False)
    into, back = estimator.conversions(frame)
    start = (np.linalg.inv(back) @ model.matrix @ np.linalg.inv(into)).ravel()
    pairs = frame.columns(rows, np.arange(len(rows)))
    return estimator.describe(_descend(start, pairs, _SOFT_WIDTH * threshold / frame.scale), frame)


def _descend(model: Floats, pairs: Floats, width: float) -> Floats:
    """Least squares in dst. The scale is free, so the last entry, w amid the points, stays."""

    def linearise(entries: Floats) -> NormalEquations:
        normal, gradient = np.zeros((8, 8)), np.empty(8)
        cost = _normal_equations(entries, model[8], pairs, width, normal, gradient)
        return cost, normal, gradient

    return np.append(minimise(model[:8], linearise, 1e-4), model[8])


@dataclass(frozen=True)
class HomographyEstimator(Estimator[Homography]):
    """Points are (x, y, u, v). Vectors are the matrix by rows, signed so that w > 0 in view."""

    stretch: float  # by which x and y were multiplied
    allow_mirror: bool

    sample_size = coordinates = 4
    ambient = residual_dims = 2
    crowding = 1.0  # a disc in its square, √π / 2, with a margin

    def solve(self, columns: Floats, samples: Indices) -> Floats:
        models = np.empty((len(samples), 9))
        _through_four_pairs(columns, samples, self.allow_mirror, models)
        return models

    def measure(
        self, models: Floats, columns: Floats, start: int, stop: int, squares: Floats32
    ) -> None:
        _squared_transfer_errors(models, columns, start, stop, squares)

    def refit(self, model: Floats, inliers: Floats) -> Floats:
        return _descend(model, inliers, math.inf)

    def degeneracy(self, model: Floats, inliers: Floats, threshold: float) -> str:
        some = evenly(inliers.T)
        places = min(count_places(some[:, :2], threshold), count_places(some[:, 2:], threshold))
        return too_few_places(places) if places < 2 * self.sample_size else ""

    def describe(self, model: Floats, frame: Frame) -> Homography:
        into, back = self.conversions(frame)
        return Homography.scaled(back @ model.reshape(3, 3) @ into)

    def conversions(self, frame: Frame) -> tuple[Floats, Floats]:
        """The matrices from src into `frame`, and from there back to dst."""
        x, y, u, v = frame.origin
        into = np.array([[self.stretch, 0, -x], [0, self.stretch, -y], [0, 0, frame.scale]])
        return into, np.array([[frame.scale, 0, u], [0, frame.scale, v], [0, 0, 1]])


@kernel
def _through_four_pairs(
    columns: Floats, samples: Indices, allow_mirror: bool, models: Floats
) -> None:
    """H = Σ (Dᵢ / Sᵢ) qᵢ (pⱼ × pₖ)ᵀ over the turns (i, j, k) of the first three pairs p → q.

    Sᵢ and Dᵢ are the areas of the triangle (j, k, fourth point) on either side. A view keeps the
    sense of every triangle; a mirror reverses them all; any other sample would fold the plane.
    """
    x, y, u, v = columns[0], columns[1], columns[2], columns[3]
    for row in range(len(samples)):
        for entry in range(9):
            models[row, entry] = 0.0
        last, kept, reversed_ = samples[row, 3], 0, 0
        for turn in range(4):
            i, j, k = samples[row, turn], samples[row, (turn + 1) % 3], samples[row, (turn + 2) % 3]
            apex = last if turn < 3 else samples[row, 0]
            ax, ay, bx, by = x[j] - x[apex], y[j] - y[apex], x[k] - x[apex], y[k] - y[apex]
            au, av, bu, bv = u[j] - u[apex], v[j] - v[apex], u[k] - u[apex], v[k] - v[apex]
            source, target = ax * by - ay * bx, au * bv - av * bu
            if abs(source) <= 1e-6 * (ax * ax + ay * ay + bx * bx + by * by):
                break
            if abs(target) <= 1e-6 * (au * au + av * av + bu * bu + bv * bv):
                break
            kept += source * target > 0
            reversed_ += source * target < 0
            if turn < 3:
                line = (y[j] - y[k], x[k] - x[j], x[j] * y[k] - x[k] * y[j])
                for entry in range(3):
                    weight = line[entry] * target / source
                    models[row, entry] += weight * u[i]
                    models[row, 3 + entry] += weight * v[i]
                    models[row, 6 + entry] += weight
        w = models[row, 6] * x[last] + models[row, 7] * y[last] + models[row, 8]
        factor = 1 / w if kept == 4 or (allow_mirror and reversed_ == 4) else np.nan
        for entry in range(9):
            models[row, entry] *= factor


@simd_kernel
def _squared_transfer_errors(
    models: Floats, columns: Floats, start: int, stop: int, squares: Floats32
) -> None:
    x, y = columns[0, start:stop], columns[1, start:stop]
    u, v = columns[2, start:stop], columns[3, start:stop]
    for k in range(len(models)):
        a, b, c = models[k, 0], models[k, 1], models[k, 2]
        d, e, f = models[k, 3], models[k, 4], models[k, 5]
        g, h, one = models[k, 6], models[k, 7], models[k, 8]
        for i in range(len(x)):
            w = g * x[i] + h * y[i] + one
            du, dv = a * x[i] + b * y[i] + c - w * u[i], d * x[i] + e * y[i] + f - w * v[i]
            # Behind the camera the error is infinite.
            squares[k, i] = (du * du + dv * dv) / (w * w if w > 0 else 0.0)


@simd_kernel
def _normal_equations(
    h: Floats, h8: float, pairs: Floats, width: float, normal: Floats, gradient: Floats
) -> float:
    """Fill in JᵀJ and Jᵀr, and return the cost Σ r² / (1 + r² / width²).

    With p = (x, y, 1) / w, a pair's rows of J are (p, 0, −u·p) and (0, p, −v·p).
    """
    terms, sums, cost = np.empty((9, _BLOCK)), np.zeros((9, 9)), 0.0
    for start in range(0, pairs.shape[1], _BLOCK):
        cost += _newton_terms(h, h8, pairs, start, width, terms)
        count = min(_BLOCK, pairs.shape[1] - start)
        for a in range(9):
            for b in range(a, 9):
                total = 0.0
                for i in range(count):
                    total += terms[a, i] * terms[b, i]
                sums[a, b] = sums[b, a] = sums[a, b] + total
    for a in range(3):
        gradient[a], gradient[3 + a] = sums[a, 7], sums[a, 8]
        for b in range(3):
            normal[a, b] = normal[3 + a, 3 + b] = sums[a, b]
    for b in range(2):
        gradient[6 + b] = -sums[3 + b, 7] - sums[5 + b, 8]
        for a in range(3):
            normal[a, 6 + b] = normal[6 + b, a] = -sums[a, 3 + b]
            normal[3 + a, 6 + b] = normal[6 + b, 3 + a] = -sums[a, 5 + b]
        for a in range(2):
            normal[6 + a, 6 + b] = sums[3 + a, 3 + b] + sums[5 + a, 5 + b]
    return cost


@simd_kernel
def _newton_terms(
    h: Floats, h8: float, pairs: Floats, start: int, width: float, terms: Floats
) -> float:
    """Weighted rows p, u·p, v·p and r for a block of pairs, whose products fill JᵀJ and Jᵀr."""
    stop, cost = start + _BLOCK, 0.0
    x, y = pairs[0, start:stop], pairs[1, start:stop]
    seen_u, seen_v = pairs[2, start:stop], pairs[3, start:stop]
    h0, h1, h2, h3, h4, h5, h6, h7 = h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7]
    for i in range(len(x)):
        w = 1 / (h6 * x[i] + h7 * y[i] + h8)
        u, v = (h0 * x[i] + h1 * y[i] + h2) * w, (h3 * x[i] + h4 * y[i] + h5) * w
        du, dv = u - seen_u[i], v - seen_v[i]
        trust = 1 / (1 + (du * du + dv * dv) / (width * width))
        cost += (du * du + dv * dv) * trust
        px, py = x[i] * w * trust, y[i] * w * trust
        terms[0, i], terms[1, i], terms[2, i] = px, py, w * trust
        terms[3, i], terms[4, i], terms[5, i], terms[6, i] = u * px, u * py, v * px, v * py
        terms[7, i], terms[8, i] = du * trust, dv * trust
    return cost
