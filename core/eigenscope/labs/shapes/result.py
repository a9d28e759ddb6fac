"""What the shapes lab hands to its view and writes to files."""

import math
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

import eigenscope as es
from eigenscope.clouds.shapes.finding import Shapes
from eigenscope.consensus.models.plane import Plane
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.cloud_io import export_suffixes
from eigenscope.labs.shapes import KIND_NAMES
from eigenscope.text import tr
from eigenscope.workflow.result import Column, Export, Listing, Product, Result


@dataclass(frozen=True, kw_only=True, eq=False)
class ShapesResult(Result):
    cloud: Cloud
    shapes: Shapes  # in a preview, of the first points in `detail_order`
    unit: str

    def exports(self) -> tuple[Export, ...]:
        files = ("inliers", tr("Inliers"), True), ("remainder", tr("Remainder"), False)
        return tuple(
            Export(key, label, export_suffixes(self.cloud), partial(self._write, inliers))
            for key, label, inliers in files
            if ((self.shapes.labels >= 0) == inliers).any() or (self.cloud.withheld and not inliers)
        )

    def clouds(self) -> tuple[Product, ...]:
        return (
            Product("remainder", tr("Remainder"), partial(self._part, False)),
            Product("inliers", tr("Inliers"), partial(self._part, True)),
        )

    def _write(self, inliers: bool, path: Path) -> None:
        es.write_cloud(path, self._part(inliers))

    def _part(self, inliers: bool) -> Cloud:
        cloud, labels = self.cloud, self.shapes.labels
        if inliers:
            numbers = (labels + 1).astype(np.uint8)
            cloud = cloud.with_new_fields({"shape": numbers, "distance": self.shapes.distances})
        chosen = cloud.select((labels >= 0) == inliers)
        return chosen if inliers else replace(chosen, withheld=cloud.withheld)


def shape_listing(shapes: Shapes, unit: str) -> Listing:
    """x, y, z are a shape's centre, and dx, dy, dz a plane's normal or a cylinder's axis."""
    size = max((each.size.max() for each in shapes.surfaces), default=0) or 1
    fine = f"z.{max(4 - math.floor(math.log10(size)), 0)}f"
    columns = (
        Column("shape", "#"),
        Column("kind", tr("Shape")),
        Column("points", tr("Points")),
        Column("rms", tr("RMS"), unit, ".2g"),
        Column("radius", tr("Radius"), unit, fine),
        *(Column(axis, axis, unit, fine) for axis in "xyz"),
        *(Column(f"d{axis}", f"d{axis}", "", "z.5f") for axis in "xyz"),
        Column("offset", tr("Offset"), unit, fine),
        Column("length", tr("Length"), unit),
        Column("width", tr("Width"), unit),
        Column("threshold", tr("Threshold"), unit, ".3g"),
    )
    rows = []
    for index, each in enumerate(shapes.surfaces):
        direction = [None] * 3 if each.kind == "sphere" else each.axes[2].tolist()
        if isinstance(each.model, Plane):
            extent = [each.model.offset, *sorted(each.size[:2].tolist(), reverse=True)]
        else:
            extent = [None, float(each.size[2]) if each.kind == "cylinder" else None, None]
        measured = int(shapes.support[index]), float(shapes.rms[index]), each.radius or None
        place = *each.center.tolist(), *direction
        rows.append((index + 1, KIND_NAMES[each.kind], *measured, *place, *extent, each.threshold))
    return Listing("shapes", tr("Shapes"), columns, rows)
