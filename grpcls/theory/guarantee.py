"""A length of sequence that rules out every wrong subclass, whatever the matrix and the start.

Let ``v_N(R, i)`` bound the chance that some rival in the set ``R`` allows all of ``N`` states that
begin at ``i``. Each of the row's ``s`` allowed entries has probability at least ``D``, and an
adversary may put the rest where it does most harm. With ``R_j`` the rivals that allow ``i -> j``::

    v_{N+1}(R, i) = D sum_j v_N(R_j, j) + (1 - s D) max_j v_N(R_j, j)

``v_1`` is 1, and ``v`` is 0 once ``R`` is empty. No independence is assumed.
"""

from fractions import Fraction
from typing import Any

from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_BOUND_UNITS, MAX_BOUND_WORK
from grpcls.theory.esm import SUBCLASSES, Subclass, spell
from grpcls.theory.guarantee_step import Step

_INTERPRETED_WORK = 10**6
"""Updates that Python makes in less time than it takes to load the compiler."""
_NEGLIGIBLE = 1e-30
"""Smaller values are set to zero, because arithmetic on subnormal numbers is slow."""


def check_limits(states: int, units: int) -> None:
    """Refuse a ``D`` so fine that the recursion would take more than a few seconds."""
    most_units = min(MAX_BOUND_UNITS, MAX_BOUND_WORK // states)
    if units > most_units:
        raise InputError(
            f"D = {spell(Fraction(1, units))} is past the limit for the guaranteed length. "
            f"With n = {states}, use at least D = {spell(Fraction(1, most_units))}."
        )


def guaranteed_lengths(states: int, units: int, confidence: float) -> dict[str, int]:
    """Return the length of each subclass. The largest serves them all."""
    return {name: guaranteed_length(name, states, units, confidence) for name in SUBCLASSES}


def guaranteed_length(subclass: Subclass, states: int, units: int, confidence: float) -> int:
    """Return the least ``N`` with ``v_N(all rivals, i) <= 1 - confidence`` for every start ``i``.

    ``units`` is ``1 / D``. The result is the number of states, one more than the transitions.
    """
    check_limits(states, units)
    plan = Step(subclass, states)
    slack = [1 - entries / units for entries in plan.entries]
    sums = [0.0] + [1.0] * len(slack) + [0.0] * len(plan.lefts)
    tables = (plan.lefts, plan.rights, plan.rows, slack, sums, sums[:], [1.0] * len(slack))
    settings = (states, 1 / units, 1 - confidence)
    budget = _INTERPRETED_WORK // len(sums)
    steps = _iterate(tables, settings, budget)
    if steps > budget:
        steps = budget + _finish_compiled(tables, settings)
    return steps + 1


def _finish_compiled(lists: tuple[Any, ...], settings: tuple[int, float, float]) -> int:
    """Return the steps that remain, leaping over them once all values shrink by one factor."""
    import numpy as np

    from grpcls.core.kernel import kernel

    iterate, tables = kernel(_iterate), tuple(map(np.array, lists))
    states, discreteness, risk = settings
    values, stride, done = tables[-1], round(20 / discreteness), 0
    while True:
        before = values.copy()
        if (steps := iterate(tables, settings, stride)) <= stride:
            return done + steps
        done += stride
        # The step is monotone and homogeneous, so later factors lie between these ones' extremes.
        alive = values > _NEGLIGIBLE
        rates = np.log(before[alive] / values[alive]) / stride
        if rates.min() > 0:
            remaining = np.ceil(np.log(values[:states].max() / risk) / rates)
            if remaining.min() == remaining.max():
                return done + int(remaining[0])


def _iterate(tables: tuple[Any, ...], settings: tuple[int, float, float], budget: int) -> int:
    """Step until the risk is met, and return the steps; or stop at ``budget`` and return one more.

    It runs on lists as it stands, and on arrays once compiled.
    """
    lefts, rights, rows, slack, sums, maxima, fresh = tables
    states, discreteness, risk = settings
    for step in range(1, budget + 1):
        slot = len(rows)
        for join in range(len(lefts)):
            left, right = lefts[join], rights[join]
            slot += 1
            sums[slot] = sums[left] + sums[right]
            maxima[slot] = maxima[left] if maxima[left] > maxima[right] else maxima[right]
        for node in range(len(rows)):
            fresh[node] = discreteness * sums[rows[node]] + slack[node] * maxima[rows[node]]
        for node in range(len(rows)):
            sums[node + 1] = maxima[node + 1] = fresh[node] if fresh[node] > _NEGLIGIBLE else 0.0
        for start in range(states):
            if fresh[start] > risk:
                break
        else:
            return step
    return budget + 1
