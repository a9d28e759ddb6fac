"""The one immutable document. Every change replaces it, which is all that undo needs."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from eigenscope.workflow.lab import NAMES, get_lab
from eigenscope.workflow.params import Params, specs
from eigenscope.workflow.result import Metric
from eigenscope.workflow.setup import File, Input, Setup


@dataclass(frozen=True)
class Pin:
    """A result set aside for comparison."""

    setup: Setup[Any]
    metrics: tuple[Metric, ...]
    picture: bytes  # PNG


@dataclass(frozen=True)
class Document:
    """A lab that is in neither mapping has not been touched, and shows its first sample."""

    lab: str
    inputs: Mapping[str, Input] = field(default_factory=dict)  # by family
    params: Mapping[str, Params] = field(default_factory=dict)  # by lab
    pins: tuple[Pin, ...] = ()

    @cached_property
    def setup(self) -> Setup[Any]:
        return self.setup_of(self.lab)

    def setup_of(self, name: str) -> Setup[Any]:
        lab = get_lab(name)
        input = self.inputs.get(lab.family, lab.sample().input)
        params = self.params.get(name) or _start_params(name, input.sample)
        return Setup(name, input, params)

    @property
    def sources(self) -> set[Hashable]:
        """The inputs that are open, in any lab."""
        return {self.setup_of(name).input.source for name in NAMES}

    def start_params(self) -> Params:
        """What the current input opens with."""
        return _start_params(self.lab, self.setup.input.sample)

    def in_lab(self, name: str) -> "Document":
        """Turn to another lab. One of the same family goes on with the input on screen."""
        same_family = get_lab(name).family == get_lab(self.lab).family
        return replace(self.with_setup(self.setup) if same_family else self, lab=name)

    def with_setup(self, setup: Setup[Any]) -> "Document":
        """Turn to `setup.lab`, exactly as given. Its family's other labs follow a new input."""
        family = get_lab(setup.lab).family
        params = dict(self.params)
        if self.setup_of(setup.lab).input.source != setup.input.source:
            for name in params:
                if get_lab(name).family == family:
                    params[name] = self._carried_over(name, setup.input)
        return replace(
            self,
            lab=setup.lab,
            inputs={**self.inputs, family: setup.input},
            params={**params, setup.lab: setup.params},
        )

    def with_input(self, lab: str, input: Input) -> "Document":
        """Open new data in `lab`, dropping the settings that belonged to the old data."""
        return self.with_setup(Setup(lab, input, self._carried_over(lab, input)))

    def with_files(self, files: Mapping[Path, File], pins: bool = False) -> "Document":
        """The same settings and edits, on `files` in place of those at the old paths."""

        def moved(pin: Pin) -> Pin:
            return replace(pin, setup=replace(pin.setup, input=with_files(pin.setup.input, files)))

        inputs = {family: with_files(input, files) for family, input in self.inputs.items()}
        return replace(
            self, inputs=inputs, pins=tuple(map(moved, self.pins)) if pins else self.pins
        )

    def _carried_over(self, name: str, input: Input) -> Params:
        old = self.setup_of(name)
        tied = _set_by_sample(name, old.input.sample)
        declared = specs(type(old.params)).values()
        reset = {spec.name: spec.default for spec in declared if spec.auto or spec.name in tied}
        params: Params = old.params.changed({**reset, **_set_by_sample(name, input.sample)})
        return params


def with_files(input: Input, files: Mapping[Path, File]) -> Input:
    return replace(input, files=tuple(files.get(file.path, file) for file in input.files))


@cache
def _start_params(lab: str, sample: str | None) -> Params:
    return get_lab(lab).params().changed(_set_by_sample(lab, sample))


def _set_by_sample(lab: str, sample: str | None) -> Mapping[str, Any]:
    return next((s.params for s in get_lab(lab).samples if s.name == sample), {})
