"""The cells of a spreadsheet, through calamine."""

import re
import zipfile
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from eigenscope.errors import InputError
from eigenscope.files.reading import report, require_memory
from eigenscope.files.tables.columns import find_position
from eigenscope.files.tables.layout import Row
from eigenscope.files.tables.spelling import classify, find_decimal
from eigenscope.text import tr

_MOST_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'[<:]c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def read_sheet(
    path: Path, sheet: str | int | None, decimal: str | None
) -> tuple[list[Row], str, str, tuple[str, ...]]:
    """A sheet's rows as text, the decimal mark in them, its name, and the names of all sheets."""
    report(None)
    _check_size(path)
    with path.open("rb") as stream:
        workbook = CalamineWorkbook.from_filelike(stream)
    sheets = [s for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    names = tuple(s.name for s in sheets)
    if sheet is None:
        candidates = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
    elif (place := find_position(names, sheet)) is not None:
        candidates = [names[place]]
    else:
        message = tr("There is no sheet {name}. It has: {names}.")
        raise InputError(message.format(name=sheet, names=", ".join(names)))
    best: tuple[int, str, int, list[list[Any]]] = (0, "", 0, [])
    for name in candidates:
        report(None)
        cells = workbook.get_sheet_by_name(name, load_merged_cells=False)
        grid = cells.to_python()
        numeric = sum(sum(classify(str(c)) == "n" for c in row[:50]) > 1 for row in grid[:100])
        if numeric > best[0] or not best[3]:
            best = (numeric, name, (cells.start or (0, 0))[0] + 1, grid)
        if numeric > 2:  # more than a cover sheet would hold
            break
    _, name, first, grid = best
    typed = ((at, cell) for row in grid for at, cell in enumerate(row) if isinstance(cell, str))
    mark = decimal or find_decimal(typed, None) or "."
    rows = []
    for line, row in enumerate(grid, first):
        if not line % 4096:
            report(None)
        texts = [_text(cell, mark) for cell in row]
        if any(texts):
            rows.append((line, texts))
    return rows, mark, name, names


def _check_size(path: Path) -> None:
    """calamine allocates the rectangle around all values, and aborts the process if it cannot."""
    with zipfile.ZipFile(path) as archive:
        require_memory(4 * sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                report(None)
                cells = _FILLED_CELL.findall(archive.read(name)) or [(b"A", b"1")]
                rows = {int(row) for _, row in cells}
                columns = {_column_number(letters) for letters in {column for column, _ in cells}}
                area = (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1)
                if area > _MOST_CELLS:
                    message = tr("A sheet spans {area:,} cells, and the limit is {most:,}.")
                    raise InputError(message.format(area=area, most=_MOST_CELLS))
                require_memory(100 * area)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell).strip()
