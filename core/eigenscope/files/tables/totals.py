"""Totals, statistics and closing notes: rows whose own words say that they are no data."""

import re
from collections.abc import Mapping

import numpy as np

from eigenscope.arrays import Floats

_TOTAL = re.compile(
    r"(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|mean|average|avg|合计|总计|小计|平均值?|均值)"
    r"(?: ?\(.*\))?[:：.]?",
    re.IGNORECASE,
)
_SUBTOTAL = re.compile(r"(?:sub-? ?total|zwischensumme|小计)[:：]?", re.IGNORECASE)
# Alone, each of these could be a name.
_STATISTIC = re.compile(
    r"(?:m(?:in|ax)(?:imum)?|median|s\.?d|st(?:an)?d?(?:ard)?\.? ?(?:dev(?:iation)?)?|var(?:iance)?"
    r"|count|n|标准差|方差|中位数|最[大小]值)[:：.]?",
    re.IGNORECASE,
)
_LONGEST_FOOTER = 20  # rows


def is_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(label))


def is_caption(cell: str) -> bool:
    """Whether a row begins like "Source: …"."""
    return bool(re.match(r"[^\W\d][\w ]*(?::\s|:$|：)", cell))


def summary_rows(values: Floats, labels: Mapping[int, list[str]]) -> list[int]:
    """The rows that are no data. `labels` holds the text columns, by position in the file."""
    end = len(values)
    while end > max(len(values) - _LONGEST_FOOTER, 1):
        count = _labelled_rows(labels.get(0, []), end) or int(_closes(values[:end], labels))
        if not count:
            break
        end -= count
    names = labels.get(0, [])
    # A spreadsheet's outline puts "East Total" below each group, and "Grand Total" last.
    outlined = any(name.lower() == "grand total" for name in names[end:])
    inner = []
    if outlined or _SUBTOTAL.search("\n".join(names)):
        inner = [
            row
            for row, name in enumerate(names[:end])
            if _SUBTOTAL.fullmatch(name) or (outlined and name.lower().endswith(" total"))
        ]
    return [*inner, *range(end, len(values))]


def _labelled_rows(names: list[str], end: int) -> int:
    """How many rows before `end` are called Total, Mean, SD..., as no other row is."""
    run: list[str] = []
    if all(is_total(name) or _STATISTIC.fullmatch(name) for name in names):  # a table of statistics
        return 0
    for name in reversed(names[max(end - _LONGEST_FOOTER, 1) : end]):
        if not (is_total(name) or _STATISTIC.fullmatch(name)) or names.count(name) > 1:
            break
        run.append(name)
    return len(run) if len(run) > 2 or any(map(is_total, run)) else 0


def _closes(values: Floats, labels: Mapping[int, list[str]]) -> bool:
    """Whether the last row is a note, or is called Total in another column than the first."""
    above, last = values[:-1], values[-1]
    texts = [text for column in labels.values() if (text := column[len(above)])]
    known = np.isfinite(last)
    name = labels[0][len(above)] if 0 in labels else ""
    captioned = is_caption(name) and not is_caption(labels[0][0])
    if captioned and (_STATISTIC.fullmatch(name) or not known.all()):
        return True
    if texts == [name] and np.isnan(last).all():
        return True
    if not any(is_total(text) for text in texts if text != name):
        return False
    with np.errstate(
        all="ignore"
    ):  # there the word may be a category, so the sums must bear it out
        sums = above.sum(axis=0, where=~np.isnan(above))
        return bool((np.isclose(last, sums, rtol=1e-9, atol=0) & (sums != 0)).any())
