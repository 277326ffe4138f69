"""Means and scatter matrices: all that a normal model needs to know about a group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.linalg import Definite, Updated, gram, squared_length
from grpcls.core.rows import join_rows


class Means(NamedTuple):
    """The means ``(..., dim)`` of groups of ``size`` rows."""

    size: int
    mean: Array


@dataclass(frozen=True, eq=False)
class Moments:
    """Groups of ``size`` rows: their means, and the sums of ``(x - mean)(x - mean)'``."""

    size: int
    mean: Array
    scatter: Array

    def trace(self, metric: Definite) -> Array:
        """Return the sum of the rows' squared Mahalanobis distances from their mean."""
        return metric.trace(self.scatter)

    def added_to(self, base: Definite, sign: int = 1) -> Definite | Updated:
        """Return ``base + sign * scatter``."""
        return Definite((np.add if sign > 0 else np.subtract)(base.matrix, self.scatter))


class ThinMoments(Moments):
    """Moments of groups with few rows for their features, which never form the large matrix.

    ``contrasts`` are ``size - 1`` rows whose outer products add up to the scatter.
    """

    contrasts: Array

    def __init__(self, mean: Array, contrasts: Array) -> None:
        vars(self).update(size=contrasts.shape[-2] + 1, mean=mean, contrasts=contrasts)

    @cached_property
    def scatter(self) -> Array:
        return gram(self.contrasts)

    def trace(self, metric: Definite) -> Array:
        return np.asarray(squared_length(metric.whiten_rows(self.contrasts)).sum(axis=-1))

    def added_to(self, base: Definite, sign: int = 1) -> Definite | Updated:
        if self.size == 1:
            return base
        return Updated(base, base.whiten_rows(self.contrasts), sign)


@dataclass(frozen=True)
class Mean:
    """The statistic that keeps a group's size and mean."""

    def reduce(self, rows: Array) -> Means:
        return Means(rows.shape[-2], _average(rows))

    def pool(self, stacks: Sequence[Means]) -> Means:
        return _pool_means(stacks)


@dataclass(frozen=True)
class MeanAndScatter:
    """The statistic that keeps a group's size, mean and scatter matrix."""

    def reduce(self, rows: Array) -> Moments:
        size, dim = rows.shape[-2:]
        # Measured from the first row, a constant column is exactly zero and an offset is gone.
        steps = np.subtract(rows, rows[..., :1, :], dtype=float)
        drift = _average(steps)
        mean = rows[..., 0, :] + drift
        if size == 1 or 2 * size <= dim > 8:
            # The reflection that turns the mean into the first row leaves these as the others.
            pivot = drift[..., None, :] * (size / (size + math.sqrt(size)))
            return ThinMoments(mean, steps[..., 1:, :] - pivot)
        steps -= drift[..., None, :]
        return Moments(size, mean, gram(steps))

    def pool(self, stacks: Sequence[Moments]) -> Moments:
        if len(stacks) == 1 and len(stacks[0].mean) == 1:
            return Moments(stacks[0].size, stacks[0].mean[0], stacks[0].scatter[0])
        size, mean = _pool_means(stacks)
        scatter = sum(
            _within(stack) + stack.size * gram(np.moveaxis(stack.mean - mean, 0, -2))
            for stack in stacks
        )
        return Moments(size, mean, np.asarray(scatter))


def _average(rows: Array) -> Array:
    size = rows.shape[-2]
    return np.asarray(np.einsum("...ki->...i", rows, dtype=float) / size)


def _pool_means(stacks: Sequence[Means | Moments]) -> Means:
    origin = stacks[0].mean[0]
    size = sum(stack.size * len(stack.mean) for stack in stacks)
    total = sum(stack.size * (stack.mean - origin).sum(axis=0) for stack in stacks)
    return Means(size, origin + total / size)


def _within(stack: Moments) -> Array:
    """Add up the scatters along the first axis."""
    if isinstance(stack, ThinMoments) and stack.size > 1:
        return gram(join_rows([stack.contrasts]))
    return np.asarray(stack.scatter.sum(axis=0) if stack.size > 1 else 0.0)
