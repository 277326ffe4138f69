"""The default test: concordance that allows for correlation between successive rounds."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import chdtrc

from grpcls.core.arrays import Array
from grpcls.core.settings import Level
from grpcls.homogeneity.on_ranks import OnRanks
from grpcls.homogeneity.protocols import Outcome
from grpcls.homogeneity.ranks import Ranks
from grpcls.homogeneity.resampling import undecided
from grpcls.homogeneity.serial import p_by_rank, p_by_value, rank_inflation

GAP_PENALTY = 5
"""The p-value from the readings' values counts only when it is this many times smaller."""


@dataclass(frozen=True)
class Auto(OnRanks):
    """Test the concordance ``W`` against the serial correlation that the group itself shows.

    The p-value is that of Friedman's statistic divided by the variance inflation of the rank
    series, averaged over the inflations that fit (see :mod:`grpcls.homogeneity.serial`).

    Ranks cannot tell a wide gap from a slow wander, since neither changes the order. So the
    readings' values, standardised in each round, get the same treatment, and decide when they
    show a gap far beyond the noise. The result is never below Friedman's own p-value.

    A twentieth of the level goes to the spread, which catches a much noisier object at little
    cost in power for the rest.
    """

    on: Literal["level", "spread", "both"] = "both"
    centre: Literal["group", "round"] | float = "round"
    spread_share: Level = 0.05

    def run(self, readings: Array) -> Outcome:
        ranks = Ranks(readings)
        outcome = undecided(ranks.concordance)
        if readings.shape[-1] < 2:
            return outcome
        chi_square = ranks.friedman
        if readings.shape[1] == 2:  # a pair's sum moves in steps too coarse to ignore
            chi_square = np.maximum(np.abs(ranks.sums[:, 0]) - 1, 0) ** 2 * ranks.weights[:, 0]
        by_value = p_by_value(_standardised(ranks), ranks)
        p_value = np.minimum(p_by_rank(ranks, chi_square), GAP_PENALTY * by_value)
        p_value = np.clip(p_value, chdtrc(ranks.freedom, chi_square), 1)
        outcome.p_value[ranks.defined] = p_value[ranks.defined]
        outcome.method[ranks.defined] = "approximate"
        return outcome

    def describe(self, readings: Array, alpha: float) -> dict[str, Array]:
        """Give the factor by which serial correlation inflates Friedman's statistic."""
        ranks = Ranks(readings)
        fit, inflation = rank_inflation(ranks)
        return {
            "chi_square": ranks.friedman,
            "freedom": ranks.freedom,
            "inflation": fit.average(inflation),
        }


def _standardised(ranks: Ranks) -> Array:
    """Remove each round's offset, and its gain unless that would leave a pair only its sign."""
    counted = np.ascontiguousarray(~np.isnan(ranks.readings) & (ranks.squares[:, None] > 0))
    counts = np.maximum(counted.sum(axis=1, keepdims=True), 1)
    values = np.ascontiguousarray(np.where(counted, ranks.readings, 0))
    values = (values - (values / counts).sum(axis=1, keepdims=True)) * counted
    gains = (np.abs(values) / counts).sum(axis=1, keepdims=True)
    if values.shape[1] == 2:
        gains = gains.max(axis=-1, keepdims=True)
    return np.asarray(values / np.where(gains > 0, gains, 1))
