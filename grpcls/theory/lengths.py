"""The length of sequence at which an observed share is within a tolerance of its probability.

These are the formulas of Nurutdinova and Shalagin (2010). They treat the transitions of a chain as
independent trials, so a real chain attains the tolerance less often than they promise.
"""

import math
from bisect import bisect_left
from statistics import NormalDist
from typing import Any

LEAST_NORMAL_COUNT = 5


def normal_length(share: float, tolerance: float, confidence: float) -> int:
    """Return ``t^2 f (1 - f) / tolerance^2 + 1``, rounded up: (5) and (8)."""
    deviations = -NormalDist().inv_cdf((1 - confidence) / 2)
    return math.ceil(deviations**2 * share * (1 - share) / tolerance**2) + 1


def paper_length(tolerance: float, confidence: float) -> int:
    """Return the paper's bound (15), the normal length of the least favourable share."""
    return normal_length(0.5, tolerance, confidence)


def is_normal(share: float, length: int) -> bool:
    """Tell whether the count of the feature meets condition (6) for the normal form."""
    return LEAST_NORMAL_COUNT <= round(share * (length - 1)) <= length - 1 - LEAST_NORMAL_COUNT


def needed_length(share: float, tolerance: float, confidence: float) -> int:
    """Return the normal length where (6) allows it, and otherwise the binomial one."""
    length = normal_length(share, tolerance, confidence)
    return length if is_normal(share, length) else binomial_length(share, tolerance, confidence)


def binomial_length(share: float, tolerance: float, confidence: float) -> int:
    """Return the least length from which the exact interval stays within tolerance: (7), (16).

    The interval is Clopper and Pearson's, for ``round(share * (length - 1))`` successes. Rounding
    makes its ends jump, so a length can pass while a greater one fails.
    """
    import numpy as np
    from scipy.special import betainc, betaincc

    tail = (1 - confidence) / 2
    low, high = share - tolerance, share + tolerance

    def fails(trials: Any, fewest: Any, most: Any) -> Any:
        """Whether the interval of some count from ``fewest`` to ``most`` passes an end."""
        below = (fewest <= 0) | (betainc(fewest, trials - fewest + 1, low) > tail)
        above = (most >= trials) | (betaincc(most + 1, trials - most, high) > tail)
        return (below & (low > 0)) | (above & (high < 1))

    def is_safe(trials: int) -> bool:
        return not fails(trials, share * trials - 0.5, share * trials + 0.5)

    # Find where no rounding can fail any more, then look back for the last length that does.
    hoeffding = math.ceil(2 * math.log(1 / tail) / tolerance**2 + 1 / tolerance)
    stop = bisect_left(range(hoeffding), True, lo=1, key=is_safe)
    while stop > 1:
        trials = np.arange(max(1, stop - 256), stop)
        counts = np.rint(share * trials)
        if (failed := trials[fails(trials, counts, counts)]).size:
            return int(failed[-1]) + 2
        stop = int(trials[0])
    return 2
