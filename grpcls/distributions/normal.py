"""The normal law, in any dimension."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.draws import standard_normal
from grpcls.core.errors import InputError
from grpcls.core.linalg import entries_last
from grpcls.core.moments import Mean, MeanAndScatter, Means, Moments, ThinMoments
from grpcls.core.protocols import Shortcut, Statistic
from grpcls.core.settings import Positive, Vector
from grpcls.core.shapes import Dim, Shape
from grpcls.distributions.bartlett import draw_wishart
from grpcls.distributions.frame import Frame
from grpcls.theory.densities import Centre, given_covariance


@dataclass(frozen=True)
class Normal:
    """Independent normal rows.

    Parameters
    ----------
    mean : float or list
        A number serves every coordinate.
    sd : float or list, optional
        Standard deviations of independent coordinates; 1 by default.
    dim : int, optional
        By default the length of the lists, or 1.
    cov : float, list or matrix, optional
        The covariance, in place of ``sd``.
    shift : float
        Added to the mean of the first coordinate.
    """

    mean: float | Vector = 0.0
    sd: Positive | tuple[Positive, ...] | None = None
    dim: Dim | None = None
    cov: Shape | None = None
    shift: float = 0.0

    independent = True
    sufficient = MeanAndScatter()

    def __post_init__(self) -> None:
        if self.sd is not None and self.cov is not None:
            raise InputError('"sd" and "cov" both give the spread. Remove one.')
        _ = self.frame  # building it checks the keys

    @cached_property
    def frame(self) -> Frame:
        if self.sd is None:
            cov = 1.0 if self.cov is None else self.cov
            return Frame.of(self.dim, self.mean, self.shift, cov=cov)
        with np.errstate(over="ignore"):
            return Frame.of(self.dim, self.mean, self.shift, sd=np.square(self.sd).tolist())

    @property
    def centre(self) -> Array:
        """The mean vector ``(dim,)``, shift included."""
        return self.frame.centre

    @property
    def covariance(self) -> Array:
        """The covariance matrix ``(dim, dim)``."""
        return self.frame.shape.matrix

    def sample(self, rng: Generator, trials: int, size: int) -> Array:
        frame = self.frame
        return frame.move(frame.stretch(standard_normal(rng, (trials, size, frame.dim))))

    def log_density(self, rows: Array) -> Array:
        return self.log_likelihood(self.sufficient.reduce(rows))

    def log_likelihood(self, group: Moments) -> Array:
        return given_covariance(group, self.frame.shape, Centre(self.centre))[0]

    def cdf(self, x: Array) -> Array:
        from scipy.special import ndtr

        return np.asarray(ndtr((x - self.centre[0]) / self.frame.first_sd))

    def quantile(self, p: Array) -> Array:
        from scipy.special import ndtri

        return np.asarray(self.centre[0] + self.frame.first_sd * ndtri(p))

    def mean_and_variance(self) -> tuple[float, float]:
        return float(self.centre[0]), float(self.covariance[0, 0])

    def shortcut(self, statistic: Statistic[Any], size: int) -> Shortcut | None:
        dim = self.frame.dim
        if statistic == Mean():
            return Shortcut(partial(self.draw_means, size), dim)
        if statistic == MeanAndScatter():
            return Shortcut(partial(self.draw_moments, size), dim * (dim + 1))
        return None

    def draw_means(self, size: int, rng: Generator, stack: tuple[int, ...]) -> Means:
        """Draw from ``N(mean, cov / size)``."""
        frame = self.frame
        noise = entries_last(standard_normal(rng, (frame.dim, *stack)), axes=1)
        noise /= math.sqrt(size)
        return Means(size, frame.move(frame.stretch(noise)))

    def draw_moments(self, size: int, rng: Generator, stack: tuple[int, ...]) -> Moments:
        """Draw the mean and, independently of it, a scatter from ``Wishart(size - 1, cov)``."""
        frame, mean = self.frame, self.draw_means(size, rng, stack).mean
        if size > frame.dim:
            return Moments(size, mean, draw_wishart(frame, size - 1, rng, stack))
        contrasts = standard_normal(rng, (*stack, size - 1, frame.dim))
        return ThinMoments(size, mean, frame.stretch(contrasts))
