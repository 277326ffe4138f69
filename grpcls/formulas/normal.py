"""Errors of the trained normal rules, for two normal classes that differ only in their means."""

import math
from collections.abc import Iterator

from grpcls.core.protocols import Problem, Rule
from grpcls.distributions.normal import Normal
from grpcls.formulas.formula import Formula, by_class
from grpcls.rules.normal import NormalBayes, NormalPlugin
from grpcls.theory.normal_errors import excess_limit, linear_error
from grpcls.theory.rank_errors import mean_rule_errors, with_learned_order

MAX_CORRECTION = 0.25
"""A first-order term that is a larger share of the error is far from the whole excess."""


def formulas(rule: Rule, problem: Problem) -> Iterator[Formula]:
    """Yield the exact error on a line, and the plug-in rule's first-order error elsewhere."""
    truth = problem.truth
    if not isinstance(rule, NormalPlugin | NormalBayes) or getattr(rule, "prior", "flat") != "flat":
        return
    if truth is None or truth.train != truth.groups or problem.priors != (0.5, 0.5):
        return
    first, second = truth.groups
    if not (isinstance(first, Normal) and isinstance(second, Normal)):
        return
    if not first.frame.is_like(second.frame) or len(set(problem.train_rows)) != 1:
        return
    distance, dim = first.frame.distance_to(second.frame), first.frame.dim
    size, train_size = truth.group_size, problem.train_rows[0]
    if dim == 1 and rule.covariance != "separate":
        # The rule then takes the nearest training mean.
        error, _ = mean_rule_errors(distance, (1, 1), size, problem.train_rows)
        error = with_learned_order(error, distance, 2 / train_size)
        yield from by_class(problem, "exact", [error] * 2)
    elif isinstance(rule, NormalPlugin) and rule.covariance == "common" and distance > 0:
        optimal = linear_error(distance * math.sqrt(size))
        excess = excess_limit(distance, size, dim) / train_size
        if excess <= MAX_CORRECTION * min(optimal, 0.5 - optimal):
            yield from by_class(problem, "approximate", [optimal + excess] * 2)
