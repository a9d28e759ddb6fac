"""Cutting a table's lines into cells, and working out the separator that does it."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from eigenscope.errors import InputError
from eigenscope.files.tables.spelling import classify
from eigenscope.text import tr

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "，": "，", "space": " "}
Row = tuple[int, list[str]]  # the line's number and its cells

_COMMENT = re.compile(r"(?:#(?![A-Z/0]+[!?]|N/A|NV$)#*|//|%+\s|%$)\s*")  # #N/A is a value
_BRACKETED = re.compile(
    r"^ *(?:array)?[(\[{]++([-+.\deE ]++[-+.\deE ,;\t]*+)[)\]}]++[,;]? *$", re.M
)
_IDENTIFIER = re.compile(
    r"(?:point|pt|sample|row|obs)?[ _]?(?:id|no|nr|num|number|index|idx|name|#)\.?|p|pt|point|pnt"
    r"|row|rownames|obs|fid|objectid|unnamed: 0|__index_level_0__"
    r"|.*[ _]id|code|desc|description|点号|点名|序号|编号",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    """What was understood of a text file or a sheet."""

    separator: str | None  # " " stands for any run of blanks; None in a workbook
    decimal: str
    header: bool  # whether a row names the columns
    skipped: int  # rows of titles, comments and totals; empty rows are not counted
    columns: tuple[str, ...]  # every numeric column that could be chosen
    chosen: tuple[str, ...]  # those in use: a table's values, or a cloud's x, y and z
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


def is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name))


def is_comment(cell: str) -> bool:
    return bool(_COMMENT.match(cell))


def uncommented(cell: str) -> str:
    return _COMMENT.sub("", cell, count=1)


def is_comment_row(cells: list[str]) -> bool:
    """A label such as #12 or #ff0000, followed by numbers, is no comment."""
    labelled = re.fullmatch(r"#\w+", cells[0]) and "n" in map(classify, cells[1:])
    return is_comment(cells[0]) and not labelled


def split_rows(lines: Iterable[str], separator: str, first_line: int = 1) -> Iterator[Row]:
    """The rows that are not empty."""
    blank = separator == " "
    if blank:
        lines = (" ".join(line.split()) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = first_line
    try:
        for cells in reader:
            cells = [cell.strip().strip("\0\x1a\ufeff") for cell in cells]
            if any(cells):
                yield number, cells
            number = first_line + reader.line_num
    except csv.Error as error:
        message = tr(
            "Line {line} has a quote that never closes, or a cell of over {most:,} characters."
        )
        raise InputError(message.format(line=number, most=csv.field_size_limit())) from error


def is_bracketed(lines: Sequence[str]) -> bool:
    """Whether rows are written as (1, 2) or [1 2], the way that books and programs print them."""
    rows = [found[1] for line in lines if (found := _BRACKETED.match(line))]
    return 2 * sum(bool(re.search(r"\d\.?[\s,;]+\S", row)) for row in rows) > len(lines)


def without_brackets(text: str) -> str:
    return _BRACKETED.sub(r"\1", text)


def is_unsplit_row(cells: list[str], width: int, numbers: int) -> bool:
    """Whether a row of data stands in one cell, because it was typed with another separator."""
    if width == 1 or any(cells[1:]):
        return False
    splits = (re.split(gap, cells[0], maxsplit=width) for gap in (r"[;|\t]", "[,，]", r"\s+"))
    return any(
        len(parts) == width and sum(classify(part) == "n" for part in parts) >= max(numbers, 2)
        for parts in splits
    )


def find_separator(lines: Sequence[str]) -> str:
    """The first separator that cuts most rows cleanly; failing that, the one that finds most."""
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0] if lines else ""):  # Excel's hint
        return declared[1]
    tabbed = max((len(re.findall(r"[^\t\n]+", line)) for line in lines), default=0)
    spaced = _has_spaced_decimal_commas(lines)
    lines = [line for line in lines if re.search(r"\b\d", line)]  # not x1;x2
    lines = [line for line in lines if not is_comment(line.lstrip())] or lines
    lines = [line[:2000] for line in lines[-60:]]
    numbers = {}
    for separator in SEPARATORS.values():
        absent = separator != " " and not any(separator in line for line in lines)
        if absent or (separator == "," and spaced):
            continue
        rows = [cells for line in lines for _, cells in split_rows([line], separator)]
        counts = [sum(classify(cell) == "n" for cell in cells) for cells in rows]
        clean = [
            cells
            for cells, count in zip(rows, counts, strict=True)
            if count and len(cells) > 1 and not any(map(_holds_several_numbers, cells))
        ]
        if 2 * len(clean) > len(rows):
            filled = {sum(map(bool, cells)) for cells in clean}
            aligned = separator == "\t" and filled == {tabbed} and len(set(map(len, clean))) > 1
            if not aligned or any(" " in cell for cells in clean for cell in cells):
                return separator
        numbers[separator] = sum(counts)
    return max(numbers, key=lambda separator: numbers[separator])


def _has_spaced_decimal_commas(lines: Sequence[str]) -> bool:
    """Whether rows are like 781,8 36: numbers between blanks, and no comma that joins others."""
    rows = [line.split(maxsplit=100)[:100] for line in lines]
    joined = [word for words in rows for word in words if "," in word.rstrip(",")]
    if not joined or not all(
        re.fullmatch(r"[-+−]?\d+(?:\.\d{3})*,\d+(?:[eE][-+]?\d+)?", w) for w in joined
    ):
        return False
    counts = [sum(w[-1] != "," and classify(w) == "n" for w in words) for words in rows[-60:]]
    return 2 * sum(count > 1 for count in counts) >= max(sum(map(bool, counts)), 1)


def _holds_several_numbers(cell: str) -> bool:
    parts = re.split(r"[\s;|]+", cell)
    return len(parts) > 1 and classify(cell) == "t" and all(classify(p) == "n" for p in parts)


def join_words(cells: list[str]) -> list[str]:
    """Mend text that blanks cut apart, such as New York."""
    runs = [(is_text, list(run)) for is_text, run in groupby(cells, lambda c: classify(c) == "t")]
    return [cell for is_text, run in runs for cell in ([" ".join(run)] if is_text else run)]


def misshapen(line: int, found: int, expected: int) -> InputError:
    message = tr("Line {line} has {found} values where the others have {expected}.")
    return InputError(message.format(line=line, found=found, expected=expected))
