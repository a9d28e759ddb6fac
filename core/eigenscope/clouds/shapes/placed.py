"""The shape at a given place, however small a part of the scan it is."""

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.clouds.shapes.extraction import Search
from eigenscope.clouds.shapes.graph import SAMPLE_SIZE, scan_graph
from eigenscope.clouds.shapes.growing import Region, grow
from eigenscope.consensus.fit import RansacOptions
from eigenscope.consensus.models.bending import FEWEST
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
    """Two diameters' length of a cylinder at `centre`, if its radius there is not the whole's."""
    if region.kind != "cylinder":
        return None
    graph, radius = search.graph, region.model[6]
    within = abs((graph.rows[:, :3] - centre) @ region.model[3:6]) < 2 * radius
    starts = region.members[within[region.members]]
    how = starts, region.band, np.where(within, np.inf, 0), bool(search.band)
    local = grow(graph, "cylinder", region.model, *how)
    if local is None or len(local.members) < FEWEST:
        return None
    error = 3 * local.rms / np.sqrt(len(local.members))
    return local if abs(local.model[6] - radius) > max(error, _SAME * radius) else None
