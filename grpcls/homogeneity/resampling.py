"""P-values from the shuffles of a group's readings among its objects."""

import zlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.settings import Range
from grpcls.homogeneity.design import Design
from grpcls.homogeneity.protocols import Outcome

TOLERANCE = 1e-9
"""A shuffled statistic this near the observed one counts as equal to it."""
MOST_ARRANGEMENTS = 2 * 10**7
"""The most that ``method: exact`` enumerates."""
EXACT_EFFORT = 4
"""``auto`` enumerates if that takes at most this many times the random shuffles."""
SHARED_EFFORT = 10
"""Groups with no tie or gap share a null law, which gets this many times the shuffles."""
ENOUGH = 500
"""Shuffling stops when this many have reached the observed statistic (Besag and Clifford)."""


class NullLaw(NamedTuple):
    """The sorted values of a statistic and the p-value of each, then that of any larger one."""

    values: Array
    tails: Array
    method: str

    @classmethod
    def exact(cls, values: Array, chances: Array) -> "NullLaw":
        order = values.argsort()
        tails = np.cumsum(chances[order][::-1])[::-1]
        return cls(values[order], np.append(tails, tails[-1]) / tails[0], "exact")

    @classmethod
    def sampled(cls, values: Array) -> "NullLaw":
        """The observed arrangement counts as one more shuffle, so no p-value is 0."""
        tails = np.arange(len(values) + 1, 0, -1) / (len(values) + 1)
        return cls(np.sort(values), tails, "permutation")

    def p_value(self, observed: Array | float) -> Array:
        return np.asarray(self.tails[np.searchsorted(self.values, _nearly(observed))])


@dataclass(frozen=True)
class Resampled(ABC):
    """Options of a test whose p-value is exact, from random shuffles, or from a limit law."""

    method: Literal["auto", "exact", "permutation", "asymptotic"] = "auto"
    permutations: Annotated[int, Range(19, 10**6)] = 9999
    seed: Annotated[int, Range(least=0)] = 0

    @abstractmethod
    def design(self, readings: Array) -> Design:
        """Lay out one group's readings ``(objects, rounds)`` for shuffling."""

    def takes_limit(self, sound: Array) -> Array:
        """Mark the groups that get the limit law, given those for which it is ``sound``."""
        return sound if self.method == "auto" else np.full_like(sound, self.method == "asymptotic")

    def resample(
        self, outcome: Outcome, chosen: Array, readings: Array, plain: Array, observed: Array
    ) -> None:
        """Fill in the ``chosen`` groups' p-values. ``observed`` is their design's statistic."""
        if (shared := chosen & plain).any():
            law = _shared_law(self, *readings.shape[1:])
            outcome.p_value[shared] = law.p_value(observed[shared])
            outcome.method[shared] = law.method
        for group in np.flatnonzero(chosen & ~plain):
            found = self._p_value(self.design(readings[group]), observed[group])
            outcome.p_value[group], outcome.method[group] = found

    def plain_law(self, objects: int, rounds: int) -> NullLaw:
        """Return the null law of every group of this shape that has no tie or gap."""
        design = self.design(np.arange(objects * rounds, dtype=float).reshape(objects, rounds))
        most = SHARED_EFFORT * (self.permutations + 1) - 1
        return self._enumerated(design, most) or NullLaw.sampled(self._draw(design, most, np.inf))

    def _p_value(self, design: Design, observed: float) -> tuple[float, str]:
        if law := self._enumerated(design, self.permutations):
            return float(law.p_value(observed)), law.method
        least = float(_nearly(observed))
        drawn = self._draw(design, self.permutations, least)
        reached = np.count_nonzero(drawn >= least)
        ran_out = int(reached < ENOUGH)
        return (reached + ran_out) / (len(drawn) + ran_out), "permutation"

    def _enumerated(self, design: Design, shuffles: int) -> NullLaw | None:
        from grpcls.homogeneity.shuffles import in_every_way

        count = design.arrangements
        if self.method == "exact" and count > MOST_ARRANGEMENTS:
            raise InputError(
                f"an exact p-value would take more than {MOST_ARRANGEMENTS:,} arrangements of the "
                "readings. Use the method auto or permutation."
            )
        if self.method == "exact" or (self.method == "auto" and count <= EXACT_EFFORT * shuffles):
            return NullLaw.exact(*np.unique(in_every_way(design, int(count)), return_counts=True))
        return None

    def _draw(self, design: Design, most: int, observed: float) -> Array:
        from grpcls.homogeneity.shuffles import at_random

        # Keyed by the group's own content, a stream is the same wherever the group stands.
        content = [zlib.crc32(part.tobytes()) for part in (design.owners, design.values)]
        return at_random(
            design, np.random.default_rng([self.seed, *content]), most, observed, ENOUGH
        )


def undecided(statistic: Array) -> Outcome:
    """Return an outcome whose p-values and methods are still to be filled in."""
    return Outcome(statistic, np.full(len(statistic), np.nan), np.full(len(statistic), "", object))


@lru_cache(maxsize=32)
def _shared_law(test: Resampled, objects: int, rounds: int) -> NullLaw:
    return test.plain_law(objects, rounds)


def _nearly(observed: Array | float) -> Array:
    return np.asarray(observed - TOLERANCE * (1 + observed))
