"""Markov chains of any order, learned from each class's sequences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_CHAIN_ORDER
from grpcls.core.protocols import Problem, Traits
from grpcls.core.settings import Range
from grpcls.rules.markov_contexts import Contexts, Sequences, count_contexts, log_likelihoods
from grpcls.rules.markov_selection import ChainSettings, choose_settings


@dataclass(frozen=True)
class MarkovChain:
    """Choose the class whose learned chain gives the sequence the highest probability.

    Each order backs off to the one below; see :func:`.markov_contexts.log_likelihoods`. Options
    that are left out are chosen by cross-validation on a file's training sequences. In a spec they
    give a plain first-order chain, with one prior count for each state.

    Parameters
    ----------
    order
        How many earlier states the next one depends on.
    backoff
        How many observations the order below is worth in each context.
    position
        Whether each position has its own chain, as suits aligned sequences.
    """

    order: Annotated[int | None, Range(0, MAX_CHAIN_ORDER)] = None
    backoff: Annotated[float | None, Range(0.001, 10**9)] = None
    position: bool | None = None
    _states: int = 0
    _chosen: tuple[str, ...] = ()

    statistic = Sequences()
    traits = Traits(likelihood=True, reads="states")

    @property
    def settings(self) -> ChainSettings:
        order = 1 if self.order is None else self.order
        return ChainSettings(order, self.backoff or float(self._states), bool(self.position))

    def adapt(self, problem: Problem) -> Self:
        if not problem.alphabet:
            raise InputError("this rule reads states, not numbers. Choose another rule.")
        states = len(problem.alphabet)
        unset = tuple(name for name in ChainSettings._fields if getattr(self, name) is None)
        if not (unset and problem.training):
            return replace(self, _states=states)
        chosen = choose_settings(
            problem.training, problem.priors, states, self.order, self.backoff, self.position
        )
        return type(self)(*chosen, states, unset)

    def fit(self, train: Sequence[Array]) -> Contexts:
        order, _, position = self.settings
        return count_contexts(train, self._states, order, position)

    def score(self, model: Contexts, group: Array) -> Array:
        return log_likelihoods(model, group, [self.settings.backoff])[..., -1, 0]

    def explain(self, model: Contexts, problem: Problem) -> list[str]:
        order, backoff, position = self.settings
        used = f"order={order}, backoff={backoff:g}, position={str(position).lower()}"
        how = f" Cross-validation on the training data chose: {', '.join(self._chosen)}."
        return [f"Chain of {self._states} states: {used}.{how if self._chosen else ''}"]
