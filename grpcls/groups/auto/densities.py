"""Members that model a group's rows: the package's own rules, steadied by a pooled prior."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.dataset import Summaries
from grpcls.core.decision import Trained
from grpcls.core.linalg import diagonal
from grpcls.core.moments import MeanAndScatter, Moments
from grpcls.core.protocols import Statistic
from grpcls.core.ragged import Groups
from grpcls.groups.auto.members import Sample
from grpcls.groups.single import pooled, score_groups, summarise
from grpcls.groups.training import select
from grpcls.rules.gauss_markov import GaussMarkovRule, Series
from grpcls.rules.normal import NormalBayes
from grpcls.rules.random_effects import RandomEffects

MOST_COLUMNS = 24
MOST_LAGGED_COLUMNS = 12
RIDGE = 1e-3
"""A variance that is negligible in a standardised column, and keeps a covariance regular."""


class Axes:
    """The training columns that vary, or their first principal components if they are many."""

    def __init__(self, groups: Groups | Summaries, most: int) -> None:
        if isinstance(groups, Groups):
            some = groups.rows[:: 1 + len(groups.rows) // 20_000]
            whole = MeanAndScatter().reduce(some)
        else:
            whole = pooled(MeanAndScatter(), groups)
        covariance = whole.scatter / whole.size
        varying = diagonal(covariance) > 1e-12
        if varying.sum() <= most:
            self.matrix = np.eye(len(varying))[:, varying]
        else:
            values, vectors = (part[..., -most:] for part in np.linalg.eigh(covariance))
            self.matrix = vectors[:, values > 1e-9] / np.sqrt(values[values > 1e-9])

    def __call__(self, groups: Groups | Summaries) -> Groups | Summaries:
        if isinstance(groups, Groups):
            return Groups(groups.rows @ self.matrix, groups.sizes)
        scatters = self.matrix.T @ groups.scatters @ self.matrix
        return Summaries(groups.sizes, groups.means @ self.matrix, scatters)


class Effects:
    """``random-effects``, whose mean and scatter terms are two opinions."""

    rule = RandomEffects()

    def __init__(self, sample: Sample, targets: Array) -> None:
        self.axes = Axes(sample.groups, MOST_COLUMNS)
        self.laws = self.rule.fit(_by_class(self.rule.statistic, self.axes(sample.groups), targets))

    def scores(self, sample: Sample) -> Array:
        scores = np.empty((2, len(self.laws), len(sample.groups.sizes)))
        for members, stack in summarise(self.rule.statistic, self.axes(sample.groups)):
            scores[0][:, members] = [law.of_mean(stack) for law in self.laws]
            scores[1][:, members] = [law.of_scatter(stack) for law in self.laws]
        return scores.mT

    def strangeness(self, sample: Sample) -> Array:
        """The Mahalanobis distance of the mean from the nearest class, made nearly normal."""
        nearest = np.empty(len(sample.groups.sizes))
        for members, stack in summarise(self.rule.statistic, self.axes(sample.groups)):
            nearest[members] = np.min([law.distance(stack)[0] for law in self.laws], axis=0)
        return np.cbrt(nearest)


class Normal:
    """``normal-bayes``. Its evidence is taken to grow as the square root of a group's size."""

    def __init__(self, sample: Sample, targets: Array) -> None:
        self.axes, rule = Axes(sample.groups, MOST_COLUMNS), NormalBayes()
        train = _by_class(rule.statistic, self.axes(sample.groups), targets)
        self.trained = Trained(rule, _steadied(train))

    def scores(self, sample: Sample) -> Array:
        equal = (1.0,) * len(self.trained.train)
        scores, _ = score_groups(self.trained, self.axes(sample.groups), equal)
        return np.asarray(scores / np.sqrt(sample.groups.sizes[:, None]))


class Autoregression(Normal):
    """``gauss-markov``, likewise."""

    def __init__(self, sample: Sample, targets: Array) -> None:
        self.axes, rule = Axes(sample.groups, MOST_LAGGED_COLUMNS), GaussMarkovRule()
        train = _by_class(rule.statistic, self.axes(sample.groups), targets)
        rows = [series.rows for series in train]
        pairs = [series.pairs if series.pairs.size else _unrelated(series.rows) for series in train]
        self.trained = Trained(rule, list(map(Series, _steadied(rows), _steadied(pairs))))


def _by_class(statistic: Statistic[Any], groups: Groups | Summaries, targets: Array) -> list[Any]:
    return [pooled(statistic, select(groups, targets == code)) for code in range(targets.max() + 1)]


def _steadied(train: Sequence[Moments]) -> list[Moments]:
    """Give each class as many imaginary rows as make it regular, with the pooled covariance."""
    dim = len(train[0].mean)
    common = np.sum([part.scatter for part in train], axis=0) / sum(part.size for part in train)
    prior = 0.9 * common + np.diag(0.1 * diagonal(common) + RIDGE)
    return [
        Moments(part.size + dim + 2, part.mean, part.scatter + (dim + 2) * prior) for part in train
    ]


def _unrelated(rows: Moments) -> Moments:
    """The moments of one pair of typical rows, for a class whose groups have no second row."""
    return Moments(1, np.tile(rows.mean, 2), np.kron(np.eye(2), rows.scatter / rows.size))
