"""Pearson's test on the objects' histograms."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy.special import chdtrc

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.ragged import run_heads
from grpcls.core.settings import Range
from grpcls.homogeneity.design import PEARSON
from grpcls.homogeneity.pooled import Pool, Pooled
from grpcls.homogeneity.protocols import Outcome
from grpcls.homogeneity.resampling import undecided
from grpcls.theory.contingency import Contingency, contingency, pearson_miss

LEAST_EXPECTED = 5
"""The chi-square law is used when every cell expects this many readings."""
LARGE_FREEDOM = 1000
"""With this many degrees of freedom about one is enough, and the law is conservative."""
MOST_BINS = 10
"""The most bins that are chosen by default."""


@dataclass(frozen=True)
class Pearson(Pooled):
    """Declare a group mixed when its objects' readings fall unevenly into bins.

    The statistic is ``sum (observed - expected)^2 / expected``. The ``bins`` are cut at quantiles
    of the pooled readings, by default as many as expect five readings of an object, unless their
    ``edges`` are given. Readings with no more distinct values than bins get a bin for each value.
    """

    bins: Annotated[int, Range(2, 1000)] | None = None
    edges: tuple[float, ...] = ()

    kind = PEARSON

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.edges and self.bins:
            raise InputError('"bins" and "edges" both set the bins. Keep one.')

    def bin_count(self, rounds: Array | int) -> Array:
        """Return the number of quantile bins for objects with this many readings."""
        return np.asarray(self.bins or np.clip(rounds // LEAST_EXPECTED, 2, MOST_BINS))

    def cuts(self, pool: Pool) -> Array:
        """Return where each group's bins begin, but for the first. NaN stands for no bin."""
        if self.edges:
            return np.tile(np.sort(self.edges), (len(pool.sizes), 1))
        totals = pool.sizes.sum(axis=-1, keepdims=True)
        objects = np.maximum(np.count_nonzero(pool.sizes, axis=-1, keepdims=True), 1)
        return _quantile_cuts(pool.values, totals, self.bin_count(totals // objects))

    def cells(self, pool: Pool) -> Array:
        pairs = zip(self.cuts(pool), pool.values, strict=True)
        bins = [np.searchsorted(cuts, values, side="right") for cuts, values in pairs]
        return np.where(np.isnan(pool.values), np.nan, bins)

    def run(self, readings: Array) -> Outcome:
        pool = Pool(readings)
        table = self.table(pool)
        outcome, defined = undecided(table.chi_square), pool.defined & (table.freedom > 0)
        needed = np.where(table.freedom < LARGE_FREEDOM, LEAST_EXPECTED, 0.9)
        limit = self.takes_limit(table.least_expected >= needed) & defined
        outcome.p_value[limit] = chdtrc(table.freedom[limit], table.chi_square[limit])
        outcome.method[limit] = "asymptotic"
        plain = pool.plain & (not (self.edges or self.within_rounds))
        self.resample(outcome, defined & ~limit, readings, plain, table.chi_square)
        return outcome

    def describe(self, readings: Array, alpha: float) -> dict[str, Array]:
        table = self.table(Pool(readings))
        return {"freedom": table.freedom, "miss_if_as_observed": pearson_miss(table, alpha)}

    def table(self, pool: Pool) -> Contingency:
        """Measure each group's table of counts, objects by bins."""
        under = pool.under(self.cuts(pool))
        return contingency(np.diff(under, prepend=0, append=pool.sizes[..., None]))


def _quantile_cuts(values: Array, totals: Array, count: Array) -> Array:
    """Cut sorted values into ``count`` bins. A tie goes whole to the bin of its middle."""
    groups, length = values.shape
    is_new = run_heads(values)  # each missing value is new too
    starts, firsts = np.append(np.flatnonzero(is_new), is_new.size), np.c_[:groups] * length
    # A bin begins at one end of the tie that holds its quantile.
    numbers = np.arange(1, count.max())
    places = np.ceil(numbers * totals / count - 0.5).astype(np.intp).clip(0, length - 1)
    ties = np.searchsorted(starts, firsts + places, side="right")
    low, high = starts[ties - 1] - firsts, starts[ties] - firsts
    begins = np.where((low + high) * count >= 2 * numbers * totals, low, high)
    # With few distinct values, each begins a bin.
    heads = np.searchsorted(starts, firsts)
    few = np.searchsorted(starts, firsts + totals) - heads <= count
    begins = np.where(few, starts.take(heads + numbers, mode="clip") - firsts, begins)
    cuts = values.take(firsts + begins, mode="clip")
    return np.where((numbers < count) & (begins < totals), cuts, np.nan)
