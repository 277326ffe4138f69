"""Four subclasses of ergodic stochastic matrices (ESM), and the features that tell them apart.

After Nurutdinova and Shalagin (2010). A subclass allows some entries of a matrix; each is a
positive multiple of the discreteness ``D``, and all others are zero. Feature ``k`` gathers the
transitions ``i -> j`` whose offset ``i - j`` is ``k``.

Rows are described by runs of columns, so the work is linear in the number of states. Nothing here
needs NumPy, which lets ``grpcls bound`` start at once.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate, combinations
from statistics import NormalDist
from typing import Literal, TypeAlias, get_args

from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_ESM_UNITS, MAX_STATES

Subclass: TypeAlias = Literal["lower-triangular", "upper-triangular", "block-right", "block-left"]
SUBCLASSES: tuple[Subclass, ...] = get_args(Subclass)
LEAST_STATES = 3


def check_states(states: int) -> None:
    """Refuse a number of states for which there are no four subclasses."""
    if states < LEAST_STATES:
        raise InputError(
            f"n = {states} is too few states for the subclasses to differ. "
            f"The nearest valid value is n = {LEAST_STATES}."
        )
    if states > MAX_STATES:
        raise InputError(f"n = {states} is past the limit. Use at most n = {MAX_STATES}.")


def count_units(states: int, discreteness: Fraction) -> int:
    """Return ``1 / D``, or refuse an impossible pair of values and name the nearest valid one."""
    check_states(states)
    given = f"D = {float(discreteness):.12g}"
    if discreteness * MAX_ESM_UNITS < 1:
        finest = spell(Fraction(1, MAX_ESM_UNITS))
        raise InputError(f"{given} is too small. Use a value such as 0.05, and at least {finest}.")
    fewer = max(1, int(1 / discreteness))
    units = min(fewer, fewer + 1, key=lambda count: abs(Fraction(1, count) - discreteness))
    divides = abs(units * discreteness - 1) < 1e-14  # 1/3 may arrive as a float
    nearest = f"The nearest valid value is D = {spell(Fraction(1, max(units, states)))}"
    if units < states:
        instead = f", or n = {units}" if divides and units >= LEAST_STATES else ""
        raise InputError(
            f"n D is above 1 for n = {states} and {given}, so a full row cannot sum to 1. "
            f"{nearest}{instead}."
        )
    if not divides:
        raise InputError(f"{given} does not divide 1, so no row can sum to 1. {nearest}.")
    return units


def spell(number: Fraction) -> str:
    """Write a number so that it can be typed back exactly: 0.05, but 1/3."""
    decimal = f"{float(number):.9g}"
    return decimal if Fraction(decimal) == number else str(number)


def allowed(subclass: Subclass, states: int, row: int) -> tuple[range, ...]:
    """Return the allowed columns of a row, as runs in rising order."""
    half, last = states // 2, states - 1
    match subclass:
        case "lower-triangular":
            return (range(row + 1),) if row > 0 else (range(1), range(last, states))
        case "upper-triangular":
            return (range(row, states),) if row < last else (range(1), range(last, states))
        case "block-right" if row < half:
            return (range(half + (row == half - 1)),)
        case "block-right":
            return (range(half - (row == half), states),)
        case "block-left":
            return (range(half, states) if row < half else range(half),)


def offsets(states: int) -> range:
    """Return the offsets ``k`` of all features, in the order in which they are listed."""
    return range(1 - states, states)


def feature_ranges(subclass: Subclass, states: int, units: int) -> dict[int, tuple[float, float]]:
    """Return the least and greatest value of each feature (4) over a subclass: (10)-(13).

    An allowed entry in a row of ``s`` lies between ``D`` and ``1 - (s - 1) D``, and a feature is
    the sum of a diagonal divided by the number of states. Both ends are attained, except the lower
    one where ``s`` is 1, which happens only in block-left with three states.
    """
    least = _diagonal_sums(subclass, states, lambda entries: 1)
    most = _diagonal_sums(subclass, states, lambda entries: units - entries + 1)
    return {k: (least[k] / (states * units), most[k] / (states * units)) for k in least}


def margins(states: int) -> dict[tuple[Subclass, Subclass], dict[int, int]]:
    """Return the features that separate each pair of subclasses, with margins in ``D / n``.

    A feature separates a pair if it is zero in one subclass and positive in the other. Its margin
    is that positive minimum. The pairs that begin with the same subclass make up one of the paper's
    three stages, its tables 3-5.
    """
    least = {name: _diagonal_sums(name, states, lambda entries: 1) for name in SUBCLASSES}
    return {
        (one, rival): {k: own[k] + other[k] for k in own if (own[k] == 0) != (other[k] == 0)}
        for (one, own), (rival, other) in combinations(least.items(), 2)
    }


def tolerance(states: int, units: int) -> float:
    """Return (9): the least, over pairs of subclasses, of the pair's largest margin."""
    return _least_margin(states) / (states * units)


def working_set(states: int) -> tuple[int, ...]:
    """Return the offsets of the features that have a margin of at least the tolerance."""
    enough = _least_margin(states)
    wide = {k for pair in margins(states).values() for k in pair if pair[k] >= enough}
    return tuple(sorted(wide))


def trials_per_variance(tolerance: float, confidence: float) -> float:
    """Return ``t^2 / tolerance^2``, with ``t`` the normal deviations that hold the confidence."""
    return (NormalDist().inv_cdf((1 - confidence) / 2) / tolerance) ** 2


def paper_length(states: int, units: int, confidence: float) -> int:
    """Return the paper's bound (15): the length (8) for a share of 1/2, the least favourable."""
    return math.ceil(trials_per_variance(tolerance(states, units), confidence) / 4) + 1


def _least_margin(states: int) -> int:
    return min(max(pair.values()) for pair in margins(states).values())


def _diagonal_sums(subclass: Subclass, states: int, value: Callable[[int], int]) -> dict[int, int]:
    """Sum each diagonal, given an allowed entry's value as a function of its row's entries."""
    steps = [0] * (2 * states)
    for row in range(states):
        runs = allowed(subclass, states, row)
        entry = value(sum(map(len, runs)))
        for run in runs:
            steps[row - run.stop + states] += entry
            steps[row - run.start + states] -= entry
    return dict(zip(offsets(states), accumulate(steps[:-1]), strict=True))
