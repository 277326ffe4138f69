"""The probability that a group is homogeneous, when the densities of the classes are known."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.protocols import HasDensity
from grpcls.core.ragged import Groups


class Posterior(NamedTuple):
    """Both are NaN for a group in which no class can give some object's readings."""

    homogeneous: Array
    """``(groups,)``."""
    classes: Array
    """``(groups, classes)``: the probability of each class, if the group is homogeneous."""


@dataclass(frozen=True)
class Models:
    """Known classes, from which each object's class is drawn independently by ``priors``."""

    names: tuple[str, ...]
    laws: tuple[HasDensity, ...]
    priors: tuple[float, ...]

    def log_weights(self, objects: Groups) -> Array:
        """Return ``(objects, classes)``: the log of prior times likelihood, from complete rows."""
        logs = np.zeros((len(objects), len(self.laws)))
        for chosen, rows in objects.complete().stacks():
            logs[chosen] = np.stack([law.log_density(rows) for law in self.laws], axis=-1)
        return np.asarray(logs + np.log(self.priors))

    def posterior(self, log_weights: Array, prior: float | None) -> Posterior:
        """Weigh "all one class" against the rest, for ``(groups, objects, classes)``.

        ``prior`` is the probability of a homogeneous group; by default the chance that all the
        draws agree. A mixed labelling is counted at the first object that departs from those
        before it, so nothing is subtracted and a tiny probability keeps its digits.
        """
        add = np.logaddexp.reduce
        with np.errstate(invalid="ignore"):
            each = log_weights - add(log_weights, axis=-1, keepdims=True)
            alike = each.cumsum(axis=1)
            pure = add(alike[:, -1], axis=-1)
            odds = pure - add(alike[:, :-1] + log_of_others(each[:, 1:]), axis=(1, 2))
            if prior is not None:
                by_chance = add(each.shape[1] * np.log(self.priors))
                odds += np.log(prior / (1 - prior)) - by_chance + np.log(-np.expm1(by_chance))
            return Posterior(np.exp(-np.logaddexp(0, -odds)), np.exp(alike[:, -1] - pure[:, None]))


def log_of_others(logs: Array) -> Array:
    """Return, for each class along the last axis, the log of the sum over the other classes."""
    nothing = np.full_like(logs[..., :1], -np.inf)
    before = np.logaddexp.accumulate(np.concatenate([nothing, logs[..., :-1]], -1), axis=-1)
    after = np.logaddexp.accumulate(np.concatenate([nothing, logs[..., :0:-1]], -1), axis=-1)
    return np.asarray(np.logaddexp(before, after[..., ::-1]))
