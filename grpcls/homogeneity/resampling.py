"""P-values from the shuffles of a group's readings among its objects."""

import zlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

import numpy as np
from numpy.random import SFC64, Generator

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
SHUFFLES, SHARED_SHUFFLES, LEAST_SHUFFLES = 9_999, 99_999, 999
"""Groups with no tie or gap share one null law, which can afford more."""
WORK = 5 * 10**6
"""A large group gets fewer shuffles, so that they move about this many readings."""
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
    permutations: Annotated[int, Range(19, 10**7)] | None = None
    seed: Annotated[int, Range(least=0)] = 0

    @abstractmethod
    def design(self, readings: Array) -> Design:
        """Lay out one group's readings ``(objects, rounds)`` for shuffling.

        Groups with the same ties and gaps should get equal designs, whatever their values.
        """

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
        alike: dict[bytes, tuple[Design, list[int]]] = {}
        for group in np.flatnonzero(chosen & ~plain).tolist():
            design = self.design(readings[group])
            alike.setdefault(design.key, (design, []))[1].append(group)
        for design, groups in alike.values():
            outcome.p_value[groups], outcome.method[groups] = self._p_values(
                design, observed[groups]
            )

    def plain_law(self, objects: int, rounds: int) -> NullLaw:
        """Return the null law of every group of this shape that has no tie or gap."""
        design = self.design(np.arange(objects * rounds, dtype=float).reshape(objects, rounds))
        most = self._shuffles(design, SHARED_SHUFFLES)
        return self._enumerated(design, most) or NullLaw.sampled(self._draw(design, most, np.inf))

    def _shuffles(self, design: Design, most: int) -> int:
        return self.permutations or min(most, max(LEAST_SHUFFLES, WORK // len(design.owners) - 1))

    def _p_values(self, design: Design, observed: Array) -> tuple[Array, str]:
        """Each group reads the same shuffles, up to its own stop, so it is as if it were alone."""
        most = self._shuffles(design, SHUFFLES)
        if law := self._enumerated(design, most):
            return law.p_value(observed), law.method
        bars, places = np.unique(_nearly(observed), return_inverse=True)
        drawn, p_values = self._draw(design, most, bars[-1]), np.empty(len(bars))
        for index, bar in enumerate(bars):
            reached = np.flatnonzero(drawn >= bar)
            if len(reached) < ENOUGH:
                p_values[index] = (len(reached) + 1) / (most + 1)
            else:
                p_values[index] = ENOUGH / (reached[ENOUGH - 1] + 1)
        return p_values[places], "permutation"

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

        # Keyed by the design, a stream is the same wherever its groups stand.
        rng = Generator(SFC64([self.seed, zlib.crc32(design.key)]))
        return at_random(design, rng, most, observed, ENOUGH)


def undecided(statistic: Array) -> Outcome:
    """Return an outcome whose p-values and methods are still to be filled in."""
    return Outcome(statistic, np.full(len(statistic), np.nan), np.full(len(statistic), "", object))


@lru_cache(maxsize=32)
def _shared_law(test: Resampled, objects: int, rounds: int) -> NullLaw:
    return test.plain_law(objects, rounds)


def _nearly(observed: Array | float) -> Array:
    return np.asarray(observed - TOLERANCE * (1 + observed))
