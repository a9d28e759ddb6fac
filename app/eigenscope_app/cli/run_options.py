"""The options of `eigenscope run`, most of them made from a lab's declaration."""

import argparse
import math
from dataclasses import fields
from pathlib import Path
from typing import Any

from eigenscope.errors import InputError
from eigenscope.workflow.lab import Lab
from eigenscope.workflow.params import Spec, specs
from eigenscope.workflow.setup import UNITS, ReadOptions


def lab_parser(lab: Lab) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"eigenscope run {lab.name}",
        usage="%(prog)s [INPUT ...] [--PARAM VALUE ...] [--json] [--out DIR]",
        description=_literal(lab.summary),
        epilog="The defaults shown are those for your own files; a sample sets some of its own.",
        allow_abbrev=False,
    )
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="by default, the lab's sample")
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the data and the figure")
    parser.add_argument("--threads", type=int, metavar="N", help="by default, every core")
    for name, named in ("sample", lab.samples), ("preset", lab.presets), ("study", lab.studies):
        parser.set_defaults(**{name: None})
        if named:
            listed = ", ".join(each.name for each in named)
            parser.add_argument(f"--{name}", metavar="NAME", help=listed)
    parser.add_argument(
        "--sweep",
        action="append",
        default=[],
        metavar="PARAM=VALUES",
        help="LOW:HIGH:COUNT or A,B,C; give it twice for a grid",
    )
    parser.add_argument("--seeds", type=int, default=1, metavar="N", help="to repeat a sweep over")
    _add_params(parser.add_argument_group("parameters"), lab)
    _add_reading(parser.add_argument_group("reading the input"), lab)
    return parser


def given_params(options: argparse.Namespace) -> dict[str, Any]:
    given = vars(options).items()
    return {name.removeprefix("param."): v for name, v in given if name.startswith("param.")}


def given_reading(options: argparse.Namespace) -> dict[str, Any]:
    given = {each.name: getattr(options, each.name, None) for each in fields(ReadOptions)}
    return {name: value for name, value in given.items() if value is not None}


def sweep_axes(lab: Lab, texts: list[str]) -> dict[str, tuple[Any, ...]]:
    from eigenscope.workflow.sweep import spaced

    axes = {}
    for text in texts:
        name, _, values = text.partition("=")
        spec = specs(lab.params).get(name.replace("-", "_"))
        if spec is None or not values:
            names = ", ".join(specs(lab.params))
            raise InputError(f"--sweep takes PARAM=VALUES, where PARAM is one of {names}.")
        if spec.kind in ("number", "integer") and ":" in values:
            try:
                low, high, count = values.split(":")
                axes[spec.name] = spaced(spec, float(low), float(high), int(count))
            except ValueError as error:
                raise InputError(f"A range is LOW:HIGH:COUNT, not {values!r}.") from error
        else:
            axes[spec.name] = tuple(values.split(","))
    return axes


def allowed_values(spec: Spec) -> str:
    if spec.kind in ("choice", "flag"):
        return ", ".join(map(str, spec.choices or ("true", "false")))
    if spec.kind == "option":
        return "a name"
    if spec.kind == "places":
        return '"x y z", or several with ; between'
    low = "above 0" if spec.log and spec.low <= 0 else f"from {spec.low:.10g}"
    bounds = low + (f" to {spec.high:.10g}" if spec.high < math.inf else "")
    bounds += ", or a share below 1" if spec.share else ""
    return f"{bounds} {spec.unit}".strip() + (", or auto" if spec.auto else "")


def _add_params(group: argparse._ArgumentGroup, lab: Lab) -> None:
    for name, spec in specs(lab.params).items():
        default = spec.auto if spec.default is None else str(spec.default).lower()
        bare: dict[str, Any] = {"nargs": "?", "const": True} if spec.kind == "flag" else {}
        group.add_argument(
            *dict.fromkeys([f"--{name.replace('_', '-')}", f"--{name}"]),
            dest=f"param.{name}",
            default=argparse.SUPPRESS,
            metavar="VALUE",
            help=_literal(f"{spec.help} ({allowed_values(spec)}; default: {default})"),
            **bare,
        )


def _add_reading(group: argparse._ArgumentGroup, lab: Lab) -> None:
    if lab.reads in ("table", "cloud"):
        group.add_argument(
            "--columns",
            type=lambda text: tuple(name.strip() for name in text.split(",")),
            metavar="A,B",
            help="names, or positions from 0 among the numeric columns",
        )
        group.add_argument("--separator", metavar="CHAR", help="a character, tab or space")
        group.add_argument("--decimal", metavar="CHAR", help="the decimal mark")
        group.add_argument("--encoding", metavar="NAME", help="such as gbk or cp1252")
        group.add_argument("--sheet", metavar="NAME", help="of a workbook")
        group.add_argument(
            "--header",
            action=argparse.BooleanOptionalAction,
            help="whether the first row names the columns",
        )
        group.add_argument("--skip-rows", type=int, metavar="N", help="lines to ignore at the top")
    if lab.reads == "cloud":
        group.add_argument("--mesh-points", type=int, metavar="N", help="sample a mesh's faces")
        group.add_argument("--unit", metavar="UNIT", help=f"of the coordinates: {', '.join(UNITS)}")


def _literal(text: str) -> str:
    return text.replace("%", "%%")
