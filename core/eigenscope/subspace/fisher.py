"""Fisher's linear discriminant, regularised so that it works with few samples of many values."""

import numpy as np

from eigenscope.arrays import Array, Floats, Indices
from eigenscope.subspace.pca import eigen_axes, fix_signs, principal_axes


def discriminant_axes(centred: Array, classes: Indices) -> tuple[Floats, Floats]:
    """The axes (k, d) that best part the classes of centred rows (n, d), and the λ of each.

    They solve S_b·w = λ(S_w + rI)·w, where S_b is the scatter between the classes, S_w that within
    them, and r = trace(S_w) / d. Each is scaled so that wᵀ(S_w + rI)w = r, which leaves scores in
    the rows' own units. `classes` (n,) counts from 0; k is at most one less than their number.

    >>> rows = np.array([[-1.0, -9.0], [-1.0, 9.0], [1.0, -9.0], [1.0, 9.0]])
    >>> discriminant_axes(rows, np.array([0, 0, 1, 1]))[0].round(6) + 0
    array([[1., 0.]])
    """
    samples, dimension = centred.shape
    # The solutions lie in the span of the rows, so a wide problem shrinks to it with no loss.
    span = principal_axes(centred, samples - 1)[0] if dimension > samples else None
    rows = (centred if span is None else centred @ span.T).astype(np.float64)

    means = class_means(rows, classes)
    within = rows - means[classes]
    directions, scatter = eigen_axes(within.T @ within)
    # With one sample a class there is no scatter within, and any ridge gives plain PCA.
    ridge = scatter.sum() / dimension or 1.0
    whiten = directions * np.sqrt(ridge / (scatter + ridge))[:, None]

    between = np.sqrt(np.bincount(classes))[:, None] * means @ whiten.T
    axes, variances = principal_axes(between, min(len(means) - 1, rows.shape[1]))
    axes = axes @ whiten if span is None else axes @ whiten @ span
    return fix_signs(axes), variances * (len(means) - 1) / ridge


def class_means(rows: Array, classes: Indices) -> Array:
    """The mean of `rows` (n, …) in each class."""
    members = np.split(np.argsort(classes, kind="stable"), np.cumsum(np.bincount(classes))[:-1])
    return np.stack([rows[each].mean(axis=0) for each in members])
