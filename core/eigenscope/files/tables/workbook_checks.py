"""What calamine does not tell of a workbook: its sheets' sizes, and formulas with no value."""

import re
import struct
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO
from xml.etree import ElementTree

import olefile

from eigenscope.errors import InputError
from eigenscope.files.reading import report, require_memory
from eigenscope.text import tr

Cells = list[tuple[int, int]]  # rows and columns, from 0

_MOST_CELLS = 20_000_000
# Kinds of record in XLS. Those that hold a value begin with its row and column.
_PASSWORD, _SHEET, _END, _DIMENSIONS, _XLS_FORMULA = 0x2F, 0x85, 0x0A, 0x200, 0x06
_XLS_COLUMNS = 256
_VALUES = (_XLS_FORMULA, 0xBD, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E)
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
    with path.open("rb") as stream:
        if olefile.isOleFile(stream):
            return _xls(stream)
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


def _xls(stream: IO[bytes]) -> dict[str, Cells]:
    with olefile.OleFileIO(stream) as container:
        if container.exists("EncryptedPackage"):
            raise _protected()
        data = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
    if any(kind == _PASSWORD for kind, _ in _records(data, 0)):
        raise _protected()
    found = {}
    for sheet in (body for kind, body in _records(data, 0) if kind == _SHEET):
        report(None)
        rows, columns, formulas = set(), set(), {}
        for kind, body in _records(data, int.from_bytes(sheet[:4], "little")):
            if kind in _VALUES:
                row, column = struct.unpack_from("<HH", body)
                rows.add(row)
                columns.add(column)
                if kind == _XLS_FORMULA:
                    formulas[row, column] = body[6] == 3 and body[12:14] == b"\xff\xff"
            elif kind == _DIMENSIONS:  # by which calamine reserves memory
                top, bottom, left, right = struct.unpack_from(
                    "<IIHH" if len(body) > 10 else "<4H", body
                )
                _require_room({top, bottom}, {left, right})
        _require_room(rows, columns)
        if max(columns, default=0) >= _XLS_COLUMNS:
            raise ValueError("column number")
        name = sheet[8:].decode("utf-16-le" if sheet[7] == 1 else "latin-1", "replace")
        # Writers that cannot calculate store empty text for every formula.
        found[name] = list(formulas) if all(formulas.values()) else []
    return found


def _protected() -> InputError:
    return InputError(tr("It is protected by a password."))


def _records(data: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """Those of the workbook itself, or of one sheet."""
    while (head := struct.unpack_from("<HH", data, start))[0] != _END:
        start += 4 + head[1]
        yield head[0], data[start - head[1] : start]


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
