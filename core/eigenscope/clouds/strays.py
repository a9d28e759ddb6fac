"""Which points to leave out of a simplified cloud.

An error-driven order would pick strays first, so few may be missed; and what is dropped is lost,
so clutter and the sparse far end of a scan must stay. The survey names suspects, and each is then
judged by the nearest points that are not suspect.
"""

from functools import partial

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Array, Floats, Floats32, Indices, Mask
from eigenscope.clouds.neighbours import map_neighbours, nearest
from eigenscope.clouds.normals import fit_planes
from eigenscope.clouds.survey import Distinct, sampled_quantile, survey
from eigenscope.clouds.tree import Tree, build_tree
from eigenscope.text import tr

_JURY = 9
_BLOCK = 1 << 17  # accused points indexed at a time
_FLAT = 0.005  # surface variation below which a neighbourhood is plainly a surface
_FEWEST = 100  # points; in less there is no telling what is usual
_SURE, _UNSURE = 4.5, 2.0  # heights above a neighbour's plane, in thicknesses of the surface there


def find_strays(cloud: Distinct) -> tuple[Mask, Mask]:
    """Masks over `cloud.tree.points`: the strays, and the points that merely may be strays."""
    points, suspect = cloud.tree.points, survey(cloud).weights == 0
    strays, doubtful = np.zeros((2, len(points)), bool)
    if len(points) - np.count_nonzero(suspect) < _FEWEST:
        return strays, doubtful
    apart, usual = _try(points, suspect, strays, doubtful)
    convicted = np.flatnonzero(strays)
    if len(convicted) >= _JURY:
        strays[convicted[_are_real(points[convicted], apart[convicted], usual[convicted])]] = False
    return strays, doubtful | suspect


def _try(points: Floats, suspect: Mask, strays: Mask, doubtful: Mask) -> tuple[Floats32, Floats32]:
    """Fill in the two verdicts. Returns how far off each point's jury is, and the jury's reach."""
    tree = build_tree(points.compress(~suspect, axis=0))
    planes = fit_planes(tree)
    flat = planes.variation < _FLAT
    sparsest = 2 * sampled_quantile(planes.reach[flat] if flat.any() else planes.reach, 0.99)
    # Strays hide each other, and show once the others are set aside.
    tried = suspect.copy()
    rough = min(1e-3, sampled_quantile(np.nan_to_num(planes.variation), 0.8))
    tried[~suspect] = (planes.variation > rough) | (planes.reach > sparsest)
    accused = np.flatnonzero(tried)
    apart, usual = np.zeros((2, len(points)), np.float32)

    def judge(rows: Indices, asking: Tree, start: int, stop: int, found: Array) -> None:
        jury, who = tree.order[found], rows[asking.order[start:stop]]
        offsets = asking.points[start:stop, None] - tree.points.take(found, axis=0)
        heights = np.abs(np.vecdot(offsets, planes.normals.take(jury, axis=0)))
        distances, reach = np.sqrt(np.vecdot(offsets, offsets)), planes.reach[jury]
        # The cap keeps a thin pipe or a corner from passing for a very thick surface.
        layers = heights / (reach * np.sqrt(planes.variation[jury]).clip(0.01, 0.2))
        hovers = (layers > _SURE) & (suspect[who, None] | (heights > distances / 2))
        remote = (distances > 3 * reach) | ((reach > sparsest) & ~flat[jury])
        strays[who] = (hovers | remote).sum(axis=1) > _JURY / 2
        doubtful[who] = (layers > _UNSURE).sum(axis=1) > _JURY / 3
        apart[who], usual[who] = distances[:, -1], np.minimum(reach.mean(axis=1), sparsest / 2)

    for first in range(0, len(accused), _BLOCK):
        tasks.progress(tr("Finding strays"), first / len(accused))
        rows = accused[first : first + _BLOCK]
        asking = build_tree(points.take(rows, axis=0))
        map_neighbours(partial(judge, rows, asking), tree, _JURY, asking)
    return apart, usual


def _are_real(points: Floats, apart: Floats32, usual: Floats32) -> Mask:
    """Which lie among planes or lines made of others, nearer than the rest of the cloud is `apart`,
    or crowd as closely as the points of the nearest surface, whose reach is `usual`.

    Points adrift in a volume are sparse, and few line up with their neighbours by chance.
    """
    tree = build_tree(points)
    planes = fit_planes(tree, 8)
    aligned = ~(planes.variation > 0.02)
    in_company = aligned[nearest(tree, 40)[1]].mean(axis=1) > 0.3
    surface = in_company & ~(planes.variation > 0.05) & (planes.reach < 2 * apart)
    return surface | (planes.reach < usual)
