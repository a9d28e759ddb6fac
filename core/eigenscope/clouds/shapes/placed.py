"""The shape at a given place, however small a part of the scan it is."""

from dataclasses import replace

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.shapes.extraction import Search
from eigenscope.clouds.shapes.graph import SAMPLE_SIZE, scan_graph
from eigenscope.clouds.shapes.growing import Region
from eigenscope.consensus.fit import RansacOptions
from eigenscope.consensus.models.circle import CIRCLE
from eigenscope.consensus.models.plane import square_axes
from eigenscope.consensus.problem import FEWEST_TO_TEST
from eigenscope.consensus.ransac import find_model
from eigenscope.consensus.sequential import FRINGE
from eigenscope.errors import NoModelError
from eigenscope.text import tr

_LOOKED_AT = 6000  # points round the place at first; each further look takes in eight times as many
_SAME = 0.01  # a radius within this share of another is the same to anyone who measures a pipe


def shape_near(
    points: Floats, place: Floats, kinds: tuple[str, ...], options: RansacOptions
) -> tuple[Search, Region]:
    """Look at more and more of `points` (n, 3) round `place`, until the shape ends within them."""
    apart = np.nan_to_num(np.linalg.norm(points - place, axis=1), nan=np.inf)
    count, found = _LOOKED_AT, None
    while True:
        whole = count >= len(points)
        reach = np.inf if whole else np.partition(apart, count)[count]
        search = Search(scan_graph(points[apart <= reach], SAMPLE_SIZE), options)
        frame = search.graph.frame
        centre = (place - frame.origin) / frame.scale
        if region := search.near(centre, kinds):
            if (local := _where_it_tapers(search, region, centre)) is not None:
                return search, local
            found = search, region
            extent = np.linalg.norm(search.graph.points[region.members] - place, axis=1).max()
            if extent < 0.9 * reach:
                break
        if whole or (found and not region):
            break
        count *= 8
    if found is None:
        raise NoModelError(tr("There is no such shape at that place."))
    return found


def _where_it_tapers(search: Search, region: Region, centre: Floats) -> Region | None:
    """One diameter's length of a cylinder at `centre`, if its radius there is not the whole's."""
    if region.kind != "cylinder":
        return None
    axes, radius = square_axes(region.model[3:6]), region.model[6]
    local = (search.graph.rows[:, :3] - region.model[:3]) @ axes.T
    along = axes[2] @ (centre - region.model[:3])
    rows = np.flatnonzero(
        (abs(local[:, 2] - along) < radius) & (np.hypot(*local.T[:2]) < 2 * radius)
    )
    if len(rows) < 2 * FEWEST_TO_TEST:
        return None
    section, band = local[rows, :2].copy(), search.band or FRINGE * region.band
    fit = find_model(CIRCLE, section, replace(search.options, threshold=band))
    error = 3 * fit.rms / np.sqrt(max(fit.inliers.sum(), 1))
    if fit.weak or not max(error, _SAME * radius) < abs(fit.model.radius - radius) < radius / 2:
        return None
    point = region.model[:3] + np.append(fit.model.center, along) @ axes
    model, residuals = np.hstack([point, axes[2], fit.model.radius]), fit.model.distances(section)
    members = rows[fit.inliers]
    return replace(
        region, model=model, members=members, residuals=residuals[fit.inliers], band=band
    )
