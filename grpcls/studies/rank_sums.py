"""The law of one object's rank sum, and what the sum loses against the likelihood ratio."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from grpcls.core.errors import InputError
from grpcls.core.results import TOTAL, Quantity, Row
from grpcls.core.settings import Level, Positive, Range
from grpcls.studies.protocols import Experiment, Total
from grpcls.theory import rank_sums

TAILS = Quantity("tails", "P(rank sum ≤ s) in a homogeneous group", series="law")
POWERS = Quantity("powers", "Power against one given object", series="test")


@dataclass(frozen=True, kw_only=True)
class RankSumLaw:
    """``study: rank-sum-law``: the chance of a rank sum of at most ``sum``, exact and normal."""

    objects: Annotated[int, Range(2, 100)]
    rounds: Annotated[int, Range(1, 300)]
    sum: int

    def experiments(self) -> Sequence[Experiment]:
        if not self.rounds <= self.sum <= (most := self.rounds * self.objects):
            raise InputError(f"it is impossible. Give {self.rounds} to {most}.", "sum")
        return []

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        exact = rank_sums.null_rank_sum_cdf(self.objects, self.rounds)[self.sum - self.rounds]
        normal = rank_sums.normal_rank_sum_cdf(self.sum, self.objects, self.rounds)
        yield Row("rank-sum", TOTAL, "exact", min(1.0, float(exact)), quantity=TAILS)
        yield Row("rank-sum", TOTAL, "approximate", normal, quantity=TAILS)


@dataclass(frozen=True, kw_only=True)
class RankPower:
    """``study: rank-power``: exact tests of whether a given object has ``ratio`` times the mean."""

    objects: Annotated[int, Range(2, 6)]
    rounds: Annotated[int, Range(1, 20)]
    ratio: Positive
    alpha: Level = 0.05

    def experiments(self) -> Sequence[Experiment]:
        return []

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        law = rank_sums.exponential_rank_law(self.objects, self.ratio)
        ranks = np.arange(self.objects) * (1 if self.ratio > 1 else -1)
        for name, scores in (("rank-sum", ranks), ("likelihood-ratio", np.log(law))):
            power = rank_sums.randomised_power(scores, law, self.rounds, self.alpha)
            yield Row(name, TOTAL, "exact", power, quantity=POWERS)
