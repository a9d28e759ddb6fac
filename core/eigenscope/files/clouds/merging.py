"""Several files' clouds as one."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np

from eigenscope.arrays import Array
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import COLOR_NAMES, NORMAL_NAMES, Cloud
from eigenscope.text import tr

_GREY = 150  # for the points of a file that has no colour


def merge(clouds: Mapping[int, Cloud], names: Sequence[str]) -> Cloud:
    """The clouds in order, with their keys, counted from 1, in a new field `file`.

    A field that a file lacks is NaN there, or empty text. `names` are by key, for messages.
    """
    parts = list(clouds.values())
    counts = [len(part) for part in parts]
    own = [_standard_fields(part) for part in parts]
    fields = {}
    for name in dict.fromkeys(name for each in own for name in each):
        columns = [each.get(name) for each in own]
        known = [column for column in columns if column is not None]
        text = any(column.dtype.kind not in "biuf" for column in known)
        gap = "" if text else np.uint8(_GREY) if name in COLOR_NAMES[0] else np.float32("nan")
        filled = (np.full(n, gap) if c is None else c for c, n in zip(columns, counts, strict=True))
        fields[name] = np.concatenate([each.astype(str) if text else each for each in filled])
    starts = zip(parts, accumulate([0, *counts]), strict=False)
    faces = [part.faces + start for part, start in starts if part.faces is not None]
    numbers = np.array([key + 1 for key in clouds], np.min_scalar_type(max(clouds) + 1))
    return Cloud(
        np.concatenate([part.points for part in parts]),
        fields,
        crs=_common_system(clouds, names),
        faces=np.concatenate(faces) if len(faces) == len(parts) else None,
        notes=tuple(f"{names[key]}: {note}" for key in clouds for note in clouds[key].notes),
        suffix=parts[0].suffix if len({part.suffix for part in parts}) == 1 else "",
    ).with_new_fields({"file": numbers.repeat(counts)})


def _standard_fields(cloud: Cloud) -> dict[str, Array]:
    """Colours and normals under one spelling, and colours at one depth."""
    spelt = (*cloud.color_names, *cloud.normal_names)
    fields = {name: values for name, values in cloud.fields.items() if name not in spelt}
    if cloud.colors is not None:
        fields.update(zip(COLOR_NAMES[0], cloud.colors.T, strict=True))
    normals = (cloud.fields[name] for name in cloud.normal_names)
    return fields | dict(zip(NORMAL_NAMES[0], normals, strict=False))


def _common_system(clouds: Mapping[int, Cloud], names: Sequence[str]) -> str | None:
    """A file that names none is taken to be in the others'."""
    systems = {cloud.crs: names[key] for key, cloud in clouds.items() if cloud.crs}
    first, *others = systems or [None]
    for other in others:
        from pyproj import CRS

        if not CRS(first).equals(CRS(other), ignore_axis_order=True):
            message = tr("{first} and {other} are in different coordinate systems.")
            raise InputError(message.format(first=systems[str(first)], other=systems[str(other)]))
    return first
