"""Errors of the rank-sum and mean rules: equations (12)-(19) of the rank paper."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.protocols import Continuous
from grpcls.theory.normal_errors import normal_tail
from grpcls.theory.quadrature import tanh_sinh

_NODES, _WEIGHTS = tanh_sinh(49)
_EDGE = 1e-13
_LANDMARKS = np.array([_EDGE, 0.01, 0.5, 0.99, 1 - _EDGE])


class Overlap(NamedTuple):
    """Integrals of the other class's distribution function ``G`` under the group's law ``F``."""

    mean: float
    """``int G dF``, the paper's ``a``."""
    square: float
    """``int G^2 dF``, its ``beta``."""
    cross: float
    """``int (F - 1/2) G dF``, from which its ``e`` and ``R`` follow."""


def overlap(own: Continuous, other: Continuous) -> Overlap:
    """Integrate over the quantiles of ``own``, in pieces that end where ``other`` may bend."""
    ends = np.unique([0, 0.5, 1, *own.cdf(other.quantile(_LANDMARKS))])
    widths = np.diff(ends)[:, None]
    shares = np.clip(ends[:-1, None] + widths * _NODES, _EDGE, 1 - _EDGE).ravel()
    below: Array = other.cdf(own.quantile(shares))
    weights = (widths * _WEIGHTS).ravel() * below
    return Overlap(float(weights.sum()), float(weights @ below), float(weights @ (shares - 0.5)))


def rank_sum_moments(pair: Overlap, size: float, train_size: float) -> tuple[float, float]:
    """Return the mean and variance of ``(U_0 + U_1) / (n m)`` for a group of one class."""
    upper_square = pair.mean - 2 * pair.cross  # int (1 - F)^2 dG, by parts
    own = (size + train_size + 1) / 12
    other = pair.mean + (train_size - 1) * pair.square + (size - 1) * upper_square
    other -= (size + train_size - 1) * pair.mean**2
    return 0.5 + pair.mean, (own + other + 2 * train_size * pair.cross) / (size * train_size)


def rank_sum_errors(
    lower: Continuous, higher: Continuous, size: float, train_size: float, excess: float = 0
) -> tuple[float, float]:
    """Approximate ``P_01`` and ``P_10`` of rule (7) with threshold ``d = (1 + excess) n m``."""
    low_mean, low_variance = rank_sum_moments(overlap(lower, higher), size, train_size)
    high_mean, high_variance = rank_sum_moments(overlap(higher, lower), size, train_size)
    return _tail(1 + excess - low_mean, low_variance), _tail(high_mean - 1 - excess, high_variance)


def mean_rule_errors(
    gap: float, variances: Sequence[float], size: float, train_sizes: Sequence[float]
) -> list[float]:
    """Return ``P_01`` and ``P_10`` of rule (2) for means that rise by ``gap``: (18), (19)."""
    training = sum(v / rows for v, rows in zip(variances, train_sizes, strict=True))
    return [_tail(gap, 4 * variance / size + training) for variance in variances]


def with_learned_order(error: float, gap: float, training_variance: float) -> float:
    """Return the error of rule (2) when the training means also decide which class is lower.

    The two training means must have equal variances, which add to ``training_variance``; their
    difference is then independent of their sum.
    """
    swapped = _tail(gap, training_variance)
    return error + swapped - 2 * error * swapped


def _tail(distance: float, variance: float) -> float:
    """The chance that a normal value exceeds its mean by ``distance``."""
    return normal_tail(distance / math.sqrt(variance))
