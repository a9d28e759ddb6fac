"""Reading and writing clouds: the suffix picks the format."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import as_count, as_rows
from eigenscope.errors import InputError
from eigenscope.files.atomic import atomic_write
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.formats import meshes, pcd, ply, scans, text_cloud, vtk_files
from eigenscope.files.kinds import WRITABLE_CLOUD_SUFFIXES, PathLike, writable_suffix
from eigenscope.files.reading import reading
from eigenscope.files.tables.columns import Columns
from eigenscope.files.tables.options import TableOptions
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
            cloud = text_cloud.read(path, columns, options)
        cloud = _drop_missing(cloud)
        if not len(cloud):
            raise InputError(tr("It holds no points."))
        if sample is None:
            return cloud
        return meshes.sample_faces(cloud, as_count(sample, "sample"), as_count(seed, "seed", 0))


def _read_las(path: Path) -> Cloud:
    from eigenscope.files.clouds.formats import las  # loads laspy

    return las.read(path)


_READERS = {".ply": ply.read, ".pcd": pcd.read, ".las": _read_las, ".laz": _read_las}
_READERS |= {".e57": scans.read_e57, ".ptx": scans.read_ptx}
_READERS |= {".obj": meshes.read_obj, ".off": meshes.read_off, ".stl": meshes.read_stl}
_READERS |= {".vtk": vtk_files.read, ".vtp": vtk_files.read}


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
    note = tr("Points with no position left out: {count:,}.", count=len(known) - int(known.sum()))
    return replace(cloud.select(known), faces=faces, notes=(*cloud.notes, note))


def write_cloud(path: PathLike, cloud: Cloud | ArrayLike) -> None:
    """Write a cloud, or (n, 3) points, as PLY, LAS, LAZ, PCD or CSV, with all its fields.

    Coordinates read back exactly, or from LAS within 0.1 mm. A failure leaves the old file whole.
    """
    suffix = writable_suffix(path, WRITABLE_CLOUD_SUFFIXES)
    cloud = cloud if isinstance(cloud, Cloud) else Cloud(as_rows(cloud, "points", 3))
    if suffix == ".csv":
        return text_cloud.write_csv(Path(path), cloud)
    with atomic_write(path) as temporary:
        if suffix in (".las", ".laz"):
            from eigenscope.files.clouds.formats import las_writer

            las_writer.write(temporary, _drop_missing(cloud))
        else:
            (ply if suffix == ".ply" else pcd).write(temporary, cloud)
