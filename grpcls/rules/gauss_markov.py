"""The rule for sequences in which each row depends linearly on the one before."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.decision import by_class
from grpcls.core.degeneracy import degeneracy
from grpcls.core.errors import InputError, TooSmallError, counted
from grpcls.core.linalg import Definite
from grpcls.core.moments import MeanAndScatter, Moments, moments_of
from grpcls.core.protocols import Problem, Traits
from grpcls.rules.requirements import last_resort
from grpcls.theory.densities import (
    Centre,
    given_covariance,
    given_scatter,
    joined_log_dets,
    wishart_ratio,
)


class Series(NamedTuple):
    """The moments of a class's rows, and of its pairs: a row followed by the next."""

    rows: Moments
    pairs: Moments


@dataclass(frozen=True)
class Successions:
    """Keep a group's rows. Pooling forms pairs, never across two groups or a missing row."""

    pooling = "padded"

    def reduce(self, rows: Array) -> Array:
        return rows

    def pool(self, stacks: Sequence[Array]) -> Series:
        return Series(_pool_complete(stacks), _pool_complete([_pairs(rows) for rows in stacks]))


class Fit(NamedTuple):
    """A mean, with a scatter for the Bayes estimate or a covariance for the plug-in one."""

    matrix: Definite
    centre: Centre


class Regression(NamedTuple):
    """What a class knows of any row, of a pair, and of the earlier row of a pair."""

    rows: Fit
    pairs: Fit
    earlier: Fit


@dataclass(frozen=True)
class GaussMarkovRule:
    """Score a sequence by its density under a first-order vector autoregression.

    The density of a row given the one before is that of the pair over that of the earlier row,
    so the moments of pairs are all the regression needs.

    Parameters
    ----------
    estimator : {"bayes", "plugin"}
        The predictive density under flat priors, or least squares put in place of the truth.
    first_row : bool
        Count the first row too, and each row after a missing one, by the normal rule trained on
        all of the class's rows. Otherwise the density is conditional on those rows.
    """

    estimator: Literal["bayes", "plugin"] = "bayes"
    first_row: bool = True

    statistic = Successions()
    traits = Traits(likelihood=True, takes_gaps=True, takes_padding=True)

    def adapt(self, problem: Problem) -> Self:
        if truth := problem.truth:
            _require_pairs(problem, [truth.train_groups * (size - 1) for size in truth.train_sizes])
            if truth.group_size == 1 and not self.first_row:
                raise TooSmallError('a group of one row has no pair. Remove "first_row: false".')
        return self

    def check(self, train: Sequence[Series], problem: Problem) -> None:
        _require_pairs(problem, [series.pairs.size for series in train])
        lagged = [f"previous {name}" for name in problem.features] + list(problem.features)
        for name, series in zip(problem.classes, train, strict=True):
            for part, columns in zip(series, (problem.features, lagged), strict=True):
                if fault := degeneracy(part.scatter, part.size, np.abs(part.mean), columns):
                    raise InputError(
                        f'{fault} in class "{name}". Choose other columns with --features, '
                        f"or {last_resort(problem)}."
                    )

    def fit(self, train: Sequence[Series]) -> list[Regression]:
        model = []
        for rows, pairs in train:
            earlier = pairs.of_first(rows.mean.shape[-1])
            model.append(Regression(*map(self._fit, (rows, pairs, earlier))))
        return model

    def score(self, model: Sequence[Regression], rows: Array) -> Array:
        start, pairs = _runs(rows)
        scores = by_class([self._first_rows(start, part.rows) for part in model])
        if not self.first_row:
            scores = np.zeros_like(scores)
        if pairs is not None:
            earlier = pairs.of_first(rows.shape[-1])
            scores += by_class([self._later_rows(pairs, earlier, part) for part in model])
        scores[np.equal(start.size, 0)] = np.nan
        return scores

    def _fit(self, part: Moments) -> Fit:
        if self.estimator == "plugin":
            return Fit(Definite(part.scatter / part.size), Centre(part.mean))
        return Fit(Definite(part.scatter), Centre(part.mean, part.size))

    def _first_rows(self, group: Moments, fit: Fit) -> Array:
        if self.estimator == "plugin":
            return given_covariance(group, *fit)[0]
        return given_scatter(group, fit.matrix, fit.centre.size - 1, fit.centre)[0]

    def _later_rows(self, pairs: Moments, earlier: Moments, model: Regression) -> Array:
        if self.estimator == "plugin":
            [joint] = given_covariance(pairs, *model.pairs)
            return np.asarray(joint - given_covariance(earlier, *model.earlier)[0])
        size, dim, seen = pairs.size, earlier.mean.shape[-1], model.pairs.centre.size
        [joint], [design] = (
            joined_log_dets(pairs, *model.pairs),
            joined_log_dets(earlier, *model.earlier),
        )
        before = model.earlier.matrix.log_det
        spread = before - design - np.log1p(size / seen) - size * math.log(math.pi)
        residual = model.pairs.matrix.log_det - before
        ratio = wishart_ratio(residual, joint - design, seen - dim - 1, size, dim)
        return np.asarray(dim / 2 * spread + ratio)


def _runs(rows: Array) -> tuple[Moments, Moments | None]:
    """Return the moments of the rows that begin each group's unbroken runs, and of its pairs."""
    if rows.shape[-2] == 1:
        return moments_of(rows, _incomplete(rows)), None
    if (absent := _incomplete(rows)) is None:
        return moments_of(rows[..., :1, :]), moments_of(_pairs(rows))
    unpaired = absent[..., :-1] | absent[..., 1:]
    no_start = absent.copy()
    no_start[..., 1:] |= ~unpaired
    used = slice(1 if no_start[..., 1:].all() else None)
    return moments_of(rows[..., used, :], no_start[..., used]), moments_of(_pairs(rows), unpaired)


def _pairs(rows: Array) -> Array:
    return np.concatenate([rows[..., :-1, :], rows[..., 1:, :]], axis=-1)


def _incomplete(rows: Array) -> Array | None:
    """Mark the rows that have a missing cell, if any has. Only a file's can."""
    missing = np.isnan(rows)
    return np.einsum("...i->...", missing) if missing.any() else None


def _pool_complete(stacks: Sequence[Array]) -> Moments:
    """Pool the rows that have no missing cell."""
    complete = (
        rows if (gaps := _incomplete(rows)) is None else rows[~gaps][None] for rows in stacks
    )
    parts = [moments_of(rows) for rows in complete if rows.size]
    return MeanAndScatter().pool(parts) if parts else Moments(0, np.empty(0), np.empty(0))


def _require_pairs(problem: Problem, counts: Sequence[int]) -> None:
    dim = len(problem.features)
    for name, count in zip(problem.classes, counts, strict=False):
        if count <= 2 * dim:
            raise TooSmallError(
                f'class "{name}" has {counted(count, "pair")} of successive training rows for '
                f"{counted(dim, 'feature')}; this rule needs {2 * dim + 1}. "
                f"Add longer groups or {last_resort(problem)}."
            )
