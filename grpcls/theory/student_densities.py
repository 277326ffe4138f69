"""Student T densities of a group."""

import math

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.linalg import Definite, gram, squared_length
from grpcls.core.moments import Moments, ThinMoments
from grpcls.core.ragged import padding_of
from grpcls.theory.densities import Centre, log_multigamma, wishart_ratio
from grpcls.theory.quadrature import log_integral

BLOCK_NUMBERS = 2**14
"""Terms of an integrand that are computed at once."""


def log_student(distance: Array, dim: int, log_det: Array, df: Array | float) -> Array:
    """Return the T log density at a squared Mahalanobis ``distance`` from the centre."""
    gammas = log_multigamma((df + dim) / 2) - log_multigamma(df / 2)
    constant = gammas - dim / 2 * np.log(df * math.pi)
    return np.asarray(constant - log_det / 2 - (df + dim) / 2 * np.log1p(distance / df))


def independent_rows(rows: Array, centre: Array, scale: Definite, df: float) -> Array:
    """Return the log density of groups whose rows each have their own scale."""
    distances = squared_length(scale.whiten_rows(rows - centre[..., None, :]))
    densities = log_student(distances, rows.shape[-1], scale.log_det[..., None], df)
    if (padding := padding_of(rows)) is not None:
        densities[padding] = 0
    return np.asarray(np.einsum("...i->...", densities))


def shared_scale(group: Moments, centre: Array, scale: Definite, df: float) -> Array:
    """Return the log density of groups with one scale each: one T vector of all their numbers."""
    distance = group.trace(scale) + group.size * scale.distance(group.mean - centre)
    return log_student(distance, group.size * centre.shape[-1], group.size * scale.log_det, df)


def two_scales(
    group: Moments, scatter: Definite, scatter_df: float, centre: Centre, df: float
) -> Array:
    """Return the predictive log density if the training sample has one scale, the group another.

    The flat prior absorbs the first. What is left is the normal predictive density with the
    group's covariance multiplied by ``r``, averaged over ``r ~ F(df, df)``.
    """
    size, dim = group.size, group.mean.shape[-1]
    white_gap = scatter.whiten(group.mean - centre.mean)
    distance = squared_length(white_gap)
    values, loads = _spectrum(group, scatter, white_gap)

    def log_integrand(log_ratio: Array) -> Array:
        ratio = np.exp(log_ratio)
        growth, left = np.zeros_like(ratio), distance
        step = max(1, BLOCK_NUMBERS // ratio.size)
        for first in range(0, len(values), step):
            value, load = values[first : first + step, None], loads[first : first + step, None]
            growth += np.log1p(value / ratio).sum(axis=0)
            left = left - (load / (ratio + value)).sum(axis=0)
        mean_variance = ratio / size + 1 / centre.size
        growth += np.log1p(np.maximum(left, 0) / mean_variance)
        volume = dim * ((size - 1) * log_ratio + np.log(size * mean_variance))
        log_prior = df / 2 * log_ratio - df * np.log1p(ratio)
        return np.asarray(log_prior - (volume + (scatter_df + size) * growth) / 2)

    constant = math.lgamma(df) - 2 * math.lgamma(df / 2) - size * dim / 2 * math.log(math.pi)
    gammas = wishart_ratio(scatter.log_det, scatter.log_det, scatter_df, size, dim)
    return np.asarray(constant + gammas + log_integral(log_integrand, distance.shape))


def _spectrum(group: Moments, metric: Definite, white_gap: Array) -> tuple[Array, Array]:
    """The whitened scatter's eigenvalues, and each times the gap's square on its axis."""
    if isinstance(group, ThinMoments):
        rows = metric.whiten_rows(group.contrasts)
        values, axes = np.linalg.eigh(np.nan_to_num(gram(rows.mT)))
        loads = np.matvec(axes.mT, np.matvec(rows, white_gap)) ** 2
    else:
        white = metric.whiten_rows(metric.whiten_rows(group.scatter).mT)
        values, axes = np.linalg.eigh(np.nan_to_num(white))
        loads = values * np.matvec(axes.mT, white_gap) ** 2
    return np.moveaxis(np.maximum(values, 0), -1, 0), np.moveaxis(np.maximum(loads, 0), -1, 0)
