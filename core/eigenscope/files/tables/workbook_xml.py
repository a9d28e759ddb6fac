"""What calamine does not tell of a workbook: its sheets' sizes, and formulas with no value."""

import re
import zipfile
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from eigenscope.errors import InputError
from eigenscope.files.reading import report, require_memory
from eigenscope.text import tr

Cells = list[tuple[int, int]]  # rows and columns, from 0

_MOST_CELLS = 20_000_000
_CELL = rb'[<:]c\s[^>]*?\br="([A-Z]+)(\d+)"'
_FILLED_CELL = re.compile(_CELL + rb"[^>]*(?<!/)>")
_FORMULA = re.compile(
    _CELL + rb"([^>]*)>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</[^>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_TABLE, _OFFICE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{n}:1.0}}" for n in ("table", "office")
)


def inspect_workbook(path: Path) -> dict[str, Cells]:
    """Each sheet's formulas that were never calculated. Refuses a sheet that is too large."""
    if not zipfile.is_zipfile(path):  # XLS has under 17 million cells, and a value for each formula
        return {}
    with zipfile.ZipFile(path) as archive:
        require_memory(4 * sum(member.file_size for member in archive.infolist()))
        return _ods(archive) if "content.xml" in archive.namelist() else _xlsx(archive)


def _require_room(rows: set[int], columns: set[int]) -> None:
    """calamine allocates the rectangle around all values, and aborts the process if it cannot."""
    area = (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1) if rows else 0
    if area > _MOST_CELLS:
        message = tr("A sheet spans {area:,} cells, and the limit is {most:,}.")
        raise InputError(message.format(area=area, most=_MOST_CELLS))
    require_memory(100 * area)


def _xlsx(archive: zipfile.ZipFile) -> dict[str, Cells]:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
    names = {
        parts.get(value): sheet.get("name", "")
        for sheet in book.iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }
    # Writers that cannot calculate ask the next program to, and some store 0 meanwhile.
    deferred = any(e.get("fullCalcOnLoad") in ("1", "true") for e in book.iterfind("{*}calcPr"))
    found = {}
    for member in archive.namelist():
        if "worksheets/" in member and member.endswith(".xml"):
            report(None)
            text = archive.read(member)
            cells = _FILLED_CELL.findall(text)
            columns = set(map(_column, {letters for letters, _ in cells}))
            _require_room({int(row) for _, row in cells}, columns)
            formulas = _FORMULA.findall(text) if re.search(rb"[<:]f[\s>]", text) else []
            blank = deferred and all(value in (b"", b"0") for *_, value in formulas)
            found[names.get(PurePosixPath(member).name, "")] = [
                (int(row) - 1, _column(letters))
                for letters, row, attributes, value in formulas
                if (blank or not value) and b't="str"' not in attributes  # text may be empty
            ]
    return found


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _ods(archive: zipfile.ZipFile) -> dict[str, Cells]:
    found: dict[str, Cells] = {}
    rows: set[int] = set()
    columns: set[int] = set()
    formulas: Cells = []
    row = 0
    with archive.open("content.xml") as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag == f"{_TABLE}table":
                _require_room(rows, columns)
                found[element.get(f"{_TABLE}name", "")] = formulas
                rows, columns, formulas, row = set(), set(), [], 0
            elif element.tag == f"{_TABLE}table-row":
                report(None)
                column, below = 0, row + int(element.get(f"{_TABLE}number-rows-repeated", 1))
                for cell in element:
                    beside = column + int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                    stored = len(cell) or any(
                        "value" in key and "-type" not in key for key in cell.attrib
                    )
                    if stored or cell.get(f"{_TABLE}formula"):
                        rows |= {row, below - 1}
                        columns |= {column, beside - 1}
                        if not stored and cell.get(f"{_OFFICE}value-type") != "string":
                            formulas.append((row, column))
                    column = beside
                row = below
                element.clear()
    return found
