"""Rules for normal classes. Each scores a group by an estimate of its joint density."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.decision import by_class
from grpcls.core.errors import InputError, inside
from grpcls.core.linalg import Definite
from grpcls.core.moments import MeanAndScatter, Moments
from grpcls.core.protocols import Problem, Traits
from grpcls.core.settings import Matrix
from grpcls.core.shapes import Shape, common_dim, definite, square
from grpcls.rules.conjugate import Prior
from grpcls.rules.covariance import Fallback, Family, families
from grpcls.rules.requirements import (
    option,
    require_full_rank,
    require_larger,
    require_rows,
    true_values,
)
from grpcls.theory.densities import (
    BAYES,
    UNBIASED,
    Centre,
    given_covariance,
    given_scatter,
    where_unbiased,
)

Covariance = Literal["separate", "common", "known"]


@dataclass(frozen=True)
class NormalRule:
    """The options of the normal rules.

    Parameters
    ----------
    covariance : {"separate", "common", "known"}
        Estimate a covariance for each class, estimate one for all, or estimate none.
    cov : float, list or matrix, optional
        The known covariance of every class. In a spec the default is each class's true one.
    """

    covariance: Covariance = "separate"
    cov: Shape | None = None
    _known: tuple[Matrix, ...] = ()
    """Each class's true covariance, in a spec."""

    statistic = MeanAndScatter()

    def __post_init__(self) -> None:
        if self.cov is not None and self.covariance == "common":
            raise InputError('a known covariance is not estimated. Remove "covariance".', "cov")
        if self.cov is not None:
            object.__setattr__(self, "covariance", "known")

    @property
    def traits(self) -> Traits:
        return Traits(likelihood=True, takes_padding=True)

    def adapt(self, problem: Problem) -> Self:
        self._require_rows(problem, problem.train_rows)
        if self.cov is not None:
            dim = common_dim(len(problem.features), cov=self.cov)
            with inside("cov"):
                definite(self.cov, dim)
        elif self.covariance == "known":
            return replace(self, _known=_true_covariances(problem))
        return self

    def check(self, train: Sequence[Moments], problem: Problem) -> None:
        self._require_rows(problem, [part.size for part in train])
        if self.covariance != "known":
            require_full_rank(problem, train, self.covariance == "common")

    def fit(self, train: Sequence[Moments]) -> list[Family]:
        if self.covariance != "known":
            return families(train, self.covariance == "common")
        centres = [Centre(part.mean, part.size) for part in train]
        if self.cov is not None:
            shared = Definite(square(self.cov, train[0].mean.shape[-1]))
            return [Family(shared, np.inf, tuple(centres))]
        return [
            Family(Definite(np.array(matrix)), np.inf, (centre,))
            for matrix, centre in zip(self._known, centres, strict=True)
        ]

    def _require_rows(self, problem: Problem, sizes: Sequence[int]) -> None:
        if sizes and self.covariance != "known":
            require_rows(problem, sizes, self.covariance == "common")


@dataclass(frozen=True)
class NormalPlugin(NormalRule):
    """Put maximum-likelihood estimates in place of the mean and the covariance.

    This is quadratic or linear discriminant analysis with the rows' log densities added up.
    """

    def fit(self, train: Sequence[Moments]) -> list[Family]:
        model = []
        for matrix, df, centres in super().fit(train):
            covariance = matrix if df == np.inf else Definite(matrix.matrix / (df + len(centres)))
            model.append(Family(covariance, np.inf, tuple(Centre(mean) for mean, _ in centres)))
        return model

    def score(self, model: Sequence[Family], group: Moments) -> Array:
        return _densities(model, group, BAYES)


@dataclass(frozen=True)
class NormalBayes(NormalRule):
    """Score by the posterior predictive density of the whole group.

    It is one joint density, not a product over the rows: the group itself informs the mean and
    the covariance. See :func:`grpcls.theory.densities.given_scatter`.

    Parameters
    ----------
    prior : {"flat", "conjugate"} or Prior
        Flat on the mean and ``|cov|^(-(dim + 1) / 2)`` on the covariance, or normal-inverse-
        Wishart, which also serves classes with fewer rows than features.
    """

    prior: Literal["flat", "conjugate"] | Prior = "flat"

    @property
    def _conjugate(self) -> Prior | None:
        if isinstance(self.prior, Prior):
            return self.prior
        return Prior() if self.prior == "conjugate" else None

    def adapt(self, problem: Problem) -> Self:
        if self._conjugate:
            with inside("prior"):
                self._conjugate.require_dim(len(problem.features))
        return super().adapt(problem)

    def check(self, train: Sequence[Moments], problem: Problem) -> None:
        if not self._conjugate:
            super().check(train, problem)
        elif self.covariance != "known":
            self._conjugate.require_spread(train, problem)

    def fit(self, train: Sequence[Moments]) -> list[Family]:
        model = super().fit(train)
        return self._conjugate.update(model, train) if self._conjugate else model

    def score(self, model: Sequence[Family], group: Moments) -> Array:
        return _densities(model, group, BAYES)

    def _require_rows(self, problem: Problem, sizes: Sequence[int]) -> None:
        if not self._conjugate:
            super()._require_rows(problem, sizes)


@dataclass(frozen=True)
class NormalUnbiased(NormalRule):
    """Score by the unbiased estimate of the group's density (Lumelskii and Sapozhnikov).

    It is the density of some of the training rows given the training summary, so it is zero for
    a group that could not be part of that sample. Often it is zero for every class.

    Parameters
    ----------
    fallback : {"bayes", "abstain"}
        What to do then: decide by :class:`NormalBayes`, or name no class.
    """

    fallback: Fallback = "bayes"

    @property
    def traits(self) -> Traits:
        spare = NormalBayes(self.covariance, self.cov, self._known)
        return replace(super().traits, fallback=spare if self.fallback == "bayes" else None)

    def score(self, model: Sequence[Family], group: Moments) -> Array:
        dim = group.mean.shape[-1]
        largest = min(min(df - dim, size - 1) for _, df, centres in model for _, size in centres)
        return where_unbiased(group.size, largest, lambda: _densities(model, group, UNBIASED))

    def _require_rows(self, problem: Problem, sizes: Sequence[int]) -> None:
        spare = require_larger(problem, sizes)
        if sizes and self.covariance != "known":
            require_rows(problem, sizes, self.covariance == "common", spare)


def _densities(model: Sequence[Family], group: Moments, sign: int) -> Array:
    densities = []
    for matrix, df, centres in model:
        if df == np.inf:
            densities += given_covariance(group, matrix, *centres, sign=sign)
        else:
            densities += given_scatter(group, matrix, df, *centres, sign=sign)
    return by_class(densities)


def _true_covariances(problem: Problem) -> tuple[Matrix, ...]:
    known = true_values(problem, "covariance")
    if any(matrix is None for matrix in known):
        example = option(problem, "cov", "[[1,0],[0,1]]")
        raise InputError(f"no covariance is known here. Give it, as in {example}.", "covariance")
    return tuple(tuple(map(tuple, matrix.tolist())) for matrix in known)
