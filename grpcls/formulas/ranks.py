"""Where the rank paper's formulas (12)-(19) hold."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from grpcls.core.protocols import Continuous, HasVariance, Problem, Rule, Truth
from grpcls.distributions.modified import offers
from grpcls.distributions.normal import Normal
from grpcls.formulas.formula import Formula, by_class
from grpcls.rules.nearest_mean import NearestMean
from grpcls.rules.ranks import RankSum
from grpcls.theory.rank_errors import mean_rule_errors, rank_sum_errors, with_learned_order

LEAST_SIZE = 9
"""The paper trusts its normal approximations from this size on."""


def formulas(rule: Rule, problem: Problem) -> Iterator[Formula]:
    """Yield the errors of ``rank-sum`` and ``mean`` for two classes on a line."""
    truth = problem.truth
    if not isinstance(rule, RankSum | NearestMean) or truth is None or truth.train != truth.groups:
        return
    laws: Sequence[Any] = truth.groups
    if len(laws) != 2 or len(problem.features) != 1:
        return
    if all(offers(law, Continuous) and law.independent for law in laws):
        if isinstance(rule, RankSum):
            yield from _rank_sum(rule, laws, truth, problem)
        else:
            yield from _mean(rule, laws, truth, problem)


def _rank_sum(
    rule: RankSum, laws: Sequence[Any], truth: Truth, problem: Problem
) -> Iterator[Formula]:
    size, (train_size, other_size) = truth.group_size, problem.train_rows
    if rule.ordered and train_size == other_size and min(size, train_size) >= LEAST_SIZE:
        errors = rank_sum_errors(laws[0], laws[1], size, train_size, rule.excess(size))
        yield from by_class(problem, "approximate", errors)


def _mean(
    rule: NearestMean, laws: Sequence[Any], truth: Truth, problem: Problem
) -> Iterator[Formula]:
    """Exact for normal classes; by the central limit theorem for others of finite variance."""
    if not all(offers(law, HasVariance) for law in laws):
        return
    (low, high), variances = zip(*(law.mean_and_variance() for law in laws), strict=True)
    normal, sizes = all(isinstance(law, Normal) for law in laws), problem.train_rows
    if not normal and (
        min(truth.group_size, *sizes) < LEAST_SIZE or not math.isfinite(sum(variances))
    ):
        return
    errors = mean_rule_errors(high - low, variances, truth.group_size, sizes)
    if not rule.ordered:
        first, second = (variance / rows for variance, rows in zip(variances, sizes, strict=True))
        if not math.isclose(first, second):
            return
        errors = [with_learned_order(error, high - low, first + second) for error in errors]
    yield from by_class(problem, "exact" if normal else "approximate", errors)
