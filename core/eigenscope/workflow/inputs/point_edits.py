"""2-D points with the changes made to them by mouse: adding, moving and deleting.

An edit's values start with the two table columns that it was made on, and it is dormant while other
columns are shown. It names a loaded point by its row and an added one by −1, −2, …, so it stays
true when a generator makes more or fewer points.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, Indices
from eigenscope.errors import InputError
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.setup import Edit

_BULK_SAMPLE = 20_000
_FAR = 10  # times the bulk's extent: a point farther off is left out of the frame


@dataclass(frozen=True, eq=False)
class Points:
    """Edited points, and the makers of further edits to them."""

    xy: Floats  # (n, 2): the loaded rows, then the added ones; a deleted row is NaN
    loaded: int
    axes: tuple[int, int]
    bounds: Floats  # (2, 2): the low and high corner of what is worth framing, before any edits

    def add(self, xy: ArrayLike) -> Edit:
        return Edit("add", (*self.axes, *np.ravel(xy)))

    def move(self, row: int, x: float, y: float) -> Edit:
        return Edit("move", (*self.axes, self._name(row), x, y))

    def delete(self, rows: ArrayLike) -> Edit:
        return Edit("delete", (*self.axes, *map(self._name, np.ravel(rows).tolist())))

    def _name(self, row: int) -> int:
        return row if row < self.loaded else self.loaded - 1 - row


@stage
def edit_points(xy: Floats, edits: tuple[Edit, ...], axes: tuple[int, int] = (0, 1)) -> Points:
    """Apply `edits` to `xy` (n, 2), which holds the columns `axes` of its table."""
    own = [(edit.kind, np.array(edit.values[2:])) for edit in edits if edit.values[:2] == axes]
    for kind, values in own:
        sizes = {"add": len(values) // 2 * 2, "move": 3, "delete": len(values)}
        if len(values) != sizes.get(kind) or not np.isfinite(values).all():
            raise InputError(tr("An edit of the points is damaged."))
    added = [values.reshape(-1, 2) for kind, values in own if kind == "add"]
    edited = np.concatenate([xy, *added]) if own else xy

    def rows(names: Floats) -> Indices:
        names = names[(names < len(xy)) & (names >= len(xy) - len(edited))]
        return np.where(names < 0, len(xy) - 1 - names, names).astype(np.int64)

    for kind, values in own:
        if kind == "move":
            edited[rows(values[:1])] = values[1:]
        elif kind == "delete":
            edited[rows(values)] = np.nan
    return Points(edited, len(xy), axes, _bounds(xy))


@stage
def _bounds(xy: Floats) -> Floats:
    sample = xy[:: 1 + len(xy) // _BULK_SAMPLE]
    sample = sample[np.isfinite(sample).all(axis=1)]
    if not len(sample):
        return np.array([[0.0, 0.0], [1.0, 1.0]])
    ordered, tail = np.sort(sample, axis=0), len(sample) // 20
    low, high = ordered[tail], ordered[-1 - tail]
    reach = _FAR * (high - low).max() or np.inf
    near = sample[((sample >= low - reach) & (sample <= high + reach)).all(axis=1)]
    low, high = near.min(axis=0), near.max(axis=0)
    margin = np.where(high > low, 0, (high - low).max() / 2 or 1.0)
    return np.array([low - margin, high + margin])
