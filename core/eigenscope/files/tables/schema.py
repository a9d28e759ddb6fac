"""Working out where a table's data begin, and what its columns are called, from its first rows."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from eigenscope.errors import InputError
from eigenscope.files.reading import unique_names
from eigenscope.files.tables.layout import (
    Row,
    is_comment,
    is_comment_row,
    is_identifier,
    is_unsplit_row,
    misshapen,
    uncommented,
)
from eigenscope.files.tables.spelling import classify, parse_number, resembles_number, unit_of
from eigenscope.files.tables.totals import is_caption
from eigenscope.text import tr

_ONE_UNIT = (
    r"(?:[Mkhcdmµμun]?(?:m|g|s|l|L|V|A|N|W|J|Pa|Hz|mol)|K|h|min|sec|ft|in|lbs?|deg|rad|gon|px|ppm|dB"
    r"|(?i:(?:kilo|centi|milli)?(?:met(?:er|re)|gram|second)s?|degrees?|feet|usd|eur)"
    r"|°.?|[%$€£¥℃]|[千厘毫]?[米克秒])\^?[23²³]?"
)
_UNIT = re.compile(rf"[(\[].*[)\]]|(?:1/)?{_ONE_UNIT}(?:[/·*]{_ONE_UNIT})*|:?-*:?")
# Words that head a column of labels, and that no row is called.
_HEADING = re.compile(
    r"(?:sample[ _]?)?(?:id|name)|sample|label|class|wavelength|wavenumber|样本|样品|名称|波长",
    re.I,
)
_SPECTRUM = 10  # so many numbers are in order by chance once in two million rows


@dataclass(frozen=True)
class Schema:
    """Where the data begin, and what the columns hold."""

    first_line: int
    header: list[str]  # empty if there is none
    names: list[str]
    numeric: list[bool]
    skipped: int = 0
    promised: int = 0  # the count on a first line of its own, as in PTS, or 0
    notes: tuple[str, ...] = ()


def find_schema(rows: list[Row], separator: str | None, has_header: bool | None) -> Schema:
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
    while (
        has_header is False
        and start
        and re.fullmatch(f"(?=.*n).{{{width}}}", kinds[body[start - 1][0]])
    ):
        start -= 1
    named = start > 0 and kinds[body[start - 1][0]] == "t" * width and len(filled) == width
    if has_header is None and not named and _is_numbered_header(body[start : start + 20], filled):
        start += 1
    above = [cells for line, cells in rows if line < body[start][0]]
    header = [] if has_header is False else _find_header(above, filled, width, separator)
    if has_header and not header:
        above, header, start = [*above, body[start][1]], list(body[start][1]), start + 1
        if start == len(body):
            raise InputError(tr("It holds no rows of numbers."))
    if start and is_unsplit_row(body[start - 1][1], width, len(filled)):
        raise misshapen(body[start - 1][0], 1, width)
    if start and separator == ",":
        _refuse_cut_thousands(body[start - 1][1], body[start:])
    titles = [row for row in body[:start] if len(row[1]) > 1 and not is_comment(row[1][0])]
    _refuse_lost_numbers([row for row in titles if row[1] != header], width)
    if titles and not header:
        _refuse_halved_header(titles[-1], body[start:], width)
    # Rows may leave out empty cells at their ends, as long as the header names those columns.
    while len(header) > width and not header[-1]:
        header.pop()
    width = max(width, len(header))
    padded = [*header, *[""] * (width - len(header))]
    names = unique_names(name or f"col{index + 1}" for index, name in enumerate(padded))
    numeric += [True] * (width - len(numeric))
    for index in filled:
        codes = (cells[index] for _, cells in body[start:] if index < len(cells))
        if is_identifier(names[index]) and any(re.fullmatch(r"0\d+", code) for code in codes):
            numeric[index] = not any(numeric[:index] + numeric[index + 1 :])  # 007 is not 7
    counted = bool(above) and len(above[0]) == 1 and above[0][0].isdecimal() and above[0] != header
    skipped, promised = len(above) - bool(header) - counted, int(above[0][0]) if counted else 0
    notes = _header_notes(header, body[start:][:20], filled) if has_header is None else ()
    return Schema(body[start][0], header, names, numeric, skipped, promised, notes)


def _header_notes(header: list[str], data: list[Row], filled: list[int]) -> tuple[str, ...]:
    if header and all(
        classify(header[index]) == "n" for index in filled[1:] or filled if index < len(header)
    ):
        return (tr("The first row of numbers is taken as the names of the columns."),)
    if not header and len(filled) > 2 and len(data) > 2:
        first, *others = (_steps(_numbers(cells, filled)) for _, cells in data)
        if len(first) == 1 and first not in others:
            return (
                tr("The first row counts up, and is read as data. Set Header if it holds names."),
            )
    return ()


def _refuse_lost_numbers(titles: list[Row], width: int) -> None:
    """What looks like titles may be data of another width."""
    for line, cells in titles:
        kinds = "".join(map(classify, cells))
        if kinds.count("n") > 1 and "t" not in kinds:
            advice = tr("If it is no data, skip the rows above the table.")
            raise InputError(f"{misshapen(line, kinds.count('n'), width)} {advice}")


def _refuse_halved_header(title: Row, data: list[Row], width: int) -> None:
    """A header for half the columns shows that commas both part cells and mark decimals."""
    whole = all(cell.lstrip("-").isdecimal() for _, cells in data for cell in cells)
    if whole and 2 * len(title[1]) == width:
        raise misshapen(title[0], width // 2, width)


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
    """Whether years, wavelengths or 0, 1, 2... head the columns.

    Any row may rise by chance, so the row must hold something that the others could not.
    """
    first, others = rows[0][1], [cells for _, cells in rows[1:]]
    if not others:
        return False
    measures = [bool(unit_of(first[index])) for index in filled if index < len(first)]
    if 2 * sum(measures) > len(measures):  # 450nm, 500nm...
        return not any(unit_of(cell) for cells in others for cell in cells)
    corner, names, values = first[0], [cells[0] for cells in others], _numbers(first, filled)
    steps = _steps(values) or _steps(values[::-1])
    if len(values) < 2 or not steps:
        return False
    if _HEADING.fullmatch(corner):
        return not any(map(_HEADING.fullmatch, names))
    if classify(corner) == "t" and not resembles_number(corner):
        above_numbers = all(classify(name) == "n" for name in names)
        years = [_are_years(_numbers(cells, filled)) for _, cells in rows]
        return len(values) > 2 and (above_numbers or (years[0] and not any(years[1:])))
    # pandas and R leave the corner empty, above the rows' names or numbers.
    indexed = names in ([str(row + base) for row in range(len(names))] for base in (0, 1))
    even = len(steps) == 1 and (len(values) > 2 or values[0] == 0)
    return (
        not corner
        and all(names)
        and (indexed or filled[0] > 0)
        and (even or len(values) >= _SPECTRUM)
    )


def _are_years(values: list[float]) -> bool:
    return all(1800 < value < 2200 and value % 1 == 0 for value in values)


def _numbers(cells: list[str], filled: list[int]) -> list[float]:
    found = (parse_number(cells[at].replace(",", "."), ".") for at in filled if at < len(cells))
    return [value for value in found if value is not None and not math.isnan(value)]


def _steps(values: list[float]) -> set[float]:
    """The differences, if the values rise throughout."""
    steps = {round(after - before, 6) for before, after in pairwise(values)}
    return steps if min(steps, default=0) > 0 else set()


def _find_header(
    above: list[list[str]], filled: list[int], width: int, separator: str | None
) -> list[str]:
    """The nearest row above the data with a name for most columns, passing over a row of units."""
    found: list[str] = []
    for cells in reversed(above[-4:]):
        captioned = separator == " " and is_caption(" ".join(cells[1:]))  # as in # Columns: x y z
        numbers = cells[0] == "#" and len(cells) == width and not captioned
        commented = is_comment(cells[0]) and not numbers
        if commented:
            first = uncommented(cells[0])
            cells = [first, *cells[1:]] if first or separator != " " else cells[1:]
            if captioned and not first:
                cells = re.split("[:：]", " ".join(cells), maxsplit=1)[1].split() or [""]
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
