"""Errors in telling whether two objects are of one class (radar monograph, section 6.9).

``inversion`` is the chance that one round puts a mixed pair in the wrong order. The rank rule
counts the rounds in which the first object is the larger, and declares the pair mixed when the
count is at most ``threshold`` or at least ``rounds - threshold``.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, ndtr, owens_t

from grpcls.core.arrays import Array


class Errors(NamedTuple):
    """The chances of a false alarm and of a miss."""

    pure: float
    mixed: float


def shift_inversion(gap: float, sd: float = 1.0) -> float:
    """Return the inversion of normal classes ``gap`` apart, whatever offset they share."""
    return float(ndtr(-abs(gap) / (sd * math.sqrt(2))))


def spread_inversion(low_sd: float, high_sd: float) -> float:
    """Return the inversion of the distances from the centre that two normal classes share."""
    return 2 / math.pi * math.atan(low_sd / high_sd)


def rank_errors(inversion: float, rounds: int, threshold: int) -> Errors:
    """Return the rank rule's exact errors, from the binomial law of the count."""
    return Errors(*map(float, _binomial_errors(inversion, rounds, np.array(threshold))))


def normal_rank_errors(inversion: float, rounds: int, threshold: int) -> Errors:
    """Approximate the rank rule's errors as the source does, by a normal mean rank."""

    def at_most(count: int, chance: float) -> float:
        return float(
            ndtr((count + 0.5 - rounds * chance) / math.sqrt(rounds * chance * (1 - chance)))
        )

    rarer = min(inversion, 1 - inversion)
    miss = at_most(rounds - threshold - 1, 1 - rarer) - at_most(threshold, 1 - rarer)
    return Errors(2 * at_most(threshold, 0.5), miss)


def best_threshold(inversion: float, rounds: int) -> int:
    """Return the threshold with the least total error."""
    return int(np.add(*_binomial_errors(inversion, rounds, np.arange((rounds + 1) // 2))).argmin())


def _binomial_errors(inversion: float, rounds: int, thresholds: Array) -> tuple[Array, Array]:
    # Counting the likelier order makes the miss a difference of two small tails.
    likelier = max(inversion, 1 - inversion)
    miss = bdtr(rounds - thresholds - 1, rounds, likelier) - bdtr(thresholds, rounds, likelier)
    return 2 * bdtr(thresholds, rounds, 0.5), miss


def midpoint_errors(gap: float, sd: float, offset_sd: float, rounds: int) -> Errors:
    """Return the errors of labelling each object's mean at the midpoint of two normal classes.

    Both objects share one unknown normal offset. With ``v = offset_sd^2 + sd^2 / rounds``,
    ``h = gap / (2 sqrt v)``, ``rho = offset_sd^2 / v`` and ``a = sqrt((1 - rho) / (1 + rho))``,
    the errors are ``4 T(h, a)`` and ``4 T(h, 1 / a)``, where ``T`` is Owen's function.
    """
    own = sd**2 / rounds
    height = gap / (2 * math.sqrt(offset_sd**2 + own))
    slope = math.sqrt(own / (own + 2 * offset_sd**2))
    return Errors(float(4 * owens_t(height, slope)), float(4 * owens_t(height, 1 / slope)))


def log_odds_of_mixed(
    first: Array, second: Array, gap: float, sd: float, offset_sd: float, rounds: int
) -> Array:
    """Return the Bayes rule's log odds in that model, from the two means less the midpoint.

    The offset is integrated out: it leaves the means' difference alone, and blurs their average.
    """
    own = sd**2 / rounds
    shared = offset_sd**2 + own / 2

    def either_way(value: Array, centre: float, variance: float) -> Array:
        pull = value * centre / variance
        return np.asarray(np.logaddexp(pull, -pull) - centre**2 / (2 * variance))

    mixed = either_way(first - second, gap, 2 * own)
    return np.asarray(mixed - either_way((first + second) / 2, gap / 2, shared))
