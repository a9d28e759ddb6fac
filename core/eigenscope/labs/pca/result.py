"""What the PCA lab shows and exports."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.files.tables.table import write_table
from eigenscope.labs.pca.data import Data
from eigenscope.labs.pca.models import Model
from eigenscope.text import tr
from eigenscope.workflow.inputs.point_edits import Points
from eigenscope.workflow.result import Export, Result


def component_name(index: int) -> str:
    return f"PC{index + 1}"


@dataclass(frozen=True, kw_only=True, eq=False)
class PcaResult(Result):
    data: Data
    model: Model
    kept: int
    scores: Floats  # (n, 3)
    plane: Points  # the first two scores
    linear_plane: Points  # the same under exact PCA
    angle: float | None  # of the line turned by hand, in degrees

    def exports(self) -> tuple[Export, ...]:
        tables = [("scores", tr("Scores"), self._write_scores)]
        if self.model.kernel is None:
            tables.append(("loadings", tr("Loadings"), self._write_loadings))
            tables.append(("reconstruction", tr("Reconstruction"), self._write_reconstruction))
        return tuple(Export(key, label, (".csv", ".tsv"), write) for key, label, write in tables)

    def _write_scores(self, path: Path) -> None:
        scores = self.model.scores(self.data.values, self.kept)
        columns = {component_name(index): column for index, column in enumerate(scores.T)}
        if self.model.kernel is None:
            residuals = self.model.pca.centre(self.data.values) - scores @ self._axes
            columns["error"] = np.linalg.norm(residuals, axis=1)
        self._write_rows(path, columns)

    def _write_loadings(self, path: Path) -> None:
        pca = self.model.pca
        axes = {component_name(index): axis for index, axis in enumerate(self._axes)}
        write_table(path, {"column": self.data.names, "mean": pca.mean, "scale": pca.scale, **axes})

    def _write_reconstruction(self, path: Path) -> None:
        pca = self.model.pca
        rebuilt = self.model.scores(self.data.values, self.kept) @ self._axes * pca.scale + pca.mean
        self._write_rows(path, dict(zip(self.data.names, rebuilt.T, strict=True)))

    def _write_rows(self, path: Path, columns: dict[str, Array]) -> None:
        label, cells = self.data.label, self.data.labels
        if label is not None and cells is not None:
            columns = {f"{label} (label)" if label in columns else label: cells, **columns}
        write_table(path, columns)

    @property
    def _axes(self) -> Floats:
        return self.model.axes[: self.kept]
