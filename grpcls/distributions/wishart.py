"""The Wishart law of matrices, and the chi-square law, which is its case of one dimension."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.matrices import MatrixSum, Totals, pack, unpack
from grpcls.core.protocols import Shortcut, Statistic
from grpcls.core.settings import Positive
from grpcls.core.shapes import Dim, Shape, require_df
from grpcls.distributions.bartlett import draw_wishart
from grpcls.distributions.frame import Frame
from grpcls.theory.wishart_densities import given_scale, log_carrier

MAX_SIDE = 99
"""The largest matrix whose triangle is within the limit on features."""


@dataclass(frozen=True)
class Wishart:
    """Independent scatter matrices with the mean ``df * scale``, each as a row of its triangle.

    Parameters
    ----------
    df : float
        Degrees of freedom, above ``dim - 1``.
    scale : float, list or matrix
        A number or a list is a diagonal.
    dim : int, optional
        The side of a matrix.
    """

    df: Positive
    scale: Shape = 1.0
    dim: Dim | None = None

    independent = True

    def __post_init__(self) -> None:
        if self.frame.dim > MAX_SIDE:
            raise InputError(f"the matrices are too large. Give a side of at most {MAX_SIDE}.")
        require_df(self.df, self.frame.dim)

    @cached_property
    def frame(self) -> Frame:
        return Frame.of(self.dim, 0, scale=self.scale)

    @property
    def sufficient(self) -> MatrixSum:
        return MatrixSum(self.df)

    def sample(self, rng: Generator, trials: int, size: int) -> Array:
        return pack(draw_wishart(self.frame, self.df, rng, (trials, size)))

    def log_density(self, rows: Array) -> Array:
        own = self.log_likelihood(self.sufficient.reduce(rows))
        return np.asarray(own + log_carrier(unpack(rows), self.df))

    def log_likelihood(self, group: Totals) -> Array:
        return given_scale(group, self.frame.shape, self.df)

    def shortcut(self, statistic: Statistic[Any], size: int) -> Shortcut | None:
        if not isinstance(statistic, MatrixSum):
            return None
        return Shortcut(partial(self._draw_totals, size), self.frame.dim**2)

    def _draw_totals(self, size: int, rng: Generator, stack: tuple[int, ...]) -> Totals:
        """Degrees of freedom add."""
        return Totals(size, draw_wishart(self.frame, size * self.df, rng, stack))


@dataclass(frozen=True)
class ChiSquare(Wishart):
    """``scale`` times a chi-square variable with ``df`` degrees of freedom."""

    scale: Positive = 1.0
    dim: None = field(default=None, init=False)

    def cdf(self, x: Array) -> Array:
        from scipy.special import gammainc

        return np.asarray(gammainc(self.df / 2, np.maximum(x, 0) / (2 * self.scale)))

    def quantile(self, p: Array) -> Array:
        from scipy.special import gammaincinv

        return np.asarray(2 * self.scale * gammaincinv(self.df / 2, p))

    def mean_and_variance(self) -> tuple[float, float]:
        return self.df * self.scale, 2 * self.df * self.scale**2
