"""`eigenscope run`: a lab, a project, a sweep or a study, with no display."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from eigenscope.errors import InputError
from eigenscope.runtime.threads import set_threads
from eigenscope.workflow import output
from eigenscope.workflow.lab import NAMES, find, get_lab
from eigenscope.workflow.output_folder import OutputFolder, identities
from eigenscope.workflow.result import Export, Report
from eigenscope.workflow.script import make_setup
from eigenscope.workflow.setup import ReadOptions, Setup
from eigenscope_app.cli import NO_MODEL
from eigenscope_app.cli.console import project_setup, warn, with_progress
from eigenscope_app.cli.run_options import given_params, given_reading, lab_parser, sweep_axes


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        "eigenscope run",
        usage="%(prog)s LAB|PROJECT [INPUT ...] [--PARAM VALUE ...] [--json] [--out DIR]",
        epilog="'eigenscope run LAB --help' lists a lab's parameters.",
    )
    parser.add_argument("what", metavar="LAB|PROJECT", help=", ".join(NAMES))
    what = parser.parse_args(arguments[:1]).what
    saved, view = None, dict[str, Any]()
    if what.lower().endswith(".eigenscope"):
        saved, view = project_setup(Path(what))
    lab = get_lab(saved.lab if saved else what)
    options = lab_parser(lab).parse_intermixed_args(arguments[1:])
    set_threads(options.threads)
    setup = _setup(lab.name, saved, options)
    reporting, folder = options.study or options.sweep, None
    if options.out:
        names = output.report_names(lab) if reporting else (*output.result_names(lab), "figure.png")
        folder = OutputFolder(options.out, names, identities(setup.input.paths))
        folder.check()
    with_progress(lambda: lab.load(setup.input))
    if reporting:
        return _run_report(setup, options, folder)
    return _run_once(setup, view, options, folder)


def _setup(lab: str, saved: Setup[Any] | None, options: argparse.Namespace) -> Setup[Any]:
    if saved and (options.inputs or options.sample):
        raise InputError("A project has its own input; 'eigenscope batch' applies it to others.")
    setup = saved or make_setup(lab, options.inputs, options.sample, None, ReadOptions())
    reading = replace(setup.input.reading, **given_reading(options))
    setup = replace(setup, input=replace(setup.input, reading=reading))
    if options.preset:
        setup = setup.with_params(**find(get_lab(lab).presets, options.preset).params)
    return setup.with_params(**given_params(options))


def _run_once(
    setup: Setup[Any],
    view: dict[str, Any],
    options: argparse.Namespace,
    folder: OutputFolder | None,
) -> int:
    result = with_progress(lambda: get_lab(setup.lab).run(setup))
    if folder:
        from eigenscope_app.headless import picture_exports

        exports = output.result_exports(setup, result) + picture_exports(setup, result, view)
        _write(folder, exports)
    content = output.result_json(setup, result)
    sys.stdout.write(output.json_text(content) if options.json else output.result_text(result))
    if result.no_model:
        warn(f"No reliable model. {result.no_model}")
    return NO_MODEL if result.no_model else 0


def _run_report(setup: Setup[Any], options: argparse.Namespace, folder: OutputFolder | None) -> int:
    lab = get_lab(setup.lab)
    if options.study and options.sweep:
        raise InputError("Give --study or --sweep, not both.")
    if options.study:
        report = with_progress(lambda: lab.study(options.study, setup))
    else:
        from eigenscope.workflow.sweep import sweep

        swept = with_progress(lambda: sweep(setup, sweep_axes(lab, options.sweep), options.seeds))
        report = Report(listings=(swept.listing(),))
    content = output.report_json(setup, report)
    if folder:
        _write(folder, output.report_exports(setup, report))
    sys.stdout.write(output.json_text(content) if options.json else output.report_text(report))
    return 0


def _write(folder: OutputFolder, exports: Sequence[Export]) -> None:
    for path in with_progress(lambda: folder.write(exports)):
        print(f"Wrote {path}", file=sys.stderr)
