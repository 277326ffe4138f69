"""P-values for differences between objects whose readings may be serially correlated.

Correlation inflates the variance of an object's mean, by an amount that only the rest of its
series can show. The series' cosine waves are nearly independent, with variances that
trace its spectrum; the mean is the wave of frequency 0. So each of a grid of spectra, a
first-order autoregression plus white noise, is weighed by how well it fits the waves, and the
p-values under those spectra are averaged. The waves ignore the objects' means, so a real
difference is not mistaken for correlation.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc, softmax

from grpcls.core.arrays import Array
from grpcls.homogeneity.ranks import Ranks

MOST_BLOCKS = 128
"""A longer series is added up in blocks of rounds, which keeps its slow waves."""
MOST_FREEDOM = 32
"""More objects do not sharpen the fit, since no real spectrum is exactly on the grid."""
_EDGES = np.tanh(2.65 * np.linspace(0, 1, 21) ** 1.7)
CORRELATIONS = (_EDGES[:-1] + _EDGES[1:]) / 2
CORRELATION_PRIOR = np.diff(np.cbrt(_EDGES))
"""Nearly half of the weight lies below 0.1, and a fifth above 0.5."""
TRUSTED_ROUNDS = 60
"""Independence gets as much prior weight as all the other spectra once this many rounds can
refute it, and less with fewer."""

Shares = tuple[tuple[float, float], ...]
"""Shares of the variance that the autoregression may have, each with its prior weight."""
OF_VALUES: Shares = ((1.0, 0.45), (0.96, 0.2), (0.8, 0.2), (0.4, 0.15))
OF_RANKS: Shares = ((0.96, 0.2), (0.86, 0.45), (0.6, 0.25), (0.3, 0.1))
"""Ranking adds noise of its own."""


class Spectra(NamedTuple):
    """A grid of spectra, for series of one length."""

    cosines: Array
    """``(blocks, blocks)``, orthonormal. The first is constant."""
    inflation: Array
    """``(spectra,)``: the variance of the mean, relative to independent readings."""
    variances: Array
    """``(waves, spectra)``: that of each wave."""
    prior: Array


@lru_cache(maxsize=256)
def _spectra(blocks: int, shares: Shares) -> Spectra:
    steps = np.arange(blocks)
    cosines = np.cos(np.pi * np.outer(steps + 0.5, steps) / blocks)
    cosines /= np.linalg.norm(cosines, axis=0)
    overlaps = np.array([np.correlate(wave, wave, "full") for wave in cosines.T])
    pure = overlaps @ CORRELATIONS ** np.abs(np.arange(1 - blocks, blocks))[:, None]
    white = np.ones((blocks, 1))
    variances = np.hstack([white, *(share * pure + 1 - share for share, _ in shares)])
    correlated = np.outer([weight for _, weight in shares], CORRELATION_PRIOR)
    prior = np.append(min(1, (blocks / TRUSTED_ROUNDS) ** 2), correlated)
    return Spectra(cosines, variances[0], variances[1:], prior / prior.sum())


class Fit(NamedTuple):
    """How well each spectrum fits each group."""

    weights: Array
    """``(groups, spectra)``: posterior probabilities."""
    inflation: Array
    power: Array
    """``(groups, blocks)``: that of the objects' means, then of each wave."""
    scales: Array
    """``(groups, spectra)``: the variance of one block that the waves imply."""

    def average(self, values: Array) -> Array:
        return np.asarray((self.weights * values).sum(axis=-1))


def rank_inflation(ranks: Ranks) -> tuple[Fit, Array]:
    """Return the fit of the rank series, and the inflation of their sums under each spectrum."""
    fit = _fit(ranks.scores, ranks, OF_RANKS)
    blocks = fit.power.shape[-1]
    if blocks == ranks.readings.shape[-1]:
        return fit, fit.inflation
    # Correlation within a block shows as more variance than independent ranks would have.
    objects = np.maximum(np.count_nonzero(ranks.weights, axis=-1), 1)[:, None]
    return fit, fit.inflation * np.maximum(fit.scales * blocks / objects, 1)


def p_by_rank(ranks: Ranks, chi_square: Array) -> Array:
    """Return the p-value of Friedman's statistic, deflated for serial correlation."""
    fit, inflation = rank_inflation(ranks)
    return fit.average(chdtrc(ranks.freedom[:, None], chi_square[:, None] / inflation))


def p_by_value(deviations: Array, ranks: Ranks) -> Array:
    """Return the p-value of the objects' mean ``deviations`` against the variance of the waves."""
    fit, freedom = _fit(deviations, ranks, OF_VALUES), ranks.freedom[:, None]
    ratio = fit.power[:, :1] / (fit.scales * fit.inflation)
    return fit.average(fdtrc(freedom, freedom * (fit.power.shape[-1] - 1), ratio))


def _fit(series: Array, ranks: Ranks, shares: Shares) -> Fit:
    """Fit series ``(groups, objects, rounds)`` that sum to 0 in each round and are 0 in gaps."""
    rounds = series.shape[-1]
    series = np.ascontiguousarray(series, dtype=float)
    if rounds > MOST_BLOCKS:
        series = np.add.reduceat(series, np.arange(0, rounds, -(-rounds // MOST_BLOCKS)), axis=-1)
    spectra, waves = _spectra(series.shape[-1], shares), max(1, series.shape[-1] - 1)
    # Products are taken group by group, so that no digit depends on the other groups.
    power = ranks.weights[:, None] @ np.square(series @ spectra.cosines)
    scales = (power[..., 1:] @ (1 / spectra.variances))[:, 0] / waves
    floor = 1e-20 * power.sum(axis=-1) + np.finfo(float).tiny
    still = scales[:, :1] <= floor  # a constant series says nothing of its spectrum
    scales = np.maximum(scales, floor)
    misfit = np.log(spectra.variances).sum(axis=0) + waves * np.log(scales)
    evidence = np.where(still, 0, np.minimum(ranks.freedom[:, None], MOST_FREEDOM) / 2)
    posterior = softmax(np.log(spectra.prior) - evidence * misfit, axis=-1)
    return Fit(posterior, spectra.inflation, power[:, 0], scales)
