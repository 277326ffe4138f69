"""Markov chains of any order, learned from each class's sequences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_CHAIN_ORDER
from grpcls.core.protocols import Problem, Traits
from grpcls.core.settings import Range
from grpcls.rules.markov_contexts import Contexts, Sequences, count_contexts, log_likelihoods
from grpcls.rules.markov_selection import ChainSettings, can_choose, choose_settings


@dataclass(frozen=True)
class MarkovChain:
    """Choose the class whose learned chain gives the sequence the highest probability.

    Each order backs off to the one below; see :func:`.markov_contexts.log_likelihoods`. Options
    that are left out are chosen by cross-validation on a file's training sequences. In a spec, or
    with very little data, they give a first-order chain with one prior count for each state.

    Parameters
    ----------
    order
        How many earlier states the next one depends on.
    backoff
        How many observations the order below is worth in each context.
    position
        Whether each position has its own chain, as suits aligned sequences.
    temperature
        What the log probabilities are divided by, since real sequences follow no chain exactly.
        It is 1 if the other three are all given.
    """

    order: Annotated[int | None, Range(0, MAX_CHAIN_ORDER)] = None
    backoff: Annotated[float | None, Range(0.001, 10**9)] = None
    position: bool | None = None
    temperature: Annotated[float | None, Range(0.001, 10**9)] = None
    _states: int = 0
    _chosen: tuple[str, ...] = ()

    statistic = Sequences()
    traits = Traits(likelihood=True, reads="states", takes_padding=True)

    @property
    def settings(self) -> ChainSettings:
        order = 1 if self.order is None else self.order
        backoff = self.backoff or float(self._states)
        return ChainSettings(order, backoff, bool(self.position), self.temperature or 1.0)

    def adapt(self, problem: Problem) -> Self:
        if not problem.alphabet:
            raise InputError("this rule reads states, not numbers. Choose another rule.")
        states = len(problem.alphabet)
        given = (self.order, self.backoff, self.position)
        if None not in given or not can_choose(problem.training):
            return replace(self, _states=states)
        chosen = choose_settings(problem.training, problem.priors, states, *given)
        unset = tuple(name for name in chosen._fields if getattr(self, name) is None)
        settled = {name: getattr(chosen, name) for name in unset}
        return replace(self, **settled, _states=states, _chosen=unset)

    def fit(self, train: Sequence[Array]) -> Contexts:
        order, _, position, _ = self.settings
        return count_contexts(train, self._states, order, position)

    def score(self, model: Contexts, group: Array) -> Array:
        _, backoff, _, temperature = self.settings
        return np.asarray(log_likelihoods(model, group, [backoff])[..., -1, 0] / temperature)

    def explain(self, model: Contexts, problem: Problem) -> list[str]:
        order, backoff, position, temperature = self.settings
        used = (
            f"Chain of {self._states} states: order={order}, backoff={backoff:g}, "
            f"position={str(position).lower()}, temperature={temperature:g}."
        )
        chosen = f"Cross-validation on the training data chose {', '.join(self._chosen)}."
        return [used, chosen] if self._chosen else [used]
