"""Student's T law, in any dimension."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.draws import standard_normal
from grpcls.core.moments import Mean, MeanAndScatter, Means, Moments, ThinMoments
from grpcls.core.protocols import Shortcut, Statistic
from grpcls.core.settings import Range, Vector
from grpcls.core.shapes import Dim, Shape
from grpcls.distributions.frame import Frame
from grpcls.distributions.normal import Normal
from grpcls.theory.student_densities import independent_rows, shared_scale

Freedom = Annotated[float, Range(0.5, 10**6)]


@dataclass(frozen=True)
class StudentT:
    """Rows ``mean + L z / sqrt(w)``, with normal ``z``, ``L L' = scale`` and ``w ~ chi2 / df``.

    Parameters
    ----------
    df : float
        Degrees of freedom.
    mean, dim, shift
        As for :class:`~grpcls.distributions.normal.Normal`.
    scale : float, list or matrix
        The scale matrix. The covariance is ``df / (df - 2)`` times it.
    shared_scale : bool
        Draw one ``w`` for a whole group, whose rows are then uncorrelated but dependent.
    """

    df: Freedom
    mean: float | Vector = 0.0
    scale: Shape = 1.0
    dim: Dim | None = None
    shared_scale: bool = False
    shift: float = 0.0

    def __post_init__(self) -> None:
        _ = self.frame  # building it checks the keys

    @cached_property
    def frame(self) -> Frame:
        return Frame.of(self.dim, self.mean, self.shift, scale=self.scale)

    @property
    def independent(self) -> bool:
        return not self.shared_scale

    @property
    def sufficient(self) -> MeanAndScatter | None:
        """Independent rows have no summary that is sufficient."""
        return MeanAndScatter() if self.shared_scale else None

    def sample(self, rng: Generator, trials: int, size: int) -> Array:
        rows = standard_normal(rng, (trials, size, self.frame.dim))
        rows *= self._draw_scales(rng, (trials, 1 if self.shared_scale else size, 1))
        return self.frame.move(self.frame.stretch(rows))

    def log_density(self, rows: Array) -> Array:
        if self.shared_scale:
            return self.log_likelihood(MeanAndScatter().reduce(rows))
        return independent_rows(rows, self.frame.centre, self.frame.shape, self.df)

    def log_likelihood(self, group: Moments) -> Array:
        return shared_scale(group, self.frame.centre, self.frame.shape, self.df)

    def cdf(self, x: Array) -> Array:
        from scipy.special import stdtr

        return np.asarray(stdtr(self.df, (x - self.frame.centre[0]) / self.frame.first_sd))

    def quantile(self, p: Array) -> Array:
        from scipy.special import stdtrit

        return np.asarray(self.frame.centre[0] + self.frame.first_sd * stdtrit(self.df, p))

    def mean_and_variance(self) -> tuple[float, float]:
        inflation = self.df / (self.df - 2) if self.df > 2 else math.inf
        return float(self.frame.centre[0]), self.frame.first_sd**2 * inflation

    def shortcut(self, statistic: Statistic[Any], size: int) -> Shortcut | None:
        if not (self.shared_scale and isinstance(statistic, Mean | MeanAndScatter)):
            return None
        normal = Normal(cov=self.scale, dim=self.frame.dim).shortcut(statistic, size)
        return normal and normal._replace(draw=partial(self._draw_summaries, normal))

    def _draw_scales(self, rng: Generator, shape: tuple[int, ...]) -> Array:
        return np.asarray(np.sqrt(self.df / rng.chisquare(self.df, shape)))

    def _draw_summaries(
        self, normal: Shortcut, rng: Generator, stack: tuple[int, ...]
    ) -> Means | Moments:
        """Given its scale, a group is normal."""
        drawn, scales = normal.draw(rng, stack), self._draw_scales(rng, (*stack, 1))
        mean = self.frame.move(drawn.mean * scales)
        if isinstance(drawn, Means):
            return Means(drawn.size, mean)
        if isinstance(drawn, ThinMoments):
            return ThinMoments(drawn.size, mean, drawn.contrasts * scales[..., None])
        scatter = drawn.scatter
        scatter *= scales[..., None] ** 2
        return Moments(drawn.size, mean, scatter)
