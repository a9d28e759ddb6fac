"""Where a scanner's lines lie far apart, a point's nearest neighbours are all on its own line.

They then say nothing of the surface. With fewer points along the lines, neighbours reach across.
"""

import numpy as np

from eigenscope.arrays import Mask
from eigenscope.clouds.spatial.normals import fit_planes
from eigenscope.clouds.spatial.tree import Tree, build_tree

_NEIGHBOURS = 12
_NARROW = 0.03  # the breadth below which neighbours are a line
_RARE = 0.01  # a share of points on lines that is not worth another pass
_VOTERS = 65
_HALVINGS = 7
_FEWEST = 400


def thin_lines(tree: Tree) -> tuple[Mask, Mask]:
    """Masks over `tree.points`: those that stay, and those that were found on a line."""
    left, lined = np.arange(len(tree.points)), np.zeros(len(tree.points), bool)
    for _ in range(_HALVINGS):
        sample = build_tree(tree.points[:: 1 + len(left) // 2000].copy())
        if len(left) < _FEWEST or _on_lines(tree, sample).mean() < _RARE:
            break
        narrow = _on_lines(tree, tree)[tree.order]
        lined[left[narrow]] = True
        # By a vote of the points nearby, since a stray hides the stretch of line beside it.
        crowded = np.convolve(narrow, np.ones(_VOTERS), "same") > _VOTERS / 3
        staying = np.delete(np.arange(len(left)), np.flatnonzero(crowded & lined[left])[::2])
        tree = build_tree(tree.points.take(staying, axis=0))
        left = left[staying[tree.order]]
    stays = np.zeros_like(lined)
    stays[left] = True
    return stays, lined


def _on_lines(tree: Tree, queries: Tree) -> Mask:
    """A stray makes a line with any distant clump, but is as far from the first as the last."""
    planes = fit_planes(tree, _NEIGHBOURS, queries)
    return (planes.breadth < _NARROW) & (2 * fit_planes(tree, 3, queries).reach < planes.reach)
