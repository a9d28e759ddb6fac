"""Running a lab from Python, and writing the script that does so."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from eigenscope.workflow import cache
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.params import specs
from eigenscope.workflow.result import Result
from eigenscope.workflow.setup import Edit, File, Input, ReadOptions, Setup


def run_lab(
    lab: str,
    *paths: str | os.PathLike[str],
    sample: str | None = None,
    text: str | None = None,
    reading: Mapping[str, Any] | None = None,
    edits: Sequence[tuple[str, Sequence[float]]] = (),
    **params: Any,
) -> Result:
    """Compute what the window shows, for files, pasted `text` or a `sample`.

    Like the window, it gives the best candidate even where that is unreliable: check `.no_model`.

    >>> run_lab("lines", outliers=20, seed=1).no_model is None
    True
    """
    setup = make_setup(lab, paths, sample, text, ReadOptions(**(reading or {}))).with_params(
        **params
    )
    edited = replace(setup.input, edits=tuple(Edit(kind, tuple(values)) for kind, values in edits))
    cache.keep_only({edited.source})
    get_lab(lab).load(edited)
    return get_lab(lab).run(replace(setup, input=edited))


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
        edits = "".join(f"        {(edit.kind, edit.values)!r},\n" for edit in input.edits)
        arguments.append(f"edits=[\n{edits}    ]")
    return (
        "import eigenscope as es\n\n"
        "result = es.run_lab(\n" + "".join(f"    {each},\n" for each in arguments) + ")\n"
        "for name, value in result.values.items():\n"
        '    print(name, "=", value)\n'
        "if result.no_model:\n"
        "    print(result.no_model)\n"
    )
