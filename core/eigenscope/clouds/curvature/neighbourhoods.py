"""A quadric on each point's nearest neighbours: the spacing, the noise, and who may be a stray."""

from dataclasses import dataclass, replace

import numpy as np

from eigenscope.arrays import Array, Floats32, sampled_quantile
from eigenscope.clouds.curvature.tensors import blend_patches
from eigenscope.clouds.curvature.vegetation import COMMON, find_vegetation
from eigenscope.clouds.spatial import patches as fit
from eigenscope.clouds.spatial.distinct import DistinctPoints
from eigenscope.clouds.spatial.neighbours import map_neighbours, pick_links
from eigenscope.clouds.spatial.strays import off_patch, suspect_strays
from eigenscope.text import tr

USUAL = 20
_RAGGED = 0.1  # scatter over reach from which the nearest neighbours are more a ball than a disc


@dataclass(frozen=True)
class Neighbourhoods:
    """Per-point arrays are in the order of `cloud.tree`."""

    cloud: DistinctPoints
    weights: Floats32  # 0 for a stray, else 1
    reach: Floats32  # radius of the neighbourhood, in `cloud.unit`
    links: Array  # a few neighbours of each point
    noise: float = 0.0  # a length: how far points lie off the smoother parts of the surface
    ragged: float = 0.0  # the share of the points whose nearest neighbours show no surface
    roughness: Floats32 | None = None  # scatter over reach
    ground: float = np.inf  # under vegetation, the roughness of the ground

    def usual_count(self, radius: float, least: int) -> int:
        """How many points a disc of `radius` holds at the median spacing."""
        usual = sampled_quantile(self.reach, 0.5) * self.cloud.unit / fit.RIM
        return round(np.clip(USUAL * (radius / usual) ** 2, least, max(len(self.reach), least)))


def fit_neighbourhoods(
    cloud: DistinctPoints, k: int = USUAL, tensors: Floats32 | None = None
) -> Neighbourhoods:
    """Fit a quadric to each point's `k` nearest, and blend it into `tensors` if given."""
    points, count = cloud.tree.points, len(cloud.rows)
    weights, reach = np.ones(count, np.float32), np.empty(count, np.float32)
    links, normals = np.empty((count, 3), np.uint32), np.empty((count, 3), np.float32)
    stray, roughness = np.empty(count, bool), np.empty(count, np.float32)

    def work(start: int, stop: int, found: Array) -> None:
        part, size = slice(start, stop), stop - start
        at, barred = points[part], np.zeros(size, np.int64)
        patches = fit.fit_patches(points, weights, at, found, barred, 2, np.inf)
        extent, noise, error = (
            fit.patch_row(patches, row, size) for row in (fit.REACH, fit.NOISE, fit.ERROR)
        )
        reach[part], links[part] = np.minimum(extent / cloud.unit, 1e18), pick_links(found)
        stray[part], roughness[part] = off_patch(patches, size), noise
        normals[part] = patches[:, fit.NORMAL : fit.ACROSS].mT.reshape(-1, 3)[:size]
        if tensors is not None:
            alone = np.arange(size, dtype=np.int32), np.full(size, -1, np.int32)
            own, unused = tensors[part], np.empty(size, bool)
            blend_patches(patches, at, error, barred, alone, at, cloud.unit, own, unused, unused)

    map_neighbours(work, cloud.tree, k, label=tr("Finding neighbours"))
    noise = sampled_quantile(np.nan_to_num(roughness * reach), 0.25) * cloud.unit
    if min(k, count) >= 16:  # fewer leave too little residual to judge by
        weights[suspect_strays(cloud, stray, reach, roughness, normals, links)] = 0
    return Neighbourhoods(
        cloud, weights, reach, links, noise, float(np.mean(roughness > _RAGGED)), roughness
    )


def without_vegetation(around: Neighbourhoods) -> Neighbourhoods:
    """With no weight on the vegetation, if there is any, and full weight on the ground under it."""
    if around.ragged < COMMON or around.roughness is None:
        return around
    cloud = around.cloud
    layers = find_vegetation(cloud.tree.points, around.roughness * around.reach * cloud.unit)
    if layers is None:
        return around
    vegetation, ground, roughness = layers
    weights = np.where(ground, 1, around.weights * ~vegetation).astype(np.float32)
    return replace(around, weights=weights, noise=min(around.noise, roughness), ground=roughness)
