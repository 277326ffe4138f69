"""The likelihood rule for the true distributions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.protocols import HasDensity, HasStates, HasSufficient, Problem, Statistic, Traits
from grpcls.core.rows import Rows
from grpcls.distributions.modified import offers


@dataclass(frozen=True)
class Optimal:
    """Choose the most probable class under the laws that the groups are drawn from.

    No rule errs less. It knows of contamination too. For two clean normal classes on a line it is
    rule (1) of the rank paper.
    """

    _laws: tuple[Any, ...] = ()
    _sufficient: Statistic[Any] | None = None

    @cached_property
    def traits(self) -> Traits:
        states = any(isinstance(law, HasStates) for law in self._laws)
        return Traits(likelihood=True, trains=False, reads="states" if states else "numbers")

    @property
    def statistic(self) -> Statistic[Any]:
        return self._sufficient or Rows()

    def adapt(self, problem: Problem) -> Self:
        if problem.truth is None:
            raise InputError(
                '"optimal" needs the true distributions, which only a spec has. '
                "For a file use auto or normal-bayes."
            )
        laws = problem.truth.groups
        summaries = [law.sufficient if isinstance(law, HasSufficient) else None for law in laws]
        if summaries[0] is not None and summaries.count(summaries[0]) == len(laws):
            return replace(self, _laws=laws, _sufficient=summaries[0])
        for name, law in zip(problem.classes, laws, strict=True):
            if not offers(law, HasDensity):
                raise InputError(
                    f'"optimal" needs the density of a group, and class "{name}" has none. '
                    "Remove the rule."
                )
        return replace(self, _laws=laws)

    def fit(self, train: Sequence[Any]) -> None:
        return None

    def score(self, model: None, group: Any) -> Array:
        if self._sufficient is None:
            return np.stack([law.log_density(group) for law in self._laws], axis=-1)
        return np.stack([law.log_likelihood(group) for law in self._laws], axis=-1)
