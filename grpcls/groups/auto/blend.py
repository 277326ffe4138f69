"""From the members' out-of-fold scores to probabilities that can be believed.

The blended score is a weighted sum of the opinions, and probabilities are averaged over a posterior
for how sharply to take it. So a few groups, however well separated, never give certainty, and
scores that predict nothing give the priors. The weights are themselves cross-validated: the
sharpness is learned from groups that neither the members nor the weights have seen.

Here scores are ``(opinions, classes, groups)``, since NumPy is slow to reduce a short last axis.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax, stdtrit

from grpcls.core.arrays import Array
from grpcls.groups.calibration import SHARPNESS, Calibration

SOFTNESS = 1.5
"""Score gaps beyond this many typical margins count only logarithmically."""
TYPICAL_SHARPNESS = 7.0
"""The mean of its exponential prior."""
NULL_ODDS = 1.5
"""The prior odds that the data say nothing of the class."""
EVIDENCE = 0.85
"""What a held-out group is worth, given that the folds share their training data."""
SURPRISES = 0.1
"""Among as many new groups as were held out, so many may follow none of what was learned."""
MERIT = 0.2
"""The power of an opinion's own likelihood in the share that it starts from."""
PULL = 20.0
"""The pull of the weights toward those shares, in units of log-likelihood."""
RIDGE = 0.3
"""Keeps the weights finite when the scores separate the classes."""
LEAST_SHARE = 0.015
"""An opinion with less weight is not worth asking for."""
FALSE_ALARMS = 0.01
"""The share of groups of known classes that may be flagged as unlike any."""

_FACTORS = np.array(SHARPNESS)
_ROUGH_FACTORS = _FACTORS[1:54:4]


class Truths(NamedTuple):
    """What is known of held-out groups."""

    targets: Array
    worth: Array
    """1 for a group, and a share of that for each of a group's pieces."""
    log_priors: Array
    """``(classes, 1)``, for the groups that were cross-validated."""

    def take(self, mask: Array) -> Self:
        return type(self)(self.targets[mask], self.worth[mask], self.log_priors)

    def log_chances(self, scores: Array) -> Array:
        """Return each group's weighted log probability of its own class."""
        logs = _normalised(scores + self.log_priors)
        return np.asarray(self.worth * logs[..., self.targets, np.arange(len(self.targets))])


def calibrate(raw: Array, truths: Truths, folds: Array, witnesses: list[int]) -> Calibration:
    """Learn from what the members said of groups in the ``folds`` that held them out."""
    margins = np.ptp(np.partition(raw, -2, axis=1)[:, -2:], axis=1).mean(axis=1)
    margins = np.where(margins > 1e-9, margins, 1)
    scores = _softened(raw, margins)
    alone = np.array([truths.log_chances(factor * scores) for factor in _ROUGH_FACTORS])
    blended, weights = np.empty(scores.shape[1:]), []
    for held in (folds == fold for fold in np.unique(folds)):
        start = _shares_by_merit(alone @ ~held)
        weights.append(_weights(scores.compress(~held, axis=-1), truths.take(~held), start))
        blended[:, held] = np.tensordot(weights[-1], scores[..., held], 1)
    fits = np.array([truths.log_chances(factor * blended).sum() for factor in _FACTORS])
    prior = _FACTORS * np.exp(-_FACTORS / TYPICAL_SHARPNESS)  # the grid is logarithmic
    prior[0] = NULL_ODDS * prior.sum()
    groups = truths.worth.sum()
    posterior = softmax(np.log(prior) + EVIDENCE * fits)
    posterior[0] += SURPRISES / groups
    shares = np.mean(weights, axis=0)
    shares[shares < LEAST_SHARE] = 0
    alarms = np.zeros(len(raw))
    own = raw[witnesses][:, truths.targets, np.arange(len(folds))]
    alarms[witnesses] = 1 / (own.std(axis=1) + 1e-6)
    return Calibration(
        tuple(margins.tolist()),
        tuple((shares / shares.sum()).tolist()),
        tuple((posterior / posterior.sum()).tolist()),
        tuple(alarms.tolist()),
        _strangeness_limit(_strangeness(alarms, raw, blended), groups),
    )


def log_posteriors(calibration: Calibration, scores: Array, priors: Array) -> Array:
    """Turn the members' scores into log probabilities ``(groups, classes)``."""
    blended, log_priors = _blended(calibration, scores), np.log(priors)[:, None]
    mixture = np.zeros_like(blended)
    for factor, chance in zip(SHARPNESS, calibration.posterior, strict=True):
        if chance > 1e-12:
            mixture += chance * np.exp(_normalised(factor * blended + log_priors))
    return np.asarray(np.log(np.maximum(mixture, np.finfo(float).tiny)).T)


def unlike(calibration: Calibration, scores: Array) -> Array:
    """Mark the groups that are too strange even for the class that suits them best."""
    strangeness = _strangeness(np.array(calibration.alarms), scores, _blended(calibration, scores))
    return strangeness > calibration.limit


def _blended(calibration: Calibration, scores: Array) -> Array:
    return np.tensordot(calibration.weights, _softened(scores, np.array(calibration.margins)), 1)


def _strangeness(alarms: Array, scores: Array, blended: Array) -> Array:
    return np.asarray(-alarms @ scores[:, blended.argmax(axis=0), np.arange(scores.shape[-1])])


def _normalised(logs: Array) -> Array:
    logs = logs - logs.max(axis=-2, keepdims=True)
    return np.asarray(logs - np.log(np.exp(logs).sum(axis=-2, keepdims=True)))


def _softened(scores: Array, margins: Array) -> Array:
    gaps = (scores - scores.max(axis=1, keepdims=True)) / margins[:, None, None]
    return np.asarray(SOFTNESS * np.arcsinh(gaps / SOFTNESS))


def _shares_by_merit(fits: Array) -> Array:
    """Share out weight by each opinion's log-likelihoods ``(factors, opinions)`` on its own."""
    fits = fits - _ROUGH_FACTORS[:, None] / TYPICAL_SHARPNESS
    sharpness = _ROUGH_FACTORS @ softmax(fits, axis=0)
    return np.asarray(softmax(MERIT * fits.max(axis=0) + np.log(sharpness)))


def _weights(scores: Array, truths: Truths, start: Array) -> Array:
    """Find the non-negative weights of greatest penalised likelihood, and return their shares."""
    flat = scores.reshape(len(scores), -1)
    truth = truths.worth * (np.arange(scores.shape[1])[:, None] == truths.targets)

    def loss(weights: Array) -> tuple[float, Array]:
        logs = _normalised((weights @ flat).reshape(truth.shape) + truths.log_priors)
        total = weights.sum() + 0.05  # with no weight at all, shares would be undefined
        drift = weights / total - start
        value = -np.vdot(truth, logs) + PULL * drift @ drift + RIDGE * total**2 / 2
        slope = flat @ (truths.worth * np.exp(logs) - truth).ravel() + RIDGE * total
        return value, slope + 2 * PULL * (drift - drift @ weights / total) / total

    bounds, options = [(1e-6, None)] * len(start), {"ftol": 1e-13, "gtol": 1e-7, "maxcor": 20}
    weights = minimize(loss, start, jac=True, bounds=bounds, options=options).x
    return np.asarray(weights / weights.sum())


def _strangeness_limit(held_out: Array, groups: float) -> float:
    """Return the strangeness that a new group of a known class should seldom pass.

    It is the larger of the observed quantile and Student's prediction limit, which few ``groups``
    need because their own largest value is passed too often.
    """
    reach = stdtrit(groups - 1, 1 - FALSE_ALARMS) * np.sqrt(1 + 1 / groups)
    predicted = held_out.mean() + reach * held_out.std(ddof=1)
    return float(max(predicted, np.quantile(held_out, 1 - FALSE_ALARMS))) + 1e-9
