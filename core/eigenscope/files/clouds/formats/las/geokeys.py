"""Coordinate systems from GeoTIFF's keys (OGC 19-008), of which laspy reads only two."""

from contextlib import suppress
from typing import Any

import numpy as np
from pyproj import CRS
from pyproj.crs import CoordinateOperation, Datum, GeographicCRS, ProjectedCRS
from pyproj.database import get_units_map
from pyproj.exceptions import CRSError

from eigenscope.files.clouds.degrees import unprojectable

Unit = tuple[str, float]  # its name, and its length in metres
METRE: Unit = ("metre", 1.0)

_DIRECTORY, _DOUBLES, _TEXT = 34735, 34736, 34737
_MODEL, _CITATION = 1024, 1026
_GEOGRAPHIC, _GEOGRAPHIC_CITATION, _DATUM, _SEMI_MAJOR, _INVERSE_FLATTENING = (
    2048,
    2049,
    2050,
    2057,
    2059,
)
_PROJECTED, _PROJECTED_CITATION, _PROJECTION, _METHOD, _UNIT, _UNIT_SIZE = range(3072, 3078)
_VERTICAL, _VERTICAL_UNIT = 4096, 4099
_MODEL_IS_PROJECTED, _MODEL_IS_GEOGRAPHIC = 1, 2
# PROJ's names for the methods, and for the keys that each parameter may be under.
_METHODS = {1: "tmerc", 8: "lcc", 9: "lcc", 10: "laea", 11: "aea", 16: "sterea", 18: "cass"}
_PARAMETERS = {
    "lat_1": (3078, 3081),
    "lat_2": (3079,),
    "lon_0": (3080, 3084, 3088),
    "lat_0": (3081, 3085, 3089),
    "x_0": (3082, 3086, 3090),
    "y_0": (3083, 3087, 3091),
    "k_0": (3092, 3093),
}


class GeoKeys:
    def __init__(self, records: dict[int, bytes]) -> None:
        """`records` holds those of LASF_Projection, by their numbers."""
        directory, doubles = records.get(_DIRECTORY, b""), records.get(_DOUBLES, b"")
        entries = np.frombuffer(directory, "<u2", len(directory) // 8 * 4).reshape(-1, 4)
        numbers = np.frombuffer(doubles, "<f8", len(doubles) // 8).tolist()
        self._keys: dict[int, Any] = {}
        for key, place, count, at in entries[1:].tolist():
            if place == _TEXT:
                self._keys[key] = records.get(_TEXT, b"")[at : at + count].decode(errors="replace")
            elif place == _DOUBLES and at < len(numbers):
                self._keys[key] = numbers[at]
            elif not place and at:
                self._keys[key] = at

    def horizontal(self) -> CRS | None:
        model = self._keys.get(_MODEL)
        named = self._registered(CRS, _PROJECTED)
        unit = self._unit(_UNIT)
        if unit is None and _UNIT_SIZE in self._keys:
            unit = ("unit", self._keys[_UNIT_SIZE])
        if named is not None:
            return with_unit(named, unit) if unit and named.is_projected else named
        if model == _MODEL_IS_PROJECTED or (model is None and _PROJECTED in self._keys):
            return self._own_projection(unit) if unit else None
        if (base := self._geographic()) is None and model == _MODEL_IS_GEOGRAPHIC:
            raise unprojectable(self._name(_GEOGRAPHIC_CITATION))
        return base

    def vertical(self) -> CRS | None:
        named, unit = self._registered(CRS, _VERTICAL), self._unit(_VERTICAL_UNIT)
        if named is None or not named.is_vertical:
            return heights_in(unit) if unit else None
        return with_unit(named, unit) if unit else named

    def _geographic(self) -> CRS | None:
        if named := self._registered(CRS, _GEOGRAPHIC):
            return named
        if datum := self._registered(Datum, _DATUM):
            return GeographicCRS(datum.name, datum)
        if _SEMI_MAJOR in self._keys and _INVERSE_FLATTENING in self._keys:
            return CRS(
                proj="longlat", a=self._keys[_SEMI_MAJOR], rf=self._keys[_INVERSE_FLATTENING]
            )
        return None

    def _own_projection(self, unit: Unit) -> CRS:
        """A projection that is not understood still gives lengths: it becomes a local grid."""
        name, keys = self._name(_PROJECTED_CITATION), self._keys
        with suppress(CRSError):
            conversion = self._registered(CoordinateOperation, _PROJECTION)
            if conversion is None and keys.get(_METHOD) in _METHODS:
                given = {
                    parameter: keys[key] * (unit[1] if parameter in ("x_0", "y_0") else 1)
                    for parameter, places in _PARAMETERS.items()
                    for key in reversed(places)
                    if key in keys
                }
                conversion = CRS(proj=_METHODS[keys[_METHOD]], **given).coordinate_operation
            if conversion is not None and (base := self._geographic()) is not None:
                return with_unit(ProjectedCRS(conversion, name, geodetic_crs=base), unit)
        return CRS(f'LOCAL_CS["{name}",UNIT["{unit[0]}",{unit[1]}],AXIS["X",EAST],AXIS["Y",NORTH]]')

    def _registered(self, kind: Any, key: int) -> Any:
        with suppress(CRSError, KeyError):
            return kind.from_epsg(self._keys[key])
        return None

    def _unit(self, key: int) -> Unit | None:
        if key not in self._keys:
            return None
        units = get_units_map("EPSG", "linear").values()
        return next(
            ((u.name, u.conv_factor) for u in units if u.code == str(self._keys[key])), None
        )

    def _name(self, key: int) -> str:
        citation = str(self._keys.get(key) or self._keys.get(_CITATION, ""))
        return citation.partition("|")[0].replace('"', "").strip("\0 ") or "user-defined"


def unit_of(crs: CRS, axis: int = 0) -> Unit:
    return crs.axis_info[axis].unit_name, crs.axis_info[axis].unit_conversion_factor


def heights_in(unit: Unit) -> CRS:
    return CRS(f'VERT_CS["height",VERT_DATUM["unknown",2005],UNIT["{unit[0]}",{unit[1]}]]')


def with_unit(crs: CRS, unit: Unit) -> CRS:
    """The same system, measured in another unit."""
    if np.isclose(unit_of(crs)[1], unit[1], rtol=1e-9):
        return crs
    content = {key: value for key, value in crs.to_json_dict().items() if key not in ("id", "ids")}
    for axis in content["coordinate_system"]["axis"]:
        axis["unit"] = {"type": "LinearUnit", "name": unit[0], "conversion_factor": unit[1]}
    return CRS.from_json_dict(content | {"name": f"{crs.name} ({unit[0]})"})
