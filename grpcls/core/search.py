"""The least value at which a condition starts to hold."""

from bisect import bisect_left
from collections.abc import Callable


def least_whole(holds: Callable[[int], bool], most: int) -> int | None:
    """Return the least of ``1 .. most`` from which ``holds`` is true, or None.

    Doubling comes first, so that no value much beyond the answer is ever tried.
    """
    fails, tried = 0, 1
    while not holds(tried):
        if tried == most:
            return None
        fails, tried = tried, min(2 * tried, most)
    return bisect_left(range(tried), True, lo=fails + 1, key=holds)


def least_positive(holds: Callable[[float], bool], most: float, precision: float) -> float | None:
    """Return the least positive number from which ``holds`` is true, to a relative precision."""
    fails, tried = 0.0, min(1.0, most)
    while not holds(tried):
        if tried == most:
            return None
        fails, tried = tried, min(2 * tried, most)
    if not fails and holds(0.0):
        return 0.0
    while tried - fails > precision * tried > 1e-300:
        middle = (fails + tried) / 2
        fails, tried = (fails, middle) if holds(middle) else (middle, tried)
    return tried
