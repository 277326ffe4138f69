"""Pearson's statistic for counts of objects by bins, and the type II error of its test."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, chndtr, gammaln, xlogy

from grpcls.core.arrays import Array


class Contingency(NamedTuple):
    """Measures of tables ``(..., objects, bins)``. Empty rows and columns do not count."""

    chi_square: Array
    freedom: Array
    least_expected: Array
    chuprov: Array
    """Chuprov's ``T = sqrt(chi_square / (total sqrt(freedom)))``, between 0 and 1."""


def contingency(counts: Array) -> Contingency:
    """Compare counts with those expected from their margins, with no continuity correction."""
    counts = np.asarray(counts, dtype=float)
    rows, columns = counts.sum(axis=-1), counts.sum(axis=-2)
    total = np.maximum(rows.sum(axis=-1), 1)
    expected = rows[..., None] * columns[..., None, :] / total[..., None, None]
    divisor = np.where(expected > 0, expected, np.inf)
    chi_square = (np.square(counts - expected) / divisor).sum(axis=(-2, -1))
    freedom = (np.count_nonzero(rows, axis=-1) - 1) * (np.count_nonzero(columns, axis=-1) - 1)
    chuprov = np.sqrt(chi_square / (total * np.sqrt(np.maximum(freedom, 1))))
    return Contingency(chi_square, freedom, divisor.min(axis=(-2, -1)), chuprov)


def pearson_miss(table: Contingency, alpha: float = 0.05) -> Array:
    """Approximate the chance that Pearson's test misses a stated alternative.

    ``table`` measures the counts that the alternative expects. Their statistic is the
    noncentrality of the chi-square law that the observed statistic about follows.
    """
    return np.asarray(chndtr(chdtri(table.freedom, alpha), table.freedom, table.chi_square))


class MissBounds(NamedTuple):
    """What follows if the statistic's density in mixed groups is bounded below the threshold."""

    mixed_at_threshold: Array
    """The most that ``P(mixed | statistic = threshold)`` can be."""
    miss: Array
    """The most that ``P(declared homogeneous | mixed)`` can be."""
    mixed_if_accepted: Array
    """The most that ``P(mixed | declared homogeneous)`` can be."""


def miss_bounds(
    freedom: Array, density: float, alpha: float = 0.05, prior: float = 0.5
) -> MissBounds:
    """Bound the errors of a chi-square test, given a bound on the density under the alternative.

    ``prior`` is the probability of a homogeneous group. Without an assumption such as
    ``density`` nothing bounds the miss below ``1 - alpha``, as classes may be arbitrarily close.
    """
    threshold, half = chdtri(freedom, alpha), freedom / 2
    null_density = np.exp(xlogy(half - 1, threshold / 2) - threshold / 2 - gammaln(half)) / 2
    miss = np.minimum(1.0, density * threshold)

    def posterior(if_mixed: Array | float, if_pure: Array | float) -> Array:
        return np.asarray((1 - prior) * if_mixed / (prior * if_pure + (1 - prior) * if_mixed))

    return MissBounds(posterior(density, null_density), miss, posterior(miss, 1 - alpha))
