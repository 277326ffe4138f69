"""The level and the power of tests of homogeneity: by simulation, and by formula where known."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.entries import check_names
from grpcls.core.errors import InputError, inside
from grpcls.core.protocols import Continuous
from grpcls.core.results import Row
from grpcls.core.settings import Level, Range
from grpcls.distributions.modified import offers
from grpcls.distributions.parse import AnyDistribution
from grpcls.homogeneity.verdict import examine, too_few_rounds, view_level
from grpcls.studies.counting import Counting
from grpcls.studies.homogeneity_formulas import OneOdd, formula_rows
from grpcls.studies.protocols import Cost, Experiment, Skipped, Total
from grpcls.studies.scene import AnyTest, Members, Scene

TEST_WORK = 10
"""The work of testing one reading, in normal draws."""


@dataclass(frozen=True, kw_only=True)
class Mixture(Scene):
    """Pure groups of the ``majority``, and mixed ones in which some objects are ``odd``."""

    objects: Annotated[int, Range(least=1)]
    majority: AnyDistribution
    odd: AnyDistribution
    odd_objects: Annotated[int, Range(least=1)] = 1

    def __post_init__(self) -> None:
        if self.objects < 2:
            raise InputError("one object has nothing to differ from. Use two or more.", "objects")
        if self.rounds < 2:
            raise InputError("one round cannot be tested. Use two or more.", "rounds")
        if self.odd_objects >= self.objects:
            raise InputError(
                f"a mixed group needs an object of the majority. Use {self.objects - 1} at most.",
                "odd_objects",
            )

    @cached_property
    def dim(self) -> int:
        return self.features({"majority": self.majority, "odd": self.odd}, self.objects)

    @property
    def pure(self) -> Members:
        return [(self.majority, self.objects)]

    @property
    def mixed(self) -> Members:
        return [(self.majority, self.objects - self.odd_objects), (self.odd, self.odd_objects)]


@dataclass(frozen=True, kw_only=True)
class Homogeneity(Mixture, Counting):
    """``study: homogeneity``: each trial tests one pure group and one mixed group."""

    tests: tuple[AnyTest, ...]
    alpha: Level = 0.05

    unrelated = ("tests", "alpha")

    def experiments(self) -> Sequence[Experiment | Skipped]:
        return [self, *self._skipped.values()] if self.measures else [*self._skipped.values()]

    @property
    def measures(self) -> Mapping[str, object]:
        return {name: (test, self.alpha) for name, test in self.tests if name not in self._skipped}

    @property
    def cost(self) -> Cost:
        numbers = 2 * self.objects * self.rounds * self.dim
        return Cost(numbers, TEST_WORK * numbers)

    def mistakes(self, wanted: Sequence[str], trials: int, rng: Generator) -> Iterator[Array]:
        groups = np.concatenate([self.draw(rng, trials, kind) for kind in (self.pure, self.mixed)])
        for name in wanted:
            rejected = examine(dict(self.tests)[name], groups, self.alpha).p_value <= self.alpha
            yield np.stack([rejected[:trials], ~rejected[trials:]])

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        disturbed = self.gain is not None or self.offset is not None
        setting = OneOdd(self.objects, self.rounds, self.majority, self.odd, self.alpha, disturbed)
        for name, test in self.tests:
            if name in totals:
                yield from self.simulated(name, totals[name])
                if self.dim == self.odd_objects == 1 and self._gain_keeps_order:
                    yield from formula_rows(name, test, setting)

    @property
    def _gain_keeps_order(self) -> bool:
        gain: Any = self.gain
        return gain is None or (offers(gain, Continuous) and gain.cdf(np.zeros(1))[0] == 0)

    @cached_property
    def _skipped(self) -> dict[str, Skipped]:
        check_names(self.tests, "tests")
        skipped = {}
        for index, (name, test) in enumerate(self.tests):
            level = view_level(test, self.dim, self.alpha)
            with inside("tests", index):
                if reason := too_few_rounds(test, self.objects, self.rounds, level):
                    skipped[name] = Skipped(name, f"{reason}.")
        return skipped
