"""The formulas that stand beside simulated tests of homogeneity."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.special import bdtr

from grpcls.core.arrays import Array
from grpcls.core.protocols import Continuous
from grpcls.core.results import Row
from grpcls.distributions.modified import Contaminated, offers
from grpcls.distributions.normal import Normal
from grpcls.homogeneity.on_sums import OnSums
from grpcls.homogeneity.pearson import Pearson
from grpcls.homogeneity.protocols import Test
from grpcls.homogeneity.rank_sum import RankSum
from grpcls.studies.counting import error_rows
from grpcls.theory.contingency import contingency, pearson_miss
from grpcls.theory.quadrature import tanh_sinh
from grpcls.theory.rank_sums import odd_rank_law, rank_sum_law, rank_sum_threshold
from grpcls.theory.two_objects import rank_errors, spread_inversion

MOST_READINGS = 5_000
"""The largest group that gets formulas."""
NODES = 200


class OneOdd(NamedTuple):
    """Groups with one feature, of which the mixed have one odd object."""

    objects: int
    rounds: int
    majority: Any
    odd: Any
    alpha: float
    disturbed: bool
    """The rounds have a gain or an offset."""


def formula_rows(name: str, test: Test, setting: OneOdd) -> Iterator[Row]:
    """Yield what is known of a test's errors on independent, continuous readings."""
    objects, rounds, majority, odd, alpha, disturbed = setting
    plain = all(offers(law, Continuous) and law.independent for law in (majority, odd))
    if not plain or objects * rounds > MOST_READINGS:
        return
    if objects == 2 and (inversion := _inversion(test, setting)) is not None:
        levels = 2 * bdtr(np.arange((rounds + 1) // 2), rounds, 0.5)
        threshold = int(np.count_nonzero(levels <= alpha)) - 1
        yield from error_rows(name, "exact", *rank_errors(inversion, rounds, threshold))
    elif isinstance(test, RankSum) and test == RankSum():
        exact = test.has_joint_law(objects, rounds)
        threshold, level = rank_sum_threshold(objects, rounds, alpha, exact)
        # The group is missed only if the odd object's own sum is not flagged.
        law, flagged = rank_sum_law(_ranks(setting), rounds), threshold - rounds + 1
        yield from error_rows(name, "upper", level, law[flagged : len(law) - flagged].sum())
    elif isinstance(test, Pearson) and not (test.edges or disturbed):
        bins = int(test.bin_count(rounds))
        edges = Contaminated(majority, odd, 1 / objects).quantile(np.arange(1, bins) / bins)
        shares = [np.diff(law.cdf(edges), prepend=0, append=1) for law in (majority, odd)]
        table = contingency(rounds * np.repeat(shares, [objects - 1, 1], axis=0))
        yield from error_rows(name, "approximate", alpha, float(pearson_miss(table, alpha)))


def _inversion(test: Test, setting: OneOdd) -> float | None:
    """Return the chance that a round inverts a mixed pair, if the test counts such rounds."""
    if not isinstance(test, OnSums) or test.method not in ("auto", "exact"):
        return None
    if test.on == "level":
        return float(_ranks(setting)[0])
    laws = setting.majority, setting.odd
    centred = all(isinstance(law, Normal) and law.centre[0] == test.centre for law in laws)
    if test.on == "spread" and centred and not setting.disturbed:
        return spread_inversion(*(law.frame.first_sd for law in laws))
    return None


def _ranks(setting: OneOdd) -> Array:
    """Return the odd object's rank law, by integrating over its quantiles."""
    nodes, weights = tanh_sinh(NODES)
    return odd_rank_law(setting.objects, setting.majority.cdf(setting.odd.quantile(nodes)), weights)
