"""How people and spreadsheets spell numbers."""

import math
import re
import unicodedata
from collections.abc import Iterable

from eigenscope.errors import InputError
from eigenscope.text import tr

_MISSING = {"", "-", "--", "---", "?", ".", "..", "...", "na", "n/a", "n.a.", "nan", "-nan", "null"}
_MISSING |= {"none", "<na>", "\\n", "missing", "-nan(ind)", "1.#qnan", "-1.#ind", "1.#ind", "#n/a"}
_MISSING |= {"#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#nv"}
_ENOUGH_VOTES = 200
_SUPERSCRIPT = re.compile("[¹²³⁰-₉]")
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
    text = unicodedata.normalize("NFKC", cell).translate(_SIGNS).strip().lower()
    text = text.removeprefix("=").strip('"').removeprefix("'")
    if text in _MISSING:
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


def classify(cell: str) -> str:
    """One letter: n for a number under either decimal mark, - for a missing one, t for text."""
    value = parse_number(cell, ".")
    if value is None:
        return "t" if parse_number(cell, ",") is None else "n"
    return "-" if math.isnan(value) else "n"


def find_decimal(cells: Iterable[str], separator: str | None) -> str | None:
    """The decimal mark that these cells use, or None if nothing in them depends on it."""
    votes = {".": 0, ",": 0}
    doubtful: dict[str, str] = {}
    for cell in cells:
        if "." not in cell and "," not in cell:
            continue
        point, comma = parse_number(cell, "."), parse_number(cell, ",")
        if (point is None) != (comma is None):
            votes["." if comma is None else ","] += 1
            if sum(votes.values()) > _ENOUGH_VOTES:
                break
        elif point is not None and point != comma and not math.isnan(point):
            doubtful.setdefault("," if "," in cell else ".", cell)
    if any(votes.values()):
        return max(votes, key=lambda mark: votes[mark])
    if "," not in doubtful:
        return "." if doubtful else None
    if separator in (";", " ") and "." not in doubtful:
        return ","
    raise InputError(
        tr(
            "The comma in “{text}” may mark decimals or thousands. Choose the decimal mark.",
            text=doubtful[","],
        )
    )
