"""The lab's result, and the quantities that can be read from it."""

from dataclasses import dataclass
from pathlib import Path

import eigenscope as es
from eigenscope.arrays import Array, Indices
from eigenscope.clouds.curvature.estimate import Curvature, SurfaceType
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.cloud_io import export_suffixes
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.result import Export, Product, Result


@dataclass(frozen=True)
class Quantity:
    title: str
    unit: str = ""  # in which {} stands for the unit of length
    signed: bool = True


# By the name of the attribute of `Curvature`.
QUANTITIES = {
    "mean": Quantity(tr("Mean curvature H"), "1/{}"),
    "gaussian": Quantity(tr("Gaussian curvature K"), "1/{}²"),
    "k1": Quantity(tr("Principal curvature k₁"), "1/{}"),
    "k2": Quantity(tr("Principal curvature k₂"), "1/{}"),
    "shape_index": Quantity(tr("Shape index")),
    "surface_type": Quantity(tr("Surface type")),
    "variation": Quantity(tr("Surface variation"), signed=False),
    "radius": Quantity(tr("Radius used"), "{}", signed=False),
}

SURFACES = {
    SurfaceType.PIT: tr("Pit"),
    SurfaceType.VALLEY: tr("Valley"),
    SurfaceType.SADDLE_VALLEY: tr("Saddle valley"),
    SurfaceType.MINIMAL: tr("Minimal"),
    SurfaceType.FLAT: tr("Flat"),
    SurfaceType.SADDLE_RIDGE: tr("Saddle ridge"),
    SurfaceType.RIDGE: tr("Ridge"),
    SurfaceType.PEAK: tr("Peak"),
    SurfaceType.UNKNOWN: tr("No answer"),
}


@stage
def values_of(curvature: Curvature, quantity: str) -> Array:
    values: Array = getattr(curvature, quantity)
    return values


@dataclass(frozen=True, kw_only=True, eq=False)
class CurvatureResult(Result):
    cloud: Cloud
    curvature: Curvature
    rows: Indices | None  # the points of `cloud` that a preview's `curvature` belongs to
    sample: Curvature  # an even sample, for plots
    unit: str

    def unit_of(self, quantity: str) -> str:
        return QUANTITIES[quantity].unit.format(self.unit)

    def exports(self) -> tuple[Export, ...]:
        return (
            Export("cloud", tr("Cloud with curvature"), export_suffixes(self.cloud), self._write),
        )

    def clouds(self) -> tuple[Product, ...]:
        return (Product("cloud", tr("Cloud with curvature"), self._with_fields),)

    def _write(self, path: Path) -> None:
        es.write_cloud(path, self._with_fields())

    def _with_fields(self) -> Cloud:
        found = self.curvature
        fields = {
            "mean_curvature": found.mean,
            "gaussian_curvature": found.gaussian,
            "k1": found.k1,
            "k2": found.k2,
            "shape_index": found.shape_index,
            "surface_type": found.surface_type,
            "surface_variation": found.variation,
            "fit_radius": found.radius,
            "fit_normal" if self.cloud.normal_names else "normals": found.normals,
            "direction1": found.direction1,
        }
        return self.cloud.with_new_fields(fields)
