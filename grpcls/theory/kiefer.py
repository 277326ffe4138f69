"""Limit laws of Kiefer's Kolmogorov and Cramér-von Mises statistics for several samples.

With ``freedom`` one less than the number of samples, they are the laws of the maximum and of
the integral of a sum of ``freedom`` squared Brownian bridges.
"""

import math
from functools import lru_cache

import numpy as np
from scipy.special import expit, gammaln, jv

from grpcls.core.arrays import Array

SERIES_PRECISION = 1e-9
"""Below this, one minus Kiefer's series is mostly rounding error."""
FIRST_POLE = math.pi**2 / 2
"""Where the moment generating function of the Cramér-von Mises limit ends."""


def kolmogorov_tail(statistic: Array, freedom: int) -> Array:
    """Return the limit of ``P(KS > statistic)``.

    With ``h = freedom`` and ``j`` the positive zeros of the Bessel function ``J[h/2 - 1]``,
    ``P(KS <= t) = 4 / (Gamma(h/2) (2t)^(h/2)) sum j^(h-2) exp(-j^2 / 2t) / J[h/2](j)^2``.
    The far tail is the leading term ``2 sqrt(pi) (2t)^((h-1)/2) exp(-2t) / Gamma(h/2)``.
    """
    half, doubled = freedom / 2, 2 * np.maximum(statistic, 1e-6)
    zeros = _bessel_zeros(freedom)
    logs = (freedom - 2) * np.log(zeros) - np.log(jv(half, zeros) ** 2 / 4) - gammaln(half)
    within = np.minimum(doubled, 2 * _far_out(freedom))[..., None]
    tail = 1 - np.exp(logs - zeros**2 / within - half * np.log(within)).sum(axis=-1)
    leading = math.log(4 * math.pi) / 2 - gammaln(half) + (half - 0.5) * np.log(doubled) - doubled
    far = np.exp(np.minimum(leading, math.log(SERIES_PRECISION)))
    return np.asarray(np.where(tail > SERIES_PRECISION, tail, far))


def _far_out(freedom: int) -> float:
    """Return a statistic whose tail is well below the precision of the series."""
    return freedom / 4 + 3 * math.sqrt(freedom) + 15


@lru_cache(maxsize=64)
def _bessel_zeros(freedom: int) -> Array:
    """Return every zero that matters to the series, by bisection between changes of sign."""
    order = freedom / 2 - 1
    last = math.sqrt(_far_out(freedom) * (freedom + 14 * math.sqrt(freedom) + 90))
    grid = np.arange(max(order, 0.5), last)
    signs = np.sign(jv(order, grid))
    changes = signs[:-1] != signs[1:]
    zeros, before = grid[:-1][changes], signs[:-1][changes]
    for step in 0.5 ** np.arange(1, 54):
        zeros = zeros + step * (np.sign(jv(order, zeros + step)) == before)
    return np.asarray(zeros)


def cramer_von_mises_tail(statistic: Array, freedom: int) -> Array:
    """Return the limit of ``P(CM > statistic)``.

    The moment generating function is ``(y / sinh y)^(freedom / 2)`` with ``y = sqrt(-2s)``. It is
    inverted along a hyperbola through the saddle point, which keeps the relative precision of a
    tail far smaller than the rounding error of 1.
    """
    value = np.maximum(statistic, 1e-6)[..., None]
    upper = value > freedom / 6

    def log_integrand(point: Array) -> Array:
        root = np.sqrt(-2 * point.astype(complex))
        log_ratio = np.log(2 * root) - root - np.log1p(-np.exp(-2 * root))
        return np.asarray(freedom / 2 * log_ratio - point * value - np.log(point + 0j))

    trials = np.linspace(-8, 12, 81)
    points = np.where(upper, FIRST_POLE * expit(trials), -np.exp(trials))
    saddle = np.take_along_axis(points, log_integrand(points).real.argmin(-1)[..., None], -1)
    poles = FIRST_POLE * np.arange(1, 40) ** 2
    curvature = (freedom / 2 / (poles - saddle) ** 2).sum(axis=-1, keepdims=True) + saddle**-2
    width, step = curvature**-0.5, 0.07
    along = (np.arange(130) + 0.5) * step
    path = saddle + width * (1j * np.sinh(along) + (np.cosh(along) - 1) / 2)
    slope = width * (1j * np.cosh(along) + np.sinh(along) / 2)
    integral = (np.exp(log_integrand(path)) * slope).imag.sum(axis=-1) * step / math.pi
    return np.asarray(np.clip(np.where(upper[..., 0], integral, 1 + integral), 0, 1))
