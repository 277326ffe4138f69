"""Compiled loops that shuffle the owners of readings, at random or in every possible way."""

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.kernel import kernel
from grpcls.homogeneity.design import KOLMOGOROV, LARGEST_SQUARE, PEARSON, SUM_OF_SQUARES, Design


@kernel
def statistic(kind: int, owners: Array, values: Array, weights: Array, sums: Array) -> float:
    """Return the statistic of one arrangement. ``sums`` is scratch space, one number an object."""
    sums[:] = 0.0
    count, total, largest, squares = len(owners), 0.0, 0.0, 0.0
    if kind in (SUM_OF_SQUARES, LARGEST_SQUARE):
        for index in range(count):
            sums[owners[index]] += values[index]
        for owner in range(len(sums)):
            square = weights[owner] * sums[owner] ** 2
            total += square
            largest = max(largest, square)
        return total if kind == SUM_OF_SQUARES else largest
    share = 1 / count
    for index in range(count):
        owner = owners[index]
        squares += (2 * sums[owner] + 1) * weights[owner]  # the sum of count^2 / size, updated
        sums[owner] += 1
        if values[index] == 0:
            continue
        if kind == PEARSON:
            total += squares / values[index]
            sums[:] = 0.0
            squares = 0.0
        else:
            distance = squares - (index + 1) ** 2 * share
            total += values[index] * distance
            largest = max(largest, distance)
    if kind == PEARSON:
        return count * (total - 1)
    return largest if kind == KOLMOGOROV else total * share


@kernel
def statistics(kind: int, owners: Array, values: Array, weights: Array, counts: Array) -> Array:
    """Return the statistic of each group, from the first ``counts`` of its readings."""
    found, sums = np.zeros(len(owners)), np.zeros(weights.shape[1])
    for group, count in enumerate(counts):
        if count:
            own = owners[group, :count]
            found[group] = statistic(kind, own, values[group, :count], weights[group], sums)
    return found


@kernel
def at_random(design: Design, rng: Generator, most: int, observed: float, enough: int) -> Array:
    """Return the statistics of ``most`` shuffles, or stop once ``enough`` reach ``observed``."""
    owners, places = design.owners.copy(), design.places
    found, sums = np.empty(most), np.zeros(len(design.weights))
    for draw in range(most):
        start = 0
        for end in design.ends:
            for index in range(start + 1, end):
                here = places[index]
                there = places[start + int(rng.random() * (index - start + 1))]
                owners[here], owners[there] = owners[there], owners[here]
            start = end
        found[draw] = statistic(design.kind, owners, design.values, design.weights, sums)
        enough -= found[draw] >= observed
        if enough == 0:
            return found[: draw + 1]
    return found


@kernel
def in_every_way(design: Design, arrangements: int) -> Array:
    """Return the statistic of each distinct arrangement, turning the blocks like an odometer."""
    owners = design.owners.copy()
    found, sums = np.empty(arrangements), np.zeros(len(design.weights))
    for turn in range(arrangements):
        found[turn] = statistic(design.kind, owners, design.values, design.weights, sums)
        start = 0
        for end in design.ends:
            _advance(owners, design.places[start:end])
            if not _is_as_given(owners, design.owners, design.places[start:end]):
                break
            start = end
    return found


@kernel
def _is_as_given(owners: Array, given: Array, places: Array) -> bool:
    for place in places:  # noqa: SIM110, Numba compiles no generator expression
        if owners[place] != given[place]:
            return False
    return True


@kernel
def _advance(owners: Array, places: Array) -> None:
    """Step a block to its next arrangement in dictionary order; the last steps to the first."""
    last = len(places) - 1
    pivot = last - 1
    while pivot >= 0 and owners[places[pivot]] >= owners[places[pivot + 1]]:
        pivot -= 1
    if pivot >= 0:
        larger = last
        while owners[places[larger]] <= owners[places[pivot]]:
            larger -= 1
        here, there = places[pivot], places[larger]
        owners[here], owners[there] = owners[there], owners[here]
    for step in range((last - pivot) // 2):
        here, there = places[pivot + 1 + step], places[last - step]
        owners[here], owners[there] = owners[there], owners[here]
