"""Stationary normal sequences in which each row depends on the one before."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.draws import standard_normal
from grpcls.core.errors import InputError, inside
from grpcls.core.kernel import kernel
from grpcls.core.linalg import Definite, transform
from grpcls.core.moments import MeanAndScatter
from grpcls.core.settings import Matrix, Vector
from grpcls.core.shapes import Dim, Shape, common_dim, square
from grpcls.distributions.frame import Frame
from grpcls.distributions.normal import Normal
from grpcls.theory.densities import Centre, given_covariance


@dataclass(frozen=True)
class GaussMarkov:
    """The autoregression ``x[t] - mean = transition (x[t-1] - mean) + e[t]``, started stationary.

    Parameters
    ----------
    transition : float, list or matrix
        Its eigenvalues lie inside the unit circle. A number or a list is a diagonal.
    noise : float, list or matrix
        The covariance of the normal innovations ``e``.
    mean, dim, shift
        As for :class:`~grpcls.distributions.normal.Normal`.
    """

    transition: float | Vector | Matrix
    noise: Shape = 1.0
    mean: float | Vector = 0.0
    dim: Dim | None = None
    shift: float = 0.0

    independent = False

    def __post_init__(self) -> None:
        radius = np.abs(np.linalg.eigvals(self.step)).max()
        if radius >= 1 - 1e-9:
            raise InputError(
                f"an eigenvalue has modulus {radius:.6g}, so the sequence is not stationary. "
                "Keep them all below 1.",
                "transition",
            )

    @cached_property
    def innovations(self) -> Frame:
        """The mean of a row, and the covariance of its innovation."""
        dim = common_dim(self.dim, mean=self.mean, noise=self.noise, transition=self.transition)
        return Frame.of(dim, self.mean, self.shift, noise=self.noise)

    @cached_property
    def step(self) -> Array:
        """The transition, as a matrix."""
        dim = self.innovations.dim
        with inside("transition"):
            return square(self.transition, dim)

    @cached_property
    def stationary(self) -> Normal:
        """The law of any one row. Its covariance solves ``G = F G F' + Q``."""
        # Doubling sums the series F^j Q F'^j. Unlike a linear solve, it ignores the units.
        covariance, power = self.innovations.shape.matrix, self.step
        while power.any():
            covariance, power = covariance + power @ covariance @ power.T, power @ power
        centre = tuple(self.innovations.centre.tolist())
        return Normal(centre, cov=tuple(map(tuple, covariance.tolist())))

    def sample(self, rng: Generator, trials: int, size: int) -> Array:
        rows = standard_normal(rng, (trials, size, self.innovations.dim))
        first = self.stationary.frame.stretch(rows[:, 0].copy())
        rows = self.innovations.stretch(rows)
        rows[:, 0] = first
        _recur(rows, np.ascontiguousarray(self.step.T))
        return self.innovations.move(rows)

    def log_density(self, rows: Array) -> Array:
        density = self.stationary.log_density(rows[..., :1, :])
        if rows.shape[-2] == 1:
            return density
        gaps = rows - self.innovations.centre
        noise = MeanAndScatter().reduce(gaps[..., 1:, :] - transform(gaps, self.step)[..., :-1, :])
        [later] = given_covariance(noise, self.innovations.shape, Centre(np.zeros(1)))
        return np.asarray(density + later)

    def separation(self, gap: Array, size: int) -> float:
        """Return the Mahalanobis length of a move by ``gap`` of all the rows of a group."""
        later = self.innovations.shape.distance(gap - self.step @ gap)
        return math.sqrt(self.stationary.frame.shape.distance(gap) + (size - 1) * later)

    def joint(self, size: int) -> Frame:
        """Return the mean and covariance of a group's rows, laid end to end."""
        lags = [self.stationary.covariance]
        for _ in range(size - 1):
            lags.append(self.step @ lags[-1])
        blocks = [
            [lags[i - j] if i >= j else lags[j - i].T for j in range(size)] for i in range(size)
        ]
        return Frame(np.tile(self.innovations.centre, size), Definite(np.block(blocks)))

    def cdf(self, x: Array) -> Array:
        return self.stationary.cdf(x)

    def quantile(self, p: Array) -> Array:
        return self.stationary.quantile(p)


@kernel
def _recur(rows: Array, columns: Array) -> None:
    """Turn innovations into sequences, in place, by the ``columns`` of the transition."""
    trials, size, dim = rows.shape
    for trial in range(trials):
        for time in range(1, size):
            for j in range(dim):
                before = rows[trial, time - 1, j]
                for i in range(dim):
                    rows[trial, time, i] += columns[j, i] * before
