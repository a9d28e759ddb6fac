"""Telling a column that names its rows from one that measures them."""

import re

import numpy as np

from eigenscope.arrays import Array

_NAME = re.compile(
    r"(?i:(?:.*[ _.-])?id|id[ _.-].*|unnamed: \d+|rownames|(?:row|object|f|u)id|#|.*[序编学点]号"
    r"|(?:case|patient|point|record|row|sample|serial|subject|obs)[ _.-]?(?:id|no|nr|number)\.?)"
    r"|.*[a-z](?:Id|ID)"
)
_CHANCE = 1e-6  # that a measurement is taken for an identifier


def is_named_identifier(name: str, cells: Array) -> bool:
    """Whole numbers under a name such as id, patient_id or PassengerId, repeated or not."""
    return bool(_NAME.fullmatch(name)) and _whole_numbers(cells) is not None


def never_repeats(cells: Array) -> bool:
    known = _whole_numbers(cells)
    return known is not None and len(np.unique(known)) == len(known)


def counts_rows(cells: Array) -> bool:
    """Whether whole numbers, in any order, lie too close together to be all different by chance.

    n draws among r values all differ with a chance under exp(−n(n − 1) / 2r). A short table has
    too few rows for that proof, so there they must be just 1 to n, or 0 to n − 1.
    """
    if not never_repeats(cells):
        return False
    known = cells[~np.isnan(cells)]
    count, values = len(known), np.ptp(known) + 1
    numbered = values == count and known.min() in (0, 1) and count > 5  # fewer may be grades
    return bool(numbered or count * (count - 1) / (2 * values) > -np.log(_CHANCE))


def _whole_numbers(cells: Array) -> Array | None:
    if (np.floor(cells[:100]) < cells[:100]).any():  # spares most columns the full pass
        return None
    known = cells[~np.isnan(cells)]
    return known if len(known) and (known == np.rint(known)).all() else None
