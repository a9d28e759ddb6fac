"""What the scan lab hands to its view and writes to files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

import eigenscope as es
from eigenscope.arrays import Floats, Indices, Mask
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.cloud_io import export_suffixes
from eigenscope.files.dxf import Points, write_dxf
from eigenscope.labs.scan.slices import Slice
from eigenscope.text import tr
from eigenscope.workflow.inputs.cloud_fields import Classes
from eigenscope.workflow.result import Export, Result
from eigenscope.workflow.setup import Edit


@dataclass(frozen=True, eq=False)
class Histogram:
    field: str
    edges: Floats
    counts: Indices
    span: tuple[float, float]  # of all the values; the edges leave out far strays


@dataclass(frozen=True, kw_only=True, eq=False)
class ScanResult(Result):
    cloud: Cloud
    unit: str
    color: str
    classes: Classes | None
    hidden: tuple[int, ...]  # codes of classes
    histogram: Histogram
    limits: tuple[float | None, float | None]  # of the range filter
    filters: tuple[Edit, ...]  # that would narrow the cloud to `shown`
    shown: Mask | None  # None if all are
    slice: Slice | None
    sliced: Indices  # the shown points that lie in the slice

    def exports(self) -> tuple[Export, ...]:
        files = []
        if self.shown is None or self.shown.any():
            files.append(
                Export("cloud", tr("Points shown"), export_suffixes(self.cloud), self._all)
            )
        if len(self.sliced):
            files.append(Export("slice", tr("Slice, as a drawing"), (".dxf",), self._drawing))
            files.append(Export("slice_points", tr("Slice, as a table"), (".csv",), self._table))
        return tuple(files)

    @property
    def flat(self) -> Floats:
        """(m, 2): the slice's points on the sheet."""
        return self.slice.flat(self.cloud.points[self.sliced]) if self.slice else np.empty((0, 2))

    def _all(self, path: Path) -> None:
        es.write_cloud(path, self.cloud if self.shown is None else self.cloud.select(self.shown))

    def _drawing(self, path: Path) -> None:
        flat, classes = self.flat, self.classes
        layers = {"slice": [Points(flat)]}
        if classes is not None:
            rows = classes.rows[self.sliced]
            layers = {classes.names[row]: [Points(flat[rows == row])] for row in np.unique(rows)}
        write_dxf(path, layers, self.unit)

    def _table(self, path: Path) -> None:
        cloud = self.cloud.select(self.sliced)
        if self.slice and self.slice.bearing is not None:
            cloud = cloud.with_new_fields({"offset": self.flat[:, 0]})
        es.write_cloud(path, cloud)
