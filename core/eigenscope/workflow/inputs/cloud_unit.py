"""The unit of length in which a cloud's results are labelled."""

from functools import cache

from eigenscope.files.clouds.cloud import Cloud
from eigenscope.workflow.setup import UNITS, Input

_IN_METRES = (".e57", ".gltf", ".glb", ".bin")  # as these formats prescribe
_SAME_UNIT = 1e-4  # the feet of the world's surveys differ by less


def length_unit(input: Input, cloud: Cloud) -> str:
    """What the user declared, else what the coordinate system or the format says; else empty."""
    if input.reading.unit:
        return input.reading.unit
    if cloud.crs and (unit := _unit_of(cloud.crs)):
        return unit
    return "m" if input.sample or cloud.suffix in _IN_METRES else ""


@cache
def _unit_of(wkt: str) -> str | None:
    import pyproj

    try:
        system = pyproj.CRS(wkt)
        metres = system.axis_info[0].unit_conversion_factor
    except (pyproj.exceptions.CRSError, IndexError):
        return None
    alike = (unit for unit, size in UNITS.items() if abs(metres / size - 1) < _SAME_UNIT)
    return None if system.is_geographic else next(alike, None)
