"""Running chains at speed: what the ``markov``, ``automaton`` and ``esm`` laws share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.kernel import kernel
from grpcls.core.protocols import Shortcut, Statistic
from grpcls.core.ragged import STACK_NUMBERS
from grpcls.core.transitions import Counts, ReadsTransitions, Transitions

_WORD_BITS = 48
"""The bits of a random word. Its product with any number of inputs fits in 64."""
_SPARE_BITS = 4
"""Bits of a word that give no input, so that at most one word in 16 is rejected."""
_LANES = 32
"""Sequences stepped in turn, so that the processor overlaps their look-ups."""
_WORDS = 512
"""Words turned into inputs at once, in a loop that vectorises."""


class Tables(NamedTuple):
    """Chains as automata with equally likely inputs, one for all sequences or one for each."""

    targets: Array
    """``(chains, states, inputs)``: the next state."""
    ends: Array | None = None
    """Cumulative rows times ``inputs``, if those are not whole. A target then starts a search."""

    @classmethod
    def from_matrices(cls, matrices: Array, units: int | None = None) -> Self:
        """Tabulate ``(chains, states, states)``; exactly, if all are multiples of 1 / ``units``."""
        chains, states, _ = matrices.shape
        inputs = units or 2 ** max(6, states.bit_length())
        ends = np.cumsum(matrices, axis=-1)
        ends = ends / ends[..., -1:] * inputs  # rounding must not lead past the last allowed state
        edges = (np.rint if units else np.ceil)(ends).astype(np.intp)
        columns = np.tile(np.arange(states, dtype=np.uint16), chains * states)
        targets = columns.repeat(np.diff(edges, prepend=0).ravel()).reshape(chains, states, inputs)
        return cls(targets) if units else cls(targets, ends)

    def walk(
        self, rng: Generator, first: Array, size: int, rows: Array | None, counts: Array | None
    ) -> None:
        """Continue sequences from their ``first`` states, recording them as in ``Chain.run``."""
        input_bits = math.log2(max(2, self.targets.shape[-1]))
        # A search needs the rest of the word.
        digits = int((_WORD_BITS - _SPARE_BITS) / input_bits) if self.ends is None else 1
        _walk(rng, self.targets, self.ends, first, size, digits, rows, counts)


class Chain(ABC):
    """A law of state sequences that depends on them only through their transition counts."""

    @property
    @abstractmethod
    def state_count(self) -> int: ...

    def table_width(self, size: int) -> int:
        """Return how many numbers are drawn for a sequence's own matrix, before its first step."""
        return 0

    @abstractmethod
    def draw_first(self, rng: Generator, sequences: int) -> Array:
        """Draw the first state of each sequence."""

    @abstractmethod
    def run(
        self, rng: Generator, first: Array, size: int, rows: Array | None, counts: Array | None
    ) -> None:
        """Continue sequences from their ``first`` states to ``size`` states.

        The later states go into ``rows``, ``(sequences, size)``, and the transitions are added to
        ``counts``, ``(sequences, states, states)``. Either may be None.
        """

    @abstractmethod
    def log_likelihood(self, summary: Counts, /) -> Array:
        """Return the log probability ``(...)`` of a sequence with these counts."""

    @property
    def sufficient(self) -> Transitions:
        return Transitions(self.state_count)

    def log_density(self, rows: Array) -> Array:
        last = self.state_count - 1
        density = self.log_likelihood(self.sufficient.reduce(np.minimum(rows, last)))
        return np.where(rows.max(axis=(-2, -1)) > last, -np.inf, density)

    def sample(self, rng: Generator, trials: int, size: int) -> Array:
        rows = np.empty((trials, size), np.int32)
        rows[:, 0] = first = self.draw_first(rng, trials)
        for part in self._parts(trials, size):
            self.run(rng, first[part], size, rows[part], None)
        return rows[..., None]

    def shortcut(self, statistic: Statistic[Any], size: int) -> Shortcut | None:
        if isinstance(statistic, ReadsTransitions) and statistic.transitions.lists_every_pair(size):
            draw = partial(self._draw_summaries, statistic, size)
            steps = (size + self.table_width(size)) // 4
            return Shortcut(draw, statistic.transitions.states**2, steps)
        return None

    def _draw_summaries(
        self, statistic: ReadsTransitions, size: int, rng: Generator, shape: tuple[int, ...]
    ) -> Any:
        states = statistic.transitions.states
        first = self.draw_first(rng, math.prod(shape))
        counts = np.zeros((len(first), states, states), np.intp)
        for part in self._parts(len(first), size):
            self.run(rng, first[part], size, None, counts[part])
        matrices = counts.reshape(*shape, states, states)
        return statistic.summarise(Counts.from_matrices(first.reshape(shape), matrices))

    def _parts(self, sequences: int, size: int) -> Iterator[slice]:
        """Cut sequences into parts whose tables fit the cache."""
        step = max(1, STACK_NUMBERS // max(1, self.table_width(size)))
        return (slice(start, start + step) for start in range(0, sequences, step))


@kernel
def _deal(rng: Generator, inputs: int, dealt: Array, rests: Array) -> None:
    """Fill each column of ``dealt`` with the leading digits of a random word, in base ``inputs``.

    Rejecting a few words makes the digits exactly uniform, as in Lemire's method.
    """
    base, outcomes = np.uint64(inputs), np.uint64(inputs ** len(dealt))
    mask = np.uint64(2**_WORD_BITS - 1)
    uneven = np.uint64(2**_WORD_BITS) % outcomes
    found = 0
    while found < len(rests):
        rests[np.uint64(found)] = word = np.uint64(np.int64(rng.random() * 2**_WORD_BITS))
        found += int((word * outcomes) & mask >= uneven)
    for place in range(len(dealt)):
        for index in range(len(rests)):
            scaled = rests[index] * base
            dealt[place, index] = scaled >> np.uint64(_WORD_BITS)
            rests[index] = scaled & mask


@kernel
def _walk(
    rng: Generator,
    targets: Array,
    ends: Array | None,
    first: Array,
    size: int,
    digits: int,
    rows: Array | None,
    counts: Array | None,
) -> None:
    # Unsigned indices spare each look-up the test for a negative one.
    own_tables = np.uint64(len(targets) > 1)
    dealt, rests = np.empty((digits, _WORDS), np.uint16), np.empty(_WORDS, np.uint64)
    inputs, used = dealt.ravel(), dealt.size
    current = first.astype(np.uint64)
    for block in range(0, len(first), _LANES):
        lanes = min(_LANES, len(first) - block)
        for time in range(1, size):
            if used + lanes > len(inputs):
                _deal(rng, targets.shape[2], dealt, rests)
                used = 0
            for lane in range(lanes):
                sequence, draw = np.uint64(block + lane), np.uint64(used + lane)
                chain, state = sequence * own_tables, current[sequence]
                target = np.uint64(targets[chain, state, inputs[draw]])
                if ends is not None:
                    point = inputs[draw] + rests[draw] / 2**_WORD_BITS
                    while point >= ends[chain, state, target]:
                        target += np.uint64(1)
                if rows is not None:
                    rows[sequence, np.uint64(time)] = target
                if counts is not None:
                    counts[sequence, state, target] += 1
                current[sequence] = target
            used += lanes
