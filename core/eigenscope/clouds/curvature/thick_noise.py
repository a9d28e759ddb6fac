"""Normals where the noise is thicker than the spacing.

Curvature needs a wide patch there, which rounds off what a normal could still show. So from wide
neighbourhoods to narrow, each normal moves towards that of PCA by the share of their difference d
that the standard error s of PCA cannot explain: n ← n + max(0, 1 − c s² / d²) d.
"""

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32
from eigenscope.clouds.spatial import patches as fit
from eigenscope.clouds.spatial.neighbours import map_neighbours
from eigenscope.clouds.spatial.tree import Tree

_CAUTION = 2.0  # c: twice the Wiener filter's, since d² is only one draw of itself
_VAGUEST = 0.03  # s² of 10°. Beyond it the neighbours are nearly a ball, and s is understated.
_SAMPLES = 64


def cell_normals(tree: Tree, weights: Floats32) -> Floats:
    """(m, 4): the PCA normal at each of the weighted cells, and its squared standard error."""

    def work(start: int, stop: int, found: Array) -> Floats:
        count = stop - start
        at, barred = tree.points[start:stop], np.zeros(count, np.int64)
        patches = fit.fit_patches(tree.points, weights, at, found, barred, 2, np.inf)
        *normal, variation, points = (
            fit.patch_row(patches, row, count) for row in (0, 1, 2, fit.VARIATION, fit.COUNT)
        )
        ratio = np.minimum(2 * variation / (1 - variation), 0.999)  # λ₀ / λ₁ on a disc
        return np.column_stack([*normal, 2 * ratio / (np.maximum(points, 1) * (1 - ratio) ** 2)])

    return np.concatenate(map_neighbours(work, tree, _SAMPLES))


def sharpen(normals: Floats32, finer: Floats) -> None:
    """Move `normals` (n, 3), where they are known, towards the `cell_normals` at their points."""
    change = finer[:, :3] * np.sign(np.vecdot(finer[:, :3], normals))[:, None] - normals
    share = 1 - _CAUTION * finer[:, 3] / np.maximum(np.vecdot(change, change), 1e-12)
    normals += np.nan_to_num((share.clip(0) * (finer[:, 3] < _VAGUEST))[:, None] * change)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12)
