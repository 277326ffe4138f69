"""Name the subclass of a chain's matrix from one sequence, with no training data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError, listed
from grpcls.core.kernel import kernel
from grpcls.core.protocols import Problem, Traits
from grpcls.core.settings import Key
from grpcls.core.transitions import Counts, Transitions
from grpcls.rules.markov_numbering import UNNUMBERED, number_states
from grpcls.theory.chains import subclass_mask
from grpcls.theory.esm import LEAST_STATES, SUBCLASSES, Subclass, check_states

ROWS_PER_STATE = 10
"""Rows that a file needs for each state before its highest state is taken for the last."""


class Patterns(NamedTuple):
    """What the four subclasses allow."""

    forbidders: Array
    """For each pair of states, one bit for each subclass that forbids it."""
    entries: Array
    """``(subclasses, states)``: the allowed entries in each row."""


@dataclass(frozen=True)
class MarkovSubclass:
    """Choose the most likely subclass, under a flat Dirichlet prior on each row of its matrix.

    A subclass that forbids a transition of the sequence scores -inf. Otherwise, with ``s_i`` the
    entries that it allows in row ``i`` and ``c_i`` the transitions from state ``i``, it scores
    ``sum(lgamma(s_i) - lgamma(s_i + c_i))``. The rest of the log likelihood,
    ``sum(lgamma(1 + c_ij))``, is the same for every subclass. One with no rival left scores 0.

    Parameters
    ----------
    state_count
        The option ``n``. By default one more than the highest state, if the file is long enough.
    states
        The states' names in order, if they are not ``0 .. n - 1``.
    """

    state_count: Annotated[int | None, Key("n")] = None
    states: tuple[str, ...] = ()
    _transitions: Transitions = UNNUMBERED
    _subclasses: tuple[Subclass, ...] = SUBCLASSES

    traits = Traits(
        likelihood=True, reads="states", takes_padding=True, trains=False, labels=SUBCLASSES
    )

    def __post_init__(self) -> None:
        if self.state_count is not None:
            check_states(self.state_count)

    @property
    def statistic(self) -> Transitions:
        return self._transitions

    def adapt(self, problem: Problem) -> Self:
        transitions = number_states(problem.alphabet, self.state_count, self.states)
        is_told = problem.truth or self.state_count or self.states
        if not is_told and problem.table_rows < ROWS_PER_STATE * transitions.states:
            raise InputError(
                "the subclasses depend on the number of states, and so few rows may miss some. "
                f"Give it, as in --option n={max(LEAST_STATES, transitions.states)}."
            )
        check_states(transitions.states)
        return replace(self, _transitions=transitions, _subclasses=_subclasses_of(problem))

    def fit(self, train: Sequence[Any]) -> Patterns:
        masks = [subclass_mask(name, self.statistic.states) for name in SUBCLASSES]
        forbidders = sum(~mask.ravel() * np.uint8(1 << bit) for bit, mask in enumerate(masks))
        return Patterns(np.asarray(forbidders), np.count_nonzero(masks, axis=-1))

    def score(self, model: Patterns, group: Counts) -> Array:
        pairs, counts = group.flat()
        scores = np.zeros((len(counts), len(SUBCLASSES)))
        _score(pairs, counts, *model, scores)
        scores = scores.take([SUBCLASSES.index(name) for name in self._subclasses], axis=-1)
        return scores.reshape(*group.counts.shape[:-1], len(self._subclasses))

    def explain(self, model: Patterns, problem: Problem) -> list[str]:
        if self.state_count or self.states:
            return []
        return [f"Took n = {self.statistic.states} from the highest state. --option n= sets it."]


def _subclasses_of(problem: Problem) -> tuple[Subclass, ...]:
    """Find each class's subclass: that of its ``esm`` distribution, or else its name."""
    laws = problem.truth.train if problem.truth else (None,) * len(problem.classes)
    names: list[Any] = [
        getattr(law, "subclass", name) for law, name in zip(laws, problem.classes, strict=True)
    ]
    if strangers := [name for name in names if name not in SUBCLASSES]:
        raise InputError(
            f"this rule names only the subclasses {listed(SUBCLASSES)}, not {listed(strangers)}. "
            "Rename the classes, or use markov-chain, which learns any."
        )
    return tuple(names)


@kernel
def _score(pairs: Array, counts: Array, forbidders: Array, entries: Array, scores: Array) -> None:
    subclasses, states = entries.shape
    for sequence in range(len(counts)):
        own, tally = pairs[min(sequence, len(pairs) - 1)], counts[sequence]
        ruled_out, left = 0, subclasses
        for index in range(len(own)):
            ruled_out |= forbidders[np.uint64(own[index])] * (tally[index] > 0)
        for bit in range(subclasses):
            scores[sequence, bit] = -np.inf if ruled_out >> bit & 1 else 0.0
            left -= ruled_out >> bit & 1
        index = 0
        while left > 1 and index < len(own):
            row, leaving = own[index] // states, 0
            while index < len(own) and own[index] < (row + 1) * states:
                leaving += tally[index]
                index += 1
            for bit in range(subclasses):
                if leaving and not ruled_out >> bit & 1:
                    options = entries[bit, row]
                    scores[sequence, bit] += math.lgamma(options) - math.lgamma(options + leaving)
