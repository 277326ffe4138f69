"""Distributions made from others: shifted and contaminated ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.protocols import HasDensity, HasStates


@dataclass(frozen=True)
class Shifted:
    """``base`` with ``shift`` added to the first coordinate of each observation."""

    base: Any
    shift: float

    def __post_init__(self) -> None:
        if isinstance(self.base, HasStates):
            raise InputError("states are not numbers, so they cannot move. Remove it.", "shift")

    def sample(self, rng: Generator, trials: int, size: int) -> Array:
        return self._moved(self.base.sample(rng, trials, size), self.shift)

    def log_density(self, rows: Array) -> Array:
        return np.asarray(self.base.log_density(self._moved(rows.copy(), -self.shift)))

    @property
    def independent(self) -> bool:
        return _is_independent(self.base)

    def cdf(self, x: Array) -> Array:
        return np.asarray(self.base.cdf(x - self.shift))

    def quantile(self, p: Array) -> Array:
        return np.asarray(self.base.quantile(p) + self.shift)

    def mean_and_variance(self) -> tuple[float, float]:
        mean, variance = self.base.mean_and_variance()
        return mean + self.shift, variance

    @staticmethod
    def _moved(rows: Array, shift: float) -> Array:
        rows = rows.astype(float, copy=False)
        rows[..., 0] += shift
        return rows


@dataclass(frozen=True)
class Contaminated:
    """``base`` with each observation replaced, with probability ``epsilon``, by an outlier."""

    base: Any
    outliers: Any
    epsilon: float

    def sample(self, rng: Generator, trials: int, size: int) -> Array:
        rows = np.ascontiguousarray(self.base.sample(rng, trials, size), dtype=float)
        # Drawing the places of the few outliers is far cheaper than a coin for every row.
        count = rng.binomial(trials * size, self.epsilon)
        if count:
            places = rng.choice(trials * size, count, replace=False, shuffle=False)
            rows.reshape(trials * size, -1)[places] = self.outliers.sample(rng, count, 1)[:, 0]
        return rows

    def log_density(self, rows: Array) -> Array:
        singly = rows[..., None, :]
        with np.errstate(divide="ignore"):
            clean = np.log1p(-self.epsilon) + self.base.log_density(singly)
            stray = np.log(self.epsilon) + self.outliers.log_density(singly)
        return np.asarray(np.logaddexp(clean, stray).sum(axis=-1))

    @property
    def independent(self) -> bool:
        return _is_independent(self.base)

    def cdf(self, x: Array) -> Array:
        clean, stray = self.base.cdf(x), self.outliers.cdf(x)
        return np.asarray(clean + self.epsilon * (stray - clean))

    def quantile(self, p: Array) -> Array:
        """Bisect between the quantiles of the two parts, which enclose that of the mixture."""
        low, high = np.sort([self.base.quantile(p), self.outliers.quantile(p)], axis=0)
        for _ in range(60):
            middle = (low + high) / 2
            under = self.cdf(middle) < p
            low, high = np.where(under, middle, low), np.where(under, high, middle)
        return np.asarray(low)


def offers(distribution: Any, capability: type) -> bool:
    """Tell whether a distribution follows a protocol. A modified one needs its parts to."""
    if isinstance(distribution, Shifted):
        parts = [distribution.base]
    elif isinstance(distribution, Contaminated):
        if capability is HasDensity and not distribution.independent:
            return False
        parts = [distribution.base, distribution.outliers]
    else:
        parts = []
    return isinstance(distribution, capability) and all(offers(part, capability) for part in parts)


def _is_independent(distribution: Any) -> bool:
    return bool(getattr(distribution, "independent", False))
