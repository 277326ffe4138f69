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

_INPUT_BITS = 26
"""How many of a uniform number's 53 bits become inputs. The rest keep their bias below 1e-8."""
_LANES = 8
"""Sequences stepped in turn, so that the processor overlaps their look-ups."""


class Tables(NamedTuple):
    """Chains as automata with equally likely inputs, one for all sequences or one for each."""

    targets: Array
    """``(chains, states, inputs)``: the next state."""
    ends: Array = np.empty((0, 0, 0))
    """Cumulative rows, if the inputs are too coarse for them. A target then starts a search."""

    @classmethod
    def from_matrices(cls, matrices: Array, units: int | None = None) -> Self:
        """Tabulate ``(chains, states, states)``; exactly, if all are multiples of 1 / ``units``."""
        chains, states, _ = matrices.shape
        ends = np.cumsum(matrices, axis=-1)
        ends /= ends[..., -1:]  # so that rounding cannot lead past the last allowed state
        inputs = units or 2 ** max(6, states.bit_length())
        edges = (np.rint if units else np.ceil)(ends * inputs).astype(np.intp)
        columns = np.tile(np.arange(states, dtype=np.uint16), chains * states)
        targets = columns.repeat(np.diff(edges, prepend=0).ravel()).reshape(chains, states, inputs)
        return cls(targets) if units else cls(targets, ends)


def walk_rows(rng: Generator, tables: Tables, first: Array, out: Array) -> None:
    """Fill ``out``, ``(sequences, size)``, with sequences that begin at ``first``."""
    out[:, 0] = first
    _walk(rng, *tables, first, out.shape[1] - 1, _digits(tables), out, None)


def walk_counts(rng: Generator, tables: Tables, first: Array, size: int, out: Array) -> None:
    """Add the transitions of those same sequences to ``out``, ``(sequences, states, states)``."""
    _walk(rng, *tables, first, size - 1, _digits(tables), None, out)


class Chain(ABC):
    """A law of state sequences that depends on them only through their transition counts."""

    @property
    @abstractmethod
    def state_count(self) -> int: ...

    @property
    def table_width(self) -> int:
        """The numbers drawn for each sequence's own matrix, if it has one."""
        return 0

    @abstractmethod
    def begin(self, rng: Generator, sequences: int) -> tuple[Tables, Array]:
        """Draw the tables and the first states of some sequences."""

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
        for part in self._parts(rows):
            walk_rows(rng, *self.begin(rng, len(part)), part)
        return rows[..., None]

    def shortcut(self, statistic: Statistic[Any], size: int) -> Shortcut | None:
        if isinstance(statistic, ReadsTransitions) and statistic.transitions.lists_every_pair(size):
            draw = partial(self._draw_summaries, statistic, size)
            return Shortcut(draw, statistic.transitions.states**2, (size + self.table_width) // 4)
        return None

    def _draw_summaries(
        self, statistic: ReadsTransitions, size: int, rng: Generator, shape: tuple[int, ...]
    ) -> Any:
        states = statistic.transitions.states
        counts = np.zeros((math.prod(shape), states, states), np.intp)
        firsts = []
        for part in self._parts(counts):
            tables, first = self.begin(rng, len(part))
            walk_counts(rng, tables, first, size, part)
            firsts.append(first)
        first = np.concatenate(firsts).reshape(shape)
        return statistic.summarise(Counts.from_matrices(first, counts.reshape(*shape, -1, states)))

    def _parts(self, sequences: Array) -> Iterator[Array]:
        """Cut an output into parts whose tables fit the cache."""
        step = max(1, STACK_NUMBERS // max(1, self.table_width))
        return (sequences[start : start + step] for start in range(0, len(sequences), step))


def _digits(tables: Tables) -> int:
    """Return how many inputs one uniform number gives. A search needs all of its precision."""
    inputs = max(2, tables.targets.shape[-1])
    return 1 if tables.ends.size else max(1, int(_INPUT_BITS / math.log2(inputs)))


@kernel
def _walk(
    rng: Generator,
    targets: Array,
    ends: Array,
    first: Array,
    steps: int,
    digits: int,
    rows: Array | None,
    counts: Array | None,
) -> None:
    # Unsigned indices spare each look-up the test for a negative one.
    inputs = float(targets.shape[2])
    searches = ends.size > 0
    current = first.astype(np.uint16)
    for block in range(0, len(first), _LANES):
        for done in range(0, steps, digits):
            for lane in range(block, min(block + _LANES, len(first))):
                sequence = np.uint64(lane)
                chain = sequence if len(targets) > 1 else np.uint64(0)
                state = current[sequence]
                rest = uniform = rng.random()
                for step in range(done, min(done + digits, steps)):
                    rest *= inputs
                    digit = np.uint32(rest)
                    rest -= digit
                    target = targets[chain, state, digit]
                    while searches and uniform >= ends[chain, state, target]:
                        target = np.uint16(target + 1)
                    if rows is not None:
                        rows[sequence, np.uint64(step + 1)] = target
                    if counts is not None:
                        counts[sequence, state, target] += 1
                    state = target
                current[sequence] = state
