"""Kiefer's Kolmogorov and Cramér-von Mises tests for several samples.

Both rest on ``d(z) = sum size_i (F_i(z) - F(z))^2``, where ``F_i`` is the empirical distribution
function of object ``i``, ``F`` the pooled one, and ``z`` runs over the pooled readings.
"""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from grpcls.core.arrays import Array
from grpcls.homogeneity.design import CRAMER_VON_MISES, KOLMOGOROV
from grpcls.homogeneity.pooled import Pool, Pooled, run_lengths
from grpcls.homogeneity.protocols import Outcome
from grpcls.homogeneity.resampling import undecided
from grpcls.homogeneity.shuffles import statistics
from grpcls.theory.kiefer import cramer_von_mises_tail, kolmogorov_tail

MOST_SHUFFLED = 500
"""Beyond this many readings a group gets the limit law, where that is sound."""
LIMIT_SIZE = 20
"""The least readings of every object for the limit law."""
HUGE = 5000
"""With this many readings it serves smaller objects too, for which it is conservative."""
LARGEST_TIE = 0.1
"""The largest share of the readings that one tie may hold under the limit law."""


@dataclass(frozen=True)
class _Kiefer(Pooled):
    @staticmethod
    @abstractmethod
    def tail(statistic: Array, freedom: int) -> Array: ...

    def cells(self, pool: Pool) -> Array:
        return pool.values

    def run(self, readings: Array) -> Outcome:
        pool = Pool(readings)
        owners = pool.owners  # first, so that the values follow from the order with no second sort
        ties, totals = run_lengths(pool.values), pool.sizes.sum(axis=-1)
        outcome = undecided(statistics(self.kind, owners, ties, pool.weights, totals))
        sizable = ((pool.sizes >= LIMIT_SIZE) | (pool.sizes == 0)).all(axis=-1) | (totals > HUGE)
        smooth = ties.max(axis=-1) <= LARGEST_TIE * totals
        limit = self.takes_limit((totals > MOST_SHUFFLED) & sizable & smooth) & pool.defined
        freedoms = np.count_nonzero(pool.sizes, axis=-1) - 1
        for freedom in np.unique(freedoms[limit]).tolist():
            alike = limit & (freedoms == freedom)
            outcome.p_value[alike] = self.tail(outcome.statistic[alike], freedom)
        outcome.method[limit] = "asymptotic"
        plain = pool.plain & (not self.within_rounds)
        self.resample(outcome, pool.defined & ~limit, readings, plain, outcome.statistic)
        return outcome

    def describe(self, readings: Array, alpha: float) -> dict[str, Array]:
        return {}


@dataclass(frozen=True)
class Kolmogorov(_Kiefer):
    """The largest ``d(z)``. For two objects it is the squared usual distance, scaled by sizes."""

    kind = KOLMOGOROV
    tail = staticmethod(kolmogorov_tail)


@dataclass(frozen=True)
class CramerVonMises(_Kiefer):
    """The mean ``d(z)``. For two objects it is the usual two-sample statistic."""

    kind = CRAMER_VON_MISES
    tail = staticmethod(cramer_von_mises_tail)
