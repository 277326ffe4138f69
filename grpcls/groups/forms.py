"""Ragged groups in the forms that rules take: stacks, summaries, states and complete rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grpcls.core.arrays import GAP, Array
from grpcls.core.errors import InputError
from grpcls.core.moments import Mean, MeanAndScatter, Means, Moments
from grpcls.core.protocols import Relative, Statistic, pooling_of
from grpcls.core.ragged import Groups, Summaries


def summarise(
    statistic: Statistic[Any], groups: Groups | Summaries, padded: bool = False
) -> Iterator[tuple[Array, Any]]:
    """Yield the indices of groups of one size, or of any if ``padded``, with their summaries."""
    if isinstance(groups, Groups):
        for members, rows in groups.stacks(padded, by_feature=isinstance(statistic, Relative)):
            yield members, statistic.reduce(rows)
        return
    if not isinstance(statistic, MeanAndScatter | Mean):
        raise InputError(
            "this rule needs the rows themselves, and the table holds summaries. "
            "Use auto, normal-bayes or random-effects."
        )
    if padded and isinstance(statistic, MeanAndScatter):
        members = np.flatnonzero(groups.sizes)
        yield (
            members,
            Moments(groups.sizes[members], groups.means[members], groups.scatters[members]),
        )
        return
    for size in np.unique(groups.sizes).tolist():
        members = np.flatnonzero(groups.sizes == size)
        if isinstance(statistic, MeanAndScatter):
            yield members, Moments(size, groups.means[members], groups.scatters[members])
        else:
            yield members, Means(size, groups.means[members])


def sizes_in_use(groups: Groups | Summaries) -> Array:
    """Count the rows of each group that are not wholly missing."""
    if isinstance(groups, Summaries) or not groups.has_gaps:
        return groups.sizes
    missing = np.isnan(groups.rows)
    return np.bincount(groups.owners[~missing.all(axis=1)], minlength=len(groups))


def as_states(groups: Groups) -> Groups:
    """Return a column of levels as the integers that rules for sequences take."""
    return Groups(np.fmax(groups.rows, GAP).astype(np.int64), groups.sizes)


def means_of(groups: Groups | Summaries) -> Array:
    """Return the means ``(groups, dim)`` of groups, none of them empty."""
    if isinstance(groups, Summaries):
        return groups.means
    return np.asarray(np.add.reduceat(groups.rows, groups.starts) / groups.sizes[:, None])


def as_summaries(groups: Groups) -> Summaries:
    """Keep only each group's size, mean and scatter, over its complete rows."""
    complete = groups.complete()
    count, dim = len(groups), groups.rows.shape[1]
    means, scatters = np.zeros((count, dim)), np.zeros((count, dim, dim))
    for members, stack in summarise(MeanAndScatter(), complete, padded=True):
        means[members], scatters[members] = stack.mean, stack.scatter
    return Summaries(complete.sizes, means, scatters)


def pooled(statistic: Statistic[Any], groups: Groups | Summaries) -> Any:
    """Merge a class's groups into one summary."""
    pooling = pooling_of(statistic)
    if pooling == "rows" and isinstance(groups, Groups):
        return statistic.reduce(groups.rows)
    return statistic.pool([stack for _, stack in summarise(statistic, groups, pooling == "padded")])
