"""The edits that decide which cloud a scan lab works on, before any trimming.

omit               the files, counted from 0, that are left out of a merged cloud
use LAB.CLOUD      a step: go on with that cloud of the lab's result, at the edit's `params`
"""

from dataclasses import replace
from typing import Any

from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.setup import Edit, Input, Setup


def step_places(input: Input) -> list[int]:
    return [place for place, edit in enumerate(input.edits) if edit.kind.startswith("use ")]


def step_at(input: Input, place: int) -> tuple[Setup[Any], str]:
    """What a step runs, and which of the result's clouds it takes."""
    edit = input.edits[place]
    name, _, key = edit.kind.removeprefix("use ").partition(".")
    before = replace(input, edits=input.edits[:place], later=())
    return Setup(name, before, get_lab(name).params().changed(dict(edit.params))), key


def trims(input: Input) -> tuple[Edit, ...]:
    """The edits that narrow the cloud of the last step, or else of the files."""
    after = input.edits[max(step_places(input), default=-1) + 1 :]
    return tuple(edit for edit in after if edit.kind != "omit")


def untrimmed(input: Input) -> tuple[Edit, ...]:
    start = max(step_places(input), default=-1) + 1
    return *input.edits[:start], *(edit for edit in input.edits[start:] if edit.kind == "omit")


def with_step(setup: Setup[Any], key: str) -> Input:
    """Go on with a result's cloud, and with whatever followed the step that was being revised."""
    input, step = (
        setup.input,
        Edit(f"use {setup.lab}.{key}", (), tuple(setup.params.values().items())),
    )
    return replace(input, edits=(*input.edits, step, *input.later), later=())


def revising(input: Input, place: int) -> Setup[Any]:
    """Back in a step's lab, with what followed it set aside."""
    setup, _ = step_at(input, place)
    return replace(
        setup, input=replace(setup.input, later=(*input.edits[place + 1 :], *input.later))
    )


def omitted(input: Input) -> set[int]:
    return {int(value) for edit in input.edits if edit.kind == "omit" for value in edit.values}


def omitting(input: Input, files: set[int]) -> Input:
    others = tuple(edit for edit in input.edits if edit.kind != "omit")
    return replace(input, edits=(Edit("omit", tuple(sorted(files))), *others) if files else others)


def portable(edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
    """Those that suit any file: steps, and filters by field. A place belongs to its own scan."""
    kept, skip = [], 0
    for edit in edits:
        if skip:
            skip -= 1
        elif edit.kind == "remove":
            skip = int(sum(edit.values))
        elif edit.kind.startswith(("use ", "hide ", "range ")):
            kept.append(edit)
    return tuple(kept)
