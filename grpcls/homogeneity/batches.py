"""A table's groups as dense arrays, one for each shape."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_GROUP_READINGS
from grpcls.core.ragged import STACK_NUMBERS, spans, starts_of
from grpcls.core.readings import Readings


class Batch(NamedTuple):
    """Groups with equal numbers of objects and of rounds."""

    groups: Array
    """Their places among the table's groups."""
    objects: Array
    """``(groups, objects)``: their objects' places among the table's."""
    readings: Array
    """``(groups, objects, rounds, features)``, NaN where missing."""


def batches(table: Readings, chosen: Array) -> Iterator[Batch]:
    """Yield the ``chosen`` groups, in batches that fit the processor's cache."""
    firsts, starts = starts_of(table.counts), table.objects.starts
    lengths = np.maximum.reduceat(table.rounds, starts[firsts]).astype(np.int64) + 1
    features = len(table.features)
    sizes = table.counts * lengths * features
    if sizes[largest := sizes.argmax()] > MAX_GROUP_READINGS:
        raise InputError(
            f'{table.source}: the group "{table.names[largest]}" has {table.counts[largest]:,} '
            f"objects in {lengths[largest]:,} rounds, which is {sizes[largest]:,} numbers with its "
            f"gaps, and the limit is {MAX_GROUP_READINGS:,}. Use fewer rounds or features."
        )
    shapes = (table.counts * (lengths.max() + 1) + lengths)[chosen]
    order = shapes.argsort(kind="stable")
    for members in np.split(chosen[order], np.flatnonzero(np.diff(shapes[order])) + 1):
        objects, rounds = table.counts[members[0]], lengths[members[0]]
        step = max(1, STACK_NUMBERS // sizes[members[0]])
        for groups in np.split(members, range(step, len(members), step)):
            places = firsts[groups, None] + np.arange(objects)
            counts = table.objects.sizes[places.ravel()]
            dense = _dense(table, starts[places.ravel()], counts, rounds)
            yield Batch(groups, places, dense.reshape(len(groups), objects, rounds, features))


def _dense(table: Readings, starts: Array, counts: Array, rounds: int) -> Array:
    """Lay out some objects' readings round by round, with NaN for the rounds that they miss."""
    rows = spans(starts, counts)
    values = table.objects.rows.take(rows, axis=0)
    if len(rows) == len(counts) * rounds:
        return values
    dense = np.full((len(counts), rounds, values.shape[-1]), np.nan)
    dense[np.repeat(np.arange(len(counts)), counts), table.rounds[rows]] = values
    return dense
