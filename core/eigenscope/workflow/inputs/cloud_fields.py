"""What a cloud's points can be coloured and filtered by, and the names of its classes."""

import re

import numpy as np

from eigenscope.arrays import Array, Indices
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.text import tr
from eigenscope.workflow.cache import stage

RGB, HEIGHT = "rgb", "height"
_INTENSITY = "(scalar_)?(intensity|reflectance|amplitude)"
_CLASSIFICATION = "(scalar_)?classification"
_CLASSES = (_CLASSIFICATION, "(scalar_)?(class|label|category)")
_MOST_CLASSES = 256  # as many as LAS can hold; a field with more is no classification

# The standard classes of LAS. 8 and 12 changed their meaning in version 1.4, so keep their number.
_LAS_CLASSES = {
    0: tr("Never classified"),
    1: tr("Unclassified"),
    2: tr("Ground"),
    3: tr("Low vegetation"),
    4: tr("Medium vegetation"),
    5: tr("High vegetation"),
    6: tr("Building"),
    7: tr("Low noise"),
    9: tr("Water"),
    10: tr("Rail"),
    11: tr("Road surface"),
    13: tr("Guard wire"),
    14: tr("Conductor"),
    15: tr("Transmission tower"),
    16: tr("Insulator"),
    17: tr("Bridge deck"),
    18: tr("High noise"),
}


def quantities(cloud: Cloud) -> list[str]:
    """The names that `quantity` knows."""
    numeric = [name for name, values in cloud.fields.items() if values.dtype.kind in "biuf"]
    return list(dict.fromkeys([HEIGHT, *numeric, *"xyz"]))


def quantity(cloud: Cloud, name: str) -> Array:
    """A field's values, or else a coordinate. `height` is z, unless the cloud has its own."""
    name = spelt(name, quantities(cloud))
    if name in cloud.fields and cloud.fields[name].dtype.kind in "biuf":
        return cloud.fields[name]
    return _coordinate(cloud, 2 if name == HEIGHT else "xyz".index(name))


def spelt(name: str, names: list[str]) -> str:
    """The one of `names` that `name` means, in whatever letter case."""
    for each in sorted(names, key=lambda each: each != name):
        if each.casefold() == name.strip().casefold():
            return each
    message = tr("There is no {name!r} here; there are: {names}.")
    raise InputError(message.format(name=name, names=", ".join(names)))


def is_intensity(name: str) -> bool:
    return bool(re.fullmatch(_INTENSITY, name.lower()))


@stage
def natural_color(cloud: Cloud) -> str:
    """The cloud's own colour, else intensity, else height. Writers fill unused fields with 0."""
    if any(_varies(cloud.fields[name]) for name in cloud.color_names):
        return RGB
    named = (name for name in quantities(cloud) if is_intensity(name))
    return next((name for name in named if _varies(cloud.fields[name])), HEIGHT)


class Classes:
    """The distinct values of a cloud's field of classes."""

    def __init__(self, field: str, codes: Array, counts: Indices, rows: Array) -> None:
        self.field, self.codes, self.counts = field, codes, counts
        self.rows = rows  # to each point, its place in `codes`
        self.standard = bool(re.fullmatch(_CLASSIFICATION, field.lower()))
        known = _LAS_CLASSES if self.standard else {}
        self.names = [known.get(code, tr("Class {code}", code=code)) for code in codes.tolist()]

    def find(self, words: str) -> tuple[int, ...]:
        """The codes of classes that are listed by number or by name, as in "2, Water"."""
        named = dict(zip(self.names, self.codes.tolist(), strict=True))
        if self.standard:
            named |= {name: code for code, name in _LAS_CLASSES.items()}
        parts = filter(None, (part.strip() for part in re.split("[,;，]", words)))
        return tuple(
            int(part) if re.fullmatch(r"-?\d{1,9}", part) else named[spelt(part, list(named))]
            for part in parts
        )


@stage
def classes_of(cloud: Cloud) -> Classes | None:
    names = (n for each in _CLASSES for n in quantities(cloud) if re.fullmatch(each, n.lower()))
    for name in names:
        values = cloud.fields[name]
        if values.dtype.kind == "f" and name == "classification":  # a merged file may have none
            values = np.nan_to_num(values)
        low, high = float(values.min()), float(values.max())
        if not high - low < _MOST_CLASSES or (values.dtype.kind == "f" and (values % 1).any()):
            continue
        steps = (values.astype(np.int16) if values.itemsize == 1 else values) - int(low)
        steps = steps.astype(np.uint8)
        counts = np.bincount(steps)
        rows = (np.cumsum(counts > 0) - 1).astype(np.uint8)[steps]
        return Classes(name, np.flatnonzero(counts) + int(low), counts[counts > 0], rows)
    return None


@stage
def _coordinate(cloud: Cloud, axis: int) -> Array:
    """One view for every caller, since stages know arrays by identity."""
    return cloud.points[:, axis]


def _varies(values: Array) -> bool:
    return bool(np.fmax.reduce(values) > np.fmin.reduce(values))
