"""Ranks of the objects within each round, and their sums.

Readings have the shape ``(groups, objects, rounds)``, with NaN where one is missing. Any
increasing map applied to a whole round, such as a common gain or offset, leaves its ranks as
they were.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grpcls.core.arrays import Array

MOST_COMPARED = 48
"""Up to this many objects, comparing every pair is quicker than sorting."""


def count_neighbours(readings: Array) -> tuple[Array, Array]:
    """Count the readings of the same round below and above each one; 0 and 0 if it is missing."""
    if readings.shape[1] > MOST_COMPARED:
        return _count_lower(readings), _count_lower(-readings)
    columns = np.ascontiguousarray(readings.transpose(1, 2, 0))
    below, above = np.zeros((2, *columns.shape), dtype=np.int8)
    for index, column in enumerate(columns[:-1]):
        rest = slice(index + 1, None)
        higher, lower = (columns[rest] > column).view("i1"), (columns[rest] < column).view("i1")
        below[rest] += higher
        above[rest] += lower
        below[index] += lower.sum(axis=0, dtype=np.int8)
        above[index] += higher.sum(axis=0, dtype=np.int8)
    return below.transpose(2, 0, 1), above.transpose(2, 0, 1)


def _count_lower(readings: Array) -> Array:
    rounds = np.ascontiguousarray(readings.swapaxes(1, 2))
    order = rounds.argsort()
    ordered = np.take_along_axis(rounds, order, axis=-1)
    firsts = np.zeros_like(order)
    firsts[..., 1:] = (ordered[..., 1:] > ordered[..., :-1]) * np.arange(1, order.shape[-1])
    counts = np.empty_like(order)
    np.put_along_axis(counts, order, np.maximum.accumulate(firsts, axis=-1), axis=-1)
    return np.where(np.isnan(readings), 0, counts.swapaxes(1, 2))


@dataclass(frozen=True, eq=False)
class Ranks:
    """Within-round ranks, with their moments when each round is shuffled among its objects."""

    readings: Array

    @cached_property
    def scores(self) -> Array:
        """Twice each midrank's distance from its round's mean rank: an integer, 0 if missing."""
        below, above = count_neighbours(self.readings)
        return np.asarray(below - above)

    @cached_property
    def sums(self) -> Array:
        """Each object's total score, ``(groups, objects)``."""
        return np.asarray(self.scores.sum(axis=-1, dtype=np.int64), order="C")

    @cached_property
    def squares(self) -> Array:
        """Each round's sum of squared scores, ``(groups, rounds)``; 0 if it orders nothing."""
        wide = np.int32 if self.scores.dtype == np.int8 else np.int64
        return np.asarray(np.square(self.scores, dtype=wide).sum(axis=1, dtype=wide))

    @cached_property
    def plain(self) -> Array:
        """Mark the groups with no tie and no gap, which share one null law."""
        objects = self.readings.shape[1]
        return np.asarray(self.squares.min(axis=-1) == objects * (objects**2 - 1) // 3)

    @cached_property
    def defined(self) -> Array:
        """Mark the groups in which some round orders two objects."""
        return np.asarray(self.squares.any(axis=-1))

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        groups, objects, _ = self.readings.shape
        variances = np.repeat(self.squares.sum(axis=-1, dtype=float)[:, None] / objects, objects, 1)
        freedom = np.full(groups, max(1, objects - 1), dtype=float)
        others = np.flatnonzero(~self.plain)
        present = ~np.isnan(self.readings[others])
        gappy = ~present.all(axis=(1, 2))
        if gappy.any():
            chosen = others[gappy]
            variances[chosen], freedom[chosen] = _with_gaps(present[gappy], self.squares[chosen])
        return variances, freedom

    @property
    def freedom(self) -> Array:
        """The degrees of freedom of :attr:`friedman`: with no gaps, the objects less one."""
        return self._moments[1]

    @cached_property
    def weights(self) -> Array:
        """The inverse null variance of each sum; 0 for an object that is never compared."""
        return _inverse(self._moments[0])

    @cached_property
    def oddness(self) -> Array:
        """Each sum's squared distance from its null mean, in standard deviations."""
        return np.asarray(np.square(self.sums, dtype=float) * self.weights)

    @cached_property
    def friedman(self) -> Array:
        """Friedman's statistic, corrected for ties. Its null mean is :attr:`freedom`."""
        compared = np.maximum(np.count_nonzero(self.weights, axis=-1), 1)
        return np.asarray(self.oddness.sum(axis=-1) * self.freedom / compared)

    @cached_property
    def concordance(self) -> Array:
        """Kendall's ``W``: 1 if all rounds give one order, about ``1 / rounds`` by chance."""
        rounds = np.full(len(self.readings), float(self.readings.shape[-1]))
        present = ~np.isnan(self.readings[~self.plain])
        read = np.maximum(present.any(axis=-1).sum(axis=-1), 1)
        rounds[~self.plain] = np.maximum(present.sum(axis=(1, 2)) / read, 1)
        return np.asarray(np.minimum(1, self.friedman / (self.freedom * rounds)))


def _with_gaps(present: Array, squares: Array) -> tuple[Array, Array]:
    """Return the sums' variances, and Satterthwaite's freedom from their correlations."""
    counts = np.maximum(present.sum(axis=1), 2)
    variances = (present * (squares / counts)[:, None]).sum(axis=-1)
    covariances = squares / (counts * (counts - 1))
    roots = present * np.sqrt(_inverse(variances)[..., None] * covariances[:, None])
    narrow = roots if roots.shape[1] < roots.shape[2] else roots.swapaxes(1, 2)
    products = np.square(narrow @ narrow.swapaxes(1, 2)).sum(axis=(1, 2))
    off_diagonal = products - np.square(np.square(roots).sum(axis=-1)).sum(axis=-1)
    compared = np.maximum(np.count_nonzero(variances, axis=-1), 1)
    return variances, compared**2 / (compared + off_diagonal)


def _inverse(values: Array) -> Array:
    return np.asarray(np.divide(1, values, out=np.zeros(values.shape), where=values > 0))
