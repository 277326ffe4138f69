"""The exponential distribution."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.draws import standard_exponential
from grpcls.core.settings import Positive


@dataclass(frozen=True)
class Exponential:
    """Independent exponential observations with the given ``mean``."""

    mean: Positive = 1.0

    independent = True

    def sample(self, rng: Generator, trials: int, size: int) -> Array:
        rows = standard_exponential(rng, (trials, size, 1))
        rows *= self.mean
        return rows

    def log_density(self, rows: Array) -> Array:
        values = rows[..., 0]
        inside = -values.sum(axis=-1) / self.mean - values.shape[-1] * np.log(self.mean)
        return np.where(values.min(axis=-1) >= 0, inside, -np.inf)

    def cdf(self, x: Array) -> Array:
        return np.asarray(-np.expm1(-np.maximum(x, 0) / self.mean))

    def quantile(self, p: Array) -> Array:
        return np.asarray(-self.mean * np.log1p(-p))

    def mean_and_variance(self) -> tuple[float, float]:
        return self.mean, self.mean**2
