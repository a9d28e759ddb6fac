"""Running a lab from Python, and writing the script that does so."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from eigenscope.errors import InputError
from eigenscope.text import tr
from eigenscope.workflow import cache
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.params import specs
from eigenscope.workflow.result import Result
from eigenscope.workflow.setup import Edit, File, Input, ReadOptions, Setup

if TYPE_CHECKING:
    from eigenscope.workflow.sweep import Sweep


def run_lab(
    lab: str,
    *inputs: Any,
    sample: str | None = None,
    text: str | None = None,
    reading: Mapping[str, Any] | None = None,
    edits: Sequence[tuple[Any, ...]] = (),
    **params: Any,
) -> Result:
    """Compute what the window shows, for files, pasted `text` or a `sample`.

    In place of files, the labs for tables and scans take one array, DataFrame, `Table` or cloud.
    Like the window, it gives the best candidate even where that is unreliable: check `.no_model`.

    >>> run_lab("lines", outliers=20, seed=1).no_model is None
    True
    """
    return get_lab(lab).run(_loaded(lab, inputs, sample, text, reading, edits, params))


def sweep(
    lab: str,
    *inputs: Any,
    vary: Mapping[str, Iterable[Any]],
    seeds: int = 1,
    sample: str | None = None,
    text: str | None = None,
    reading: Mapping[str, Any] | None = None,
    edits: Sequence[tuple[Any, ...]] = (),
    **params: Any,
) -> "Sweep":
    """`run_lab` for every value of the one or two parameters in `vary`, and for so many `seeds`.

    >>> sweep("pca", sample="wine", vary={"components": [1, 2]}).values["variance_kept"].round(1)
    array([[36.2, 55.4]])
    """
    from eigenscope.workflow.sweep import sweep  # loads NumPy

    return sweep(_loaded(lab, inputs, sample, text, reading, edits, params), vary, seeds)


def _loaded(
    lab: str,
    inputs: Sequence[Any],
    sample: str | None,
    text: str | None,
    reading: Mapping[str, Any] | None,
    edits: Sequence[tuple[Any, ...]],
    params: Mapping[str, Any],
) -> Setup[Any]:
    """The setup, with its input read and found usable."""
    paths = [each for each in inputs if isinstance(each, str | os.PathLike)]
    held = [each for each in inputs if not isinstance(each, str | os.PathLike)]
    if text is not None and not isinstance(text, str):
        raise InputError(tr("text must be a string. Give other data after the lab's name."))
    if (held or text is not None) and get_lab(lab).reads not in ("table", "cloud"):
        raise InputError(tr("The {lab} lab reads image files. Give their paths.", lab=lab))
    if len(held) + (text is not None) + bool(paths) > 1:
        raise InputError(tr("Give one input: files, text, or one array or table."))
    setup = make_setup(lab, paths, sample, "" if held else text, _read_options(reading or {}))
    changes = tuple(Edit(*edit) for edit in edits)
    input = replace(setup.input, edits=changes)
    if held:
        from eigenscope.workflow.inputs.memory import snapshot  # loads NumPy

        input = replace(input, text=None, data=snapshot(held[0]))
    setup = replace(setup.with_params(**params), input=input)
    cache.keep_only({input.source})
    get_lab(lab).load(input)
    return setup


def _read_options(reading: Mapping[str, Any]) -> ReadOptions:
    known = [each.name for each in fields(ReadOptions)]
    for name in reading.keys() - known:
        message = tr("There is no {name!r} here; there are: {names}.")
        raise InputError(message.format(name=name, names=", ".join(known)))
    options = dict(reading)
    if isinstance(columns := options.get("columns"), str):
        options["columns"] = [name.strip() for name in columns.split(",")]
    return ReadOptions(**options)


def make_setup(
    lab: str,
    paths: Sequence[str | os.PathLike[str]],
    sample: str | None,
    text: str | None,
    reading: ReadOptions,
) -> Setup[Any]:
    """The defaults for users' data; with none, or with `sample` named, that sample's values."""
    if sample is None and (paths or text is not None):
        setup = Setup(get_lab(lab).name, Input(), get_lab(lab).params())
    else:
        setup = get_lab(lab).start(sample)
    files = tuple(File.at(path) for path in paths)
    return replace(setup, input=replace(setup.input, files=files, text=text, reading=reading))


def python_script(setup: Setup[Any], unused: frozenset[str] = frozenset()) -> str:
    """A script that prints the metrics of `setup`. Users' text enters it only through `repr`."""
    input = setup.input
    named = {"sample": input.sample, "text": input.text, "reading": input.reading.given()}
    arguments = [repr(setup.lab), *(repr(str(file.path)) for file in input.files)]
    arguments += [f"{name}={value!r}" for name, value in named.items() if value]
    start = make_setup(setup.lab, (), input.sample, "", ReadOptions()).params
    for name, spec in specs(type(setup.params)).items():
        value = getattr(setup.params, name)
        if value != getattr(start, name) or (spec.applies(setup.params) and name not in unused):
            arguments.append(f"{name}={value!r}")
    if input.edits:
        edits = "".join(f"        {_spelt(edit)!r},\n" for edit in input.edits)
        arguments.append(f"edits=[\n{edits}    ]")
    return (
        "import eigenscope as es\n\n"
        "result = es.run_lab(\n" + "".join(f"    {each},\n" for each in arguments) + ")\n"
        "for name, value in result.values.items():\n"
        '    print(name, "=", value)\n'
        "if result.no_model:\n"
        "    print(result.no_model)\n"
    )


def _spelt(edit: Edit) -> tuple[Any, ...]:
    return edit.kind, edit.values, *([dict(edit.params)] if edit.params else [])
