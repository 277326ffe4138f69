"""The optimal rule's error for two Student T classes with one scale matrix and one ``df``.

``distance`` is the Mahalanobis distance between the centres under the scale matrix.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from grpcls.core.arrays import Array
from grpcls.theory.normal_errors import linear_error, majority_error
from grpcls.theory.quadrature import log_integral


class Bounds(NamedTuple):
    """Bounds on the total error for independent rows."""

    overlap_lower: float
    """From the Bhattacharyya coefficient."""
    known_scales: float
    """The error of an observer who is told each row's scale: a lower bound."""
    vote: float
    """The error of voting: an upper bound."""
    overlap_upper: float


def shared_scale_error(
    distance: float, df: float, dim: int, size: int, log_odds: float = 0
) -> float:
    """Return the exact error in the first class if a group has one scale, or one row.

    With equal priors the boundary is a plane. Otherwise the rarer class gets a ball, whose
    probability is an integral along the line through the two centres.
    """
    separation, numbers = distance * math.sqrt(size), size * dim
    if separation == 0:
        return linear_error(0, log_odds)
    if abs(log_odds) < 1e-12:
        return float(special.stdtr(df, -separation / 2))
    from scipy.integrate import tanhsinh

    # Along that line the rarer class is at 0 and the other at `separation`.
    odds = 1 / math.expm1(min(2 * abs(log_odds) / (df + numbers), 700))
    squared_radius = odds * (1 + odds) * separation**2 - df
    if squared_radius <= 0:
        return float(log_odds < 0)
    left = -odds * separation - math.sqrt(squared_radius)
    right = (df - odds * separation**2) / left
    own = 0 if log_odds < 0 else separation

    def wrong(probability: Array) -> Array:
        """The chance of an error, given this quantile of the coordinate along the line."""
        along = special.stdtrit(df, probability)
        room = np.maximum((right - own - along) * (along + own - left), 0)
        share = room / (room + df + along**2)
        if numbers == 1:
            return np.full(share.shape, float(log_odds > 0))
        inside = special.betainc((numbers - 1) / 2, (df + 1) / 2, share)
        return np.asarray(inside if log_odds > 0 else 1 - inside)

    ends = special.stdtr(df, [left - own, right - own])
    beyond = ends[0] + special.stdtr(df, -right) if log_odds < 0 else 0
    return float(beyond + tanhsinh(wrong, *ends, atol=1e-16, rtol=1e-11, minlevel=4).integral)


def overlap(distance: float, df: float, dim: int) -> float:
    """Return the Bhattacharyya coefficient of one row.

    It is ``2F1(df/2, a; a + 1/2; -distance^2 / (4 df))`` with ``a = (df + dim) / 4``, here by
    Euler's integral over the logit, because library routines lose digits at large distances.
    """
    power = (df + dim) / 4

    def log_integrand(logit: Array) -> Array:
        pull = df / 2 * np.log1p(special.expit(logit) * distance**2 / (4 * df))
        return np.asarray(power * special.log_expit(logit) + special.log_expit(-logit) / 2 - pull)

    return min(1.0, math.exp(log_integral(log_integrand) - special.betaln(power, 0.5)))


def overlap_bounds(coefficient: float, size: int, prior: float) -> tuple[float, float]:
    """Return the lower and upper bound that the Bhattacharyya coefficient of one row gives."""
    product = 4 * prior * (1 - prior) * coefficient ** (2 * size)
    return product / (2 + 2 * math.sqrt(1 - product)), math.sqrt(product) / 2


def bounds(distance: float, df: float, dim: int, size: int, prior: float = 0.5) -> Bounds:
    """Return the bounds for independent rows. ``prior`` is that of either class."""
    lower, upper = overlap_bounds(overlap(distance, df, dim), size, prior)
    vote = majority_error(special.stdtr(df, -distance / 2), size)
    return Bounds(lower, _known_scales_error(distance, df, size, prior), vote, upper)


def _known_scales_error(distance: float, df: float, size: int, prior: float) -> float:
    """Average the normal error over the sum of the rows' precisions, a gamma variable."""
    if distance == 0:
        return min(prior, 1 - prior)
    shape, log_odds = size * df / 2, math.log(prior / (1 - prior))

    def log_weight(log_share: Array) -> Array:
        return np.asarray(shape * (log_share - np.expm1(log_share)))

    def log_integrand(log_share: Array) -> Array:
        separation = distance * np.sqrt(size * np.exp(log_share))
        first = math.log(prior) + special.log_ndtr(-separation / 2 - log_odds / separation)
        second = math.log1p(-prior) + special.log_ndtr(-separation / 2 + log_odds / separation)
        return np.asarray(log_weight(log_share) + np.logaddexp(first, second))

    return math.exp(log_integral(log_integrand) - log_integral(log_weight))
