"""The length of sequence at which an observed share is within a tolerance of its probability.

These are the formulas of Nurutdinova and Shalagin (2010). They treat the transitions of a chain as
independent trials, so a real chain attains the tolerance less often than they promise. Each takes
an array of shares and returns an array of lengths, in states.
"""

import math

import numpy as np
from scipy.special import betainc

from grpcls.core.arrays import Array
from grpcls.theory.esm import trials_per_variance

LEAST_NORMAL_COUNT = 5
_LOOK_BACK = np.arange(1, 9)


def normal_length(shares: Array, tolerance: float, confidence: float) -> Array:
    """Return ``t^2 f (1 - f) / tolerance^2 + 1``, rounded up: (5) and (8)."""
    trials = trials_per_variance(tolerance, confidence) * shares * (1 - shares)
    return np.asarray(np.ceil(trials).astype(np.int64) + 1)


def needed_length(shares: Array, tolerance: float, confidence: float) -> Array:
    """Return the normal length if its count meets condition (6), and else the binomial one."""
    lengths = normal_length(shares, tolerance, confidence)
    counts = np.rint(shares * (lengths - 1))
    rare = np.minimum(counts, lengths - 1 - counts) < LEAST_NORMAL_COUNT
    lengths[rare] = binomial_length(shares[rare], tolerance, confidence)
    return lengths


def binomial_length(shares: Array, tolerance: float, confidence: float) -> Array:
    """Return the least length from which the exact interval stays within tolerance: (7), (16).

    The interval is Clopper and Pearson's, for ``round(share * (length - 1))`` successes. Rounding
    makes its ends jump, so a length can pass while a greater one fails.
    """
    share, places = np.unique(shares, return_inverse=True)
    tail = (1 - confidence) / 2

    def overshoots(share: Array, count: Array, trials: Array) -> Array:
        """Whether the interval's lower end is too low. By symmetry this serves the upper too."""
        chance = betainc(count, trials - count + 1, share - tolerance)
        return np.asarray((share > tolerance) & ((count <= 0) | (chance > tail)))

    # Bisect for the number of trials from which no rounding of the count can fail.
    risky = np.zeros(len(share), np.int64)
    safe = risky + math.ceil(2 * math.log(1 / tail) / tolerance**2 + 1 / tolerance)  # Hoeffding
    while (safe - risky > 1).any():
        trials = (risky + safe + 1) // 2
        fails = overshoots(share, share * trials - 0.5, trials)
        fails |= overshoots(1 - share, (1 - share) * trials - 0.5, trials)
        risky, safe = np.where(fails, trials, risky), np.where(fails, safe, trials)

    # Then look back for the last that does fail.
    waiting = np.arange(len(share))
    while waiting.size:
        own, trials = share[waiting, None], safe[waiting, None] - _LOOK_BACK
        counts = np.rint(own * trials)
        fails = overshoots(own, counts, trials) | overshoots(1 - own, trials - counts, trials)
        fails |= trials <= 0
        found = fails.any(axis=1)
        safe[waiting] -= np.where(found, fails.argmax(axis=1), len(_LOOK_BACK))
        waiting = waiting[~found]
    return np.asarray(safe[places].reshape(shares.shape) + 1)
