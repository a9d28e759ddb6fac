"""Longitude and latitude turned into metres, since geometry on degrees would be nonsense."""

from typing import Any

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.errors import InputError
from eigenscope.files.reading import report
from eigenscope.text import tr

_BLOCK_POINTS = 1 << 16
_WIDEST = 15  # degrees from the zone's meridian, where lengths are 3.5% too long


def project(points: Floats, system: Any) -> tuple[Any, str]:
    """Move x and y, in place, from the geographic `system` to the UTM zone that they lie in.

    Returns the zone's coordinate system, and a note that says so.
    """
    from pyproj import CRS
    from pyproj.crs import ProjectedCRS
    from pyproj.crs.coordinate_operation import UTMConversion
    from pyproj.exceptions import ProjError

    source = CRS(system)
    scale = round(np.degrees(source.axis_info[0].unit_conversion_factor), 12)  # some are in grads
    angles = points[:, :2] * scale
    longitude, latitude = np.nanmedian(angles[:: len(points) // 1000 + 1], axis=0)
    zone, side = int((longitude + 180) // 6) % 60 + 1, "N" if latitude >= 0 else "S"
    away = np.abs((angles[:, 0] - (6 * zone - 183) + 180) % 360 - 180)
    if np.nanmax(away) > _WIDEST or np.nanmax(np.abs(angles[:, 1])) > 90:
        raise InputError(tr("x and y are degrees, spread too widely to be projected to metres."))
    name = f"{source.name} / UTM zone {zone}{side}"
    try:
        target = CRS(
            ProjectedCRS(UTMConversion(str(zone), side), name, geodetic_crs=source).to_wkt()
        )
        transform(points, source, target)
    except ProjError as error:
        raise unprojectable(source.name) from error
    return target, tr("x and y were degrees; they are now metres in {system}.", system=name)


def transform(points: Floats, source: Any, target: Any) -> None:
    """Move x and y, in place, from one coordinate system to another."""
    from pyproj import Transformer

    transformer = Transformer.from_crs(source, target, always_xy=True)
    for start in range(0, len(points), _BLOCK_POINTS):
        report(start / len(points))
        block = points[start : start + _BLOCK_POINTS]
        block[:, 0], block[:, 1] = transformer.transform(block[:, 0], block[:, 1])
    points[np.isinf(points)] = np.nan


def unprojectable(name: str) -> InputError:
    message = tr("x and y are angles in “{system}”, which Eigenscope cannot project to metres.")
    return InputError(message.format(system=name))
