"""What a lab is run on: an input, its edits and the parameters. All immutable and serialisable."""

import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from eigenscope.errors import InputError
from eigenscope.files.kinds import loose_photos
from eigenscope.text import tr
from eigenscope.workflow.params import Params
from eigenscope_resources import SAMPLES

P = TypeVar("P", bound=Params, covariant=True)

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "km": 1000.0, "ft": 0.3048, "in": 0.0254}  # in metres


@dataclass(frozen=True)
class File:
    """A user's file or folder as it was when opened, so that reopening a changed one rereads it."""

    path: Path
    size: int
    modified: int

    @classmethod
    def at(cls, path: str | os.PathLike[str]) -> "File":
        absolute = Path(os.path.abspath(path))  # noqa: PTH100 (keeps links)
        if not absolute.exists():  # ~x.csv may be a file's own name
            absolute = Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111
        try:
            parts = [part.stat() for part in files_in(absolute)]
        except OSError as error:
            message = tr("Cannot open {path}: {reason}.", path=path, reason=error.strerror)
            raise InputError(message) from error
        modified = max((part.st_mtime_ns for part in parts), default=0)
        return cls(absolute, sum(part.st_size for part in parts), modified)


def files_in(path: Path) -> list[Path]:
    """The file itself, or a folder of people's own photos, or else the files in its subfolders."""
    if not path.is_dir():
        return [path]
    return loose_photos(path) or sorted(p for p in path.glob("*/*") if p.is_file())


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file, where the reader's own understanding is not wanted."""

    columns: tuple[str, ...] | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    mesh_points: int | None = None
    header: bool | None = None
    skip_rows: int | None = None
    unit: str | None = None  # of a cloud's coordinates; it labels them, and converts nothing

    def __post_init__(self) -> None:
        if self.columns is not None:
            object.__setattr__(self, "columns", tuple(self.columns))
        if self.unit is not None:
            if (unit := str(self.unit).strip().lower()) not in UNITS:
                message = tr("{name} must be one of {choices}, not {value!r}.")
                choices = ", ".join(UNITS)
                raise InputError(message.format(name="unit", choices=choices, value=self.unit))
            object.__setattr__(self, "unit", unit)

    def given(self, *names: str) -> dict[str, Any]:
        """The options that are set; only those among `names`, if any are named."""
        options = asdict(self).items()
        return {k: v for k, v in options if v is not None and (not names or k in names)}


@dataclass(frozen=True)
class Edit:
    """One change made with the mouse. The lab gives `kind` and `values` their meaning."""

    kind: str
    values: tuple[float, ...] = ()
    params: tuple[tuple[str, Any], ...] = ()  # by name, where the edit runs a lab

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", str(self.kind))
        object.__setattr__(self, "values", tuple(map(float, self.values)))
        object.__setattr__(self, "params", tuple(dict(self.params).items()))


@dataclass(frozen=True)
class Input:
    """A sample, users' files or pasted text, and the edits made to it."""

    sample: str | None = None
    shipped: tuple[str, ...] = ()  # the sample's own files, if it is not generated
    files: tuple[File, ...] = ()
    text: str | None = None
    reading: ReadOptions = ReadOptions()
    edits: tuple[Edit, ...] = ()
    data: Any = None  # a script's own Table or Cloud, which no project holds
    later: tuple[Edit, ...] = ()  # edits that are set aside while an earlier step is revised

    @property
    def is_generated(self) -> bool:
        return not self.paths and self.text is None and self.data is None

    @property
    def paths(self) -> tuple[Path, ...]:
        return (*(SAMPLES / name for name in self.shipped), *(file.path for file in self.files))

    @property
    def source(self) -> "Input":
        """The input as it was loaded."""
        return replace(self, edits=(), later=()) if self.edits or self.later else self

    def only(self, index: int) -> "Input":
        """One of `paths` alone, so that loading it does not depend on the others."""
        if index < len(self.shipped):
            return Input(shipped=(self.shipped[index],), reading=self.reading)
        return Input(files=(self.files[index - len(self.shipped)],), reading=self.reading)


@dataclass(frozen=True)
class Setup(Generic[P]):
    """Everything that decides a result."""

    lab: str
    input: Input
    params: P

    def with_params(self, **values: Any) -> "Setup[P]":
        return replace(self, params=self.params.changed(values))
