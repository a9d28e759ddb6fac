"""VTK's own files, through VTK, which reports damage in its log and carries on."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkIOLegacy import vtkDataSetReader
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

from eigenscope.arrays import Indices
from eigenscope.errors import InputError
from eigenscope.files.cloud import Cloud
from eigenscope.files.reading import report, require_memory, require_records
from eigenscope.files.records import make_cloud, triangulate
from eigenscope.text import tr

_LEGACY_COUNTS = re.compile(
    rb"\n(?:POINTS|POINT_DATA|CELL_DATA|CELL_TYPES|CELLS|POLYGONS|VERTICES|LINES|TRIANGLE_STRIPS"
    rb"|FIELD \S+|\S+(?= \d+ \d+ [a-z_]))[ ]+(\d+)(?: +(\d+))?"
)
_XML_COUNTS = re.compile(rb'NumberOf\w+="\s*(\d+)')
_SURFACE_CELLS = (5, 7, 9)  # triangle, polygon, quad
_log_lock = threading.Lock()


def read(path: Path) -> Cloud:
    require_memory(4 * path.stat().st_size)
    data = path.read_bytes()
    if data.lstrip()[:5] == b"# vtk":
        for counts in _LEGACY_COUNTS.findall(data):
            require_records(len(data), max(int(count or 0) for count in counts))
        reader = vtkDataSetReader()
        for kind in ("Scalars", "ColorScalars", "Vectors", "Normals", "TCoords", "Fields"):
            getattr(reader, f"ReadAll{kind}On")()
        reader.ReadFromInputStringOn()
        reader.SetBinaryInputString(data, len(data))
    elif b"<VTKFile" in data[:1000]:
        if b"</VTKFile>" not in data[-1000:]:
            raise InputError(tr("The file is cut short before its closing tag."))
        require_memory(60 * max(map(int, _XML_COUNTS.findall(data)), default=0))
        reader = vtkXMLPolyDataReader()
        reader.SetFileName(str(path))
    else:
        raise InputError(tr("It does not begin like a {format} file.", format="VTK"))
    report(None)
    with _refusing_complaints():
        reader.Update()
    report(1.0)
    return _as_cloud(reader.GetOutput())


@contextmanager
def _refusing_complaints() -> Iterator[None]:
    log = vtkStringOutputWindow()
    with _log_lock:
        usual = vtkOutputWindow.GetInstance()
        vtkOutputWindow.SetInstance(log)
        try:
            yield
        finally:
            vtkOutputWindow.SetInstance(usual)
    if complaints := [line for line in str(log.GetOutput()).splitlines() if line.strip()]:
        raise ValueError(re.sub(r".*\(0x\w+\): ", "", complaints[:2][-1]))


def _as_cloud(mesh: Any) -> Cloud:
    if mesh is None or not mesh.IsA("vtkPointSet") or not mesh.GetNumberOfPoints():
        raise InputError(tr("It holds no points."))
    points = vtk_to_numpy(mesh.GetPoints().GetData()).astype(np.float64)
    attributes, fields = mesh.GetPointData(), {}
    for index in range(attributes.GetNumberOfArrays()):
        if (array := attributes.GetArray(index)) is not None:  # None for text
            values, name = vtk_to_numpy(array).copy(), array.GetName() or "field"
            if array is attributes.GetNormals():
                name = "normals"
            elif values.dtype == np.uint8 and values.shape[1:] in ((3,), (4,)):
                name = name if "rgb" in fields else "rgb"
            fields[name] = values
    return make_cloud(points, fields, faces=_faces(mesh))


def _faces(mesh: Any) -> Indices | None:
    if mesh.IsA("vtkPolyData"):
        parts = [triangulate(*_cells(mesh.GetPolys())), _strip_triangles(*_cells(mesh.GetStrips()))]
        found = [part for part in parts if part is not None]
        return np.concatenate(found) if found else None
    if mesh.IsA("vtkUnstructuredGrid") and mesh.GetNumberOfCells():
        sizes, corners = _cells(mesh.GetCells())
        flat = np.isin([mesh.GetCellType(cell) for cell in range(len(sizes))], _SURFACE_CELLS)
        return triangulate(sizes[flat], corners[np.repeat(flat, sizes)])
    return None


def _cells(cells: Any) -> tuple[Indices, Indices]:
    """How many corners each cell has, and all the corners."""
    sizes = np.diff(vtk_to_numpy(cells.GetOffsetsArray()))
    corners = np.array(vtk_to_numpy(cells.GetConnectivityArray()), np.int64)
    if sizes.min(initial=0) < 0 or sizes.sum() != len(corners):
        raise InputError(tr("The faces are damaged."))
    return sizes, corners


def _strip_triangles(sizes: Indices, corners: Indices) -> Indices:
    """Each corner from a strip's third makes a triangle, and every other one is turned over."""
    place = np.arange(len(corners)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    last = np.flatnonzero(place >= 2)
    odd = place[last] % 2
    return corners[np.column_stack([last - 2 + odd, last - 1 - odd, last])]
