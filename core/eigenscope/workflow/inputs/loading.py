"""Loading an `Input`, once however often a lab asks."""

from dataclasses import replace
from typing import Any

import numpy as np

import eigenscope as es
from eigenscope.arrays import Array
from eigenscope.clouds import synthetic
from eigenscope.clouds.courtyard import courtyard
from eigenscope.clouds.shapes.workbench import workbench
from eigenscope.clouds.tunnel.outline import standard_profile
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.merging import merge
from eigenscope.files.tables.table import Table
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow import steps
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs.cloud_edits import passing
from eigenscope.workflow.inputs.memory import as_table
from eigenscope.workflow.lab import find, get_lab
from eigenscope.workflow.setup import Edit, Input, Setup

_TEXT_OPTIONS = ("columns", "separator", "decimal", "header", "skip_rows")

_FLAWED = {"ovality": 0.06, "bulge": 0.04, "pipe": True, "strays": 0.02, "origin": synthetic.UTM}
_TUNNELS: dict[str | None, dict] = {
    "tunnel": _FLAWED,
    "tunnel-38645": {"points": 38_645, "length": 12.0, "bulge": 0.04, "pipe": True},
    "curved-tunnel": _FLAWED
    | {"length": 60.0, "curve_radius": 150.0, "grade": 0.03, "floor": True},
    "road-tunnel": {
        "profile": standard_profile("horseshoe", 10, 7.5),
        "length": 60.0,
        "stations": 5,
    }
    | {"bulge": 0.05, "settlement": 0.04, "step": 0.02, "cables": True, "strays": 0.005}
    | {"curve_radius": 400.0, "grade": 0.02, "origin": synthetic.UTM},
    "blasted-tunnel": {"profile": standard_profile("arch", 5, 5), "origin": synthetic.UTM}
    | {"roughness": 0.09, "overbreak": 0.12},
}


def load_table(input: Input) -> Table:
    """The input's one table, before any edits."""
    return _read_table(input.source)


def load_cloud(input: Input) -> Cloud:
    """The input's cloud: its files as one, taken through its steps, as its edits leave it."""
    # Declaring the unit does not read the file again.
    plain = replace(input.source, reading=replace(input.reading, unit=None))
    trims = steps.trims(input)
    if places := steps.step_places(input):
        return _trimmed(_product(*steps.step_at(input, places[-1])), trims)
    if len(input.paths) <= 1:
        cloud = _read_cloud(plain)
        return _read_part(plain, trims) if trims and cloud.one_in > 1 else _trimmed(cloud, trims)
    shown = tuple(sorted(set(range(len(input.paths))) - steps.omitted(input)))
    return _trimmed(_merged(plain, shown), trims)


def load_image(input: Input, index: int = 0) -> Array:
    """The image at `input.paths[index]`."""
    return _read_image(input.only(index))


@stage
def _read_table(input: Input) -> Table:
    if input.data is not None:
        return as_table(input.data, input.reading.columns)
    if input.text is not None:
        return es.parse_table(input.text, **input.reading.given(*_TEXT_OPTIONS))
    return es.read_table(input.paths[0], **input.reading.given(*_TEXT_OPTIONS, "encoding", "sheet"))


@stage
def _read_cloud(input: Input) -> Cloud:
    if input.data is not None or input.text is not None:
        from eigenscope.files.clouds.cloud_io import as_cloud  # loads every reader

        whole = replace(input, reading=replace(input.reading, columns=None))
        source = input.data if isinstance(input.data, Cloud) else _read_table(whole)
        return as_cloud(source, input.reading.columns)
    if input.paths:
        from eigenscope.files.clouds.cloud_io import read_part

        if (most := _room_for(input)) is not None:
            return read_part(input.paths[0], most)
        options = input.reading.given(*_TEXT_OPTIONS, "encoding", "sheet")
        return es.read_cloud(input.paths[0], sample=input.reading.mesh_points, **options)
    if input.sample == "torus":
        return Cloud(synthetic.torus(100_000, noise=0.001).points)
    if input.sample == "courtyard":
        return Cloud(*courtyard())
    if input.sample == "workbench":
        return Cloud(workbench())
    return Cloud(synthetic.tunnel(**_TUNNELS[input.sample]).points)


@stage
def _room_for(input: Input) -> int | None:
    """Judged once, so that a sample's size does not follow what else is in memory."""
    from eigenscope.files.clouds.cloud_io import room_for

    return room_for(input.paths[0])


@stage
def _read_part(input: Input, trims: tuple[Edit, ...]) -> Cloud:
    """What the edits leave of a file that was opened as a sample, read again from the file."""
    from eigenscope.files.clouds.cloud_io import read_part

    most = _room_for(input) or len(_read_cloud(input))
    return read_part(input.paths[0], most, lambda block: passing(block, trims))


@stage
def _merged(input: Input, shown: tuple[int, ...]) -> Cloud:
    if not shown:
        raise InputError(tr("Every file is hidden."))
    clouds = {index: _read_cloud(input.only(index)) for index in shown}
    names = [path.name for path in input.paths]
    for index, cloud in clouds.items():
        if cloud.one_in > 1:
            message = tr("There is not enough memory to merge {name}. Open it alone.")
            raise InputError(message.format(name=names[index]))
    return merge(clouds, names)


@stage
def _product(setup: Setup[Any], key: str) -> Cloud:
    lab = get_lab(setup.lab)
    tasks.progress(lab.title)
    result = tasks.quietly(lambda: lab.run(setup))  # in full, though a slider is being dragged
    try:
        if result.no_model:
            raise InputError(result.no_model)
        cloud: Cloud = find(result.clouds(), key).make()
        if not len(cloud):
            raise InputError(tr("It holds no points."))
    except InputError as error:
        message = tr("The step in {lab} gives no cloud {name!r}. {reason}")
        raise InputError(message.format(lab=lab.title, name=key, reason=error)) from error
    return cloud


def _trimmed(cloud: Cloud, edits: tuple[Edit, ...]) -> Cloud:
    return _crop(cloud, edits) if edits else cloud


@stage
def _crop(cloud: Cloud, edits: tuple[Edit, ...]) -> Cloud:
    kept = np.flatnonzero(passing(cloud, edits))
    if not len(kept):
        raise InputError(tr("The crop leaves no points."))
    return cloud.select(kept)


@stage
def _read_image(input: Input) -> Array:
    return es.read_image(input.paths[0])
