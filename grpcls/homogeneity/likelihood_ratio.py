"""Likelihood ratios of the ranks, accumulated round by round."""

from dataclasses import dataclass

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.ragged import starts_of
from grpcls.core.settings import Positive
from grpcls.homogeneity.on_ranks import OnRanks
from grpcls.homogeneity.protocols import Outcome
from grpcls.homogeneity.ranks import count_neighbours
from grpcls.homogeneity.resampling import undecided
from grpcls.theory.rank_sums import exponential_rank_law

RATIOS = (1.5, 3.0, 9.0)
"""The odd objects that are looked for by default, each above the rest and below them."""


@dataclass(frozen=True)
class LikelihoodRatio(OnRanks):
    """Stop at the first round in which one odd object is ``1 / alpha`` times likelier than none.

    If an odd object has the rank law ``P``, the ratio for object ``i`` is the product of
    ``objects * P[rank of i]`` over the rounds, and the group's ratio is their mean. In a
    homogeneous group with independent rounds it is a martingale of mean 1, whatever ``P`` is. So
    one over its running maximum is a p-value that holds however often the test is repeated as
    rounds arrive. The statistic is the logarithm of the last ratio.

    ``P`` is that of exponential readings whose mean is ``ratio`` times the others', or
    ``rank_law`` itself. With neither, the ratio is averaged over several laws. Tied readings
    share the probabilities of their ranks.
    """

    ratio: Positive | None = None
    rank_law: tuple[Positive, ...] = ()

    def __post_init__(self) -> None:
        if self.ratio is not None and self.rank_law:
            raise InputError('"ratio" and "rank_law" both give the odd object. Keep one.')

    def run(self, readings: Array) -> Outcome:
        path, _ = self._accumulate(readings)
        outcome = undecided(path[:, -1])
        defined = (np.fmax.reduce(readings, axis=1) > np.fmin.reduce(readings, axis=1)).any(axis=-1)
        outcome.p_value[defined] = np.exp(-path[defined].max(axis=-1, initial=0))
        outcome.method[defined] = "sequential"
        return outcome

    def oddness(self, readings: Array) -> Array:
        return self._accumulate(readings)[1]

    def describe(self, readings: Array, alpha: float) -> dict[str, Array]:
        """Give the round at which the test stops, and each object's chance of being the odd one."""
        path, by_object = self._accumulate(readings)
        crossed = path >= -np.log(alpha)
        stops = np.where(crossed.any(axis=-1), crossed.argmax(axis=-1) + 1, np.array(None))
        shares = np.exp(by_object - path[:, -1:]) / readings.shape[1]
        return {"stopped_at": stops, "p_odd": shares}

    def _accumulate(self, readings: Array) -> tuple[Array, Array]:
        """Return the group's log ratio after each round, and each object's after the last."""
        below, above = (np.array(part, np.intp, order="C") for part in count_neighbours(readings))
        present = ~np.isnan(readings)
        counts = np.where(present, present.sum(axis=1, keepdims=True), 1)  # alone: a ratio of 1
        sizes = np.flatnonzero(np.bincount(counts.ravel()))
        tables = np.zeros(sizes[-1] + 1, dtype=np.intp)
        tables[sizes] = starts_of(sizes + 1)
        first, last = tables[counts] + below, tables[counts] + counts - above
        scale = counts / (last - first)
        laws = [self._laws(size) for size in sizes.tolist()]
        cumulative = np.hstack([np.pad(law.cumsum(axis=-1), ((0, 0), (1, 0))) for law in laws])
        chances = cumulative.take(last, axis=1) - cumulative.take(first, axis=1)
        factors = np.maximum(chances * scale, 1e-300)
        logs = np.log(factors).cumsum(axis=-1)  # (laws, groups, objects, rounds)
        return _log_mean(logs, axis=(0, 2)), _log_mean(logs[..., -1], axis=0)

    def _laws(self, size: int) -> Array:
        """Return the odd object's rank laws ``(laws, size)`` in a round with ``size`` readings."""
        if self.rank_law:
            # Another number of readings gets the same law, spread evenly over its ranks.
            steps = np.append(0, np.cumsum(self.rank_law)) / sum(self.rank_law)
            shares = np.interp(np.linspace(0, 1, size + 1), np.linspace(0, 1, len(steps)), steps)
            return np.asarray(np.diff(shares)[None])
        if self.ratio is not None:
            return exponential_rank_law(size, self.ratio)[None]
        above = np.array([exponential_rank_law(size, ratio) for ratio in RATIOS])
        return np.vstack([above, above[:, ::-1]])


def _log_mean(logs: Array, axis: int | tuple[int, ...]) -> Array:
    top = logs.max(axis=axis, keepdims=True)
    return np.asarray(top.squeeze(axis) + np.log(np.exp(logs - top).mean(axis=axis)))
