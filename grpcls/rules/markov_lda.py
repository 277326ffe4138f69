"""Linear discriminant analysis on the shares of transitions by their offset."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError, TooSmallError
from grpcls.core.limits import MAX_STATES
from grpcls.core.linalg import gram
from grpcls.core.moments import MeanAndScatter, Moments
from grpcls.core.protocols import Problem, Traits
from grpcls.core.rows import join_rows
from grpcls.core.settings import Key, Range
from grpcls.core.transitions import Counts, Transitions
from grpcls.rules.markov_lda_report import wilks_report
from grpcls.rules.markov_numbering import UNNUMBERED, number_states
from grpcls.theory import esm

LEAST_VARIANCE = 1e-10
"""Added to the variance of every share. A direction in which no sequence varies (a constant
feature, or the sum of all) then drops out, and one in which only the classes differ decides."""


@dataclass(frozen=True)
class OffsetShares:
    """Reduce a sequence to one row (3): the shares of its transitions ``i -> j`` by ``i - j``.

    A sequence with no transition gives NaN. Pooling takes the moments of the other rows.
    """

    transitions: Transitions
    offsets: tuple[int, ...]

    pooling = "padded"

    def reduce(self, rows: Array) -> Array:
        return self.summarise(self.transitions.reduce(rows))

    def summarise(self, counts: Counts) -> Array:
        totals = counts.add_up(self._columns, len(self.offsets) + 1)[..., None, :]
        with np.errstate(invalid="ignore"):
            return np.asarray(totals[..., :-1] / np.einsum("...i->...", totals)[..., None])

    def pool(self, stacks: Sequence[Array]) -> Moments:
        shares = join_rows(stacks)
        moved = ~np.isnan(shares[..., 0]).reshape(-1, shares.shape[-2]).any(axis=0)
        if not moved.any():
            return Moments(0, np.empty(0), np.empty((0, 0)))
        return MeanAndScatter().reduce(shares if moved.all() else shares[..., moved, :])

    @cached_property
    def _columns(self) -> Array:
        """The feature of each pair of states. One more column takes the offsets that are unused."""
        states = np.arange(self.transitions.states)
        columns = np.full(2 * len(states), len(self.offsets))  # negative offsets wrap round
        columns[list(self.offsets)] = range(len(self.offsets))
        return np.asarray(columns[np.subtract.outer(states, states).ravel()])


class Discriminant(NamedTuple):
    """A class scores ``weights @ (shares - centre) + intercept``."""

    centre: Array
    weights: Array
    intercepts: Array
    within: Array
    between: Array
    sequences: int


@dataclass(frozen=True)
class MarkovLda:
    """The method of Nurutdinova and Shalagin (2010): a linear discriminant on features (3).

    Each training sequence is one observation, so a class needs several of them.

    Parameters
    ----------
    features
        The paper's ``working-set``, or ``all`` the offsets. Two states have no others.
    state_count
        The option ``n``; by default one more than the highest state.
    states
        The states' names in order, if they are not ``0 .. n - 1``.
    """

    features: Literal["working-set", "all"] = "working-set"
    state_count: Annotated[int | None, Key("n"), Range(2, MAX_STATES)] = None
    states: tuple[str, ...] = ()
    _shares: OffsetShares = OffsetShares(UNNUMBERED, ())

    traits = Traits(likelihood=True, reads="states", takes_padding=True)

    @property
    def statistic(self) -> OffsetShares:
        return self._shares

    def adapt(self, problem: Problem) -> Self:
        transitions = number_states(problem.alphabet, self.state_count, self.states)
        states = transitions.states
        takes_all = self.features == "all" or states < esm.LEAST_STATES
        offsets = esm.offsets(states) if takes_all else esm.working_set(states)
        rule = replace(self, _shares=OffsetShares(transitions, tuple(offsets)))
        if truth := problem.truth:
            if min(truth.group_size, *truth.train_sizes or [2]) < 2:
                raise TooSmallError("a sequence of 1 state has no transition. Use at least 2.")
            rule._check_sequences(truth.train_groups * len(problem.classes), problem, len(offsets))
        return rule

    def check(self, train: Sequence[Moments], problem: Problem) -> None:
        for name, part in zip(problem.classes, train, strict=True):
            if not part.size:
                raise InputError(f'class "{name}" has no transition. Add longer sequences.')
        spread = sum(part.scatter.diagonal() + (part.mean - train[0].mean) ** 2 for part in train)
        varying = int(np.count_nonzero(spread))
        self._check_sequences(sum(part.size for part in train), problem, varying)

    def fit(self, train: Sequence[Moments]) -> Discriminant:
        sizes = np.array([part.size for part in train])
        within = sum(part.scatter for part in train)
        centres = np.stack([part.mean for part in train], axis=-2)
        centre = np.average(centres, axis=-2, weights=sizes, keepdims=True)
        gaps = centres - centre
        floor = LEAST_VARIANCE * np.eye(gaps.shape[-1])
        covariance = within / max(1, sizes.sum() - len(sizes)) + floor
        weights = np.linalg.solve(covariance, gaps.mT).mT
        intercepts = -np.sum(weights * gaps, axis=-1) / 2
        between = gram(gaps * np.sqrt(sizes)[:, None])
        return Discriminant(
            centre, weights, intercepts, np.asarray(within), between, int(sizes.sum())
        )

    def score(self, model: Discriminant, group: Array) -> Array:
        scores = np.einsum("...cf,...f->...c", model.weights, (group - model.centre)[..., 0, :])
        return np.where(np.isnan(group[..., 0]), 0.0, scores + model.intercepts)

    def explain(self, model: Discriminant, problem: Problem) -> list[str]:
        sample = model.within, model.between, model.sequences, len(problem.classes)
        return list(wilks_report(*sample, self.statistic.offsets))

    def _check_sequences(self, sequences: int, problem: Problem, features: int) -> None:
        """Refuse fewer training sequences than the pooled covariance of the features needs."""
        needed = len(problem.classes) + max(1, features - (self.features == "all"))
        if sequences < needed:
            cure = "Raise train_groups" if problem.truth else "Add sequences"
            raise TooSmallError(
                f"this rule learns from whole sequences. It needs {needed} in all, and has "
                f"{sequences}. {cure}, or use markov-chain."
            )
