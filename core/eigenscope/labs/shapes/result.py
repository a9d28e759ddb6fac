"""What the shapes lab hands to its view and writes to files."""

import math
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

import eigenscope as es
from eigenscope.clouds.shapes.finding import Shapes
from eigenscope.clouds.shapes.inspection import tilt
from eigenscope.clouds.shapes.primitives import Primitive
from eigenscope.consensus.models.plane import Plane
from eigenscope.files import dxf
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.cloud_io import export_suffixes
from eigenscope.labs.shapes import KIND_NAMES
from eigenscope.labs.shapes.inspected import Inspected
from eigenscope.text import tr
from eigenscope.workflow.result import Column, Export, Listing, Product, Result


@dataclass(frozen=True, kw_only=True, eq=False)
class ShapesResult(Result):
    cloud: Cloud
    shapes: Shapes  # in a preview, of the first points in `detail_order`
    unit: str
    inspected: Inspected | None = None

    def exports(self) -> tuple[Export, ...]:
        files = ("inliers", tr("Inliers"), True), ("remainder", tr("Remainder"), False)
        clouds = tuple(
            Export(key, label, export_suffixes(self.cloud), partial(self._write, inliers))
            for key, label, inliers in files
            if ((self.shapes.labels >= 0) == inliers).any() or (self.cloud.withheld and not inliers)
        )
        if self.no_model:
            return clouds
        return *clouds, Export("drawing", tr("Drawing of the shapes"), (".dxf",), self._draw)

    def _draw(self, path: Path) -> None:
        layers = {
            f"{number} {each.kind}": _entities(each)
            for number, each in enumerate(self.shapes.surfaces, 1)
        }
        if self.inspected and self.inspected.defects:
            layers["defects"] = [dxf.Points(np.array([d.place for d in self.inspected.defects]))]
        dxf.write_dxf(path, layers, self.unit)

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


def _entities(surface: Primitive) -> list[dxf.Entity]:
    """A plane's rectangle, a cylinder's axis and end circles, a sphere's centre and outlines."""
    if surface.kind == "plane":
        return [dxf.Polyline(surface.grid().reshape(4, 3)[[0, 1, 3, 2]], closed=True)]
    if surface.kind == "cylinder":
        ends = surface.origin + surface.box[:, 2:] * surface.axes[2]
        return [
            dxf.Polyline(ends),
            *(dxf.Circle(end, surface.radius, surface.axes[2]) for end in ends),
        ]
    circles = (dxf.Circle(surface.origin, surface.radius, axis) for axis in np.eye(3))
    return [dxf.Points(surface.origin[None]), *circles]


def length_format(shapes: Shapes) -> str:
    size = max((each.size.max() for each in shapes.surfaces), default=0) or 1
    return f"z.{max(4 - math.floor(math.log10(size)), 0)}f"


def shape_listing(shapes: Shapes, unit: str, rejected: bool = False) -> Listing:
    """x, y, z are a shape's centre, and dx, dy, dz a plane's normal or a cylinder's axis."""
    fine = length_format(shapes)
    columns: tuple[Column, ...] = (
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
        Column("tilt", tr("Tilt"), "mm/m", ".1f"),
    )
    shown = "shape", "kind", "radius" if any(s.radius for s in shapes.surfaces) else "rms", "tilt"
    columns = tuple(replace(column, detail=column.key not in shown) for column in columns)
    rows = []
    for index, each in enumerate(shapes.surfaces):
        direction = [None] * 3 if each.kind == "sphere" else each.axes[2].tolist()
        if isinstance(each.model, Plane):
            extent = [each.model.offset, *sorted(each.size[:2].tolist(), reverse=True)]
        else:
            extent = [None, float(each.size[2]) if each.kind == "cylinder" else None, None]
        measured = int(shapes.support[index]), float(shapes.rms[index]), each.radius or None
        place = *each.center.tolist(), *direction
        rows.append(
            (
                index + 1,
                KIND_NAMES[each.kind],
                *measured,
                *place,
                *extent,
                each.threshold,
                tilt(each),
            )
        )
    title = tr("Best candidate, rejected") if rejected else tr("Shapes")
    return Listing("shapes", title, columns, rows, selects="" if rejected else "inspect")
