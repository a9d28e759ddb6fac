"""Ticks on the calendar or the clock, for an axis whose values are days."""

import warnings
from itertools import pairwise

from matplotlib import dates

_PIXELS = 110  # for each label
_FIRST_DAY, _LAST_DAY = -719_000, 2_932_000  # of the years 1 to 9999, counted from 1970


def time_ticks(low: float, high: float, pixels: float, kind: str) -> dict[float, str]:
    """Places and labels, or none where plain numbers of days say it better."""
    if not _FIRST_DAY < low < high - 1e-4 < _LAST_DAY or (kind == "duration" and high > 1.5):
        return {}
    most = max(int(pixels / _PIXELS), 3) + 1
    with warnings.catch_warnings(action="ignore"):  # that no interval suits perfectly
        locator = dates.AutoDateLocator(minticks=2, maxticks=most)
        places = list(locator.tick_values(dates.num2date(low), dates.num2date(high)))
    step = min((b - a for a, b in pairwise(places)), default=1)
    clock = "%H:%M" if step > 59 / 86_400 else "%H:%M:%S"
    day = "%Y" if step > 360 else "%Y-%m" if step > 27 else "%Y-%m-%d"
    form = clock if kind == "duration" else day if step > 0.99 else f"%m-%d {clock}"
    return {at: dates.num2date(at).strftime(form) for at in places if low <= at <= high}
