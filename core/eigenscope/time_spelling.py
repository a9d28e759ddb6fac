"""How people and programs spell dates, times of day and durations.

Cells that differ only in their digits share a form, such as 00/00/0000. Each form is matched once,
and its digits are then read from all of its cells together.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenscope.errors import InputError
from eigenscope.text import tr

Texts = NDArray[Any]
Whole = NDArray[np.int64]
Fields = dict[str, Whole]  # for each cell; −1 where it has no such field

_MONTHS = (  # English, German, French and Spanish
    "january januar jänner janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_NAME = r"(?P<name>[^\W\d_]{3,})\.?"
_DAY = r"(?P<day>00?)(?:st|nd|rd|th|\.)?"
_DATES = (
    r"(?P<year>0000)(?:[-/.]|年)(?P<month>00?)(?:[-/.]|月)(?P<day>00?)日?",
    r"(?P<year>0000)(?P<month>00)(?P<day>00)(?=[t ])",
    r"(?P<year>0000)[-/m年](?P<month>00?)月?",
    r"(?P<month>00?)[-/](?P<year>0000)",
    r"(?P<year>0000)[- ]?q(?P<quarter>0)",
    r"q(?P<quarter>0)[- /]?(?P<year>0000)",
    r"(?P<year>0000)-?w(?P<week>00)(?:-?(?P<weekday>0))?",
    r"(?P<first>00?)(?P<mark>[-/.]) ?(?P<second>00?)(?P=mark) ?(?P<year>0000|00)",
    rf"{_DAY}[-/ ]*{_NAME}[-/, ]*(?P<year>0000|00)",
    rf"{_NAME}[-/ ]*{_DAY}[-/, ]+(?P<year>0000|00)",
    rf"(?P<year>0000)[-/ ]*{_NAME}(?:[-/ ]*{_DAY})?",
    rf"{_NAME}[-/,' ]*(?P<year>0000|(?<=[-'])00)",
)
_CLOCK = (
    r"(?P<hour>0{1,6}):(?P<minute>00)(?::(?P<seconds>00)(?:[.,](?P<fraction>0{1,6})0*)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)?"
)
_PACKED_CLOCK = r"(?P<hour>00)(?P<minute>00)(?:(?P<seconds>00)(?:\.(?P<fraction>0{1,6})0*)?)?"
_ZONE = r" ?(?P<zone>[a-z]{1,5})?(?:(?P<sign>[-+])(?P<east>00?)(?::?(?P<east_minutes>00))?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_FORMS = (
    *(rf"{_WEEKDAY}{date}(?:(?:[t_]|,? +(?:at )?){_CLOCK}{_ZONE})?" for date in _DATES),
    rf"{_DATES[1]}t{_PACKED_CLOCK}{_ZONE}",
    rf"{_WEEKDAY}{_NAME} +{_DAY} {_CLOCK}{_ZONE} (?P<year>0000)",  # as C's ctime prints
    rf"(?:(?P<minus>-)?(?P<days>0{{1,6}}) days?,? \+?)?{_CLOCK}{_ZONE}",
    r"(?P<minute>00?):(?P<seconds>00)[.,](?P<fraction>0{1,6})0*",  # a stopwatch
)
_WORDS = ("name", "mark", "half", "zone", "sign", "minus")
_STATED_ORDER = re.compile(r"(?<![a-z])([dt]{1,2}|m{1,2}|yy)[-/.]([dt]{1,2}|m{1,2})(?![a-z])")
_LONGEST = 64  # characters; nothing longer is a date
_SAMPLE = 100  # cells that decide what a column holds
_LAST_SHORT_YEAR = 2049  # where years have two digits, the latest is taken to be this or before
_SECOND = 1_000_000  # microseconds


def holds_times(texts: Texts) -> bool:
    """Whether most of the cells that are not empty are spelt as dates or times."""
    filled = texts[texts != ""]
    sample = filled[:: len(filled) // _SAMPLE + 1]
    spelt = sum(len(rows) for rows, found, _ in _forms(sample) if found)
    return 2 * spelt > len(sample)


def parse_times(texts: Texts, name: str) -> NDArray[Any]:
    """Column `name` as datetime64, or as timedelta64 if it has no dates. Empty cells are NaT.

    Times with an offset from UTC become UTC.

    >>> print(parse_times(np.array(["31/01/2024", "", "1 Feb 2024 6:30 pm"]), "when"))
    ['2024-01-31T00:00:00.000000' 'NaT' '2024-02-01T18:30:00.000000']
    """
    filled = texts != ""
    cells = texts[filled]
    fields = _fields(cells, name)
    dated = fields["year"] >= 0
    clock, sound = _clock(fields, dated)
    _require(sound & (dated == (2 * dated.sum() >= len(dated))), cells, name)
    times = _dates(fields, cells, name) + clock if dated.any() else clock
    column = np.full(len(texts), "NaT", times.dtype)
    column[filled] = times
    return column


def _forms(cells: Texts) -> Iterator[tuple[Whole, re.Match[str] | None, Texts]]:
    """For each form: the rows that have it, its match, and their characters' codes (m, width)."""
    if not len(cells):
        return
    short = cells if cells.dtype.kind == "U" else np.array([c[:_LONGEST] for c in cells], np.str_)
    codes = np.ascontiguousarray(short).view(np.uint32).reshape(len(short), -1)
    zeroed = np.where((codes >= ord("0")) & (codes <= ord("9")), np.uint32(ord("0")), codes)
    forms, which = np.unique(zeroed.view(short.dtype)[:, 0], return_inverse=True)
    groups = np.split(np.argsort(which, kind="stable"), np.cumsum(np.bincount(which))[:-1])
    for form, rows in zip(forms.tolist(), groups, strict=True):
        text = re.sub(r"\s", " ", form).lower()
        matches = (re.fullmatch(pattern, text) for pattern in _FORMS if "0" in text)
        named = (m for m in matches if m and _month(m.groupdict().get("name") or "may"))
        yield rows, next(named, None), codes[rows]


def _month(word: str) -> int:
    """The month, from 1, that `word` names or abbreviates; 0 if none."""
    starts = (any(full.startswith(word) for full in names.split()) for names in _MONTHS)
    return next((month for month, found in enumerate(starts, 1) if found), 0)


def _fields(cells: Texts, name: str) -> Fields:
    keys = {key for pattern in _FORMS for key in re.compile(pattern).groupindex} | {"short"}
    fields = dict.fromkeys(keys, np.broadcast_to(np.int64(-1), len(cells)))
    zones: dict[str, str] = {}
    for rows, found, codes in _forms(cells):
        if not found:
            raise _not_a_time(name, cells[rows[0]])
        groups = {key: text for key, text in found.groupdict().items() if text}
        values: dict[str, Any] = {
            key: (codes[:, slice(*found.span(key))] - ord("0")) @ 10 ** np.arange(len(text))[::-1]
            for key, text in groups.items()
            if key not in _WORDS
        }
        values |= {key: ord(groups[key][0]) for key in _WORDS if key in groups}
        if "name" in groups:
            values["month"] = _month(groups["name"])
        if "fraction" in groups:
            values["fraction"] *= 10 ** (6 - len(groups["fraction"]))
        if len(groups.get("year", "")) == 2:
            values["short"] = 1
        for key, value in values.items():
            if not fields[key].flags.writeable:
                fields[key] = fields[key].copy()
            fields[key][rows] = value
        if "hour" in groups:
            zone = groups.get("zone", "")
            known = "sign" in groups or zone in ("z", "utc", "gmt")
            zones["utc" if known else zone] = cells[rows[0]]
    if len(zones) > 1:
        message = tr(
            "Column {name}: “{one}” and “{other}” may be in different time zones. "
            "Give every time its offset, such as +01:00, or none."
        )
        one, other, *_ = zones.values()
        raise InputError(message.format(name=name, one=one, other=other))
    return fields


def _clock(fields: Fields, dated: NDArray[np.bool_]) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The time since midnight in UTC, or the duration, and whether a clock could show it."""
    hour, minute, seconds, fraction, days, east, east_minutes = (
        np.maximum(fields[key], 0)
        for key in ("hour", "minute", "seconds", "fraction", "days", "east", "east_minutes")
    )
    halved = fields["half"] >= 0
    sound = (hour <= np.where(halved, 12, np.where(dated, 24, hour))) & (seconds <= 60)  # a leap
    sound &= (minute < 60) | (fields["hour"] < 0)
    hour = np.where(halved, hour % 12 + 12 * (fields["half"] == ord("p")), hour)
    hour += 24 * np.where(fields["minus"] >= 0, -days, days)
    minute -= np.where(fields["sign"] == ord("-"), -1, 1) * (60 * east + east_minutes)
    return (((60 * hour + minute) * 60 + seconds) * _SECOND + fraction).astype("m8[us]"), sound


def _dates(fields: Fields, cells: Texts, name: str) -> NDArray[Any]:
    """The days, in the one order of day, month and year that suits the whole column."""
    first, second, year = fields["first"], fields["second"], fields["year"]
    unnamed, short = first >= 0, fields["short"] > 0
    month = np.where(fields["quarter"] >= 0, 3 * fields["quarter"] - 2, fields["month"])
    dayless = ~unnamed & (fields["day"] < 0)
    day = np.where(dayless, 1, fields["day"])
    # Jan-24 is a month in a spreadsheet, but Jan-24, Jan-25, Jan-26 are as likely to be days.
    if (short & dayless).any() and np.count_nonzero(np.diff(year)) > np.count_nonzero(
        np.diff(month)
    ):
        raise _doubtful(name, cells[(short & dayless).argmax()])
    orders = {"dm": (year, second, first), "md": (year, first, second)}
    if unnamed.any() and short[unnamed].all():
        orders["ym"] = (first, second, year)
    readings = {}
    for order, parts in orders.items():
        y, m, d = (np.where(unnamed, *pair) for pair in zip(parts, (year, month, day), strict=True))
        readings[order] = _calendar(_full_years(y, short), m, d, fields)
    if stated := _STATED_ORDER.search(name.lower()):
        order = (stated[1][0] + stated[2][0]).replace("t", "d")  # German writes TT.MM.
        readings = {order: readings[order]} if order in readings else readings
    _require(~np.isnat(min(readings.values(), key=lambda days: np.isnat(days).sum())), cells, name)
    possible = {order: days for order, days in readings.items() if not np.isnat(days).any()}
    if "dm" in possible and (fields["mark"][unnamed] == ord(".")).all():
        possible.pop("md", None)  # those who write dates with dots put the day first
    usual, *others = possible.values()
    # Most dates with two-digit years could be read year first, which scatters them over decades.
    if others and "ym" in possible and np.ptp(possible["ym"]) >= np.ptp(usual):
        others.pop()
    for other in others:
        if (other != usual).any():
            raise _doubtful(name, cells[(other != usual).argmax()])
    return usual


def _full_years(year: Whole, short: NDArray[np.bool_]) -> Whole:
    """Years of two digits get the centuries that keep them closest together."""
    if not short.any():
        return year
    seen = np.unique(year[short])
    last = seen[np.diff(seen, append=seen[0] + 100).argmax()]
    latest = _LAST_SHORT_YEAR - (_LAST_SHORT_YEAR - last) % 100
    return np.where(short, latest - (last - year) % 100, year)


def _calendar(year: Whole, month: Whole, day: Whole, fields: Fields) -> NDArray[Any]:
    """datetime64 days, with NaT for those that no calendar has."""
    week, weekday = fields["week"], np.abs(fields["weekday"])  # Monday, if none is given
    month = np.where(week >= 0, 1, month)
    months = (12 * (year - 1970) + month - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1)
    real = (month >= 1) & (month <= 12) & (days.astype("M8[M]") == months)
    if (week >= 0).any():  # ISO 8601: week 1 holds the 4th of January
        monday = np.busday_offset(days + 3, 0, "backward", "Mon")
        days = np.where(week >= 0, monday + 7 * (week - 1) + (weekday - 1), days)
        real &= (week != 0) & (week <= 53) & (weekday >= 1) & (weekday <= 7)
    return np.where(real, days, np.datetime64("NaT", "D"))


def _require(sound: NDArray[np.bool_], cells: Texts, name: str) -> None:
    if not sound.all():
        raise _not_a_time(name, cells[sound.argmin()])


def _not_a_time(name: str, text: str) -> InputError:
    message = tr("Column {name}: “{text}” is not a date or time like the others.")
    return InputError(message.format(name=name, text=text[:_LONGEST]))


def _doubtful(name: str, text: str) -> InputError:
    message = tr(
        "Column {name}: day, month and year cannot be told apart in “{text}”. Write dates as "
        "2024-01-31, or add dd/mm or mm/dd to the column's name."
    )
    return InputError(message.format(name=name, text=text))
