"""Errors of the optimal, voting and trained rules for two normal classes.

``separation`` is the Mahalanobis distance between the laws of the two group means: the distance
between the classes times the square root of the group size. ``log_odds`` is ``log(p1 / p2)``.
"""

import math

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.linalg import Definite
from grpcls.theory.quadratic_forms import upper_tail


def normal_tail(x: float) -> float:
    """Return ``P(Z > x)`` for a standard normal ``Z``."""
    return math.erfc(x / math.sqrt(2)) / 2


def linear_error(separation: float, log_odds: float = 0) -> float:
    """Return the optimal rule's error in the first class when the covariance is common."""
    if separation == 0:
        return float(1 - np.sign(log_odds)) / 2
    return normal_tail(separation / 2 + log_odds / separation)


def quadratic_error(
    gap: Array, own: Definite, other: Definite, size: float, log_odds: float = 0
) -> float:
    """Return the optimal rule's error in the first class, for any two covariances.

    ``gap`` is the first mean minus the second. A sum of Wishart matrices is the scatter of normal
    rows about zero, so with no gap and ``size`` degrees of freedom this is their error too.
    """
    white_gap = other.whiten(gap)
    if np.array_equal(own.matrix, other.matrix):
        return linear_error(math.sqrt(size * white_gap @ white_gap), log_odds)
    axes, stretches, _ = np.linalg.svd(other.whitener @ own.lower)
    weights = (1 - stretches**2) / 2
    slopes = math.sqrt(size) * stretches * (white_gap @ axes)
    if np.abs(weights).max() < 1e-12:  # the covariances differ by rounding alone
        return quadratic_error(gap, other, other, size, log_odds)
    threshold = log_odds + size * (white_gap @ white_gap / 2 - np.log(stretches).sum())
    return upper_tail(weights, size, slopes, float(threshold))


def majority_error(row_error: float, size: int) -> float:
    """Return the error of a majority of independent votes, with a fair coin for a tie.

    An even size is no better than the odd one below it.
    """
    from scipy.special import betainc

    needed = (size + 1) // 2
    return float(betainc(needed, needed, row_error))


def excess_limit(distance: float, size: int, dim: int) -> float:
    """Return the limit of ``train_size * (error - optimal error)`` for the common plug-in rule.

    Priors and training sizes are equal.
    """
    separation = distance * math.sqrt(size)
    density = math.exp(-(separation**2) / 8) / math.sqrt(2 * math.pi)
    return density * separation / 8 * (size + (dim - 1) * (1 + 4 / distance**2))
