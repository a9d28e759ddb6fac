"""Kernel PCA: linear PCA of how much each point resembles every other."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, as_positive
from eigenscope.runtime import tasks
from eigenscope.subspace.pca import eigen_axes, fix_signs, principal_axes

LANDMARKS = 400
_FITTED_ROWS = 4000
_CHUNK_ROWS = 512


@dataclass(frozen=True)
class KernelPCA:
    """Components in the feature space of k(x, y) = exp(−|x − y|² / 2·width²)."""

    width: float
    landmarks: Floats  # (l, d)
    weights: Floats  # (k, l): a score is a weighted sum of the resemblances to the landmarks
    offsets: Floats  # (k,) what centring in feature space takes off each score
    variances: Floats  # (k,) of the scores, with divisor n − 1
    total_variance: float

    def transform(self, rows: Floats) -> Floats:
        """The scores (n, k) of finite rows (n, d)."""
        parts = []
        for start in range(0, len(rows), _CHUNK_ROWS):
            tasks.checkpoint()
            resemblance = _resemblance(
                rows[start : start + _CHUNK_ROWS], self.landmarks, self.width
            )
            parts.append(resemblance @ self.weights.T)
        return np.concatenate(parts) - self.offsets


def fit_kernel_pca(
    centred: Floats, count: int, width: float | None = None, seed: int = 0
) -> KernelPCA:
    """At most `count` components of finite, centred rows (n, d), under a Gaussian kernel.

    `width` is in the rows' units; None takes half their root-mean-square length. With K = UΛUᵀ
    among the landmarks, a row's features are Λ^−½·Uᵀ·k(landmarks, row), and the rest is linear
    PCA. That is exact while every row is a landmark, and Nyström's approximation beyond.

    >>> rings = np.outer([1, 3], np.exp(1j * np.arange(50))).reshape(-1, 1).view(float)
    >>> first = fit_kernel_pca(rings, 2).transform(rings)[:, 0]
    >>> bool(first[:50].min() > first[50:].max() or first[:50].max() < first[50:].min())
    True
    """
    if width is None:
        width = float(np.sqrt(np.vdot(centred, centred) / len(centred))) / 2 or 1.0
    width = as_positive(width, "width")
    if len(centred) > LANDMARKS:
        size = min(len(centred), _FITTED_ROWS)
        centred = centred[np.random.default_rng(seed).choice(len(centred), size, replace=False)]
    landmarks = centred[:LANDMARKS]
    resemblance = _resemblance(centred, landmarks, width)
    axes, eigenvalues = eigen_axes(resemblance[:LANDMARKS])
    real = eigenvalues > 1e-10 * eigenvalues[0]
    whitening = axes[real] / np.sqrt(eigenvalues[real])[:, None]

    features = resemblance @ whitening.T
    mean = features.mean(axis=0)
    features -= mean
    components, variances = principal_axes(features, min(count, len(whitening)))
    weights = fix_signs(components @ whitening)
    total = float(np.vdot(features, features)) / max(len(features) - 1, 1)
    return KernelPCA(
        width, landmarks, weights, weights @ resemblance.mean(axis=0), variances, total
    )


def _resemblance(rows: Floats, landmarks: Floats, width: float) -> Floats:
    """k(x, y) (n, l), by −|x − y|²/2 = x·y − |x|²/2 − |y|²/2."""
    x, y = rows / width, landmarks / width
    exponent = x @ y.T
    exponent -= np.vecdot(x, x)[:, None] / 2
    exponent -= np.vecdot(y, y) / 2
    return np.exp(np.clip(exponent, -100.0, 0.0, out=exponent), out=exponent)
