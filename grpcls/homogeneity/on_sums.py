"""What the tests on rank sums share: their shuffles, and the exact law of the sums."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import bdtr

from grpcls.core.arrays import Array
from grpcls.homogeneity.design import Design
from grpcls.homogeneity.on_ranks import OnRanks
from grpcls.homogeneity.protocols import Outcome
from grpcls.homogeneity.ranks import Ranks
from grpcls.homogeneity.resampling import MOST_ARRANGEMENTS, NullLaw, Resampled
from grpcls.theory.rank_sums import joint_law, joint_law_work

QUICK_WORK = 5 * 10**6
"""``auto`` takes the exact law of the sums up to this much work: 5 objects in 10 rounds."""
QUICK_ROUNDS = 60


@dataclass(frozen=True)
class OnSums(OnRanks, Resampled):
    """A test on the objects' squared, standardised rank sums. It assumes independent rounds."""

    kind: ClassVar[int]

    @abstractmethod
    def combine(self, oddness: Array) -> Array:
        """Reduce the objects' squares along the last axis, as the shuffles of ``kind`` do."""

    def design(self, readings: Array) -> Design:
        ranks = Ranks(readings[None])
        read = (~np.isnan(readings) & (ranks.squares > 0)).T
        scores = np.sort(np.where(read, ranks.scores[0].T, np.inf))
        order = np.lexsort([*read.T, *scores.T])
        rounds, owners = np.nonzero(read[order])
        values = scores[order][np.isfinite(scores[order])]
        return Design.of(self.kind, owners, values, ranks.weights[0], rounds)

    def has_joint_law(self, objects: int, rounds: int) -> bool:
        """Tell whether groups with no tie or gap get the exact law of their sums."""
        if self.method == "exact":
            return joint_law_work(objects, rounds) <= 5 * MOST_ARRANGEMENTS
        quick = rounds <= QUICK_ROUNDS and joint_law_work(objects, rounds) <= QUICK_WORK
        return self.method == "auto" and quick

    def plain_law(self, objects: int, rounds: int) -> NullLaw:
        if not self.has_joint_law(objects, rounds):
            return super().plain_law(objects, rounds)
        sums, chances = joint_law(objects, rounds)
        return NullLaw.exact(self.combine(sums**2 * 3 / (rounds * (objects**2 - 1))), chances)

    def finish(self, outcome: Outcome, ranks: Ranks) -> Outcome:
        """Fill in the p-values that no limit law or bound has given."""
        left = np.isnan(outcome.p_value) & ranks.defined
        if self.is_sign_test(ranks):
            compared = np.count_nonzero(ranks.squares[left], axis=-1)
            fewer = (compared - np.abs(ranks.sums[left, 0])) // 2
            outcome.p_value[left] = np.minimum(1, 2 * bdtr(fewer, compared, 0.5))
            outcome.method[left] = "exact"
        elif left.any():
            self.resample(outcome, left, ranks.readings, ranks.plain, self.combine(ranks.oddness))
        return outcome

    def is_sign_test(self, ranks: Ranks) -> bool:
        """Tell whether the objects are a pair, whose exact law is binomial even with ties."""
        return ranks.readings.shape[1] == 2 and self.method in ("auto", "exact")
