"""95% intervals for proportions and means."""

import math
from typing import NamedTuple

Z = 1.959963984540054
"""The 97.5% point of the standard normal law."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def is_within(self, precision: float) -> bool:
        """Tell whether the interval's half-width is at most ``precision`` times the value."""
        return self.value > 0 and self.high - self.low <= 2 * precision * self.value


def proportion(share: float, count: float) -> Estimate:
    """Return Wilson's interval for a ``share`` of ``count`` independent trials."""
    prior = Z**2 / count
    centre = (share + prior / 2) / (1 + prior)
    reach = math.sqrt(prior * share * (1 - share) + prior**2 / 4) / (1 + prior)
    low = max(0.0, centre - reach) if share > 0 else 0.0
    return Estimate(share, low, min(1.0, centre + reach) if share < 1 else 1.0)


def mean_share(total: float, squares: float, trials: float, groups: float = 1) -> Estimate:
    """Estimate the mean of per-trial shares, each in [0, 1], from their sum and sum of squares.

    The ``groups`` outcomes within a trial may depend on each other, so Wilson's interval is taken
    at the number of independent outcomes that would give the observed spread. One more trial with
    the greatest spread joins the estimate, lest a few equal trials pass for certainty. With no
    spread to observe, each trial counts once, which is always safe.
    """
    share = min(1.0, total / trials)
    if groups == 1 or not 0 < share < 1:
        return proportion(share, trials)
    greatest = share * (1 - share)
    variance = (max(0.0, squares - total * share) + greatest) / trials
    return proportion(share, trials * max(1.0, greatest / variance))


def mean(total: float, squares: float, trials: float) -> Estimate:
    """Estimate a mean from the sum and the sum of squares of its ``trials``, by the normal law."""
    value = total / trials
    reach = Z * math.sqrt(max(0.0, squares - total * value) / max(1, trials - 1) / trials)
    return Estimate(value, value - reach, value + reach)
