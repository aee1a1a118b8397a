"""Solving for a number of rows."""

from bisect import bisect_left
from collections.abc import Callable

_BEYOND_REACH = 10**15


def fewest(enough: Callable[[int], bool], start: int) -> int | None:
    """The smallest n from `start` up that is enough, given that more stays enough."""
    low = high = start
    while not enough(high):
        low, high = high + 1, 2 * high
        if high > _BEYOND_REACH:
            return None
    return low + bisect_left(range(low, high), True, key=enough)
