"""Colours in PLY and PCD, where other programs expect 8 bits and a scan may have 16."""

import numpy as np

from eigenscope.arrays import Array
from eigenscope.files.clouds.cloud import COLOR_NAMES, Cloud
from eigenscope.files.clouds.records import numeric_fields
from eigenscope.files.reading import unique_names

RGB = COLOR_NAMES[0]


def portable_fields(cloud: Cloud, normal_names: tuple[str, ...]) -> dict[str, Array]:
    """Numeric fields with 8-bit red, green and blue. Finer colours go beside them."""
    fields = numeric_fields(cloud)
    if cloud.normal_names:
        normals = [fields.pop(name) for name in cloud.normal_names]
        names = unique_names([*normal_names, *fields])
        fields = dict(zip(names, [*normals, *fields.values()], strict=True))
    if cloud.colors is not None:
        originals = [fields.pop(name) for name in cloud.color_names]
        fields.update(zip(RGB, cloud.colors.T, strict=True))
        if not all(map(np.array_equal, originals, cloud.colors.T)):
            fields.update(zip((f"{name}_exact" for name in RGB), originals, strict=True))
    return fields


def restore_colors(fields: dict[str, Array]) -> dict[str, Array]:
    """Undo `portable_fields`, unless another program has recoloured the points since."""
    if not all(name in fields and f"{name}_exact" in fields for name in RGB):
        return fields
    restored = dict(fields)
    for name in RGB:
        restored[name] = restored.pop(f"{name}_exact")
    colors = Cloud(np.zeros((len(fields["red"]), 3)), restored).colors
    shown = np.column_stack([fields[name] for name in RGB])
    return restored if colors is not None and np.array_equal(colors, shown) else fields
