"""A LAS file that is too large for memory, read as an even sample or as the part that is wanted."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from eigenscope.arrays import Array, Floats, Mask
from eigenscope.files.clouds import degrees
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.formats.las import reader
from eigenscope.files.clouds.formats.las.system import to_one_unit
from eigenscope.runtime import tasks
from eigenscope.text import tr

_WORKING_BYTES = 80  # to a point, beside its record: coordinates, flags and the 3-D view's copy
_SAMPLE_SHARE = 3  # a sample takes at most a third of the room, which leaves some for the labs


def room_for(path: Path, memory: int) -> int | None:
    """How many of the file's points to read into `memory` bytes; None if all fit."""
    with path.open("rb") as stream:
        header = reader.read_header(stream)
    fitting = memory // (_WORKING_BYTES + header.point_format.size)
    return None if header.point_count <= fitting else max(1, int(fitting // _SAMPLE_SHARE))


def read_part(path: Path, most: int, wanted: Callable[[Cloud], Mask] | None = None) -> Cloud:
    """The points that are `wanted` or, of more than `most`, one in 2, 4, 8…

    Each point draws a lot, and a sample is those with the lowest. So it is the same on every run,
    holds every thinner one, and does not beat against the scanner's pattern as a stride would.
    """
    with path.open("rb") as stream:
        header = reader.read_header(stream)
        decompressor = reader.start_points(header, stream)
        points, lots = np.empty((most, 3)), np.empty(most, np.float32)
        records = np.empty(most, header.point_format.dtype())
        count, one_in, source = 0, 1, None
        notes: list[str] = []
        rng = np.random.default_rng(0)
        for xyz, block in reader.blocks(header, stream, decompressor):
            if source is None:
                source, notes = to_one_unit(xyz, header)
            else:
                if source.projection:
                    tasks.quietly(lambda xyz=xyz, to=source.projection: degrees.transform(xyz, *to))  # type: ignore[misc]
                xyz[:, 2] *= source.height_scale
            drawn = rng.random(len(xyz), np.float32)
            rows = np.flatnonzero(drawn < 1 / one_in)
            if wanted is not None:
                rows = rows[wanted(reader.assemble(xyz[rows], block[rows], header, source))]
            while count + len(rows) > most:
                one_in *= 2
                rows = rows[drawn[rows] < 1 / one_in]
                count = _compact(lots[:count] < 1 / one_in, points, records, lots)
            for kept, new in (points, xyz), (records, block), (lots, drawn):
                kept[count : count + len(rows)] = new[rows]
            count += len(rows)
            reader.glimpse(points[:count], records[:count])
    assert source is not None
    if one_in > 1:
        note = tr(
            "The file's {total:,} points do not fit in memory, so this is an even sample of 1 in "
            "{step}. Crop to a part, and that part is read in full."
        )
        notes.append(note.format(total=header.point_count, step=one_in))
    cloud = reader.assemble(points[:count].copy(), records[:count].copy(), header, source)
    return replace(cloud, notes=tuple(notes), one_in=one_in)


def _compact(kept: Mask, *arrays: Array | Floats) -> int:
    rows = np.flatnonzero(kept)
    for array in arrays:
        array[: len(rows)] = array[rows]
    return len(rows)
