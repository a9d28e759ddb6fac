"""Lessons: TOML files of steps that set up a lab and say what to look for."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eigenscope.errors import InputError
from eigenscope.text import tr
from eigenscope.workflow.lab import Lab, find, get_lab
from eigenscope.workflow.setup import Setup
from eigenscope_resources import LESSONS


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    formula: str
    attempt: str
    notice: str
    setup: Setup[Any]
    view: Mapping[str, Any]
    study: str | None


@dataclass(frozen=True)
class Lesson:
    path: Path
    lab: str
    title: str
    steps: tuple[Step, ...]


def shipped_lesson(lab: str) -> Path:
    return LESSONS / f"{lab}.toml"


def read_lesson(path: Path, language: str = "en") -> Lesson:
    """Texts that the file lacks in `language` stay as it has them."""
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        content |= content.get(language, {})
        lab = get_lab(content["lab"])
        steps = tuple(_step(lab, step | step.get(language, {})) for step in content["step"])
        if not steps:
            raise KeyError("step")
        return Lesson(path, lab.name, str(content["title"]), steps)
    except KeyError as error:
        message = tr("The lesson {path} lacks the key {key}.", path=path.name, key=error)
        raise InputError(message) from error
    except (OSError, ValueError, TypeError, AttributeError, InputError) as error:
        message = tr("Cannot read the lesson {path}: {reason}", path=path.name, reason=error)
        raise InputError(message) from error


def _step(lab: Lab, step: Mapping[str, Any]) -> Step:
    text, formula, attempt, notice = (
        str(step.get(key, "")).strip() for key in ("text", "formula", "try", "notice")
    )
    setup = lab.start(step.get("sample")).with_params(**step.get("params", {}))
    study = find(lab.studies, step["study"]).name if "study" in step else None
    view = dict(step.get("view", {}))
    return Step(str(step["title"]), text, formula, attempt, notice, setup, view, study)
