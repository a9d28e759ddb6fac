"""Results and reports as JSON, as text and as a folder of files."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import eigenscope as es
from eigenscope.files.atomic import atomic_write
from eigenscope.text import tr
from eigenscope.workflow.lab import Lab
from eigenscope.workflow.result import (
    Chart,
    Column,
    Export,
    Listing,
    Note,
    Report,
    Result,
    format_value,
    plain,
)
from eigenscope.workflow.setup import Setup

_ROWS_PRINTED = 40


def result_json(setup: Setup[Any], result: Result) -> dict[str, Any]:
    return {
        **_setup_json(setup),
        "chosen": {k: v for k, v in result.chosen.items() if getattr(setup.params, k, 0) is None},
        "no_model": result.no_model,
        "figures": {metric.key: metric.value for metric in result.metrics},
        "units": {metric.key: metric.unit for metric in result.metrics if metric.unit},
        **_tables_json(result.listings, _all_notes(result)),
    }


def report_json(setup: Setup[Any], report: Report) -> dict[str, Any]:
    return _setup_json(setup) | _tables_json(report_listings(report), report.notes)


def json_text(content: dict[str, Any]) -> str:
    return json.dumps(plain(content), indent=2, allow_nan=False) + "\n"


def result_text(result: Result) -> str:
    metrics = _aligned([(metric.label, metric.text) for metric in result.metrics])
    return _paragraphs([metrics], result.listings, _all_notes(result))


def report_text(report: Report) -> str:
    return _paragraphs([], report_listings(report), report.notes)


def report_listings(report: Report) -> tuple[Listing, ...]:
    """Its tables, and the numbers behind its charts."""
    charts = (_chart_listing(chart, number) for number, chart in enumerate(report.charts, 1))
    return (*report.listings, *charts)


def listing_export(listing: Listing) -> Export:
    write = partial(_write_listing, listing)
    return Export(listing.key, listing.title, (".csv",), write)


def result_exports(setup: Setup[Any], result: Result) -> tuple[Export, ...]:
    own = result.exports()
    taken = {export.key for export in own}
    tables = (listing_export(listing) for listing in result.listings if listing.key not in taken)
    return (*own, *tables, json_export("result", result_json(setup, result)))


def json_export(key: str, content: dict[str, Any]) -> Export:
    def write(path: Path) -> None:
        with atomic_write(path) as temporary:
            temporary.write_text(json_text(content), encoding="utf-8")

    return Export(key, tr("All figures"), (".json",), write)


def result_names(lab: Lab) -> tuple[str, ...]:
    """Of every file that `result_exports` might give."""
    return (*lab.writes, "result.json")


def report_exports(setup: Setup[Any], report: Report) -> tuple[Export, ...]:
    tables = map(listing_export, report_listings(report))
    return (*tables, json_export("report", report_json(setup, report)))


def report_names(lab: Lab) -> tuple[str, ...]:
    """Of every file that `report_exports` might give, for a sweep or a study."""
    return (*lab.writes, "sweep.csv", "chart[0-9]*.csv", "report.json")


def _write_listing(listing: Listing, path: Path) -> None:
    es.write_table(path, listing.by_column())


def _all_notes(result: Result) -> tuple[Note, ...]:
    return (*result.notes, *map(Note, result.description.notes))


def _setup_json(setup: Setup[Any]) -> dict[str, Any]:
    return {
        "lab": setup.lab,
        "sample": setup.input.sample,
        "files": [str(file.path) for file in setup.input.files],
        "params": setup.params.values(),
    }


def _tables_json(listings: Sequence[Listing], notes: Sequence[Note]) -> dict[str, Any]:
    tables = {
        each.key: [dict(zip((c.key for c in each.columns), r, strict=True)) for r in each.rows]
        for each in listings
    }
    return {"tables": tables, "notes": [note.text for note in notes]}


def _chart_listing(chart: Chart, number: int) -> Listing:
    columns = (
        Column("series", tr("Series")),
        Column("x", chart.x_label),
        Column("y", chart.y_label),
        Column("spread", "±"),
    )
    rows = [
        (series.label, x, y, None if series.spread is None else series.spread[index])
        for series in chart.series
        for index, (x, y) in enumerate(zip(series.x, series.y, strict=True))
    ]
    return Listing(f"chart{number}", chart.title, columns, rows)


def _paragraphs(first: list[str], listings: Sequence[Listing], notes: Sequence[Note]) -> str:
    paragraphs = [*first, *map(_listing_text, listings), "\n".join(note.text for note in notes)]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _listing_text(listing: Listing) -> str:
    if not len(listing.rows):
        return ""
    rows = [[column.title for column in listing.columns]]
    for row in listing.rows[:_ROWS_PRINTED]:
        rows.append([format_value(v, c.format) for v, c in zip(row, listing.columns, strict=True)])
    rest = len(listing.rows) - _ROWS_PRINTED
    more = "\n" + tr("{count:,} more rows are in --json and --out.", count=rest) if rest > 0 else ""
    return f"{listing.title}\n{_aligned(rows)}{more}"


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
