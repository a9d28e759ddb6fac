"""Parameters, declared once as the fields of a frozen dataclass.

Controls, command-line flags, validation, project files, sweeps and scripts all read these fields.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any, Literal, Self, TypedDict, Unpack

from eigenscope.errors import InputError
from eigenscope.text import tr

_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Spec:
    """Everything that is known about one parameter before there are any data."""

    kind: Literal["number", "integer", "choice", "flag", "option", "places"]
    default: Any
    label: str
    help: str
    name: str = ""
    low: float = -math.inf
    high: float = math.inf
    span: tuple[float, float] | None = None
    log: bool = False
    unit: str = ""
    auto: str = ""  # what None is called; empty where None is not allowed
    share: bool = False  # a count that may instead be a share, above 0 and below 1
    choices: Mapping[Any, str] = field(default_factory=dict)
    more: bool = False
    when: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)

    def check(self, value: Any) -> Any:
        """`value`, which may be typed text, as this parameter's own type."""
        word = str(value).strip().casefold()
        if self.auto and (value is None or (self.kind != "option" and word in ("auto", "none"))):
            return None
        if self.kind == "option":
            return str(value)
        if self.kind == "places":
            return self._check_places(value)
        if self.kind == "flag":
            return self._look_up(value, word, _TRUTH)
        if self.kind == "choice":
            return self._look_up(value, word, {str(key).casefold(): key for key in self.choices})
        return self._check_number(value)

    def applies(self, params: "Params") -> bool:
        return all(getattr(params, name) in values for name, values in self.when.items())

    def _look_up(self, value: Any, word: str, allowed: Mapping[str, Any]) -> Any:
        word = word.removesuffix(".0")
        if word not in allowed:
            message = tr("{name} must be one of {choices}, not {value!r}.")
            raise InputError(
                message.format(name=self.name, choices=", ".join(allowed), value=value)
            )
        return allowed[word]

    def _check_places(self, value: Any) -> str | None:
        """Held as text, "x y z; x y z", which projects, scripts and flags all carry unchanged."""
        text = str(value.tolist() if hasattr(value, "tolist") else value)
        try:
            numbers = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
        except ValueError:
            numbers = [math.nan]
        if len(numbers) % 3 or not all(map(math.isfinite, numbers)):
            message = tr("{name} must be places, each as x y z, not {value!r}.")
            raise InputError(message.format(name=self.name, value=value))
        triples = (numbers[at : at + 3] for at in range(0, len(numbers), 3))
        return "; ".join(" ".join(map(repr, triple)) for triple in triples) or None

    def _check_number(self, value: Any) -> float:
        try:
            usable = isinstance(value, Real | str) and not isinstance(value, bool)
            number = float(value) if usable else math.nan
        except (ValueError, OverflowError):
            number = math.nan
        if self.share and 0 < number < 1:
            return number
        if self.share and not number.is_integer():
            message = tr("{name} must be a whole number or a share below 1, not {value!r}.")
        elif self.kind == "integer" and not number.is_integer():
            message = tr("{name} must be a whole number, not {value!r}.")
        elif not math.isfinite(number):
            message = tr("{name} must be a number, not {value!r}.")
        elif number < self.low:
            message = tr("{name} must be at least {low:.12g}, not {value}.")
        elif number > self.high:
            message = tr("{name} must be at most {high:.12g}, not {value}.")
        elif self.log and number <= 0:
            message = tr("{name} must be a number above 0, not {value!r}.")
        else:
            return int(number) if self.kind == "integer" else number
        raise InputError(message.format(name=self.name, value=value, low=self.low, high=self.high))


@dataclass(frozen=True)
class Params:
    """Base of a lab's parameters. No instance ever holds a value outside its declaration."""

    def __post_init__(self) -> None:
        for name, spec in specs(type(self)).items():
            object.__setattr__(self, name, spec.check(getattr(self, name)))

    def changed(self, values: Mapping[str, Any]) -> Self:
        known = specs(type(self))
        for name in values.keys() - known.keys():
            message = tr("There is no parameter {name!r}; there are {names}.")
            raise InputError(message.format(name=name, names=", ".join(known)))
        return replace(self, **values)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in specs(type(self))}


_specs: dict[type[Params], dict[str, Spec]] = {}


def specs(params: type[Params]) -> dict[str, Spec]:
    """A parameter class's declarations by name, in order."""
    if params not in _specs:
        _specs[params] = {f.name: replace(f.metadata["spec"], name=f.name) for f in fields(params)}
    return _specs[params]


class Placement(TypedDict, total=False):
    more: bool  # folded under "More"
    when: Mapping[str, tuple[Any, ...]]  # shown only while these parameters have these values


class Range(Placement, total=False):
    span: tuple[float, float]  # of the slider, where that is narrower than low to high
    log: bool  # also rules out 0
    unit: str
    share: bool  # an integer may instead lie between 0 and 1
    auto: str  # allows None under this name; a default of None implies "auto"


def number(
    default: float | None, label: str, help: str, low: float, high: float, **how: Unpack[Range]
) -> Any:
    return _declare(Spec("number", default, label, help, low=low, high=high, **how))


def integer(
    default: int | None, label: str, help: str, low: int, high: int, **how: Unpack[Range]
) -> Any:
    return _declare(Spec("integer", default, label, help, low=low, high=high, **how))


def choice(
    default: Any, label: str, help: str, choices: Mapping[Any, str], **how: Unpack[Placement]
) -> Any:
    """One of `choices`, which maps each value to its label."""
    return _declare(Spec("choice", default, label, help, choices=choices, **how))


def flag(default: bool, label: str, help: str, **how: Unpack[Placement]) -> Any:
    return _declare(Spec("flag", default, label, help, **how))


def option(label: str, help: str, auto: str = "", **how: Unpack[Placement]) -> Any:
    """A name that only the data can offer, such as a column's; None picks one automatically."""
    return _declare(Spec("option", None, label, help, auto=auto, **how))


def places(label: str, help: str, **how: Unpack[Placement]) -> Any:
    """Points that the user has clicked. `places_in` reads the value."""
    return _declare(Spec("places", None, label, help, auto=tr("none"), **how))


def places_in(value: str | None) -> list[tuple[float, ...]]:
    return [tuple(map(float, place.split())) for place in value.split(";")] if value else []


def random_seed(**how: Unpack[Placement]) -> Any:
    help = tr("Starts the random numbers; the same seed gives the same result.")
    return integer(0, tr("Seed"), help, 0, 2**32 - 1, span=(0, 100), **how)


def _declare(spec: Spec) -> Any:
    if spec.default is None and not spec.auto:
        spec = replace(spec, auto=tr("auto"))
    return field(default=spec.default, metadata={"spec": spec})
