"""Sequences that each follow their own random matrix from one subclass."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_OPTIMAL_UNITS
from grpcls.core.settings import Key
from grpcls.core.transitions import Counts, Transitions
from grpcls.distributions.esm_urns import fill_urns, walk_urns
from grpcls.distributions.walk import Chain, Tables
from grpcls.theory.chains import subclass_mask
from grpcls.theory.esm import Subclass, count_units
from grpcls.theory.esm_likelihood import averaged_likelihood

_URN_UNITS_PER_STATE = 32
"""With more units than this, drawing a row's entries is quicker than drawing each unit."""
_LAZY_STEP_COST = 5
"""A step that draws its own unit takes as long as drawing this many units beforehand."""


@dataclass(frozen=True)
class Esm(Chain):
    """A new ergodic stochastic matrix for each sequence, started from a uniform state.

    Each row is uniform over the ways to share ``1 / D`` units of probability among its allowed
    entries, with at least one each. Nurutdinova and Shalagin (2010) do not say how they drew them.

    Parameters
    ----------
    subclass
        Which entries are allowed; see :func:`grpcls.theory.esm.allowed`.
    states
        The key ``n``.
    discreteness
        The key ``D``.
    """

    subclass: Subclass
    states: Annotated[int, Key("n")]
    discreteness: Annotated[Fraction, Key("D")]

    def __post_init__(self) -> None:
        _ = self.units  # counting them checks the keys

    @property
    def state_count(self) -> int:
        return self.states

    @cached_property
    def units(self) -> int:
        return count_units(self.states, self.discreteness)

    @cached_property
    def mask(self) -> Array:
        return subclass_mask(self.subclass, self.states)

    def table_width(self, size: int) -> int:
        """Return 0 for sequences so short that they draw only the units that they use."""
        inputs = min(self.units, _URN_UNITS_PER_STATE * self.states)
        is_short = _LAZY_STEP_COST * size < self.states * inputs and min(size, self.units) <= inputs
        return 0 if is_short else self.states * inputs

    def draw_matrices(self, rng: Generator, count: int, even: bool = False) -> Array:
        """Draw ``(count, states, states)`` matrices of the subclass.

        With ``even``, a row's spare units fall in proportion to uniform numbers, not exponential
        ones. That favours even rows, and is no longer this law.
        """
        units = np.zeros((count, self.states, self.states))
        for row, allowed in enumerate(self.mask):
            entries = allowed.sum()
            weights = (rng.random if even else rng.standard_exponential)((count, entries))
            shares = weights / weights.sum(axis=1, keepdims=True)
            units[:, row, allowed] = 1 + rng.multinomial(self.units - entries, shares)
        return units / self.units

    def draw_first(self, rng: Generator, sequences: int) -> Array:
        return rng.integers(self.states, size=sequences)

    def run(
        self, rng: Generator, first: Array, size: int, rows: Array | None, counts: Array | None
    ) -> None:
        """All three ways have one law. They differ in how much of a matrix they draw."""
        if not self.table_width(size):  # only the units that the steps use
            walk_urns(rng, *self._allowed, self.units, first, size, rows, counts)
        elif self._is_coarse:  # every unit
            targets = np.empty((len(first), self.states, self.units), np.uint16)
            fill_urns(rng, *self._allowed, targets)
            Tables(targets).walk(rng, first, size, rows, counts)
        else:  # every entry, since the units are too many
            self._tabulate(self.draw_matrices(rng, len(first))).walk(rng, first, size, rows, counts)

    def draw_counts(self, rng: Generator, matrices: Array, size: int) -> Counts:
        """Count the transitions of one sequence from each of these matrices."""
        first = self.draw_first(rng, len(matrices))
        counts = np.zeros(matrices.shape, np.intp)
        self._tabulate(matrices).walk(rng, first, size, None, counts)
        return Counts.from_matrices(first, counts)

    @cached_property
    def _allowed(self) -> tuple[Array, Array]:
        """Each row's columns with the allowed ones first, and how many those are."""
        return np.argsort(~self.mask, kind="stable").astype(np.uint16), self.mask.sum(axis=1)

    def _tabulate(self, matrices: Array) -> Tables:
        return Tables.from_matrices(matrices, self.units if self._is_coarse else None)

    @property
    def _is_coarse(self) -> bool:
        return self.units <= _URN_UNITS_PER_STATE * self.states

    @property
    def sufficient(self) -> Transitions:
        if self.units > MAX_OPTIMAL_UNITS:
            raise InputError(
                f"the exact likelihood of a subclass is limited to D >= {1 / MAX_OPTIMAL_UNITS}. "
                "Use the rule markov-subclass, which is its limit as D falls."
            )
        return super().sufficient

    def log_likelihood(self, summary: Counts) -> Array:
        """Return the probability of the sequence, averaged over every matrix of the subclass."""
        return averaged_likelihood(summary, self.mask, self.units)
