"""From a rule and its training summaries to decisions, for files and simulations alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.protocols import Rule, Statistic, traits_of

TIE_TOLERANCE = 1e-12
"""Scores that agree to this relative precision are tied."""


def as_seen(statistic: Statistic[Any], train: Sequence[Any], group: Any) -> Any:
    """Return what the rules of ``statistic`` score, given a group's summary."""
    relate = getattr(statistic, "relate", None)  # see Relative; isinstance is slow on protocols
    return group if relate is None else relate(train, group)


class Scores(NamedTuple):
    """Scores ``(..., classes)``, and which groups ``(...)`` the fallback rule scored."""

    values: Array
    fell_back: Array


@dataclass(frozen=True, eq=False)
class Trained:
    """A rule with one pooled training summary per class."""

    rule: Rule
    train: Sequence[Any]

    @cached_property
    def model(self) -> Any:
        return self.rule.fit(self.train)

    @cached_property
    def _fallback(self) -> "Trained | None":
        rule = traits_of(self.rule).fallback
        return None if rule is None else Trained(rule, self.train)

    def score(self, seen: Any, priors: Sequence[float]) -> Scores:
        """Score groups as :func:`as_seen` gives them. Priors count only for likelihoods."""
        values = self.rule.score(self.model, seen)
        fell_back = np.zeros(values.shape[:-1], dtype=bool)
        if self._fallback is not None:
            fell_back = top(values) == -np.inf
            if fell_back.any():
                spare = self._fallback.rule.score(self._fallback.model, seen)
                values = np.where(fell_back[..., None], spare, values)
        if traits_of(self.rule).likelihood and len(set(priors)) > 1:
            values = values + np.log(priors)
        return Scores(values, fell_back)


def by_class(scores: Sequence[Array]) -> Array:
    """Join one array of scores per class as ``(..., classes)``, keeping each contiguous."""
    return np.moveaxis(np.array(scores), 0, -1)


def top(scores: Array) -> Array:
    """Return the largest score of each group, or NaN if it has a NaN."""
    # NumPy reduces a short last axis many times slower than it compares whole columns.
    return np.asarray(reduce(np.maximum, scores.T)).T


def winners(scores: Array) -> Array:
    """Mark the best classes: several in a tie, none if all are ruled out or a score is NaN."""
    best = top(scores)
    floor = best * (1 - np.copysign(TIE_TOLERANCE, best))
    floor = np.where(best == -np.inf, np.nan, floor)
    return np.asarray(scores >= floor[..., None])


def probabilities(scores: Array) -> Array:
    """Normalise log posteriors. A group that has no winner gets NaN."""
    with np.errstate(invalid="ignore"):
        weights = np.exp(scores - top(scores)[..., None])
    return np.asarray(weights / np.einsum("...c->...", weights)[..., None])
