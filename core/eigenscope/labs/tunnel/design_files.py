"""Profiles, envelopes and alignments from the user's CSV and DXF files."""

import eigenscope as es
from eigenscope.arrays import Floats
from eigenscope.clouds.tunnel.design import as_alignment
from eigenscope.clouds.tunnel.outline import Outline
from eigenscope.errors import InputError
from eigenscope.files.dxf import read_dxf_line
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.setup import File

_ACROSS, _UPWARDS = ("right", "offset", "x"), ("up", "height", "y", "z")


@stage
def read_outline(file: File, size: float) -> Outline:
    """One that is hundreds of times the tunnel's `size` was drawn in millimetres."""
    vertices = read_dxf_line(file.path)[:, :2] if _is_drawing(file) else _two_columns(file)
    outline = Outline.of(vertices, file.path.name)
    return Outline(outline.vertices / 1000) if outline.size > 100 * size else outline


@stage
def read_alignment(file: File) -> Floats:
    points = read_dxf_line(file.path) if _is_drawing(file) else es.read_cloud(file.path).points
    return as_alignment(points)


def _is_drawing(file: File) -> bool:
    return file.path.suffix.lower() == ".dxf"


def _two_columns(file: File) -> Floats:
    table = es.read_table(file.path)
    names = [name.casefold().partition("(")[0].strip() for name in table.names]
    named = [[names.index(each) for each in side if each in names] for side in (_ACROSS, _UPWARDS)]
    # Of x, y and z, the one that stays the same is along the tunnel.
    varied = [[i for i in side if len(set(table.values[:, i])) > 1] for side in named]
    if all(varied):
        return table.values[:, [side[0] for side in varied]]
    if len(names) != 2:
        message = tr("{file} needs two columns of numbers, or two that are named right and up.")
        raise InputError(message.format(file=file.path.name))
    return table.values
