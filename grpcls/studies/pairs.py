"""The radar chapter's examples with two objects. The four compositions are equally likely."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.results import TOTAL, Quantity, Row
from grpcls.core.settings import Positive, Range
from grpcls.studies.counting import Counting, error_rows
from grpcls.studies.protocols import Cost, Experiment, Total
from grpcls.studies.scene import Rounds
from grpcls.theory import two_objects

Inversion = Annotated[float, Range(above=0, most=0.5)]
RANKS, MIDPOINT, BAYES = "ranks", "midpoint", "bayes"
COUNTS = Quantity("counts", "Probability", series="composition", part="part")
THRESHOLDS = Quantity("thresholds", "Threshold", plotted=False)


@dataclass(frozen=True, kw_only=True)
class PairRanks:
    """``study: pair-ranks``: the chance that the first object is the larger in ``count`` rounds."""

    inversion: Inversion
    rounds: Rounds
    count: Annotated[int, Range(least=0)]

    def experiments(self) -> Sequence[Experiment]:
        if self.count > self.rounds:
            raise InputError(f"there are {self.rounds} rounds. Count no more.", "count")
        return []

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        from scipy.stats import binom

        chances = {"(1,2)": self.inversion, "(1,1) or (2,2)": 0.5, "(2,1)": 1 - self.inversion}
        for name, chance in chances.items():
            value = float(binom.pmf(self.count, self.rounds, chance))
            yield Row(name, TOTAL, "exact", value, quantity=COUNTS)


@dataclass(frozen=True, kw_only=True)
class PairErrors(Counting):
    """``study: pair-errors``: the rank rule on exponential readings, by default at its best."""

    inversion: Inversion
    rounds: Rounds
    threshold: Annotated[int, Range(least=0)] | None = None

    def experiments(self) -> Sequence[Experiment]:
        if 2 * self._threshold >= self.rounds:
            raise InputError("no pair would pass. Keep it below half the rounds.", "threshold")
        return [self]

    @property
    def measures(self) -> Mapping[str, object]:
        return {RANKS: None}

    @property
    def cost(self) -> Cost:
        return Cost(4 * self.rounds)

    def mistakes(self, wanted: Sequence[str], trials: int, rng: Generator) -> Iterator[Array]:
        readings = rng.standard_exponential((2, 2, trials, self.rounds))
        readings[1, 1] *= 1 / self.inversion - 1
        yield _wrong(_by_ranks(readings, self._threshold))

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        yield from self.simulated(RANKS, totals[RANKS])
        setting = self.inversion, self.rounds, self._threshold
        yield from error_rows(RANKS, "exact", *two_objects.rank_errors(*setting))
        yield from error_rows(RANKS, "approximate", *two_objects.normal_rank_errors(*setting))
        yield Row(RANKS, TOTAL, "exact", self._threshold, quantity=THRESHOLDS)

    @property
    def _threshold(self) -> int:
        if self.threshold is None:
            return two_objects.best_threshold(self.inversion, self.rounds)
        return self.threshold


@dataclass(frozen=True, kw_only=True)
class PairConditions(Counting):
    """``study: pair-conditions``: normal classes ``gap`` apart, under one unknown offset."""

    gap: Positive
    sd: Positive = 1.0
    offset_sd: Annotated[float, Range(least=0)]
    rounds: Rounds

    def experiments(self) -> Sequence[Experiment]:
        return [self]

    @property
    def measures(self) -> Mapping[str, object]:
        return dict.fromkeys((RANKS, MIDPOINT, BAYES))

    @property
    def cost(self) -> Cost:
        return Cost(4 * self.rounds)

    def mistakes(self, wanted: Sequence[str], trials: int, rng: Generator) -> Iterator[Array]:
        # By symmetry about the midpoint, the pairs (1,1) and (1,2) stand for all four.
        centres = self.gap / 2 * np.array([[-1, -1], [-1, 1]])[..., None, None]
        offsets = self.offset_sd * rng.standard_normal((2, 1, trials, 1))
        readings = centres + offsets + self.sd * rng.standard_normal((2, 2, trials, self.rounds))
        first, second = readings.mean(axis=-1).swapaxes(0, 1)
        mixed = {
            RANKS: _by_ranks(readings, self._rank_setting[-1]),
            MIDPOINT: (first > 0) != (second > 0),
            BAYES: two_objects.log_odds_of_mixed(first, second, *self._setting) > 0,
        }
        return (_wrong(mixed[name]) for name in wanted)

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        formulas = {
            RANKS: error_rows(RANKS, "exact", *two_objects.rank_errors(*self._rank_setting)),
            MIDPOINT: error_rows(MIDPOINT, "exact", *two_objects.midpoint_errors(*self._setting)),
        }
        for name in self.measures:
            yield from self.simulated(name, totals[name])
            yield from formulas.get(name, ())

    @property
    def _setting(self) -> tuple[float, float, float, int]:
        return self.gap, self.sd, self.offset_sd, self.rounds

    @property
    def _rank_setting(self) -> tuple[float, int, int]:
        inversion = two_objects.shift_inversion(self.gap, self.sd)
        return inversion, self.rounds, two_objects.best_threshold(inversion, self.rounds)


def _by_ranks(readings: Array, threshold: int) -> Array:
    """Mark the mixed pairs among ``(kinds, 2, trials, rounds)``."""
    larger = np.count_nonzero(readings[:, 0] > readings[:, 1], axis=-1)
    return np.asarray(np.minimum(larger, readings.shape[-1] - larger) <= threshold)


def _wrong(declared_mixed: Array) -> Array:
    """Compare the decisions on a pure and a mixed pair, ``(2, trials)``, with the truth."""
    return np.asarray(declared_mixed != np.array([[False], [True]]))
