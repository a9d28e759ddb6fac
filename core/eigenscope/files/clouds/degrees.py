"""Longitude and latitude turned into metres, since geometry on degrees would be nonsense."""

from dataclasses import replace
from typing import Any

import numpy as np

from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.reading import report
from eigenscope.text import tr

_BLOCK_POINTS = 1 << 16
_WIDEST = 15  # degrees from the zone's meridian, where lengths are 3.5% too long


def project(cloud: Cloud, system: Any) -> Cloud:
    """Move a reader's own points from the geographic `system` to the UTM zone that they lie in."""
    from pyproj import CRS, Transformer
    from pyproj.crs import CompoundCRS, ProjectedCRS
    from pyproj.crs.coordinate_operation import UTMConversion

    crs, points = CRS(system), cloud.points
    longitude, latitude = np.nanmedian(points[:: len(points) // 1000 + 1, :2], axis=0)
    zone, side = int((longitude + 180) // 6) % 60 + 1, "N" if latitude >= 0 else "S"
    away = np.abs((points[:, 0] - (6 * zone - 183) + 180) % 360 - 180)
    if np.nanmax(away) > _WIDEST or np.nanmax(np.abs(points[:, 1])) > 90:
        raise InputError(tr("x and y are degrees, spread too widely to be projected to metres."))
    source = (crs.sub_crs_list[0] if crs.is_compound else crs).to_2d()
    name = f"{source.name} / UTM zone {zone}{side}"
    target: CRS = ProjectedCRS(UTMConversion(str(zone), side), name, geodetic_crs=source)
    transformer = Transformer.from_crs(source, target, always_xy=True)
    for start in range(0, len(points), _BLOCK_POINTS):
        report(start / len(points))
        block = points[start : start + _BLOCK_POINTS]
        block[:, 0], block[:, 1] = transformer.transform(block[:, 0], block[:, 1])
    points[np.isinf(points)] = np.nan
    if crs.is_compound and crs.axis_info[-1].unit_conversion_factor == 1:
        target = CompoundCRS(name, [target, crs.sub_crs_list[1]])
    elif len(crs.axis_info) == 3:
        points[:, 2] *= crs.axis_info[2].unit_conversion_factor
    note = tr("x and y were degrees; they are now metres in {system}.", system=name)
    return replace(cloud, crs=target.to_wkt(), notes=(*cloud.notes, note))
