"""The unit of length in which a cloud's results are labelled."""

from functools import cache

from eigenscope.files.clouds.cloud import Cloud
from eigenscope.text import tr
from eigenscope.workflow.setup import Input

_SYMBOLS = {"metre": "m", "meter": "m", "foot": "ft", "US survey foot": "ft"}


def length_unit(input: Input, cloud: Cloud) -> str:
    """That of the cloud's coordinate system; a word for no unit in particular if it has none."""
    return "m" if input.sample else (cloud.crs and _unit_of(cloud.crs)) or tr("unit")


@cache
def _unit_of(wkt: str) -> str | None:
    import pyproj

    try:
        return _SYMBOLS.get(pyproj.CRS(wkt).axis_info[0].unit_name)
    except (pyproj.exceptions.CRSError, IndexError):
        return None
