"""Mean squared errors of the Bayes and unbiased estimates of a group's density, on a line.

The group is fixed, and the mean is over training samples. Errors are relative: divided by the
square of the true density. The group is given in the law's own units, so the law is standard.
"""

import math
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.theory.quadrature import log_integral


class SquaredErrors(NamedTuple):
    """The unbiased estimate has None where the sample is too small for a finite error."""

    bayes: float
    unbiased: float | None


def known_variance(group: Array, train_size: int) -> SquaredErrors:
    """Return the errors for a normal law with an estimated mean."""
    size, offset = len(group), float(group.mean())

    def log_normal(variance: float) -> float:
        return -(math.log(2 * math.pi * variance) + offset**2 / variance) / 2

    def error(sign: int) -> float:
        width, truth = 1 / size + sign / train_size, log_normal(1 / size)
        second = log_normal(width / 2 + 1 / train_size) - math.log(4 * math.pi * width) / 2
        return _from_moments(log_normal(width + 1 / train_size) - truth, second - 2 * truth)

    return SquaredErrors(error(1), error(-1) if train_size > size else None)


def unknown_variance(group: Array, train_size: int) -> SquaredErrors:
    """Return the errors for a normal law with an estimated mean and variance."""
    size, df = len(group), train_size - 1
    kernel = _Kernel(float(group.var()) * size, float(group.mean()))
    truth = -(size * math.log(2 * math.pi) + float(group @ group)) / 2

    def log_factor(sign: int) -> float:
        """The estimate's constant factor, over the true density."""
        gammas = sign * (math.lgamma((df + sign * size) / 2) - math.lgamma(df / 2))
        ratio = train_size / (train_size + sign * size)
        return (math.log(ratio) - size * math.log(math.pi)) / 2 + gammas - truth

    weight = train_size * size / (train_size + size)
    first, second = (
        order * log_factor(1)
        + kernel.log_mean(order * (df + size) / 2, order * df / 2, df, weight, train_size)
        for order in (1, 2)
    )
    rest, unbiased = train_size - size, None
    if rest >= 3:
        mean = kernel.log_mean(df / 2 - 1, (rest - 3) / 2, rest - 1, size * rest / train_size, rest)
        unbiased = _from_moments(0, log_factor(-1) + mean)
    return SquaredErrors(_from_moments(first, second), unbiased)


def chi_square(group: Array, df: float, train_size: int) -> SquaredErrors:
    """Return the errors for a chi-square law with an estimated scale."""
    total, held, step = float(group.sum()), train_size * df / 2, len(group) * df / 2
    kernel, truth = _Kernel(total), -step * math.log(2) - total / 2
    first, second = (
        order * (math.lgamma(held + step) - math.lgamma(held) - truth)
        + kernel.log_mean(order * (held + step), order * held, 2 * held)
        for order in (1, 2)
    )
    rest, unbiased = held - step, None
    if rest > 1 / 2 and held > 1:
        factor = math.lgamma(held) - math.lgamma(rest) - truth
        unbiased = _from_moments(0, factor + kernel.log_mean(held - 1, rest - 1, 2 * rest))
    return SquaredErrors(_from_moments(first, second), unbiased)


class _Kernel(NamedTuple):
    """A group, as the estimates see it."""

    scatter: float
    offset: float = 0.0

    def log_mean(
        self, below: float, above: float, df: float, weight: float = 0, size: float = 1
    ) -> float:
        """Return ``log E[S^above / (S + scatter + weight (offset - m)^2)^below]``.

        ``S`` is chi-square with ``df`` degrees of freedom and ``m`` the mean of ``size`` normals.
        The denominator is a gamma integral, under which both expectations are explicit.
        """

        def log_integrand(log_rate: Array) -> Array:
            rate = np.exp(log_rate)
            widening = 1 + rate * weight / size
            decay = rate * (self.scatter + weight * self.offset**2 / widening)
            powers = below * log_rate - (df / 2 + above) * np.log1p(rate)
            return np.asarray(powers - (np.log(widening) + decay) / 2)

        if self.scatter == 0 and below >= (df + (weight > 0)) / 2 + above:
            return math.inf
        gammas = math.lgamma(df / 2 + above) - math.lgamma(df / 2) - math.lgamma(below)
        return (above - below) * math.log(2) + gammas + float(log_integral(log_integrand))


def _from_moments(log_first: float, log_second: float) -> float:
    """Return ``E (R - 1)^2`` from the log moments of ``R``, the estimate over the truth."""
    if log_second > 700:
        return math.inf
    return math.expm1(log_second) - 2 * math.expm1(log_first)
