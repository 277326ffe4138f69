"""Means and scatter matrices: all that a normal model needs to know about a group."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.linalg import (
    Definite,
    Updated,
    diagonal,
    entries_last,
    gram,
    in_lock_step,
    squared_length,
)
from grpcls.core.ragged import padding_of
from grpcls.core.rows import join_rows


class Means(NamedTuple):
    """The means ``(..., dim)`` of groups of ``size`` rows."""

    size: int
    mean: Array


@dataclass(frozen=True, eq=False)
class Moments:
    """Groups of ``size`` rows: their means, and the sums of ``(x - mean)(x - mean)'``."""

    size: Any
    """An ``int``, or an array ``(...)`` if the groups differ in size."""
    mean: Array
    scatter: Array

    @property
    def squares(self) -> Array:
        """The diagonal of the scatter."""
        return diagonal(self.scatter)

    def total_scatter(self) -> Array:
        """Add up the scatters along the first axis."""
        return np.asarray(self.scatter.sum(axis=0))

    def of_first(self, dim: int) -> "Moments":
        """Keep the first ``dim`` features."""
        return Moments(self.size, self.mean[..., :dim], self.scatter[..., :dim, :dim])

    def trace(self, metric: Definite) -> Array:
        """Return the sum of the rows' squared Mahalanobis distances from their mean."""
        return metric.trace(self.scatter)

    def added_to(self, base: Definite, sign: int = 1) -> Definite | Updated:
        """Return ``base + sign * scatter``."""
        return Definite((np.add if sign > 0 else np.subtract)(base.matrix, self.scatter))


class ThinMoments(Moments):
    """Moments of groups with few rows for their features, which never form the large matrix.

    ``contrasts`` are rows, one fewer than the group's, whose outer products add up to the scatter.
    """

    contrasts: Array

    def __init__(self, size: Any, mean: Array, contrasts: Array) -> None:
        vars(self).update(size=size, mean=mean, contrasts=contrasts)

    @cached_property
    def scatter(self) -> Array:
        return gram(self.contrasts)

    @property
    def squares(self) -> Array:
        return squared_length(self.contrasts.mT)

    def total_scatter(self) -> Array:
        return gram(join_rows([self.contrasts])) if self.contrasts.size else np.zeros(())

    def of_first(self, dim: int) -> Moments:
        return ThinMoments(self.size, self.mean[..., :dim], self.contrasts[..., :dim])

    def trace(self, metric: Definite) -> Array:
        return np.asarray(squared_length(metric.whiten_rows(self.contrasts)).sum(axis=-1))

    def added_to(self, base: Definite, sign: int = 1) -> Definite | Updated:
        if not self.contrasts.shape[-2]:
            return base
        return Updated(base, base.whiten_rows(self.contrasts), sign)


@dataclass(frozen=True)
class Mean:
    """The statistic that keeps a group's size and mean."""

    def reduce(self, rows: Array) -> Means:
        return Means(rows.shape[-2], np.einsum("...ki->...i", rows, dtype=float) / rows.shape[-2])

    def pool(self, stacks: Sequence[Means]) -> Means:
        return _pool_means(stacks)


@dataclass(frozen=True)
class MeanAndScatter:
    """The statistic that keeps a group's size, mean and scatter matrix."""

    pooling = "padded"

    def reduce(self, rows: Array) -> Moments:
        return moments_of(rows, padding_of(rows))

    def pool(self, stacks: Sequence[Moments]) -> Moments:
        if len(stacks) == 1 and len(stacks[0].mean) == 1:
            return Moments(int(np.sum(stacks[0].size)), stacks[0].mean[0], stacks[0].scatter[0])
        return pool_with_within(stacks)[0]


def pool_with_within(stacks: Sequence[Moments]) -> tuple[Moments, Array]:
    """Pool groups, and return too the part of the scatter that lies within them."""
    size, mean = _pool_means(stacks)
    gaps = ((stack.mean - mean) * np.sqrt(_column(stack.size)) for stack in stacks)
    between = np.asarray(sum(gram(np.moveaxis(gap, 0, -2)) for gap in gaps))
    within = sum((stack.total_scatter() for stack in stacks), np.zeros_like(between))
    return Moments(size, mean, between + within), within


def moments_of(rows: Array, absent: Array | None = None) -> Moments:
    """Summarise groups ``(..., size, dim)``, less the ``absent`` rows, which may be all."""
    size: Any
    length, dim = rows.shape[-2:]
    if absent is None:
        size, origin = length, rows[..., :1, :]
    else:
        size, first = length - np.count_nonzero(absent, axis=-1), absent.argmin(axis=-1)[..., None]
        origin = np.nan_to_num(np.take_along_axis(rows, first[..., None], axis=-2))
    # Measured from the first row, a constant column is exactly zero and an offset is gone.
    steps = np.subtract(rows, origin, out=_room_for(rows), dtype=float)
    steps, count = _without(steps, absent), _column(size).clip(1)
    drift = np.einsum("...ki->...i", steps) / count
    mean = origin[..., 0, :] + drift
    if length == 1 or (dim > 8 and 2 * length <= dim):
        # The reflection that turns the mean into the first row leaves these as the others.
        steps -= (drift * (count / (count + np.sqrt(count))))[..., None, :]
        unused = None if absent is None else absent | (np.arange(length) == first)
        return ThinMoments(size, mean, _without(steps, unused)[..., 1:, :])
    steps -= drift[..., None, :]
    return Moments(size, mean, gram(_without(steps, absent)))


def _room_for(rows: Array) -> Array:
    """Return an empty stack with a long axis innermost, since NumPy is slow along a short one."""
    *stack, length, dim = rows.shape
    if dim < 8 and length > 24:
        return np.empty((*stack, dim, length)).mT
    if dim < 8 and in_lock_step(tuple(stack), dim):
        if stack[0] > stack[-1]:
            return np.empty(rows.shape, order="F")
        return entries_last(np.empty((length, dim, *stack)))
    return np.empty_like(rows, dtype=float)


def _without(rows: Array, absent: Array | None) -> Array:
    if absent is not None:
        rows[absent] = 0
    return rows


def _column(size: Any) -> Array:
    """Shape sizes to go with means."""
    return np.asarray(size, dtype=float)[..., None]


def _pool_means(stacks: Sequence[Means | Moments]) -> Means:
    origin = stacks[0].mean[0]
    size = sum(int(np.broadcast_to(stack.size, len(stack.mean)).sum()) for stack in stacks)
    total = sum((_column(stack.size) * (stack.mean - origin)).sum(axis=0) for stack in stacks)
    return Means(size, origin + total / size)
