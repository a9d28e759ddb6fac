"""A table's columns of dates and times, read from its labels when they are asked for."""

from collections.abc import Iterator, Mapping

import numpy as np

from eigenscope.arrays import Array
from eigenscope.files.tables.spelling import MISSING
from eigenscope.time_spelling import holds_times, parse_times

_GAPS = [case(mark) for mark in {*MISSING, "nat"} for case in (str.lower, str.upper, str.title)]
_GAPS += ["NaN", "NaT"]
_SAMPLE = 5000  # cells, of which most may be marks for a gap


class Times(Mapping[str, Array]):
    """Columns by name: datetime64, or timedelta64 for times of day and durations. Gaps are NaT.

    Asking for a column raises `InputError` if a cell is no date, or could be either of two.
    """

    def __init__(self, labels: Mapping[str, Array]) -> None:
        self._labels = labels
        self._names = [name for name, texts in labels.items() if _holds_times(texts)]
        self._parsed: dict[str, Array] = {}

    def __getitem__(self, name: str) -> Array:
        if name not in self:
            raise KeyError(name)
        if name not in self._parsed:
            self._parsed[name] = parse_times(_blanked(self._labels[name]), name)
        return self._parsed[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _holds_times(texts: Array) -> bool:
    rows = np.flatnonzero(texts != "")
    return holds_times(_blanked(texts[rows[:: 1 + len(rows) // _SAMPLE]]))


def _blanked(texts: Array) -> Array:
    return np.where(np.isin(texts, _GAPS), "", texts)
