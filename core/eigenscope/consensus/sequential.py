"""Sequential RANSAC: several models in one set of points, each among those that the last left."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from eigenscope.arrays import Indices, Mask
from eigenscope.consensus.problem import FEWEST_TO_TEST
from eigenscope.errors import NoModelError

T = TypeVar("T")

FRINGE = 1.5  # thresholds cleared around a model, or its fringe would be found as the next one


def in_turn(
    left: Indices,
    find: Callable[[Indices], T],
    claims: Callable[[T, Indices], Mask],
    fewest: int = 0,
) -> Iterator[T]:
    """Yield `find(left)` and remove the rows that it `claims`, until too few are left.

    `NoModelError` ends it too, and is raised only if nothing has been found.
    """
    found = find(left)
    while True:
        yield found
        left = left[~claims(found, left)]
        if len(left) < max(fewest, FEWEST_TO_TEST):
            return
        try:
            found = find(left)
        except NoModelError:
            return
