"""Turns a VTK file into NumPy arrays. Run by `vtk_files`, with the arguments of `convert`."""

import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOLegacy import vtkDataSetReader
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

from eigenscope.arrays import Array, Floats, Indices
from eigenscope.files.clouds.polygons import triangulate

_SURFACE_CELLS = (5, 7, 9)  # triangle, polygon, quad


def convert(kind: str, source: str, target: str) -> None:
    reader = vtkXMLPolyDataReader() if kind == "xml" else vtkDataSetReader()
    if kind == "legacy":
        for part in ("Scalars", "ColorScalars", "Vectors", "Normals", "TCoords", "Fields"):
            getattr(reader, f"ReadAll{part}On")()
    data = Path(source).read_bytes() if kind == "legacy" else b""
    if re.search(rb"(?i)[\r\n]ASCII\s+DATASET", data[:1000]):
        data = re.sub(rb"\r\n?", b"\n", data)
        # VTK makes up numbers past the end of a cut text file, but complains if it meets a word.
        data += b"\n\nFIELD end 0\n"
        reader.ReadFromInputStringOn()
        reader.SetBinaryInputString(data, len(data))
    else:
        reader.SetFileName(source)
    reader.Update()
    mesh = reader.GetOutput()
    points, fields, faces = np.empty((0, 3)), {}, None
    if mesh is not None and mesh.IsA("vtkPointSet") and mesh.GetNumberOfPoints():
        points = vtk_to_numpy(mesh.GetPoints().GetData()).astype(np.float64)
        fields, faces = _fields(mesh.GetPointData()), _faces(mesh, points)
    faces = np.empty((0, 3), np.int64) if faces is None else faces
    np.savez(
        target, *fields.values(), names=np.array(list(fields), str), points=points, faces=faces
    )


def _fields(attributes: Any) -> dict[str, Array]:
    fields = {}
    for index in range(attributes.GetNumberOfArrays()):
        if (array := attributes.GetArray(index)) is not None:  # None for text
            values, name = vtk_to_numpy(array), str(array.GetName() or "field")
            if array is attributes.GetNormals():
                name = "normals"
            elif values.dtype == np.uint8 and values.shape[1:] in ((3,), (4,)):
                name = name if "rgb" in fields else "rgb"
            fields[name] = values
    return fields


def _faces(mesh: Any, points: Floats) -> Indices | None:
    if mesh.IsA("vtkPolyData"):
        parts = [
            triangulate(*_cells(mesh.GetPolys()), points),
            _strip_triangles(*_cells(mesh.GetStrips())),
        ]
        found = [part for part in parts if part is not None]
        return np.concatenate(found) if found else None
    if mesh.IsA("vtkUnstructuredGrid") and mesh.GetNumberOfCells():
        sizes, corners = _cells(mesh.GetCells())
        flat = np.isin([mesh.GetCellType(cell) for cell in range(len(sizes))], _SURFACE_CELLS)
        return triangulate(sizes[flat], corners[np.repeat(flat, sizes)], points)
    return None


def _cells(cells: Any) -> tuple[Indices, Indices]:
    """How many corners each cell has, and all the corners."""
    sizes = np.diff(vtk_to_numpy(cells.GetOffsetsArray()))
    corners = np.array(vtk_to_numpy(cells.GetConnectivityArray()), np.int64)
    if sizes.min(initial=0) < 0 or sizes.sum() != len(corners):
        raise ValueError("cell offsets")
    return sizes, corners


def _strip_triangles(sizes: Indices, corners: Indices) -> Indices:
    """Each corner from a strip's third makes a triangle, and every other one is turned over."""
    place = np.arange(len(corners)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    last = np.flatnonzero(place >= 2)
    odd = place[last] % 2
    return corners[np.column_stack([last - 2 + odd, last - 1 - odd, last])]


if __name__ == "__main__":
    convert(*sys.argv[1:])
