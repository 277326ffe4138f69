"""Transition counts: all that a first-order chain needs to know about a sequence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np

from grpcls.core.arrays import GAP, Array


class Counts(NamedTuple):
    """Sequences that began at ``first`` and made each transition in ``pairs`` ``counts`` times.

    ``pairs`` holds ``source * states + target`` in rising order, and no pair has two positive
    counts. Long sequences list every pair; short ones only their own, so memory follows the data.
    """

    first: Array
    pairs: Array
    """``(..., width)``, or one list ``(width,)`` for all the sequences."""
    counts: Array
    """``(..., width)``."""

    @classmethod
    def from_matrices(cls, first: Array, matrices: Array) -> Self:
        """Wrap full matrices of counts, ``(..., states, states)``."""
        counts = matrices.reshape(*matrices.shape[:-2], matrices.shape[-1] ** 2)
        return cls(first, np.arange(counts.shape[-1]), counts)

    def add_up(self, bins: Array, count: int) -> Array:
        """Return the totals ``(..., count)`` of the bins into which ``bins`` sorts the pairs."""
        return _histograms(bins[self.pairs], count, self.counts)

    def flat(self) -> tuple[Array, Array]:
        """Return ``pairs`` and ``counts`` with one leading axis, of length 1 for shared pairs."""
        return tuple(  # type: ignore[return-value]
            array.reshape(math.prod(array.shape[:-1]), array.shape[-1]) for array in self[1:]
        )


@runtime_checkable
class ReadsTransitions(Protocol):
    """A statistic that needs only transition counts, which a chain can draw with no rows kept."""

    @property
    def transitions(self) -> "Transitions": ...

    def summarise(self, counts: Counts, /) -> Any: ...


@dataclass(frozen=True)
class Transitions:
    """Count the transitions among ``states`` states, never across a gap or two sequences."""

    states: int
    numbers: tuple[int, ...] = ()
    """The state that each code in the data stands for, if that is not the code itself."""

    @property
    def transitions(self) -> Self:
        return self

    def summarise(self, counts: Counts) -> Counts:
        return counts

    def lists_every_pair(self, size: int) -> bool:
        """Tell whether a full matrix of counts is cheap beside a sequence of this size."""
        return self.states**2 <= 32 + 2 * size

    def reduce(self, rows: Array) -> Counts:
        path = rows[..., 0].astype(np.intp)
        if self.numbers:
            path = np.array([*self.numbers, GAP])[path]
        sources, targets = path[..., :-1], path[..., 1:]
        spare = self.states**2  # the code of a step to or from a gap
        codes = np.where(
            (sources == GAP) | (targets == GAP), spare, sources * self.states + targets
        )
        if self.lists_every_pair(path.shape[-1]):
            counts = np.ascontiguousarray(_histograms(codes, spare + 1)[..., :spare])
            return Counts(path[..., 0], np.arange(spare), counts)
        codes.sort(axis=-1)
        ends = (np.diff(codes, append=spare) != 0) * np.arange(1, path.shape[-1])
        counts = np.diff(np.maximum.accumulate(ends, axis=-1), prepend=0)
        return Counts(path[..., 0], np.minimum(codes, spare - 1), counts)

    def pool(self, stacks: Sequence[Counts]) -> Counts:
        every = np.arange(self.states**2)
        total = sum(stack.add_up(every, len(every)).sum(axis=0).astype(np.intp) for stack in stacks)
        return Counts(stacks[0].first[0], every, np.asarray(total))


def _histograms(values: Array, bins: int, weights: Array | None = None) -> Array:
    """Count the values along the last axis into ``(..., bins)``."""
    leading = (values if weights is None else weights).shape[:-1]
    starts = np.arange(0, math.prod(leading) * bins, bins).reshape(*leading, 1)
    flat = None if weights is None else weights.ravel()
    return np.bincount((starts + values).ravel(), flat, starts.size * bins).reshape(*leading, bins)
