"""Colours in PLY and PCD, where other programs expect 8 bits and a scan may have 16."""

import math

import numpy as np

from eigenscope.arrays import Array
from eigenscope.files.clouds.cloud import COLOR_NAMES, Cloud
from eigenscope.files.clouds.legend import Legend
from eigenscope.files.reading import unique_names

RGB = COLOR_NAMES[0]
_Y00 = 0.5 / math.sqrt(math.pi)  # the constant spherical harmonic


def portable_fields(
    cloud: Cloud, normal_names: tuple[str, ...], legend: Legend
) -> tuple[dict[str, Array], dict[str, Array]]:
    """Normals and 8-bit red, green and blue; then the rest as numbers, finer colours among them."""
    others = legend.as_numbers(cloud.fields)
    known = dict(zip(normal_names, map(others.pop, cloud.normal_names), strict=False))
    if cloud.colors is not None:
        originals = [others.pop(name) for name in cloud.color_names]
        known.update(zip(RGB, cloud.colors.T, strict=True))
        if not all(map(np.array_equal, originals, cloud.colors.T)):
            names = unique_names([*others, *(f"{name}_exact" for name in RGB)])
            others.update(zip(names[-3:], originals, strict=True))
    return known, others


def splat_colors(fields: dict[str, Array]) -> dict[str, Array]:
    """A Gaussian splat's colour is the constant term of its spherical harmonics, about mid-grey."""
    terms = [fields.get(f"f_dc_{index}") for index in range(3)]
    if "red" in fields or any(term is None for term in terms):
        return {}
    levels = 255 * np.nan_to_num(0.5 + _Y00 * np.array(terms)).clip(0, 1)
    return dict(zip(RGB, levels.round().astype(np.uint8), strict=True))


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
