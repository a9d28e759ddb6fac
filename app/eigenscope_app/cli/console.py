"""What the commands share: progress and warnings on stderr, and a project's setup."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from eigenscope.runtime.tasks import Task
from eigenscope.workflow.setup import Setup

T = TypeVar("T")

_WIDTH = 70


def warn(message: str) -> None:
    print(f"eigenscope: {message}", file=sys.stderr)


def with_progress(work: Callable[[], T]) -> T:
    """Run `work` with a line of progress, if someone is at the terminal to see it."""
    if not sys.stderr.isatty():
        return work()

    def show(label: str, fraction: float | None) -> None:
        line = label if fraction is None else f"{label} {fraction:.0%}"
        print(line[:_WIDTH].ljust(_WIDTH), end="\r", file=sys.stderr, flush=True)

    try:
        return Task(on_progress=show).run(work)
    finally:
        show("", None)


def project_setup(path: Path) -> tuple[Setup[Any], dict[str, Any]]:
    """The lab that was on screen when the project was saved, and the state of its view."""
    from eigenscope.workflow.project import read_project

    project = read_project(path)
    setup = project.document.setup
    for changed in set(project.changed) & set(setup.input.paths):
        warn(f"{changed} has changed since the project was saved.")
    return setup, dict(project.views.get(setup.lab, {}))
