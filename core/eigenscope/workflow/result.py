"""What labs hand back: frozen results that the window, the command line and sweeps can all read."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any, Literal

from eigenscope.display import Displayed, Grid
from eigenscope.text import tr


def plain(value: Any) -> Any:
    """`value` in the types that JSON has. What is not finite becomes None."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def format_value(value: Any, spec: str = ".4g") -> str:
    """A metric or a cell as people read it."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or value != value:
        return "–"
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "✓" if value else "✗"
    if isinstance(value, tuple | list):
        return "(" + ", ".join(format_value(item, spec) for item in value) + ")"
    return format(value, "," if isinstance(value, int) and spec == ".4g" else spec)


@dataclass(frozen=True)
class Metric:
    """One named outcome. Numeric ones can be swept, pinned and compared."""

    key: str
    label: str
    value: Any  # a number, a tuple of numbers, text, or None where there is no answer
    unit: str = ""
    format: str = ".4g"
    lead: bool = False  # one of the two or three that matter most
    timing: bool = False  # differs from run to run

    @property
    def number(self) -> float | None:
        return float(self.value) if isinstance(self.value, Real) else None

    @property
    def text(self) -> str:
        value = format_value(self.value, self.format)
        return value if value == "–" else f"{value} {self.unit}".strip().replace(" °", "°")


@dataclass(frozen=True)
class Column:
    key: str
    label: str
    unit: str = ""
    format: str = ".4g"
    detail: bool = False  # for files: a dock has no room for it

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label


@dataclass(frozen=True)
class Listing(Displayed):
    """A short table of outcomes: shown in the window, printed, and exported as CSV."""

    key: str
    title: str
    columns: tuple[Column, ...]
    rows: Sequence[Sequence[Any]]
    docked: bool = True  # False if it is too wide for the dock, and the view shows it
    selects: str = ""  # the parameter that a click on a row sets to the row's number

    def by_column(self) -> dict[str, list[Any]]:
        return {c.key: [row[index] for row in self.rows] for index, c in enumerate(self.columns)}

    def grid(self) -> Grid:
        formats = [column.format for column in self.columns]
        rows = (map(format_value, row, formats) for row in self.rows)
        return Grid(self.title, [column.title for column in self.columns], rows, len(self.rows))

    def _facts(self) -> dict[str, Any]:
        return {"key": self.key, "columns": [c.key for c in self.columns], "rows": len(self.rows)}

    def _grids(self) -> Iterable[Grid]:
        yield self.grid()


@dataclass(frozen=True)
class Note:
    text: str
    level: Literal["muted", "good", "warning", "danger"] = "muted"


@dataclass(frozen=True)
class Export:
    """A file that a result can write. The first suffix is the default."""

    key: str
    label: str
    suffixes: tuple[str, ...]
    write: Callable[[Path], object]


@dataclass(frozen=True)
class Product:
    """A cloud that a result can hand on to the scan labs, as their input."""

    name: str
    label: str
    make: Callable[[], Any]


@dataclass(frozen=True)
class Description:
    """What was understood of an input."""

    facts: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()
    head: Listing | None = None  # the first rows
    reading: Mapping[str, str] = field(default_factory=dict)  # options that apply → what was used
    sheets: tuple[str, ...] = ()  # of a workbook


@dataclass(frozen=True, kw_only=True, eq=False)
class Result(Displayed):
    """Base of a lab's result; the lab adds the arrays that its view draws."""

    metrics: tuple[Metric, ...] = ()
    listings: tuple[Listing, ...] = ()
    notes: tuple[Note, ...] = ()
    description: Description = Description()
    no_model: str | None = None  # why the best candidate, which is still drawn, is not reliable
    preview: bool = False  # a quick stand-in; the full result follows
    # What the data say about the parameters, by name:
    chosen: Mapping[str, Any] = field(default_factory=dict)  # the values that "auto" took
    spans: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # sliders' ranges
    units: Mapping[str, str] = field(default_factory=dict)  # where they are the data's own
    options: Mapping[str, Sequence[str]] = field(default_factory=dict)  # for `option` parameters
    # Setting a parameter in the window sets these too, so that it means what is on screen.
    implied: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    unused: frozenset[str] = frozenset()  # those with no effect on this input

    def implied_by(self, names: Iterable[str]) -> dict[str, Any]:
        return {key: value for name in names for key, value in self.implied.get(name, {}).items()}

    @property
    def values(self) -> dict[str, Any]:
        """The metrics by key, less the timings."""
        return {metric.key: metric.value for metric in self.metrics if not metric.timing}

    def exports(self) -> tuple[Export, ...]:
        """Data files beyond the listings."""
        return ()

    def clouds(self) -> tuple[Product, ...]:
        """What Use as input offers."""
        return ()

    def _facts(self) -> dict[str, Any]:
        verdict = {"no_model": self.no_model} if self.no_model else {}
        leading = sorted(self.metrics, key=lambda metric: not metric.lead)
        return verdict | {metric.key: metric.value for metric in leading if not metric.timing}

    def _titled_facts(self) -> dict[str, Any]:
        texts = {metric.key: metric.text for metric in self.metrics}
        return {key: texts.get(key, value) for key, value in self._facts().items()}

    def _grids(self) -> Iterable[Grid]:
        yield from (listing.grid() for listing in self.listings)
        if notes := [*self.description.notes, *(note.text for note in self.notes)]:
            yield Grid(tr("Notes"), (), ([note] for note in notes), len(notes))


@dataclass(frozen=True)
class Series:
    label: str
    x: Sequence[float]
    y: Sequence[float]
    spread: Sequence[float] | None = None  # drawn as a band of ± this
    style: Literal["marked", "line", "dash"] = "marked"


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    log_x: bool = False


@dataclass(frozen=True)
class Report:
    """The outcome of a study."""

    charts: tuple[Chart, ...] = ()
    listings: tuple[Listing, ...] = ()
    notes: tuple[Note, ...] = ()
