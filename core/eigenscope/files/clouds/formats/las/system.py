"""A LAS file's coordinates brought to one unit of length, and taken back for writing."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.errors import InputError
from eigenscope.files.clouds import degrees
from eigenscope.text import tr

SOFTWARE = "Eigenscope"
_WKT = 2112
_ON_GRID = 1e-3  # of a step: far more than projecting there and back loses


@dataclass(frozen=True)
class LasSource:
    header: Any  # the grid, point format and records
    crs: str | None = None  # of the points as they were handed on
    height_scale: float = 1.0
    projection: tuple[Any, Any] | None = None  # the geographic system, and its UTM zone

    def restore(self, points: Floats) -> Floats | None:
        """The points as the file had them. None if degrees are no longer on its grid."""
        if self.height_scale == 1 and self.projection is None:
            return points
        back, header = points / (1, 1, self.height_scale), self.header
        if self.projection:
            degrees.transform(back, *reversed(self.projection))
        steps = (back - header.offsets) / header.scales
        if self.projection:  # longitudes may run to 360
            steps[:, 0] += (back[:, 0] < header.mins[0] - 1) * 360 / header.scales[0]
        if (np.abs(steps - np.rint(steps)) < _ON_GRID).all():
            return np.rint(steps) * header.scales + header.offsets
        return None if self.projection else back


def records_of(header: Any, owner: str) -> list[Any]:
    return [r for r in [*header.vlrs, *(header.evlrs or [])] if r.user_id == owner]


def to_one_unit(points: Floats, header: Any) -> tuple[LasSource, list[str]]:
    """Project degrees to metres and give heights the unit of x, in place. Returns notes too."""
    records = {r.record_id: r.record_data_bytes() for r in records_of(header, "LASF_Projection")}
    whole, across, up = _declared(records) if records else (None, None, None)
    on_globe = bool(len(points)) and _within_globe(header)
    if whole is None or across is None:
        if on_globe and looks_like_degrees(header):
            raise _bare_degrees()
        return LasSource(header), []
    if across.is_geographic and not on_globe:  # the label is wrong, and tells nothing of the units
        return LasSource(header, whole.to_wkt()), []

    from eigenscope.files.clouds.formats.las.geokeys import METRE, unit_of, with_unit

    notes, projection, scale = [], None, 1.0
    if across.is_geographic:
        zone, note = degrees.project(points, across)
        projection, across, notes = (across, zone), zone, [note]
    elif up is not None and _is_in_unit_of_heights(header, across, up):
        across = with_unit(across, unit_of(up))
        whole = _joined(across, up)
    unit = unit_of(across)
    if unit[1] != METRE[1]:
        notes.append(tr("Lengths are in the file's own units: {units}.", units=unit[0]))
    if up is not None and (same := with_unit(up, unit)) is not up:
        scale = unit_of(up)[1] / unit[1]
        points[:, 2] *= scale
        note = tr("Heights are converted from {old} to {new}, the unit of x and y.")
        notes.append(note.format(old=unit_of(up)[0], new=unit[0]))
        up = same
    crs = _joined(across, up) if projection or scale != 1 else whole
    return LasSource(header, crs.to_wkt(), scale, projection), notes


def _declared(records: dict[int, bytes]) -> tuple[Any, Any, Any]:
    """The whole system, its horizontal part and its vertical part. WKT outranks the keys."""
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    from eigenscope.files.clouds.formats.las.geokeys import GeoKeys, heights_in, unit_of

    keys = GeoKeys(records)
    whole: Any = None
    with suppress(CRSError):
        whole = CRS(records.get(_WKT, b"").decode(errors="replace").strip("\0"))
    if (whole := whole or keys.horizontal()) is None:
        return None, None, None
    parts: list[Any] = [
        part.source_crs if part.is_bound else part for part in whole.sub_crs_list or [whole]
    ]
    if len(parts) > 1:
        return whole, parts[0], parts[1]
    if whole.is_geocentric:
        return whole, whole, None
    if len(whole.axis_info) == 3:
        return whole, parts[0].to_2d(), keys.vertical() or heights_in(unit_of(whole, 2))
    return _joined(whole, keys.vertical()), parts[0], keys.vertical()


def _is_in_unit_of_heights(header: Any, across: Any, up: Any) -> bool:
    """Some files name a system's version in metres, and hold all three coordinates in feet.

    Their points lie where the system is meant for only if they are read so.
    """
    from pyproj import CRS, Transformer

    from eigenscope.files.clouds.formats.las.geokeys import unit_of, with_unit

    other = with_unit(across, unit_of(up))
    if other is across or not (code := across.to_epsg()) or not (area := CRS(code).area_of_use):
        return False

    def fits(system: Any) -> bool:
        to_degrees = Transformer.from_crs(system, system.geodetic_crs, always_xy=True)
        longitude, latitude = to_degrees.transform(*(header.mins + header.maxs)[:2] / 2)
        return area.west <= longitude <= area.east and area.south <= latitude <= area.north

    return fits(other) and not fits(across)


def _joined(across: Any, up: Any) -> Any:
    from pyproj.crs import CompoundCRS

    if up is None or up.datum is None or up.datum.name == "unknown":
        return across
    return CompoundCRS(f"{across.name} + {up.name}", [across, up])


def _bare_degrees() -> InputError:
    return InputError(
        tr("x and y look like degrees, and no coordinate system says how to make them metres.")
    )


def _within_globe(header: Any) -> bool:
    return bool((np.abs([header.mins[:2], header.maxs[:2]]) <= (400, 100)).all())  # in grads, even


def looks_like_degrees(header: Any) -> bool:
    """Degrees make terrain a needle far from the origin, often on a finer grid across than up."""
    extent = header.maxs - header.mins
    across, tallest = extent[:2].max(), 5 if header.scales[0] * 99 < header.scales[2] else 500
    needle = extent[2] > tallest * across > 0 and np.abs(header.mins[:2]).max() > 5 * across
    return bool(needle and header.scales[0] < 2e-5 and header.generating_software != SOFTWARE)
