"""Kendall's concordance of the rounds, which is Friedman's test."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from grpcls.core.arrays import Array
from grpcls.homogeneity.design import SUM_OF_SQUARES
from grpcls.homogeneity.on_sums import OnSums
from grpcls.homogeneity.protocols import Outcome
from grpcls.homogeneity.ranks import Ranks
from grpcls.homogeneity.resampling import undecided

LIMIT_ROUNDS = 15
"""From this many rounds that order the objects, the chi-square law is close enough."""
MOST_SHUFFLED = 1000
"""With more readings than this it is close enough too, or conservative."""


@dataclass(frozen=True)
class Concordance(OnSums):
    """Declare a group mixed when the rounds agree on the order of its objects.

    With ``S`` the objects' rank sums and ``e`` the sizes of ties within rounds, the statistic is
    ``W = 12 sum (S - mean S)^2 / (rounds^2 (objects^3 - objects) - rounds sum (e^3 - e))``, and
    ``rounds (objects - 1) W`` is about chi-square with ``objects - 1`` degrees of freedom.
    """

    kind = SUM_OF_SQUARES

    def combine(self, oddness: Array) -> Array:
        return np.asarray(oddness.sum(axis=-1))

    def run(self, readings: Array) -> Outcome:
        ranks = Ranks(readings)
        outcome = undecided(ranks.concordance)
        limit = self.takes_limit(self._limit_is_sound(ranks)) & ranks.defined
        outcome.p_value[limit] = chdtrc(ranks.freedom[limit], ranks.friedman[limit])
        outcome.method[limit] = "asymptotic"
        return self.finish(outcome, ranks)

    def describe(self, readings: Array, alpha: float) -> dict[str, Array]:
        ranks = Ranks(readings)
        return {"chi_square": ranks.friedman, "freedom": ranks.freedom}

    def _limit_is_sound(self, ranks: Ranks) -> Array:
        _, objects, rounds = ranks.readings.shape
        if self.is_sign_test(ranks):
            return np.zeros_like(ranks.plain)
        large = rounds >= LIMIT_ROUNDS or objects * rounds > MOST_SHUFFLED
        sound = ranks.plain & (large and not self.has_joint_law(objects, rounds))
        # Ties and gaps are judged by the readings that are compared with a different one.
        others = ~ranks.plain
        ordering = np.count_nonzero(ranks.squares[others], axis=-1)
        ordered = np.count_nonzero(ranks.scores[others], axis=(1, 2))
        sound[others] = (ordering >= LIMIT_ROUNDS) | (ordered > MOST_SHUFFLED)
        return np.asarray(sound)
