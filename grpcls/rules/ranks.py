"""Rank rules for classes that differ by a shift, from Omelchenko (2005).

Equation numbers are the paper's. With several features the ``-nearest`` rules add the squared
statistics, and the ``-sum`` rules weight each feature by how far apart the training samples lie.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.placements import Placed, Placements, ScoreFunction, score_table
from grpcls.core.protocols import Problem
from grpcls.rules.threshold import check_order_known, check_two_classes, sides

Threshold = Literal["unbiased", "paper"]

_QUANTILES = 1024
"""So many of a sample's quantiles give its ``U / (n m)`` to within two parts in as many."""


@dataclass(frozen=True)
class _SumRule:
    """A rule that asks on which side of two classes' midpoint a group lies."""

    ordered: bool = False
    threshold: Threshold = "unbiased"

    def adapt(self, problem: Problem) -> Self:
        check_two_classes(problem, "Use rank-nearest or scores-nearest.")
        if self.ordered:
            check_order_known(problem)
        return self

    def fit(self, train: Sequence[Array]) -> Array:
        """Return each feature's weight: positive where the second class is the higher."""
        if self.ordered:
            return np.ones(1)
        first, second = train
        dim, size = second.shape[-2:]
        if dim == 1 and size >= 4 * _QUANTILES:  # the sign decides, and quantiles may settle it
            rough = _rise(first, np.ascontiguousarray(second[..., :: size // _QUANTILES]))
            if (np.abs(rough) > 2 / _QUANTILES).all():
                return rough
        return _rise(first, second)


@dataclass(frozen=True)
class RankSum(_SumRule):
    """Choose the lower class if ``U_0 + U_1 < d``: rule (7).

    Parameters
    ----------
    ordered
        The classes are listed lowest first. Otherwise their order is learned from training.
    threshold
        ``unbiased`` is ``d = n m``. ``paper`` is ``d = (n + 1) m``, where (6) first leads.
    """

    statistic = Placements()

    def excess(self, size: int) -> float:
        """Return ``d / (n m) - 1`` for groups of ``size``."""
        return 1 / size if self.threshold == "paper" else 0.0

    def score(self, weights: Array, group: Placed) -> Array:
        rise = group.location[..., 0, :] + group.location[..., 1, :] - self.excess(group.size)
        return _lean(weights, rise)


@dataclass(frozen=True)
class ScoresSum(_SumRule):
    """Choose the lower class if ``S_0 + S_1`` exceeds twice the group's own mean score: (6), (10).

    Parameters
    ----------
    ordered
        The classes are listed lowest first. Otherwise their order is learned from training.
    threshold
        The group's placements in itself: ``k - 1/2`` if ``unbiased``, ``k - 1`` in the ``paper``.
    scores
        The score function. ``linear`` gives ``rank-sum``.
    """

    scores: ScoreFunction = "normal"

    @property
    def statistic(self) -> Placements:
        return Placements(self.scores)

    def score(self, weights: Array, group: Placed) -> Array:
        own = _own_score(self.scores, group.size, self.threshold)
        return _lean(weights, 2 * own - group.score[..., 0, :] - group.score[..., 1, :])


@dataclass(frozen=True)
class RankNearest:
    """Choose the class with the least ``|U_j / (n m_j) - 1/2|``: rules (8) and (9)."""

    statistic = Placements()

    def fit(self, train: Sequence[Array]) -> None:
        return None

    def score(self, model: None, group: Placed) -> Array:
        return _nearness(group.location)


@dataclass(frozen=True)
class ScoresNearest:
    """Choose the class whose mean score is nearest to the group's own: rule (11).

    Parameters
    ----------
    scores
        The score function. The group's own mean score is 0 for all but ``savage``.
    """

    scores: ScoreFunction = "normal"

    @property
    def statistic(self) -> Placements:
        return Placements(self.scores)

    def fit(self, train: Sequence[Array]) -> None:
        return None

    def score(self, model: None, group: Placed) -> Array:
        return _nearness(group.score - _own_score(self.scores, group.size, "unbiased"))


@dataclass(frozen=True)
class LocationScale:
    """Choose the class nearest by Cucconi's distance, which sees spread as well as shift.

    The distance is the sum of the squared Wilcoxon and Mood statistics, each standardised by its
    mean and variance for two samples of one continuous law. Tied values share their scores.
    """

    statistic = Placements()

    def fit(self, train: Sequence[Array]) -> Array:
        return np.array([[part.shape[-1]] for part in train], dtype=float)  # (classes, 1)

    def score(self, train_sizes: Array, group: Placed) -> Array:
        pooled = train_sizes + group.size
        location_variance = (pooled + 1) / (12 * group.size * train_sizes)
        spread_variance = train_sizes * (pooled + 1) * np.maximum(pooled**2 - 4, 1) / 180
        spread = (group.spread - (pooled**2 - 1) / 12) / np.sqrt(spread_variance / group.size)
        return _nearness(group.location / np.sqrt(location_variance)) + _nearness(spread)


def _rise(first: Array, second: Array) -> Array:
    """Return ``U / (n m) - 1/2`` of one sorted sample against another, ``(..., dim)``."""
    return Placements("linear").relate([first], second).location[..., 0, :]


def _own_score(scores: ScoreFunction, size: int, threshold: Threshold) -> float:
    """The mean score of a group's placements in itself."""
    table = score_table(scores, size)
    return float((table[:-1:2] if threshold == "paper" else table[1::2]).sum() / size)


def _lean(weights: Array, rise: Array) -> Array:
    return sides(_snapped(np.einsum("...i,...i->...", weights, _snapped(rise))))


def _nearness(gaps: Array) -> Array:
    return -(_snapped(np.sqrt(np.einsum("...i,...i->...", gaps, gaps))) ** 2)


def _snapped(values: Array) -> Array:
    """Remove the rounding error of sums, which would otherwise settle an exact tie."""
    return np.asarray(np.rint(values * 2.0**40) * 2.0**-40)
