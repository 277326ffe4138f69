"""Members that model a group's rows: the package's own rules, steadied by a pooled prior."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.linalg import eigh

from grpcls.core.arrays import Array
from grpcls.core.decision import Trained
from grpcls.core.linalg import diagonal
from grpcls.core.moments import MeanAndScatter, Moments
from grpcls.core.protocols import Statistic
from grpcls.core.ragged import Groups, Summaries
from grpcls.groups.auto.members import Sample
from grpcls.groups.forms import means_of, pooled, summarise
from grpcls.groups.single import score_groups
from grpcls.rules.gauss_markov import GaussMarkovRule, Series
from grpcls.rules.normal import NormalBayes
from grpcls.rules.random_effects import RandomEffects

WIDTHS = {"leading": 24, "lagged": 12}
"""The most columns in each view. A row and its predecessor together have twice as many."""
RIDGE = 1e-3
"""A variance that is negligible in a standardised column, and keeps a covariance regular."""


class Axes:
    """Views of standardised columns: themselves, or their first principal components."""

    def __init__(self, groups: Groups | Summaries) -> None:
        if isinstance(groups, Groups):
            whole = MeanAndScatter().reduce(groups.rows[:: 1 + len(groups.rows) // 20_000])
        else:
            whole = pooled(MeanAndScatter(), groups)
        dim = len(whole.mean)
        wanted = max(0, dim - max(WIDTHS.values())), dim - 1
        values, vectors = eigh(whole.scatter / whole.size, subset_by_index=wanted)
        components = vectors[:, values > 1e-9] / np.sqrt(values[values > 1e-9])
        self.matrices = {
            name: components[:, -most:] if dim > most else np.eye(dim)
            for name, most in WIDTHS.items()
        }

    def views(self, groups: Groups | Summaries) -> dict[str, Groups | Summaries]:
        return {name: _projected(groups, matrix) for name, matrix in self.matrices.items()}


class Effects:
    """``random-effects``, with three opinions: its two terms, and the distance of the mean."""

    rule = RandomEffects()

    def __init__(self, sample: Sample, targets: Array) -> None:
        train = _by_class(self.rule.statistic, sample.views["leading"], targets)
        ridge = RIDGE * np.eye(len(train[0].mean))
        self.laws = self.rule.fit(
            [replace(part, scatter=part.scatter + part.size * ridge) for part in train]
        )

    def scores(self, sample: Sample) -> Array:
        groups = sample.views["leading"]
        scores = np.empty((3, len(self.laws), len(groups)))
        means = means_of(groups)
        scores[0] = [law.of_mean(means, groups.sizes) for law in self.laws]
        scores[2] = -np.cbrt(self.distances(sample, groups.sizes))
        for members, stack in summarise(self.rule.statistic, groups, padded=True):
            scores[1][:, members] = [law.of_scatter(stack) for law in self.laws]
        return scores.mT

    def distances(self, sample: Sample, sizes: Array | int) -> Array:
        """Return squared Mahalanobis distances ``(classes, groups)`` of means of so many rows."""
        means = means_of(sample.views["leading"])
        return np.array([law.distance(means, sizes)[0] for law in self.laws])


class Normal:
    """``normal-bayes``. Its evidence is taken to grow as the square root of a group's size."""

    view = "leading"

    def __init__(self, sample: Sample, targets: Array) -> None:
        rule = NormalBayes()
        train = _by_class(rule.statistic, sample.views[self.view], targets)
        self.trained = Trained(rule, _steadied(train))

    def scores(self, sample: Sample) -> Array:
        equal = (1.0,) * len(self.trained.train)
        scores, _ = score_groups(self.trained, sample.views[self.view], equal)
        return np.asarray(scores / np.sqrt(sample.groups.sizes[:, None]))


class Autoregression(Normal):
    """``gauss-markov``, likewise."""

    view = "lagged"

    def __init__(self, sample: Sample, targets: Array) -> None:
        rule = GaussMarkovRule()
        train = _by_class(rule.statistic, sample.views[self.view], targets)
        rows = [series.rows for series in train]
        pairs = [series.pairs if series.pairs.size else _unrelated(series.rows) for series in train]
        self.trained = Trained(rule, list(map(Series, _steadied(rows), _steadied(pairs))))


def _projected(groups: Groups | Summaries, matrix: Array) -> Groups | Summaries:
    if isinstance(groups, Groups):
        return Groups(groups.rows @ matrix, groups.sizes)
    return Summaries(groups.sizes, groups.means @ matrix, matrix.T @ groups.scatters @ matrix)


def _by_class(statistic: Statistic[Any], groups: Groups | Summaries, targets: Array) -> list[Any]:
    return [pooled(statistic, part) for part in groups.parted(targets, targets.max() + 1)]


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
