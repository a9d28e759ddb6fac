"""Two-dimensional PCA: the axes of images' rows, so that an image stays a matrix.

With each B an image less a mean image, the axes are the eigenvectors of

    G = mean(BᵀB)

and with X the first d of them as columns, the feature of an image A is the h × d matrix AX.

J. Yang, D. Zhang, A. F. Frangi and J.-Y. Yang, "Two-dimensional PCA: a new approach to
appearance-based face representation and recognition", IEEE Transactions on Pattern Analysis and
Machine Intelligence 26(1), 131–137, 2004.
"""

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.runtime import tasks
from eigenscope.subspace.pca import eigen_axes

_IMAGES_AT_ONCE = 256


def image_axes(deviations: Array) -> tuple[Floats, Floats]:
    """The eigenvectors (w, w; rows) and eigenvalues of G = mean(BᵀB), for images B (n, h, w).

    >>> image_axes(np.array([[[3.0, 4.0]], [[-3.0, -4.0]]]))[0][0]
    array([0.6, 0.8])
    """
    count, _, width = deviations.shape
    scatter = np.zeros((width, width))
    for start in range(0, count, _IMAGES_AT_ONCE):
        tasks.checkpoint()
        rows = deviations[start : start + _IMAGES_AT_ONCE].reshape(-1, width)
        scatter += rows.T @ rows
    return eigen_axes(scatter / count)
