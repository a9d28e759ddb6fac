"""Working out a table's separator, header and columns from its first rows."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from eigenscope.errors import InputError
from eigenscope.files.reading import unique_names
from eigenscope.files.tables.spelling import classify, parse_number, unit_of
from eigenscope.text import tr

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "，": "，", "space": " "}
Row = tuple[int, list[str]]  # the line's number and its cells

_COMMENT = re.compile(r"(?:#(?![A-Z/0]+[!?]|N/A|NV$)#*|//|%+\s|%$)\s*")  # #N/A is a value
_ONE_UNIT = (
    r"(?:[Mkhcdmµμun]?(?:m|g|s|l|L|V|A|N|W|J|Pa|Hz|mol)|K|h|min|sec|ft|in|lbs?|deg|rad|gon|px|ppm|dB"
    r"|(?i:(?:kilo|centi|milli)?(?:met(?:er|re)|gram|second)s?|degrees?|feet|usd|eur)"
    r"|°.?|[%$€£¥℃]|[千厘毫]?[米克秒])\^?[23²³]?"
)
_UNIT = re.compile(rf"[(\[].*[)\]]|(?:1/)?{_ONE_UNIT}(?:[/·*]{_ONE_UNIT})*|:?-*:?")
_BRACKETED = re.compile(
    r"^ *(?:array)?[(\[{]++([-+.\deE ]++[-+.\deE ,;\t]*+)[)\]}]++[,;]? *$", re.M
)
_IDENTIFIER = re.compile(
    r"(?:point|pt|sample|row|obs)?[ _]?(?:id|no|nr|num|number|index|idx|name|#)\.?|p|pt|point|pnt"
    r"|row|rownames|obs|fid|objectid|unnamed: 0|.*[ _]id|code|desc|description|点号|点名|序号|编号",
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


@dataclass(frozen=True)
class Schema:
    """Where the data begin, and what the columns hold."""

    first_line: int
    header: list[str]  # empty if there is none
    names: list[str]
    numeric: list[bool]
    skipped: int
    promised: int  # the count on a first line of its own, as in PTS, or 0


def is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name))


def is_comment(cell: str) -> bool:
    return bool(_COMMENT.match(cell))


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


def find_schema(rows: list[Row], separator: str | None) -> Schema:
    """Tell titles, header and data apart by the pattern of numbers that most rows share."""
    blank = separator == " "
    body = [(line, cells) for line, cells in rows if not is_comment_row(cells)]
    kinds = {line: "".join(map(classify, cells)) for line, cells in body}
    if blank and len({len(kind) for kind in kinds.values() if "n" in kind}) > 1:
        kinds = {line: re.sub("t+", "t", kind) for line, kind in kinds.items()}
    data = [kind for kind in kinds.values() if "n" in kind]
    if not data:
        raise InputError(tr("It holds no rows of numbers."))
    widths = Counter(map(len, data))
    width = max(widths, key=lambda size: (widths[size] * min(size, 2), size))
    usual = [kind for kind in data if len(kind) == width]
    columns = ["".join(kind[index] for kind in usual) for index in range(width)]
    numeric = [column.count("n") >= column.count("t") for column in columns]
    filled = [index for index, column in enumerate(columns) if numeric[index] and "n" in column]
    if not filled:
        raise InputError(tr("It holds no rows of numbers."))
    start = _first_data_row([kinds[line] for line, _ in body], filled, width, blank)
    while "n" not in kinds[body[start][0]] and all(map(_UNIT.fullmatch, body[start][1])):
        start += 1  # units, or a rule
    named = start > 0 and kinds[body[start - 1][0]] == "t" * width and len(filled) == width
    for first in (start, start - 1):
        if first >= 0 and not named and _is_numbered_header(body[first : first + 20], filled):
            start = first + 1
            break
    above = [cells for line, cells in rows if line < body[start][0]]
    header = _find_header(above, filled, width, separator)
    if start and is_unsplit_row(body[start - 1][1], width, len(filled)):
        raise misshapen(body[start - 1][0], 1, width)
    if start and separator == ",":
        _refuse_cut_thousands(body[start - 1][1], body[start:])
    if not header:
        lost = [row for row in body[:start] if len(row[1]) > 1 and not is_comment(row[1][0])]
        _refuse_lost_rows(lost, body[start:], width)
    # Rows may leave out empty cells at their ends, as long as the header names those columns.
    while len(header) > width and not header[-1]:
        header.pop()
    width = max(width, len(header))
    titles = [*header, *[""] * (width - len(header))]
    names = unique_names(title or f"col{index + 1}" for index, title in enumerate(titles))
    numeric += [True] * (width - len(numeric))
    counted = bool(above) and len(above[0]) == 1 and above[0][0].isdecimal()
    skipped = len(above) - bool(header) - counted
    return Schema(
        body[start][0], header, names, numeric, skipped, int(above[0][0]) if counted else 0
    )


def _refuse_lost_rows(above: list[Row], data: list[Row], width: int) -> None:
    """What looks like titles may be data of another width, or a header for half the columns."""
    numbers = [row for row in above if all(classify(cell) == "n" for cell in row[1])]
    if len(numbers) > 1:
        raise misshapen(numbers[0][0], len(numbers[0][1]), width)
    halved = above and not numbers and 2 * len(above[-1][1]) == width
    if halved and all(cell.lstrip("-").isdecimal() for _, cells in data for cell in cells):
        raise misshapen(above[-1][0], width // 2, width)  # commas both part cells and mark decimals


def _refuse_cut_thousands(header: list[str], data: list[Row]) -> None:
    """Rows may be longer than their header because 1,234.5 was typed with no quotes."""
    cuts = []
    for line, cells in data:
        pairs = map(",".join, pairwise(cells))
        found = [pair for pair in pairs if re.fullmatch(r"-?\d{1,3},\d{3}(?:\.\d*)?", pair)]
        if not 0 <= len(cells) - len(header) <= len(found):
            return
        if len(cells) > len(header):
            cuts.append((line, found[0]))
    firsts = [cells[0] for _, cells in data]
    numbered = len(data) > 1 and firsts == [str(row + 1) for row in range(len(data))]  # as by R
    if cuts and len(header) > 1 and not numbered and "n" not in map(classify, header):
        message = tr("Line {line} is longer than the header. If “{text}” is one value, quote it.")
        raise InputError(message.format(line=cuts[0][0], text=cuts[0][1]))


def misshapen(line: int, found: int, expected: int) -> InputError:
    message = tr("Line {line} has {found} values where the others have {expected}.")
    return InputError(message.format(line=line, found=found, expected=expected))


def _first_data_row(kinds: list[str], filled: list[int], width: int, blank: bool) -> int:
    """The first row that is mostly numbers, or the flawed rows of the same table just above it."""
    marks = ["".join(kind[index : index + 1] for index in filled) for kind in kinds]

    def is_heading(row: int) -> bool:
        return row >= 0 and 2 * marks[row].count("t") > len(filled) and "n" not in marks[row]

    def belongs(row: int) -> bool:
        numbers, texts = marks[row].count("n"), marks[row].count("t")
        if len(kinds[row]) < width or (blank and texts and len(kinds[row]) > width):
            return is_heading(row - 1) and numbers > 0 and not texts
        if not numbers:
            return not texts and any(map(is_heading, range(max(row - 20, 0), row)))
        return numbers > texts or is_heading(row - 1)

    sound = (
        row
        for row, mark in enumerate(marks)
        if "t" not in mark and 2 * mark.count("n") > len(filled) and len(mark) == len(filled)
    )
    start = next(sound, next(row for row, mark in enumerate(marks) if "n" in mark))
    while start and belongs(start - 1):
        start -= 1
    return start


def _is_numbered_header(rows: list[Row], filled: list[int]) -> bool:
    """Whether years, wavelengths or 0, 1, 2... head the columns."""

    def rises(cells: list[str]) -> tuple[list[float], set[float]]:
        values = [parse_number(cells[index], ".") for index in filled if index < len(cells)]
        known = [value for value in values if value is not None and not math.isnan(value)]
        steps = {round(after - before, 6) for before, after in pairwise(known)}
        return known, steps if min(steps, default=0) > 0 else set()

    first, others = rows[0][1], [cells for _, cells in rows[1:]]
    measures = [bool(unit_of(first[index])) for index in filled if index < len(first)]
    if others and 2 * sum(measures) > len(measures):  # 450nm, 500nm...
        return not any(unit_of(cell) for cells in others for cell in cells)
    values, steps = rises(first)
    if len(others) < 2 or not steps:
        return False
    if len(steps) > 1:
        return len(values) >= 10 and not any(rises(cells)[1] for cells in others)
    corner = classify(first[0]) != "n" and all(classify(cells[0]) == "n" for cells in others)
    corner |= not first[0] and all(cells[0] for cells in others)
    years = filled[0] > 0 and 1800 < values[0] < values[-1] < 2200 and max(steps) % 1 == 0
    enough = len(values) >= (2 if corner and values[0] == 0 else 3 if corner or years else 6)
    return enough and not any(rises(cells)[1] == steps for cells in others)


def _find_header(
    above: list[list[str]], filled: list[int], width: int, separator: str | None
) -> list[str]:
    """The nearest row above the data with a name for most columns, passing over a row of units."""
    found: list[str] = []
    for cells in reversed(above[-4:]):
        commented = is_comment(cells[0]) and not (cells[0] == "#" and len(cells) == width)
        if commented:
            first = _COMMENT.sub("", cells[0], count=1)
            cells = [first, *cells[1:]] if first or separator != " " else cells[1:]
        if len(cells) == 1 and width > 1:  # a header may use another separator than the data
            cells = re.split(r" *[,;] *" if re.search("[,;]", cells[0]) else " +", cells[0])
            cells = cells if len(cells) == width else []
        if separator == " " and len(cells) > width:
            cells = re.findall(r"\S+(?: [(\[].{0,40}?[)\]])?", " ".join(cells))
        if len(cells) == width - 1 >= 2 and not commented and (separator != " " or filled[0]):
            # R leaves out the name of the first column; others leave out that of the last.
            cells = ["", *cells] if filled[0] or filled[-1] == width - 1 else cells
        named = sum(bool(cells[index]) for index in filled if index < len(cells))
        fits = len(cells) == width if separator == " " or commented else len(cells) > filled[-1]
        if fits and (2 * named > len(filled) or not cells[0]) and any(map(_has_name, cells)):
            if not found or named == len(filled):
                found = [" ".join(cell.split()) for cell in cells]
            if not all(_UNIT.fullmatch(cells[index]) for index in filled if index < len(cells)):
                break
    return found


def _has_name(cell: str) -> bool:
    return bool(re.search(r"[\w\ufffd]", cell))
