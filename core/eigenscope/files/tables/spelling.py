"""How people and spreadsheets spell numbers."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from eigenscope.errors import InputError
from eigenscope.text import tr

MISSING = {"", "-", "--", "---", "?", ".", "..", "...", "na", "n/a", "n.a.", "nan", "-nan", "null"}
MISSING |= {"none", "<na>", "\\n", "missing", "-nan(ind)", "1.#qnan", "-1.#ind", "1.#ind", "#n/a"}
MISSING |= {"#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#nv"}
UNCALCULATED = "=formula"  # stands for a cell whose formula has no stored value
_ENOUGH_VOTES = 200
_SUPERSCRIPT = re.compile("[¹²³⁰-₉]")
# Those of one letter, but for m, need a space: 3A and 5g are more often names.
_UNIT = re.compile(
    r"(?<=\d)(?: ?(?:[kcdmµμn]?m|[km]g|ms|ft|deg|rad|[kM]?Hz|[khM]?Pa|°[CF]?|[毫厘]?米)| [gsVNK])$"
)
_WORD = re.compile(r"[^\W\d_]{2}|[\u3400-\u9fff]")
_DATE = re.compile(r"\d{4}([-/.])\d\d?\1\d|\d\d?([-/.])\d\d?\2\d\d|\d:\d\d|\d{4}-[\dQW]")
_SIGNS = str.maketrans("−–—’", "---'", "$€£¥\u200b\u200e\u200f\ufeff")


def _pattern(decimal: str, groups: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"  # 1,234 1,23,456
    digits = rf"(?=[{decimal}]?\d)(\d*|{grouped})(?:[{decimal}](\d*))?"
    return re.compile(rf"([-+]?) ?{digits}(?:[ed]([-+]?\d+))?( ?%)?", re.ASCII)


_PLAIN = {mark: re.compile(rf"[-+]?\d+(?:[{mark}]\d+)?", re.ASCII) for mark in ".,"}
_NUMBER = {".": _pattern(".", ", '"), ",": _pattern(",", ". '\ufffd")}


def parse_number(cell: str, decimal: str) -> float | None:
    """The number in a cell: NaN if it is empty or marked as missing, None if it is text.

    >>> parse_number("−1.234,5", ","), parse_number("(12%)", "."), parse_number("1O", ".")
    (-1234.5, -0.12, None)
    """
    if _PLAIN[decimal].fullmatch(cell):
        return float(cell.replace(",", "."))
    if len(cell) > 400 or _SUPERSCRIPT.search(cell):  # NFKC would turn 10² into 102
        return None
    text = unicodedata.normalize("NFKC", _UNIT.sub("", cell)).translate(_SIGNS).strip().lower()
    text = text.removeprefix("=").strip('"').removeprefix("'")
    if text in MISSING:
        return math.nan
    if text.lstrip("+-") in ("inf", "infinity"):
        return -math.inf if text[0] == "-" else math.inf
    if text[0] + text[-1] == "()":  # an accountant's minus
        text = "-" + text[1:-1].strip()
    elif text[-1] == "-":
        text = "-" + text[:-1]
    found = _NUMBER[decimal].fullmatch(text)
    if not found:
        return None
    sign, whole, fraction, exponent, percent = found.groups("")
    digits = re.sub(r"\D", "", whole)
    return float(f"{sign}{digits}.{fraction}e{int(exponent or 0) - 2 * bool(percent)}")


def unit_of(cell: str) -> str:
    """The unit typed beside a number, or nothing."""
    found = _UNIT.search(cell)
    return found[0].strip() if found else ""


def has_digit(text: str) -> bool:
    return bool(re.search(r"\d", text))


def has_word(cell: str) -> bool:
    return bool(_WORD.search(cell))


def resembles_number(cell: str) -> bool:
    """Whether text is a spoilt number, such as 5O, 1.2.3 or <0.1, rather than a word or a date."""
    if cell == UNCALCULATED:
        return True
    return bool(re.match(r"[-+.,<>≤≥~(\[ ]*\d", cell)) and not (has_word(cell) or _DATE.match(cell))


def classify(cell: str) -> str:
    """One letter: n for a number under either decimal mark, - for a missing one, t for text."""
    value = parse_number(cell, ".")
    if value is None:
        return "t" if parse_number(cell, ",") is None and cell != UNCALCULATED else "n"
    return "-" if math.isnan(value) else "n"


def find_decimal(cells: Iterable[tuple[int, str]], separator: str | None) -> str | None:
    """The decimal mark in these (column, cell) pairs, or None if nothing in them depends on it."""
    votes = {".": 0, ",": 0}
    doubtful: dict[str, str] = {}  # such as 1.234, by mark
    doubts: Counter[int] = Counter()
    whole = set()
    for column, cell in cells:
        if "." not in cell and "," not in cell:
            if cell.lstrip("-").isdecimal() and cell != "0":
                whole.add(column)
            continue
        point, comma = parse_number(cell, "."), parse_number(cell, ",")
        if (point is None) != (comma is None):
            votes["." if comma is None else ","] += 1
            if sum(votes.values()) > _ENOUGH_VOTES:
                break
        elif point is not None and point != comma and not math.isnan(point):
            doubtful.setdefault("," if "," in cell else ".", cell)
            doubts[column] += 1
    if any(votes.values()):
        return max(votes, key=lambda mark: votes[mark])
    if not doubtful:
        return None
    # Semicolons go with decimal commas. A column with three decimals has no 800 beside 1.234.
    usual = {";": ",", " ": ".,"}.get(separator or "", ".")
    mixed = separator != "," and any(doubts[column] > 1 for column in whole)
    mark = min(doubtful)
    if len(doubtful) == 1 and mark in usual and not mixed:
        return mark
    message = tr(
        "The mark in “{text}” may stand for decimals or thousands. Choose the decimal mark."
    )
    raise InputError(message.format(text=doubtful[mark]))
