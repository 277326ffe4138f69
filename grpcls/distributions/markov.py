"""A Markov chain, given by its transition matrix or as a probabilistic automaton."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError, inside
from grpcls.core.limits import MAX_STATES
from grpcls.core.settings import Matrix, Vector
from grpcls.core.transitions import Counts
from grpcls.distributions.walk import Chain, Tables
from grpcls.theory import chains

Start: TypeAlias = Literal["uniform", "stationary"] | Vector


class _GivenChain(Chain):
    """A chain whose sequences all follow one matrix."""

    start: Start

    def __post_init__(self) -> None:
        states = self.state_count
        with inside("start"):
            if len(self.start_law) != states:
                raise InputError(f"there are {states} states. Give one probability for each.")

    @property
    @abstractmethod
    def transition_matrix(self) -> Array: ...

    @property
    def state_count(self) -> int:
        return len(self.transition_matrix)

    @property
    def is_ergodic(self) -> bool:
        """Whether every state leads to every other."""
        return chains.unreachable(self.transition_matrix) is None

    @property
    def stationary_law(self) -> Array:
        """The long-run share of each state. The chain must be ergodic."""
        chains.check_ergodic(self.transition_matrix)
        return chains.stationary_law(self.transition_matrix)

    @cached_property
    def start_law(self) -> Array:
        if not isinstance(self.start, str):
            return chains.as_law(self.start)
        uniform = np.full(self.state_count, 1 / self.state_count)
        return uniform if self.start == "uniform" else self.stationary_law

    def draw_first(self, rng: Generator, sequences: int) -> Array:
        return rng.choice(self.state_count, sequences, p=self.start_law)

    def run(
        self, rng: Generator, first: Array, size: int, rows: Array | None, counts: Array | None
    ) -> None:
        self._tables.walk(rng, first, size, rows, counts)

    def log_likelihood(self, summary: Counts) -> Array:
        start, steps = self._logarithms
        terms = np.where(summary.counts > 0, steps[summary.pairs], 0)
        return np.asarray(start[summary.first] + np.einsum("...i,...i", terms, summary.counts))

    @cached_property
    def _tables(self) -> Tables:
        matrix = self.transition_matrix
        return Tables.from_matrices(matrix[None], chains.common_units(matrix, most=1024))

    @cached_property
    def _logarithms(self) -> tuple[Array, Array]:
        with np.errstate(divide="ignore"):
            return np.log(self.start_law), np.log(self.transition_matrix).ravel()


@dataclass(frozen=True)
class Markov(_GivenChain):
    """The chain that steps from state ``i`` to state ``j`` with probability ``matrix[i][j]``.

    Parameters
    ----------
    matrix
        A square matrix whose rows sum to 1.
    start
        The law of the first state: ``uniform``, ``stationary`` or a list of probabilities.
    """

    matrix: Matrix
    start: Start = "uniform"

    @cached_property
    def transition_matrix(self) -> Array:
        with inside("matrix"):
            return chains.as_stochastic(self.matrix)

    def to_automaton(self) -> "Automaton":
        """Return an automaton with the same law."""
        probabilities, table = chains.matrix_automaton(self.transition_matrix)
        rows = tuple(map(tuple, table.tolist()))
        return Automaton(rows, tuple(probabilities.tolist()), self.start)


@dataclass(frozen=True)
class Automaton(_GivenChain):
    """Draw an input, then step by a table: (2) of Nurutdinova and Shalagin (2010).

    Parameters
    ----------
    table
        One row for each input. Input ``u`` takes state ``s`` to state ``table[u][s]``.
    probabilities
        The law of the input, the paper's implicating vector. Equal by default.
    start
        As for :class:`Markov`.
    """

    table: tuple[tuple[int, ...], ...]
    probabilities: Vector | None = None
    start: Start = "uniform"

    @cached_property
    def transition_matrix(self) -> Array:
        inputs, states = len(self.table), len(self.table[0]) if self.table else 0
        if not 1 <= states <= MAX_STATES:
            raise InputError(f"it has {states} states. Give from 1 to {MAX_STATES}.", "table")
        for index, row in enumerate(self.table):
            if len(row) != states or not 0 <= min(row) <= max(row) < states:
                cure = f"Give {states} next states, each from 0 to {states - 1}."
                raise InputError(f"the row does not fit {states} states. {cure}", "table", index)
        with inside("probabilities"):
            law = chains.as_law(self.probabilities or [1 / inputs] * inputs)
            if len(law) != inputs:
                raise InputError(f"the table has {inputs} inputs. Give one probability for each.")
        return chains.automaton_matrix(law, np.array(self.table))

    def to_markov(self) -> Markov:
        """Return the chain with the same law."""
        return Markov(tuple(map(tuple, self.transition_matrix.tolist())), self.start)
