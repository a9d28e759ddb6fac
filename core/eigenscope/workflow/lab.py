"""A lab's declaration. It is light to import; the computing lives in the lab's `stages` module."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import Any, Literal, Protocol, TypeVar

from eigenscope.errors import InputError
from eigenscope.text import tr
from eigenscope.workflow.cache import serving
from eigenscope.workflow.params import Params
from eigenscope.workflow.result import Report, Result
from eigenscope.workflow.setup import Input, Setup

# In the order of the window's rail.
NAMES: tuple[str, ...] = (
    "lines",
    "pca",
    "scan",
    "curvature",
    "simplify",
    "shapes",
    "tunnel",
    "image",
    "faces",
    "match",
)


@dataclass(frozen=True)
class Sample:
    """A ready input with the parameters that suit it. One with no files is generated."""

    name: str
    title: str
    files: tuple[str, ...] = ()  # within the samples folder
    params: Mapping[str, Any] = field(default_factory=dict)

    @property
    def input(self) -> Input:
        return Input(self.name, self.files)


@dataclass(frozen=True)
class Preset:
    """Parameter values that belong together, on any input."""

    name: str
    title: str
    params: Mapping[str, Any]


@dataclass(frozen=True)
class Study:
    """A longer experiment: the function called `name` in the lab's `studies` module."""

    name: str
    title: str
    help: str


@dataclass(frozen=True)
class Lab:
    name: str
    title: str
    summary: str
    params: type[Params]  # whose defaults are right for a user's own file
    reads: Literal["table", "cloud", "image", "faces"]
    samples: tuple[Sample, ...]  # the lab opens on the first
    writes: tuple[str, ...] = ()  # what `--out` may call its exports and tables, studies' too
    presets: tuple[Preset, ...] = ()
    studies: tuple[Study, ...] = ()
    most_files: int = 1

    @property
    def family(self) -> str:
        """Labs of one family share their input."""
        return "cloud" if self.reads == "cloud" else self.name

    def sample(self, name: str | None = None) -> Sample:
        return self.samples[0] if name is None else find(self.samples, name)

    def start(self, sample: str | None = None) -> Setup[Any]:
        chosen = self.sample(sample)
        return Setup(self.name, chosen.input, self.params().changed(chosen.params))

    def load(self, input: Input) -> None:
        """Read the input into the cache, or raise `InputError` if this lab cannot use it."""
        if len(input.paths) > self.most_files and self.reads != "cloud":  # those are merged
            message = tr("The {lab} lab takes at most {most} file(s), not {count}.")
            raise InputError(
                message.format(lab=self.name, most=self.most_files, count=len(input.paths))
            )
        with serving(input.source):
            self._module("stages").load(input)

    def run(self, setup: Setup[Any]) -> Result:
        with serving(setup.input.source):
            result: Result = self._module("stages").run(setup)
        return result

    def study(self, name: str, setup: Setup[Any]) -> Report:
        study = find(self.studies, name)
        with serving(setup.input.source):
            report: Report = getattr(self._module("studies"), study.name)(setup)
        return report

    def _module(self, name: str) -> ModuleType:
        return import_module(f"eigenscope.labs.{self.name}.{name}")


def get_lab(name: str) -> Lab:
    name = str(name).strip().lower()
    if name not in NAMES:
        names = ", ".join(NAMES)
        message = tr("There is no lab {name!r}; there are: {names}.")
        raise InputError(message.format(name=name, names=names))
    lab: Lab = import_module(f"eigenscope.labs.{name}").LAB
    return lab


class _Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=_Named)


def find(candidates: tuple[N, ...], name: str) -> N:
    for candidate in candidates:
        if candidate.name == name:
            return candidate
    names = ", ".join(candidate.name for candidate in candidates)
    raise InputError(tr("There is no {name!r} here; there are: {names}.", name=name, names=names))
