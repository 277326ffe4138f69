"""The probability of a sequence, averaged over all the matrices of a subclass."""

import math

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.kernel import kernel
from grpcls.core.transitions import Counts


def averaged_likelihood(sequences: Counts, mask: Array, units: int) -> Array:
    """Return its logarithm, for a uniform first state and rows that share ``units`` in ``mask``."""
    pairs, counts = sequences.flat()
    out = np.full(len(counts), -math.log(len(mask)))
    log_factorials = np.cumsum(np.log(np.arange(units + 1).clip(1)))
    _add_rows(pairs, counts, mask, mask.sum(axis=1), log_factorials, out)
    return out.reshape(sequences.counts.shape[:-1])


@kernel
def _add_rows(
    pairs: Array, counts: Array, mask: Array, entries: Array, log_factorials: Array, out: Array
) -> None:
    """Add to ``out`` the log of the mean of ``prod(p_j ** c_j)`` for each row of the matrix."""
    states = len(mask)
    seen = np.empty(states)
    for sequence in range(len(counts)):
        own, tally = pairs[min(sequence, len(pairs) - 1)], counts[sequence]
        for index, pair in enumerate(own):
            if tally[index] and not mask.flat[pair]:
                out[sequence] = -np.inf
        found = 0
        for index in range(len(own) if out[sequence] > -np.inf else 0):
            row = own[index] // states
            if tally[index]:
                seen[found] = tally[index]
                found += 1
            if found and (index + 1 == len(own) or own[index + 1] // states != row):
                out[sequence] += _log_mean_product(seen[:found], entries[row], log_factorials)
                found = 0


@kernel
def _log_mean_product(seen: Array, entries: int, log_factorials: Array) -> float:
    """Sum over the ways to share a row's spare units, one entry at a time, in logarithms."""
    units = len(log_factorials) - 1
    spare, unseen = units - entries, entries - len(seen)
    ways = np.full(spare + 1, -np.inf)  # by the spare units used so far
    ways[0] = 0.0
    for used in range(spare + 1 if unseen else 0):
        ways[used] = _log_sharings(used, unseen, log_factorials)
    log_chances = np.empty(spare + 1)
    for extra in range(spare + 1):
        log_chances[extra] = math.log((1 + extra) / units)
    for index, count in enumerate(seen):
        least = spare if index == len(seen) - 1 else 0  # the last entry takes all that is left
        for used in range(spare, least - 1, -1):
            peak = -np.inf
            for extra in range(used + 1):
                peak = max(peak, ways[used - extra] + count * log_chances[extra])
            total = 0.0
            for extra in range(used + 1):
                total += math.exp(ways[used - extra] + count * log_chances[extra] - peak)
            ways[used] = peak + math.log(total)
    return float(ways[spare] - _log_sharings(spare, entries, log_factorials))


@kernel
def _log_sharings(units: int, entries: int, log_factorials: Array) -> float:
    """Return the log of the number of ways to share ``units`` among ``entries``."""
    arrangements = log_factorials[units + entries - 1]
    return float(arrangements - log_factorials[units] - log_factorials[entries - 1])
