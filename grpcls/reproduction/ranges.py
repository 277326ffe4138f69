"""The range of true values that a number leaves open."""

import math
from decimal import Decimal
from typing import NamedTuple

from scipy.special import betaincinv, ndtr, stdtrit

from grpcls.core.intervals import Z, proportion
from grpcls.core.results import Row
from grpcls.core.settings import convert

OUR_TAIL = 1e-7
"""The chance, on each side, that the range of one of our simulated values misses the truth."""
PRINTED_REACH = 3
"""Standard errors allowed to a printed value. It is one fixed draw, and is never drawn again."""
ROUNDING = 1e-9
"""The relative error allowed to a formula."""


class Span(NamedTuple):
    low: float = -math.inf
    high: float = math.inf

    def meets(self, other: "Span") -> bool:
        """Tell whether two ranges share a value. One that holds NaN meets nothing."""
        return self.low <= other.high and other.low <= self.high

    def widened(self, amount: float = 0.0, share: float = 0.0) -> "Span":
        low, high = (amount + (share * abs(end) if math.isfinite(end) else 0) for end in self)
        return Span(self.low - low, self.high + high)


def span_of(row: Row) -> Span:
    """Widen a row's 95% interval until it all but surely holds the true value.

    Stretching a rate's interval would fail when events are few. So its count of independent
    trials is recovered from Wilson's interval, and the exact binomial interval is taken.
    """
    value, low, high = row.value, row.low, row.high
    if low is None or high is None or not row.trials:
        return Span(value, value).widened(share=ROUNDING)
    if count := _wilson_count(value, low, high):
        return _binomial(value, count, OUR_TAIL)
    if row.trials == 1:
        return Span()
    stretch = -float(stdtrit(row.trials - 1, OUR_TAIL)) / Z
    stretched = Span(value - stretch * (value - low), value + stretch * (high - value))
    return stretched.widened(share=ROUNDING)


def printed_span(text: str, trials: int | None = None, se: float = 0.0) -> Span:
    """Return the range of a printed number: its sampling error, if any, and its rounding."""
    value = convert(text, float)
    span = _binomial(value, trials, float(ndtr(-PRINTED_REACH))) if trials else Span(value, value)
    last_digit = 0 if "/" in text else int(Decimal(text).as_tuple().exponent)
    rounding = 10.0**last_digit / 2 if last_digit < 0 else 0.0
    return span.widened(rounding + PRINTED_REACH * se)


def _wilson_count(value: float, low: float, high: float) -> float | None:
    """Return the number of trials that gives a rate this interval, if there is one."""
    end = high if value < 0.5 else low
    if not (0 <= low <= value <= high <= 1 and 0 < end < 1 and end != value):
        return None
    count = Z**2 * end * (1 - end) / (end - value) ** 2
    wilson = proportion(value, count)
    misfit = abs(wilson.low - low) + abs(wilson.high - high)
    return count if misfit < 1e-6 * (high - low) else None


def _binomial(share: float, count: float, tail: float) -> Span:
    """Return Clopper and Pearson's interval."""
    hits, misses = share * count, (1 - share) * count
    low = float(betaincinv(hits, misses + 1, tail)) if hits > 0 else 0.0
    return Span(low, 1 - float(betaincinv(misses, hits + 1, tail)) if misses > 0 else 1.0)
