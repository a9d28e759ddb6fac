"""Reading and writing clouds: the suffix picks the format."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Mask, as_count, as_rows
from eigenscope.errors import InputError
from eigenscope.files.atomic import atomic_write
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.formats import (
    e57,
    kitti,
    meshes,
    pcd,
    ply,
    ptx,
    table_writer,
    text_cloud,
    vtk_files,
)
from eigenscope.files.clouds.records import no_position_note
from eigenscope.files.clouds.withheld import put_back, set_aside
from eigenscope.files.kinds import (
    TABLE_SUFFIXES,
    TEXT_SUFFIXES,
    WRITABLE_CLOUD_SUFFIXES,
    PathLike,
    writable_suffix,
)
from eigenscope.files.reading import reading
from eigenscope.files.tables.collecting import tried_as_table
from eigenscope.files.tables.columns import Columns
from eigenscope.files.tables.options import TableOptions
from eigenscope.files.tables.table import Table
from eigenscope.runtime.memory import free_memory
from eigenscope.text import tr


def read_cloud(
    path: PathLike,
    columns: Columns | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    sheet: str | int | None = None,
    header: bool | None = None,
    skip_rows: int = 0,
) -> Cloud:
    """Read a scan or a mesh. The points are float64, finite, and in world coordinates.

    `columns` names x, y and z in a table; the other options for tables are those of
    `read_table`. A mesh gives its vertices, or `sample` points drawn evenly over its faces.
    """
    path = Path(path)
    with reading(path):
        if (suffix := path.suffix.lower()) in _READERS:
            cloud = _READERS[suffix](path)
        elif suffix == ".npy":
            cloud = text_cloud.read_npy(path, columns)
        else:
            options = TableOptions(separator, decimal, encoding, sheet, header, skip_rows)
            with tried_as_table(path):
                cloud = text_cloud.read(path, columns, options)
        cloud = _in_use(cloud, suffix)
        if sample is None:
            return cloud
        return meshes.sample_faces(cloud, as_count(sample, "sample"), as_count(seed, "seed", 0))


def room_for(path: Path) -> int | None:
    """How many points to take of a LAS file that is too large for memory; None for any other."""
    if path.suffix.lower() not in (".las", ".laz"):
        return None
    from eigenscope.files.clouds.formats.las import sampling

    with reading(path):
        return sampling.room_for(path, free_memory())


def read_part(path: Path, most: int, wanted: Callable[[Cloud], Mask] | None = None) -> Cloud:
    """The `wanted` points of a LAS file, or an even sample if there are more than `most`."""
    from eigenscope.files.clouds.formats.las import sampling

    with reading(path):
        return _in_use(sampling.read_part(path, most, wanted), path.suffix.lower())


def as_cloud(source: Cloud | Table, columns: Columns | None = None) -> Cloud:
    """What `read_cloud` would give for a file of this table or cloud."""
    if isinstance(source, Cloud):
        return _drop_missing(source)
    return _in_use(text_cloud.from_table(source, columns), "")


def _in_use(cloud: Cloud, suffix: str) -> Cloud:
    object.__setattr__(cloud, "suffix", suffix)  # `replace` would check every point again
    cloud = set_aside(_drop_missing(_drop_zero_normals(cloud)))
    if not len(cloud):
        raise InputError(" ".join([tr("It holds no points."), *cloud.notes[-1:]]))
    return cloud


def _read_las(path: Path) -> Cloud:
    from eigenscope.files.clouds.formats.las import reader  # loads laspy

    return reader.read(path)


def _read_gltf(path: Path) -> Cloud:
    from eigenscope.files.clouds.formats import gltf  # loads trimesh

    return gltf.read(path)


_READERS = {".ply": ply.read, ".pcd": pcd.read, ".las": _read_las, ".laz": _read_las}
_READERS |= {".e57": e57.read, ".ptx": ptx.read, ".bin": kitti.read}
_READERS |= {".obj": meshes.read_obj, ".off": meshes.read_off, ".stl": meshes.read_stl}
_READERS |= {
    ".vtk": vtk_files.read,
    ".vtp": vtk_files.read,
    ".gltf": _read_gltf,
    ".glb": _read_gltf,
}


def _drop_zero_normals(cloud: Cloud) -> Cloud:
    """Writers that have no normals store zeros."""
    names = cloud.normal_names
    parts = (cloud.fields[name][rows] for rows in (slice(1), slice(None)) for name in names)
    if not names or any(part.any() for part in parts):
        return cloud
    return replace(cloud, fields={n: v for n, v in cloud.fields.items() if n not in names})


def _drop_missing(cloud: Cloud) -> Cloud:
    """Leave out points with no position, and the faces that use them."""
    faces = cloud.faces if cloud.faces is not None and len(cloud.faces) else None
    if faces is not None and not 0 <= faces.min() <= faces.max() < len(cloud):
        face = int(((faces < 0) | (faces >= len(cloud))).any(axis=1).argmax()) + 1
        raise InputError(tr("Triangle {face} uses a vertex that does not exist.", face=face))
    if not np.isnan(cloud.points.min(initial=0)):
        return cloud if faces is cloud.faces else replace(cloud, faces=None)
    known = ~np.isnan(cloud.points.min(axis=1))
    if faces is not None:
        faces = (np.cumsum(known) - 1)[faces[known[faces].all(axis=1)]]
    note = no_position_note(len(known) - int(known.sum()))
    return replace(cloud.select(known), faces=faces, notes=(*cloud.notes, note))


def write_cloud(path: PathLike, cloud: Cloud | ArrayLike) -> None:
    """Write a cloud, or (n, 3) points, with all its fields, in the format that the suffix names.

    Coordinates read back exactly, or from LAS within 0.1 mm. A failure leaves the old file whole.
    """
    suffix = writable_suffix(path, WRITABLE_CLOUD_SUFFIXES)
    cloud = put_back(cloud) if isinstance(cloud, Cloud) else Cloud(as_rows(cloud, "points", 3))
    with atomic_write(path) as temporary:
        _WRITERS.get(suffix, table_writer.write_text)(temporary, cloud)


def _write_las(path: Path, cloud: Cloud) -> None:
    from eigenscope.files.clouds.formats.las import writer

    writer.write(path, _drop_missing(cloud))


_WRITERS = {".ply": ply.write, ".pcd": pcd.write, ".las": _write_las, ".laz": _write_las}
_WRITERS |= {".parquet": table_writer.write_parquet, ".npy": table_writer.write_npy}


def export_suffixes(cloud: Cloud) -> tuple[str, ...]:
    """Every format that can be written, led by the cloud's own or else the nearest to it."""
    if cloud.suffix in WRITABLE_CLOUD_SUFFIXES:
        first = cloud.suffix
    elif cloud.suffix in TABLE_SUFFIXES:
        first = ".csv"
    elif cloud.suffix in TEXT_SUFFIXES:
        first = ".xyz"
    else:
        first = ".laz" if cloud.crs else ".ply"
    return tuple(dict.fromkeys([first, *WRITABLE_CLOUD_SUFFIXES]))
