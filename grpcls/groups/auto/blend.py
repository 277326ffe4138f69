"""From the members' out-of-fold scores to probabilities that can be believed."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax, stdtrit

from grpcls.core.arrays import Array
from grpcls.core.decision import probabilities

SOFTNESS = 2.0
"""Score gaps beyond this many typical margins count only logarithmically."""
EVENNESS = 5.0
"""The pull of the members' weights toward equal shares, in units of log-likelihood."""
RIDGE = 0.3
"""Keeps the weights finite when the out-of-fold scores separate the classes."""
EVIDENCE = 0.7
"""What a held-out group is worth: the folds share their training data, and chose the weights."""
SHARPNESS = np.r_[0, np.geomspace(0.05, 40, 80)]
"""The factors by which the blended score may be multiplied. Zero gives the priors."""
TYPICAL_SHARPNESS = 5.0
NULL_ODDS = 1.0
"""The prior odds that the data say nothing of the class."""
FALSE_ALARMS = 0.005
"""The share of groups of known classes that may be flagged as unlike any."""


@dataclass(frozen=True, eq=False)
class Blend:
    """A weighted sum of the members' scores, and a posterior over how sharply to take it.

    Probabilities are averaged over that posterior. So a few groups, however well separated, never
    give certainty, and scores that predict nothing give the priors.
    """

    margins: Array
    """Each opinion's typical gap between its first and second class."""
    weights: Array
    """Each opinion's share. They add up to 1."""
    posterior: Array
    """The probability of each :data:`SHARPNESS`."""

    @classmethod
    def fit(cls, scores: Array, targets: Array, worth: Array, shares: Array) -> Self:
        """Learn from out-of-fold scores ``(opinions, groups, classes)``.

        ``worth`` weights the groups, and ``shares`` are the classes' priors among them.
        """
        gaps = np.ptp(np.sort(scores, axis=-1)[..., -2:], axis=-1)
        margins = np.array([np.median(gap[gap > 1e-9]) if gap.max() > 1e-9 else 1 for gap in gaps])
        softened, offset = _softened(scores, margins), np.log(shares)
        weights = _weights(softened, targets, worth, offset)
        blended, truth = np.tensordot(weights, softened, 1), (np.arange(len(targets)), targets)
        fits = [worth @ log_softmax(factor * blended + offset, -1)[truth] for factor in SHARPNESS]
        prior = SHARPNESS * np.exp(-SHARPNESS / TYPICAL_SHARPNESS)  # exponential, on a log grid
        prior[0] = NULL_ODDS * prior.sum()
        return cls(margins, weights, softmax(np.log(prior) + EVIDENCE * np.array(fits)))

    @property
    def found_signal(self) -> bool:
        """Whether held-out groups were classified clearly better than by the priors."""
        return bool(self.posterior[0] < 0.1)

    def log_posteriors(self, scores: Array, priors: Array) -> Array:
        """Turn scores ``(opinions, groups, classes)`` into log probabilities."""
        blended = np.tensordot(self.weights, _softened(scores, self.margins), 1)
        mixture = np.zeros_like(blended)
        for index in np.flatnonzero(self.posterior > 1e-12):
            mixture += self.posterior[index] * probabilities(
                SHARPNESS[index] * blended + np.log(priors)
            )
        return np.asarray(np.log(np.maximum(mixture, np.finfo(float).tiny)))


def strangeness_limit(held_out: Array, groups: int) -> float:
    """Return the strangeness that a new group of a known class should seldom pass.

    It is the larger of the observed quantile and Student's prediction limit, which few ``groups``
    need because their own largest value is passed too often.
    """
    reach = stdtrit(groups - 1, 1 - FALSE_ALARMS) * np.sqrt(1 + 1 / groups)
    predicted = held_out.mean() + reach * held_out.std(ddof=1)
    return float(max(predicted, np.quantile(held_out, 1 - FALSE_ALARMS))) + 1e-9


def _softened(scores: Array, margins: Array) -> Array:
    gaps = (scores - scores.max(axis=-1, keepdims=True)) / margins[:, None, None]
    return np.asarray(SOFTNESS * np.arcsinh(gaps / SOFTNESS))


def _weights(scores: Array, targets: Array, worth: Array, offset: Array) -> Array:
    """Find the non-negative weights of greatest penalised likelihood, and return their shares."""
    flat, truth = scores.reshape(len(scores), -1), np.eye(len(offset))[targets]

    def loss(weights: Array) -> tuple[float, Array]:
        logs = log_softmax((weights @ flat).reshape(truth.shape) + offset, axis=-1)
        total = weights.sum() + 0.05
        unevenness = weights @ weights / total**2
        value = -worth @ (truth * logs).sum(axis=-1) + EVENNESS * unevenness + RIDGE * total**2 / 2
        slope = flat @ (worth[:, None] * (np.exp(logs) - truth)).ravel() + RIDGE * total
        return value, slope + 2 * EVENNESS * (weights / total - unevenness) / total

    start, bounds = np.full(len(flat), 1 / len(flat)), [(1e-6, None)] * len(flat)
    options = {"ftol": 1e-13, "gtol": 1e-7}
    weights = minimize(loss, start, jac=True, bounds=bounds, options=options).x
    return np.asarray(weights / weights.sum())
