"""Name the subclass of a chain's matrix from one sequence, with no training data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError, listed
from grpcls.core.kernel import kernel
from grpcls.core.protocols import Problem, Traits
from grpcls.core.settings import Key
from grpcls.core.transitions import Counts, Transitions
from grpcls.rules.markov_numbering import UNNUMBERED, number_states
from grpcls.theory.chains import subclass_mask
from grpcls.theory.esm import SUBCLASSES, Subclass, check_states


@dataclass(frozen=True)
class MarkovSubclass:
    """Choose the most likely subclass, under a flat Dirichlet prior on each row of its matrix.

    A subclass that forbids a transition of the sequence scores -inf. Otherwise, with ``s_i`` the
    entries that it allows in row ``i`` and ``c_i`` the transitions from state ``i``, it scores
    ``sum(lgamma(s_i) - lgamma(s_i + c_i))``. The rest of the log likelihood,
    ``sum(lgamma(1 + c_ij))``, is the same for every subclass.

    Parameters
    ----------
    state_count
        The option ``n``. A file must give it or ``states``, since a sequence may miss a state.
    states
        The states' names in order, if they are not ``0 .. n - 1``.
    """

    state_count: Annotated[int | None, Key("n")] = None
    states: tuple[str, ...] = ()
    _transitions: Transitions = UNNUMBERED
    _subclasses: tuple[Subclass, ...] = SUBCLASSES

    traits = Traits(likelihood=True, reads="states", trains=False, labels=SUBCLASSES)

    def __post_init__(self) -> None:
        if self.state_count is not None:
            check_states(self.state_count)

    @property
    def statistic(self) -> Transitions:
        return self._transitions

    def adapt(self, problem: Problem) -> Self:
        transitions = number_states(problem.alphabet, self.state_count, self.states)
        if not (problem.truth or self.state_count or self.states):
            raise InputError(
                "the subclasses depend on the number of states, and a sequence may miss some. "
                f"Give it, as in --option n={max(3, transitions.states)}."
            )
        check_states(transitions.states)
        return replace(self, _transitions=transitions, _subclasses=_subclasses_of(problem))

    def fit(self, train: Sequence[Any]) -> Array:
        """Return the allowed entries, ``(classes, states, states)``."""
        return np.stack([subclass_mask(name, self.statistic.states) for name in self._subclasses])

    def score(self, model: Array, group: Counts) -> Array:
        pairs, counts = group.flat()
        scores = np.zeros((len(counts), len(model)))
        _score(pairs, counts, model.reshape(len(model), -1), model.sum(axis=-1), scores)
        return scores.reshape(*group.counts.shape[:-1], len(model))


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
def _score(pairs: Array, counts: Array, allowed: Array, entries: Array, scores: Array) -> None:
    classes, states = entries.shape
    for sequence in range(len(counts)):
        own, tally = pairs[min(sequence, len(pairs) - 1)], counts[sequence]
        for label in range(classes):
            forbidden = 0
            for index in range(len(own)):
                forbidden += tally[index] * (not allowed[label, np.uint64(own[index])])
            if forbidden:
                scores[sequence, label] = -np.inf
                continue
            index = 0
            while index < len(own):
                row, leaving = own[index] // states, 0
                while index < len(own) and own[index] < (row + 1) * states:
                    leaving += tally[index]
                    index += 1
                if leaving:
                    options = entries[label, row]
                    scores[sequence, label] += math.lgamma(options) - math.lgamma(options + leaving)
