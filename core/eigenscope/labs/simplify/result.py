"""What the simplify lab hands to its view."""

from dataclasses import dataclass
from pathlib import Path

import eigenscope as es
from eigenscope.arrays import Array, Floats, Indices
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.cloud_io import export_suffixes
from eigenscope.labs.simplify import SimplifyParams
from eigenscope.text import tr
from eigenscope.workflow.result import Export, Product, Result
from eigenscope.workflow.setup import Setup

DROPPED, KEPT, STRAY = range(3)


@dataclass(frozen=True, kw_only=True, eq=False)
class SimplifyResult(Result):
    setup: Setup[SimplifyParams]
    cloud: Cloud
    indices: Indices  # the rows kept
    kept: Floats  # their points
    fates: Array  # of each row: DROPPED, KEPT or STRAY
    error: Floats  # of each row; in a preview, of a prefix of the order of detail
    error_range: float  # for colours: the same for every method and count
    spectrum: Floats | None  # of curvature-pca: (quantiles over the cells, components)
    unit: str

    def exports(self) -> tuple[Export, ...]:
        suffixes = export_suffixes(self.cloud)
        return (
            Export("simplified", tr("Simplified cloud"), suffixes, self._write_kept),
            Export("error", tr("Whole cloud with its errors"), suffixes, self._write_error),
        )

    def clouds(self) -> tuple[Product, ...]:
        return (
            Product("simplified", tr("Simplified cloud"), lambda: self.cloud.select(self.indices)),
        )

    def _write_kept(self, path: Path) -> None:
        es.write_cloud(path, self.cloud.select(self.indices))

    def _write_error(self, path: Path) -> None:
        fields = {"surface_error": self.error, "kept": (self.fates == KEPT).astype("u1")}
        es.write_cloud(path, self.cloud.with_new_fields(fields))
