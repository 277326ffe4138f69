"""The upper tail of a quadratic form in normal variables."""

import math

import numpy as np

from grpcls.core.arrays import Array

STEP = 0.05
LOG_RADII = np.arange(-36, 72, STEP)
DIRECTIONS = np.exp(1j * math.pi * np.array([3 / 8, 5 / 8]))


def upper_tail(weights: Array, df: float, slopes: Array, threshold: float) -> float:
    """Return ``P(Y > threshold)`` for ``Y = sum(weight * chi2 + slope * z)``.

    The terms are independent. Each chi-square has ``df`` degrees of freedom, and the standard
    normal ``z`` of its term is one of the variables that it squares.

    Notes
    -----
    The tail is the integral of ``E exp(s (Y - threshold)) / (2 pi i s)`` up the complex plane.
    On the imaginary axis, as the formula is usually written, it oscillates and loses small tails
    to cancellation. Here it runs along a tilted ray from the saddle point, where it does neither.
    """

    def exponent(s: Array) -> Array:
        shrink = 1 - 2 * np.multiply.outer(s, weights)
        terms = np.multiply.outer(s, slopes) ** 2 / shrink - df * np.log(shrink)
        return np.asarray(terms.sum(axis=-1) / 2 - s * threshold - np.log(s))

    sd = math.sqrt(np.sum(2 * df * weights**2 + slopes**2))
    low, high = 1e-30 / sd, 1 / max(2 * weights.max(), 1e-14 * sd)
    for _ in range(8):  # on the real axis the exponent is convex, and least at the saddle
        grid = np.geomspace(low, high, 33)
        best = int(exponent(grid[1:-1]).argmin()) + 1
        low, saddle, high = grid[best - 1 : best + 2]
    height = float(exponent(np.array(saddle)))
    if height + math.log(saddle) < -745 or saddle * sd > 1e13:  # beyond all values of Y
        return 0.0

    rays = []
    for direction in DIRECTIONS:
        offsets = saddle * np.exp(LOG_RADII) * direction
        logs = exponent(saddle + offsets) - height + np.log(offsets / saddle)
        vanished = np.logical_or.accumulate((logs.real < -40) & (LOG_RADII > -20))
        rays.append(np.exp(np.minimum(logs.real, 300) + 1j * logs.imag)[~vanished])
    calmer = min(rays, key=lambda terms: np.abs(terms).sum())
    tail = math.exp(height) * saddle * calmer.imag.sum() * STEP / math.pi
    return float(np.clip(tail, 0, 1))
