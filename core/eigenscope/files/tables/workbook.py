"""The cells of a spreadsheet, through calamine."""

from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from eigenscope.errors import InputError
from eigenscope.files.reading import report
from eigenscope.files.tables.columns import find_position
from eigenscope.files.tables.layout import Row
from eigenscope.files.tables.spelling import UNCALCULATED, classify, find_decimal
from eigenscope.files.tables.workbook_checks import inspect_workbook
from eigenscope.text import tr


def read_sheet(
    path: Path, sheet: str | int | None, decimal: str | None
) -> tuple[list[Row], str, str, tuple[str, ...]]:
    """A sheet's rows as text, the decimal mark in them, its name, and the names of all sheets."""
    report(None)
    uncalculated = inspect_workbook(path)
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
        first, grid = _with_formulas(cells, uncalculated.get(name, []))
        numeric = sum(sum(classify(str(c)) == "n" for c in row[:50]) > 1 for row in grid[:100])
        if numeric > best[0] or not best[3]:
            best = (numeric, name, first + 1, grid)
        if numeric > 2:  # more than a cover sheet would hold
            break
    _, name, first, grid = best
    filled = [(line, row) for line, row in enumerate(grid, first) if row.count("") < len(row)]
    typed = (
        (at, cell) for _, row in filled for at, cell in enumerate(row) if isinstance(cell, str)
    )
    mark = decimal or find_decimal(typed, None) or "."
    rows = []
    for line, row in filled:
        if not line % 4096:
            report(None)
        texts = [_text(cell, mark) for cell in row]
        if any(texts):
            rows.append((line, texts))
    return rows, mark, name, names


def _with_formulas(cells: Any, formulas: list[tuple[int, int]]) -> tuple[int, list[list[Any]]]:
    """The first row's position and the cells, with a mark on the `formulas` that have no value."""
    (top, left), grid = cells.start or (0, 0), cells.to_python()
    if not formulas:
        return top, grid
    rows, columns = zip(*formulas, strict=True)
    first, start = min(top, *rows), min(left, *columns)
    width = max(left + cells.width, max(columns) + 1) - start
    wider = [[""] * width for _ in range(first, max(top + len(grid), max(rows) + 1))]
    for row, values in enumerate(grid, top - first):
        wider[row][left - start : left - start + len(values)] = values
    for row, column in formulas:
        wider[row - first][column - start] = UNCALCULATED
    return first, wider


def _text(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell).strip()
