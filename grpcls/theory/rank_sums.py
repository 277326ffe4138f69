"""Laws of the within-round ranks of a group's objects, and of their sums over the rounds.

The source is section 6.9 of the radar monograph, on non-parametric recognition of groups.
"""

import math
from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import combinations_with_replacement, permutations, repeat
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, ndtr, xlog1py, xlogy

from grpcls.core.arrays import Array


def convolved(laws: Iterable[Array]) -> Array:
    """Return the law of a sum of independent integers. It avoids the FFT, which spoils tails."""
    return np.asarray(reduce(np.convolve, laws, np.ones(1)))


def rank_sum_law(rank_law: Array, rounds: int) -> Array:
    """Return the probabilities of the sums ``rounds .. rounds * objects`` of one object's ranks.

    ``rank_law`` holds the probabilities of the ranks ``1 .. objects`` in one round.
    """
    return convolved(repeat(rank_law, rounds))


@lru_cache(maxsize=64)
def null_rank_sum_cdf(objects: int, rounds: int) -> Array:
    """Return ``P(sum <= s)`` for ``s = rounds .. rounds * objects`` in a homogeneous group."""
    return np.cumsum(rank_sum_law(np.full(objects, 1 / objects), rounds))


def normal_rank_sum_cdf(total: float, objects: int, rounds: int) -> float:
    """Approximate ``P(sum <= total)`` by the normal law. It overstates the far tail."""
    mean, variance = rounds * (objects + 1) / 2, rounds * (objects**2 - 1) / 12
    return float(ndtr((total + 0.5 - mean) / math.sqrt(variance)))


def exponential_rank_law(objects: int, ratio: float) -> Array:
    """Return the rank law of one exponential object whose mean is ``ratio`` times the others'.

    With ``rate = 1 / ratio``, rank ``s`` has the probability
    ``C(objects - 1, s - 1) rate Beta(s, objects - s + rate)``: the object outlasts ``s - 1``
    others and then comes first among the rest.
    """
    others = np.arange(objects - 1, -1, -1)
    comes_first = 1 / (1 + ratio * others)
    outlasts = np.cumprod(np.append(1, (ratio * others * comes_first)[:-1]))
    return np.asarray(outlasts * comes_first)


def odd_rank_law(objects: int, shares_below: Array, weights: Array) -> Array:
    """Return the rank law of one odd object of any distribution.

    Rank ``s`` has the probability ``C(objects - 1, s - 1) E[F^(s - 1) (1 - F)^(objects - s)]``,
    where ``F`` is the majority's distribution function at the odd object's reading.
    ``shares_below`` holds ``F`` at values of that reading, which have these ``weights``. Each other
    object has the law ``(1 - P) / (objects - 1)``.
    """
    below = np.arange(objects)[:, None]
    above = below[::-1]
    ways = gammaln(objects) - gammaln(below + 1) - gammaln(above + 1)
    chances = np.exp(ways + xlogy(below, shares_below) + xlog1py(above, -shares_below))
    return np.asarray(np.average(chances, axis=-1, weights=weights))


class JointLaw(NamedTuple):
    """Each possible sorted vector of centred rank sums, doubled to be whole, and its chance."""

    sums: Array
    probabilities: Array


def joint_law_work(objects: int, rounds: int) -> float:
    """Estimate the additions that :func:`joint_law` makes."""
    if objects > 9:
        return math.inf
    later = sum((done + 1) ** (objects - 1) for done in range(2, rounds))
    return float(math.factorial(objects) + objects ** (objects - 2) * later)


@lru_cache(maxsize=32)
def joint_law(objects: int, rounds: int) -> JointLaw:
    """Return the exact null law of all the rank sums, adding every order round by round."""
    orders = np.array(list(permutations(range(objects))), dtype=np.int32)
    places = (rounds * objects) ** np.arange(objects)
    sums = orders[:1]
    chances: Array = np.ones(1)
    for _ in range(rounds - 1):
        grown = np.sort((sums[:, None] + orders).reshape(-1, objects), axis=-1)
        codes, states = np.unique(grown @ places, return_inverse=True)
        chances = np.bincount(states, np.repeat(chances / len(orders), len(orders)))
        sums = (codes[:, None] // places % (rounds * objects)).astype(np.int32)
    return JointLaw(2 * sums.astype(np.int64) - rounds * (objects - 1), chances)


def family_levels(objects: int, rounds: int, exact: bool = False) -> Array:
    """Return the modified Wilcoxon rule's level for each threshold ``c = rounds, rounds + 1, ...``.

    The rule flags a rank sum of at most ``c`` or at least ``rounds (objects + 1) - c``; its level
    is the chance that it flags any object of a homogeneous group. Unless ``exact``, this is
    Bonferroni's bound ``2 objects P(sum <= c)``, halved for two objects, whose sums mirror each
    other.
    """
    span = rounds * (objects - 1)
    thresholds = (span + 1) // 2
    if exact:
        sums, chances = joint_law(objects, rounds)
        margins = (span - np.abs(sums).max(axis=-1)) // 2
        return np.cumsum(np.bincount(margins, chances, thresholds))[:thresholds]
    sides = 2 if objects == 2 else 2 * objects
    return np.asarray(np.minimum(1, sides * null_rank_sum_cdf(objects, rounds)[:thresholds]))


class Threshold(NamedTuple):
    """The largest rank sum that is flagged as too low, and the level that this attains."""

    threshold: int
    level: float


def rank_sum_threshold(objects: int, rounds: int, alpha: float, exact: bool = False) -> Threshold:
    """Return the largest threshold whose level is at most ``alpha``.

    If the rounds are too few it is ``rounds - 1``, which flags nothing, with level 0.
    """
    levels = np.append(0, family_levels(objects, rounds, exact))
    last = int(np.searchsorted(levels, alpha, side="right")) - 1
    return Threshold(rounds + last - 1, float(levels[last]))


def randomised_power(scores: Array, rank_law: Array, rounds: int, alpha: float) -> float:
    """Return the power of rejecting large sums of one object's rank ``scores``.

    The test rejects at its boundary by chance, so that its level is exactly ``alpha``.
    """
    objects = len(rank_law)
    ranks = np.array(list(combinations_with_replacement(range(objects), rounds)))
    tallies = (ranks[..., None] == np.arange(objects)).sum(axis=1)
    log_orders = gammaln(rounds + 1) - gammaln(tallies + 1).sum(axis=-1)
    _, ties = np.unique(-np.round(tallies @ scores, 9), return_inverse=True)
    levels, powers = (
        np.append(0, np.bincount(ties, np.exp(log_orders + tallies @ np.log(law))).cumsum())
        for law in (np.full(objects, 1 / objects), rank_law)
    )
    return float(np.interp(alpha, levels, powers))
