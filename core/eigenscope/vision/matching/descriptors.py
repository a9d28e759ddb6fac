"""PCA-SIFT's matcher: shorten the descriptors by PCA, then keep the unambiguous neighbours."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats, Floats32, Indices, as_count, as_positive, as_real
from eigenscope.errors import InputError
from eigenscope.runtime.blas import single_threaded_blas
from eigenscope.runtime.threads import map_chunks
from eigenscope.subspace.pca import eigen_axes
from eigenscope.text import tr
from eigenscope.vision.matching.nearest import two_nearest
from eigenscope.vision.matching.ratio_test import Matches

COMPONENTS = 20
RATIO = 0.6
_CHUNK = 1024


@dataclass(frozen=True, eq=False)
class DescriptorBasis:
    """The principal axes of two sets of descriptors, pooled."""

    mean: Array  # (d,)
    axes: Floats  # (d, d) rows
    shares: Floats  # (d,) of the variance

    def project(self, descriptors: Array, components: int) -> Floats:
        """Scores (n, components)."""
        axes = self.axes[:components].T.astype(self.mean.dtype)
        scores = np.empty((len(descriptors), components))

        def work(start: int, stop: int) -> None:
            scores[start:stop] = (descriptors[start:stop] - self.mean) @ axes

        with single_threaded_blas():
            map_chunks(work, len(descriptors), _CHUNK)
        return scores

    def rebuild(self, descriptors: Array, components: int) -> Floats:
        """What the first `components` keep of `descriptors` (n, d)."""
        return self.project(descriptors, components) @ self.axes[:components] + self.mean


def match_descriptors(
    a: ArrayLike, b: ArrayLike, components: int | None = COMPONENTS, ratio: float = RATIO
) -> Matches:
    """Match each row of `a` (n, d) to its nearest in `b` (m, d), unless the next is nearly as near.

    Distances are Euclidean, along the first `components` principal axes of both sets together;
    None uses the descriptors as they are. A match needs nearest / second-nearest < `ratio`.

    >>> match_descriptors([[0, 0], [5, 5]], [[9, 9], [0, 1], [1, 9]], components=None).pairs
    array([[0, 1]])
    """
    first, second = _as_descriptors(a, "a"), _as_descriptors(b, "b")
    if first.shape[1] != second.shape[1]:
        message = tr("The descriptors differ in length: {a} and {b}.")
        raise InputError(message.format(a=first.shape[1], b=second.shape[1]))
    count = kept_components(components, first.shape[1])
    ratio = as_positive(ratio, "ratio", most=1)
    with single_threaded_blas():  # once, since switching costs as much as a small match
        basis = pooled_basis(first, second) if count < first.shape[1] else None
        return Matches(*neighbours(first, second, basis, count), ratio)


def kept_components(components: int | None, length: int) -> int:
    """The checked number of components. The default also suits descriptors shorter than it."""
    count = length if components is None else as_count(components, "components")
    as_positive(count, "components", most=max(length, COMPONENTS))
    return min(count, length)


def pooled_basis(a: Array, b: Array) -> DescriptorBasis:
    """PCA of the rows of `a` and `b` together, which are float32 or float64."""
    parts = [rows[i : i + _CHUNK] for rows in (a, b) for i in range(0, len(rows), _CHUNK)]
    count, length = max(len(a) + len(b), 1), a.shape[1]
    with single_threaded_blas():
        total = sum((np.ones(len(part), part.dtype) @ part for part in parts), np.zeros(length))
        mean = (total / count).astype(np.result_type(a, b))

        def scatter(index: int, _: int) -> Floats32:
            centred = parts[index] - mean
            return centred.T @ centred

        products = sum(map_chunks(scatter, len(parts), 1), np.zeros((length, length)))
    axes, variances = eigen_axes(products.astype(mean.dtype))
    return DescriptorBasis(mean, axes, variances / (variances.sum() or 1.0))


def neighbours(
    a: Array, b: Array, basis: DescriptorBasis | None, components: int
) -> tuple[Indices, Floats]:
    """`two_nearest` among the first `components`. All of them together are only a rotation."""
    if basis is None or components == a.shape[1]:
        return two_nearest(*(np.require(rows, np.float64, ("C", "A", "W")) for rows in (a, b)))
    return two_nearest(basis.project(a, components), basis.project(b, components))


def _as_descriptors(values: ArrayLike, name: str) -> Array:
    """Finite rows: float32 where that is exact and safe to square, else float64."""
    rows = as_real(values, name)
    if rows.ndim != 2 or not rows.shape[1]:
        message = tr("{name} must have shape (n, {columns}), not {shape}.")
        raise InputError(message.format(name=name, columns="d", shape=rows.shape))
    rows = rows.astype(np.result_type(rows, np.float32), copy=False)
    largest = max(float(rows.max(initial=0)), -float(rows.min(initial=0)))
    if not largest < 1e150:
        raise InputError(tr("{name} must hold finite numbers only.", name=name))
    return rows if rows.itemsize == 4 and 1e-9 < largest < 1e12 else rows.astype(float, copy=False)
