"""How quickly the plug-in rule's error approaches the optimal one as training grows.

The rule is linear, so its error given the training data has a formula. Only the training data is
drawn, which resolves an excess far too small for counted mistakes to show.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from grpcls.core import intervals
from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.linalg import squared_length
from grpcls.core.results import ERRORS, TOTAL, Quantity, Row
from grpcls.core.settings import Range
from grpcls.core.shapes import Dim
from grpcls.distributions.normal import Normal
from grpcls.rules.normal import NormalPlugin
from grpcls.studies.design import Size
from grpcls.studies.protocols import Cost, Streams, Total
from grpcls.theory.normal_errors import excess_limit, linear_error

RULE = "normal-plugin"
EXCESS = Quantity("excess", "Training size × (error − optimal error)")


@dataclass(frozen=True, kw_only=True)
class Learning:
    """``study: learning``: two normal classes, a common covariance, equal priors and sizes."""

    distance: Annotated[float, Range(0.001, 1000)]
    dim: Dim = 1
    group_size: Size
    train_size: Size

    def experiments(self) -> Sequence["Learning"]:
        if 2 * self.train_size - 2 < self.dim:
            raise InputError(
                f"{self.dim} dimensions need at least {(self.dim + 3) // 2}. Raise it.",
                "train_size",
            )
        return [self]

    @property
    def draws(self) -> object:
        return self

    @property
    def measures(self) -> Mapping[str, object]:
        return {RULE: None}

    @property
    def cost(self) -> Cost:
        return Cost(2 * self.dim * (self.dim + 1) + 4)

    def run(self, wanted: Sequence[str], trials: int, streams: Streams) -> dict[str, Array]:
        rng, tally = streams("train"), np.zeros(2)
        for batch in self.cost.batches(trials):
            excess = self._errors(rng, batch) - self._optimal
            tally += excess.sum(), excess @ excess
        return {RULE: tally}

    def is_precise(self, measure: str, total: Total, precision: float) -> bool:
        return self._excess(total).is_within(precision)

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        total, limit = totals[RULE], excess_limit(self.distance, self.group_size, self.dim)
        excess = np.array(self._excess(total))
        for quantity, estimate in (
            (EXCESS, self.train_size * excess),
            (ERRORS, self._optimal + excess),
        ):
            value, low, high = estimate.tolist()
            yield Row(
                RULE, TOTAL, "simulated", value, low, high, total.trials, quantity, total.capped
            )
        yield Row(RULE, TOTAL, "approximate", limit, quantity=EXCESS)
        yield Row("optimal", TOTAL, "exact", self._optimal)

    @property
    def _optimal(self) -> float:
        return linear_error(self.distance * math.sqrt(self.group_size))

    def _excess(self, total: Total) -> intervals.Estimate:
        return intervals.mean(total.tally[0], total.tally[1], total.trials)

    def _errors(self, rng: Generator, trials: int) -> Array:
        """Train the rule ``trials`` times, and return the exact total error of each fit."""
        laws = Normal(dim=self.dim), Normal(dim=self.dim, shift=self.distance)
        train = [law.draw_moments(self.train_size, rng, (trials,)) for law in laws]
        [(covariance, _, (first, second))] = NormalPlugin("common").fit(train)
        white = covariance.whiten(second.mean - first.mean)
        normal = np.einsum("...ji,...j->...i", covariance.whitener, white)
        normal *= np.sqrt(self.group_size / squared_length(normal))[..., None]
        cut = np.einsum("...i,...i->...", normal, first.mean + second.mean) / 2
        return np.asarray((ndtr(-cut) + ndtr(cut - normal[..., 0] * self.distance)) / 2)
