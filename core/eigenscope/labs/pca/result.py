"""What the PCA lab shows and exports."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.files.reading import unique_names
from eigenscope.files.tables.table import write_table
from eigenscope.labs.pca.data import Data, padded
from eigenscope.labs.pca.models import Model
from eigenscope.subspace.table_pca import component_name
from eigenscope.text import tr
from eigenscope.workflow.inputs.point_edits import Points, edit_points
from eigenscope.workflow.result import Export, Result, format_value

_LONGEST_NAME = 60


@dataclass(frozen=True, kw_only=True, eq=False)
class PcaResult(Result):
    data: Data
    model: Model
    kept: int
    scores: Floats  # (n, 3)
    plane: Points  # the first two scores
    linear_plane: Points  # the same under exact PCA
    angle: float | None  # of the line turned by hand, in degrees

    def plane_of(self, across: int, up: int) -> Points:
        """The rows on any two components, counted from 0."""
        return edit_points(self.model.scores(self.model.rows, [across, up]), ())

    def describe_row(self, row: int) -> str:
        """Its name, its group and its gaps, a line each."""
        data, columns = self.data, dict(self.data.keys)
        lines = [tr("Row {n}", n=row + 1)]
        if data.label is not None and data.labels is not None:
            columns = dict(list(columns.items())[:1]) | {data.label: data.labels}
        for name, cells in list(columns.items())[:2]:
            cell = cells[row] if row < len(cells) else ""
            if cell == cell and (text := format_value(cell, ".15g")[:_LONGEST_NAME]):
                named = name in data.keys and cells.dtype.kind != "f"
                lines.insert(0 if named else len(lines), text if named else f"{name}: {text}")
        if gaps := int(self.model.gaps[row]):
            lines.append(tr("Missing cells: {n} of {count}", n=gaps, count=len(data.names)))
        return "\n".join(lines)

    def exports(self) -> tuple[Export, ...]:
        tables = [("scores", tr("Scores"), self._write_scores)]
        if self.model.kernel is None:
            tables.append(("loadings", tr("Loadings"), self._write_loadings))
            tables.append(("reconstruction", tr("Reconstruction"), self._write_reconstruction))
        return tuple(Export(key, label, (".csv", ".tsv"), write) for key, label, write in tables)

    def _write_scores(self, path: Path) -> None:
        scores = self._kept_scores()
        columns = {component_name(index): column for index, column in enumerate(scores.T)}
        if self.model.kernel is None:
            residuals = self.model.pca.centre(self.model.rows) - scores @ self._axes
            columns["error"] = np.linalg.norm(residuals, axis=1)
        self._write_rows(path, columns)

    def _write_loadings(self, path: Path) -> None:
        pca = self.model.pca
        axes = {component_name(index): axis for index, axis in enumerate(self._axes)}
        write_table(path, {"column": self.data.names, "mean": pca.mean, "scale": pca.scale, **axes})

    def _write_reconstruction(self, path: Path) -> None:
        pca = self.model.pca
        rebuilt = self._kept_scores() @ self._axes * pca.scale + pca.mean
        self._write_rows(path, dict(zip(self.data.names, rebuilt.T, strict=True)))

    def _write_rows(self, path: Path, columns: dict[str, Array]) -> None:
        label, cells = self.data.label, self.data.labels
        if label is not None and cells is not None:
            columns = {f"{label} (label)" if label in columns else label: cells, **columns}
        count = len(self.scores)
        more = {
            name: _key_cells(padded(keys, count))
            for name, keys in self.data.keys.items()
            if name != label
        }
        if self.model.pca.cells_filled:
            more["missing_cells"] = np.isnan(self.data.values).sum(axis=1)
        names = unique_names([*columns, *more])
        write_table(path, dict(zip(names, [*columns.values(), *more.values()], strict=True)))

    def _kept_scores(self) -> Floats:
        return self.model.scores(self.model.rows, range(self.kept))

    @property
    def _axes(self) -> Floats:
        return self.model.axes[: self.kept]


def _key_cells(keys: Array) -> Array:
    """Identifiers as whole numbers, so that they match those of the table in a join."""
    if keys.dtype.kind != "f":
        return keys
    return np.array([int(key) if math.isfinite(key) else None for key in keys.tolist()], object)
