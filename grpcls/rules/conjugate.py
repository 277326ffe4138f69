"""The normal-inverse-Wishart prior of ``normal-bayes``."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.degeneracy import degeneracy
from grpcls.core.errors import InputError, inside
from grpcls.core.linalg import Definite, diagonal, gram
from grpcls.core.moments import MeanAndScatter, Moments
from grpcls.core.protocols import Problem
from grpcls.core.settings import Positive, Vector
from grpcls.core.shapes import Shape, common_dim, definite, require_df, square
from grpcls.rules.covariance import Family
from grpcls.theory.densities import Centre


@dataclass(frozen=True)
class Prior:
    """``cov ~ InverseWishart(df, scatter)`` and, given it, ``mu ~ N(mean, cov / size)``.

    The defaults come from all the training rows together, so they follow the data's units.

    Parameters
    ----------
    mean : float or list, optional
        By default the mean of all rows.
    size : float
        How many rows the prior mean is worth.
    df : float, optional
        Above ``dim - 1``. By default ``dim + 2``, so that ``cov`` has the mean ``scatter``.
    scatter : float, list or matrix, optional
        By default each column's variance within classes, to which the variance of all rows adds
        the weight of one row, so that a column that is constant within classes still has some.
    """

    mean: float | Vector | None = None
    size: Positive = 0.01
    df: Positive | None = None
    scatter: Shape | None = None

    def require_dim(self, dim: int) -> None:
        """Refuse keys that do not suit ``dim`` features."""
        common_dim(dim, mean=self.mean, scatter=self.scatter)
        if self.df is not None:
            require_df(self.df, dim)
        if self.scatter is not None:
            with inside("scatter"):
                definite(self.scatter, dim)

    def require_spread(self, train: Sequence[Moments], problem: Problem) -> None:
        """Refuse a column that gives the default ``scatter`` no scale."""
        whole = _together(train)
        spread = np.diag(diagonal(whole.scatter))
        fault = degeneracy(spread, whole.size, np.abs(whole.mean), problem.features)
        if fault and self.scatter is None:
            raise InputError(f"{fault} in all classes. Choose other columns with --features.")

    def update(self, model: Sequence[Family], train: Sequence[Moments]) -> list[Family]:
        """Turn the model that a flat prior gives into the posterior under this one."""
        whole = _together(train)
        dim = whole.mean.shape[-1]
        mean = whole.mean if self.mean is None else np.asarray(self.mean)
        scatter = _variances(train, whole) if self.scatter is None else square(self.scatter, dim)
        posterior = []
        for matrix, df, centres in model:
            if df < np.inf:
                pulls = sum(
                    gram((own - mean)[..., None, :]) / (1 / self.size + 1 / size)
                    for own, size in centres
                )
                matrix = Definite(scatter + matrix.matrix + pulls)
            moved = tuple(
                Centre(own + (mean - own) * self.size / (self.size + size), self.size + size)
                for own, size in centres
            )
            posterior.append(Family(matrix, (self.df or dim + 2) + df + len(centres), moved))
        return posterior


def _together(train: Sequence[Moments]) -> Moments:
    stacks = [Moments(part.size, part.mean[None], part.scatter[None]) for part in train]
    return MeanAndScatter().pool(stacks)


def _variances(train: Sequence[Moments], whole: Moments) -> Array:
    within = sum(diagonal(part.scatter) for part in train)
    variances = (within + diagonal(whole.scatter) / whole.size) / (whole.size - len(train) + 1)
    return np.asarray(variances[..., None] * np.eye(whole.mean.shape[-1]))
