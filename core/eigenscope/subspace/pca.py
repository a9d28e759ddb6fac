"""Principal component analysis: the directions along which centred rows X vary most.

They are the eigenvectors v of the covariance, and each eigenvalue λ is the variance along its own:

    C v = λ v,    C = XᵀX / (n − 1)

K. Pearson, "On lines and planes of closest fit to systems of points in space", Philosophical
Magazine 2(11), 559–572, 1901.
"""

from contextlib import nullcontext

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.runtime import tasks
from eigenscope.runtime.blas import single_threaded_blas

_SMALL_MATRIX = 500  # woken for less, BLAS threads gain nothing and then spin on our cores


def principal_axes(centred: Array, count: int) -> tuple[Array, Floats]:
    """The first `count` ≤ min(n, d) axes (count, d) of centred rows (n, d), and their variances.

    The rows are finite float32 or float64, and the axes have the same dtype.

    >>> principal_axes(np.array([[-3.0, -4.0], [3.0, 4.0]]), 1)
    (array([[0.6, 0.8]]), array([50.]))
    """
    if len(centred) < centred.shape[1]:
        return wide_axes(centred, count)[:2]
    axes, scatter = eigen_axes(centred.T @ centred, count)
    return axes.astype(centred.dtype), scatter / max(len(centred) - 1, 1)


def wide_axes(centred: Array, count: int) -> tuple[Array, Floats, Floats]:
    """`principal_axes` for more columns than rows, with the rows' own scores (n, count).

    It solves the small problem XXᵀu = λu, whose axes are Xᵀu / √λ and whose scores are u√λ. An
    axis whose variance is lost in rounding comes back as zeros.
    """
    mixes, scatter = eigen_axes(centred @ centred.T, count)
    real = scatter > 8 * np.finfo(centred.dtype).eps * scatter[0]
    mixes *= (real / np.sqrt(np.where(real, scatter, 1.0)))[:, None]
    axes = mixes.astype(centred.dtype) @ centred
    signs = _signs(axes)
    axes *= signs[:, None]
    return axes, scatter * real / max(len(centred) - 1, 1), mixes.T * scatter * signs


def eigen_axes(scatter: Array, count: int | None = None) -> tuple[Floats, Floats]:
    """The leading eigenvectors (rows) and eigenvalues of a scatter matrix, largest first."""
    tasks.checkpoint()
    single = scatter.dtype == np.float32
    with single_threaded_blas() if len(scatter) <= _SMALL_MATRIX else nullcontext():
        eigenvalues, vectors = _single_eigh(scatter, count) if single else np.linalg.eigh(scatter)
    axes = np.ascontiguousarray(vectors.T[::-1][:count], np.float64)
    return fix_signs(axes), np.maximum(eigenvalues[::-1][:count], 0.0, dtype=np.float64)


def _single_eigh(scatter: Array, count: int | None) -> tuple[Array, Array]:
    """NumPy would solve in float64, and for every axis: up to four times as long."""
    from scipy.linalg import eigh

    size = len(scatter)
    wanted = (size - count, size - 1) if count and 6 * count < size else None
    with single_threaded_blas():
        return eigh(scatter, subset_by_index=wanted, driver="evr" if wanted else "evd")


def fix_signs(axes: Array) -> Array:
    """Flip rows in place so that each one's largest entry is positive. The first wins a tie."""
    axes *= _signs(axes)[:, None]
    return axes


def _signs(axes: Array) -> Array:
    size = np.abs(axes)
    largest = (size >= (1 - 1e-6) * size.max(axis=1, keepdims=True)).argmax(axis=1)
    return np.where(axes[np.arange(len(axes)), largest] < 0, -1, 1).astype(axes.dtype)
