"""The modified Wilcoxon rule, with its level held for the whole group."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtr

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.homogeneity.design import LARGEST_SQUARE
from grpcls.homogeneity.on_sums import OnSums
from grpcls.homogeneity.protocols import Outcome
from grpcls.homogeneity.ranks import Ranks
from grpcls.homogeneity.resampling import TOLERANCE, undecided
from grpcls.theory.rank_sums import convolved, family_levels, rank_sum_threshold

MOST_CONVOLVED = 30_000
"""Readings of a group beyond which the convolution gives way to the normal law."""
MOST_SHUFFLED = 60
"""Readings of a group with ties or gaps beyond which the bound is quicker than shuffling."""


@dataclass(frozen=True)
class RankSum(OnSums):
    """Declare a group mixed when some object's rank sum is too low or too high.

    The statistic is the largest distance of a rank sum from its null mean, in standard deviations.
    The method ``bonferroni`` adds the objects' exact tails, which is always valid and nearly
    tight; ``asymptotic`` adds normal tails. It suits one odd object; for several classes of
    similar sizes concordance has more power.
    """

    method: Literal["auto", "exact", "bonferroni", "permutation", "asymptotic"] = "auto"  # type: ignore[assignment]

    kind = LARGEST_SQUARE

    def combine(self, oddness: Array) -> Array:
        return np.asarray(oddness.max(axis=-1))

    def run(self, readings: Array) -> Outcome:
        ranks = Ranks(readings)
        _, objects, rounds = readings.shape
        outcome = undecided(np.sqrt(self.combine(ranks.oddness)))
        if self.is_sign_test(ranks):
            return self.finish(outcome, ranks)
        large = objects * rounds > MOST_CONVOLVED
        if large and self.method == "bonferroni":
            raise InputError(
                f"the method bonferroni takes at most {MOST_CONVOLVED:,} readings in a group. "
                "Use auto."
            )
        limit = self.takes_limit(np.full(len(readings), large)) & ranks.defined
        outcome.p_value[limit] = _normal_bound(ranks)[limit]
        outcome.method[limit] = "asymptotic"
        bound = self._takes_bound(ranks) & ranks.defined & ~limit
        if (shared := bound & ranks.plain).any():
            margins = (rounds * (objects - 1) - np.abs(ranks.sums[shared]).max(axis=-1)) // 2
            outcome.p_value[shared] = np.append(family_levels(objects, rounds), 1)[margins]
        for group in np.flatnonzero(bound & ~ranks.plain).tolist():
            outcome.p_value[group] = _own_bound(ranks, group, outcome.statistic[group])
        outcome.method[bound] = "bonferroni"
        return self.finish(outcome, ranks)

    def describe(self, readings: Array, alpha: float) -> dict[str, Array]:
        """Give the threshold, its level and the flags, for groups with no tie or gap."""
        ranks = Ranks(readings)
        _, objects, rounds = readings.shape
        if objects * rounds > MOST_CONVOLVED:
            return {}
        exact = self.has_joint_law(objects, rounds)
        threshold, level = rank_sum_threshold(objects, rounds, alpha, exact)
        flagged = np.abs(ranks.sums) >= rounds * (objects + 1) - 2 * threshold
        missing = np.array(None)
        return {
            "threshold": np.where(ranks.plain, threshold, missing),
            "attained_level": np.where(ranks.plain, level, missing),
            "flagged": np.where(ranks.plain[:, None], flagged, missing),
        }

    def _takes_bound(self, ranks: Ranks) -> Array:
        _, objects, rounds = ranks.readings.shape
        if self.method != "auto":
            return np.full_like(ranks.plain, self.method == "bonferroni")
        quick = MOST_SHUFFLED < objects * rounds <= MOST_CONVOLVED / np.sqrt(objects)
        return np.where(ranks.plain, not self.has_joint_law(objects, rounds), quick)


def _normal_bound(ranks: Ranks) -> Array:
    objects = ranks.readings.shape[1]
    distance = ((np.abs(ranks.sums) - 1) * np.sqrt(ranks.weights)).max(axis=-1)
    return np.asarray(np.minimum(1, (2 if objects == 2 else 2 * objects) * ndtr(-distance)))


def _own_bound(ranks: Ranks, group: int, distance: float) -> float:
    """Add the objects' tails, convolving the midranks of the rounds that each was read in."""
    present = ~np.isnan(ranks.readings[group])
    objects, rounds = present.shape
    reach = objects - 1
    cells = (np.arange(rounds) * (2 * reach + 1) + ranks.scores[group] + reach)[present]
    counts = np.bincount(cells, minlength=rounds * (2 * reach + 1)).reshape(rounds, -1)
    laws = counts / np.maximum(present.sum(axis=0), 1)[:, None]
    tails: dict[bytes, float] = {}
    for read, weight in zip(present, ranks.weights[group], strict=True):
        if read.tobytes() not in tails:
            law = convolved(laws[read])
            distances = np.abs(np.arange(len(law)) - len(law) // 2) * np.sqrt(weight)
            tails[read.tobytes()] = law[distances >= distance - TOLERANCE].sum()
    total = sum(tails[read.tobytes()] for read in present)
    return min(1.0, total / 2 if objects == 2 else total)
