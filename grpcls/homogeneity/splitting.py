"""Splitting groups that are known to be mixed into clusters of like objects."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_CLASSES
from grpcls.core.settings import Range
from grpcls.homogeneity import histogram
from grpcls.homogeneity.centres import median
from grpcls.homogeneity.scott_knott import Means, cut_means, without_offsets


class Partition(NamedTuple):
    """The clusters of each group, numbered from 0 in the order of their means."""

    clusters: Array
    """``(groups, objects)``; -1 for an object with no reading."""
    thresholds: list[Array]
    values: Array
    """``(groups, objects, rounds)``: the readings on the scale of the thresholds."""

    @classmethod
    def whole(cls, values: Array) -> "Partition":
        """Leave every group as one cluster."""
        return cls(np.zeros(values.shape[:2], dtype=np.intp), [np.empty(0)] * len(values), values)

    @property
    def counts(self) -> Array:
        """The number of clusters in each group."""
        return np.asarray(self.clusters.max(axis=-1) + 1)


@dataclass(frozen=True)
class Splitting:
    """How to split a group.

    Parameters
    ----------
    by
        ``means`` cuts between the objects' means. The others cut at the valleys of the pooled
        histogram, and place an object by the ``majority`` of its readings or by their summed
        ``deviation``. The default is ``means``, or ``majority`` if a histogram is described.
    clusters
        The number of classes in a mixed group, if it is known.
    bins, span
        The number of the histogram's bins, and its two ends.
    drift
        Subtract each round's median before counting. ``means`` always allows for drift.
    """

    by: Literal["means", "majority", "deviation"] | None = None
    clusters: Annotated[int, Range(2, MAX_CLASSES)] | None = None
    bins: Annotated[int, Range(3, 10**5)] | None = None
    span: tuple[float, float] | None = None
    drift: bool = False

    def __post_init__(self) -> None:
        if self.span and self.span[0] >= self.span[1]:
            raise InputError("the ends are not in rising order. Give the lower first.", "span")
        if self.by == "means" and (self.bins or self.span):
            raise InputError("means need no bins or span. Use majority or deviation.", "by")

    @property
    def uses_histogram(self) -> bool:
        return self.by != "means" and bool(self.by or self.bins or self.span)

    def levelled(self, readings: Array) -> Array:
        """Return the readings as they are clustered, with any drift removed."""
        if not self.uses_histogram:
            return without_offsets(readings)
        return readings - median(readings, axis=1) if self.drift else readings

    def split(self, values: Array, mixed: Array, most: int = MAX_CLASSES) -> Partition:
        """Split the ``mixed`` groups of :meth:`levelled` values into at ``most`` so many clusters.

        The others stay whole, and so does one whose classes cannot be resolved.
        """
        read = np.count_nonzero(~np.isnan(values), axis=-1) > 0
        chosen, most = np.flatnonzero(mixed & (read.sum(axis=-1) > 1)), self.clusters or most
        intervals, thresholds, _ = Partition.whole(values)
        if self.uses_histogram:
            place = histogram.ASSIGNMENTS[self.by or "majority"]
            for group in chosen:
                edges = histogram.bin_edges(values[group], self.bins, self.span)
                counts = histogram.bin_counts(values[group], edges)
                thresholds[group] = histogram.valleys(counts, edges, self.clusters or 2, most)
                intervals[group] = place(values[group], thresholds[group])
        elif len(chosen):
            units = np.nanmax(np.abs(values[chosen]), axis=(1, 2)) + np.finfo(float).tiny
            means = Means.of(values[chosen] / units[:, None, None])  # so no square overflows
            cuts = cut_means(means, self.clusters or 1, most)
            for group, own, centres, unit in zip(chosen, cuts, means.values, units, strict=True):
                own = own[~np.isnan(own)]
                intervals[group], thresholds[group] = own.searchsorted(centres, "right"), own * unit
        return Partition(_numbered(intervals, read), thresholds, values)


def _numbered(intervals: Array, read: Array) -> Array:
    """Number the intervals that hold an object, leaving out the empty ones."""
    used = np.zeros((len(intervals), intervals.max() + 1), dtype=bool)
    used[np.nonzero(read)[0], intervals[read]] = True
    return np.where(read, np.take_along_axis(used.cumsum(axis=-1) - 1, intervals, -1), -1)
