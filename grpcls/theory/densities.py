"""Log densities of a whole group under the normal law, and their estimates from a sample.

A group of ``g`` rows in ``k`` dimensions has mean ``m0`` and scatter ``S0``; ``d = m0 - mean``.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.linalg import Definite
from grpcls.core.moments import Moments

BAYES, UNBIASED = 1, -1
"""The Bayes estimate adds the group to the training sample; the unbiased one takes it out."""

_log_gamma = np.frompyfunc(math.lgamma, 1, 1)


class Centre(NamedTuple):
    """A mean estimated from ``size`` rows. A mean that is taken as known has infinite size."""

    mean: Array
    size: float = math.inf


def log_multigamma(values: Array | float, dim: int = 1) -> Array:
    """Return the logarithm of the multivariate gamma function.

    SciPy's would take longer to import than a small file takes to classify.
    """
    if not isinstance(values, np.ndarray):
        return _of_one(values, dim)
    distinct, places = np.unique(values, return_inverse=True)
    terms = _log_gamma(distinct[:, None] - np.arange(dim) / 2).astype(float)
    return np.asarray(dim * (dim - 1) / 4 * math.log(math.pi) + terms.sum(axis=-1))[places]


@lru_cache(maxsize=4096)
def _of_one(value: float, dim: int) -> Array:
    return log_multigamma(np.array(value), dim)


def given_covariance(
    group: Moments, covariance: Definite, *centres: Centre, sign: int = BAYES
) -> list[Array]:
    """Return the group's log density about each centre, with the covariance ``C`` known.

    With ``r = n / (n + sign g)``, which is 1 for a known mean, it is
    ``(k log r - g k log(2 pi) - g log|C| - tr(C^-1 S0) - g r d' C^-1 d) / 2``.
    """
    size, dim = group.size, group.mean.shape[-1]
    shared = size * (dim * math.log(2 * math.pi) + covariance.log_det) + group.trace(covariance)
    densities = []
    for centre in centres:
        ratio = np.reciprocal(1 + sign * size / centre.size)
        distance = covariance.distance(group.mean - centre.mean)
        densities.append((dim * np.log(ratio) - shared - size * ratio * distance) / 2)
    return densities


def given_scatter(
    group: Moments, scatter: Definite, df: float, *centres: Centre, sign: int = BAYES
) -> list[Array]:
    """Return the group's estimated log density about each centre, with the covariance unknown.

    The training scatter ``S`` has ``df`` degrees of freedom. With ``r = n / (n + sign g)`` and
    ``W = S + sign (S0 + g r d d')``, it is ``(k log r - g k log pi) / 2`` plus
    :func:`wishart_ratio` of ``S`` and ``W``.
    """
    size, dim = group.size, group.mean.shape[-1]
    log_dets = joined_log_dets(group, scatter, *centres, sign=sign)
    return [
        wishart_ratio(scatter.log_det, log_det, df, size, dim, sign)
        - dim / 2 * (np.log1p(sign * size / centre.size) + size * math.log(math.pi))
        for centre, log_det in zip(centres, log_dets, strict=True)
    ]


def joined_log_dets(
    group: Moments, scatter: Definite, *centres: Centre, sign: int = BAYES
) -> list[Array]:
    """Return ``log|W|`` for each centre, from one factor; NaN unless ``W`` is positive definite."""
    joined, log_dets = group.added_to(scatter, sign), []
    for centre in centres:
        weight = np.divide(group.size, sign + group.size / centre.size)
        growth = weight * joined.distance(group.mean - centre.mean)
        log_dets.append(joined.log_det + np.log1p(np.where(growth > -1, growth, np.nan)))
    return log_dets


def wishart_ratio(
    before: Array, after: Array, df: Array | float, step: Array | float, dim: int, sign: int = BAYES
) -> Array:
    """Return the log ratio of two Wishart normalising constants, from log determinants.

    A scatter with ``df`` degrees of freedom gains ``step`` more (Bayes), or loses them
    (unbiased). If what remains is not positive definite, the unbiased estimate is zero.
    """
    moved = df + sign * step
    if sign == BAYES:
        gammas = log_multigamma(moved / 2, dim) - log_multigamma(df / 2, dim)
        return np.asarray(gammas + df / 2 * before - moved / 2 * after)
    moved = np.where(moved > dim - 1, moved, np.nan)[()]  # with fewer there is no estimate
    gammas = log_multigamma(df / 2, dim) - log_multigamma(moved / 2, dim)
    remainder = np.where(np.isnan(after), -np.inf, (moved - dim - 1) / 2 * after)
    return np.asarray(gammas + remainder - (df - dim - 1) / 2 * before)


def summary_jacobian(group: Moments) -> Array:
    """Return what turns any of these log densities into that of ``(m0, S0)``, for ``g > k``.

    It is the same for every class, which is why summaries decide as rows do.
    """
    size, dim = group.size, group.mean.shape[-1]
    constant = dim / 2 * (math.log(size) + (size - 1) * math.log(math.pi))
    volume = (size - dim - 2) / 2 * Definite(group.scatter).log_det
    return np.asarray(constant + volume - log_multigamma((size - 1) / 2, dim))


def where_unbiased(size: Array | int, largest: float, estimate: Callable[[], Array]) -> Array:
    """Return unbiased scores ``(..., classes)``, or -inf for groups above the ``largest`` size.

    A class too small to have an estimate must not lose for that, so then none gets one.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = estimate()
    beyond = np.asarray(size > largest)
    return np.where(beyond[..., None], -np.inf, scores) if beyond.any() else scores
