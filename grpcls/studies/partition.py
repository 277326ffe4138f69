"""How often a mixed group is split wrongly, and how often its objects are placed wrongly."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.entries import Entry
from grpcls.core.errors import InputError
from grpcls.core.ragged import starts_of
from grpcls.core.results import TOTAL, Row
from grpcls.core.settings import Level, Positive, Range
from grpcls.distributions.parse import AnyDistribution
from grpcls.homogeneity import histogram, make_test
from grpcls.homogeneity.selection import block
from grpcls.homogeneity.splitting import Splitting
from grpcls.homogeneity.verdict import examine
from grpcls.studies.counting import Counting
from grpcls.studies.protocols import Cost, Experiment, Total
from grpcls.studies.scene import AnyTest, Rounds, Scene
from grpcls.theory.partition import crossing_errors, exponential_selection

Count = Annotated[int, Range(1, 1000)]
DEFAULT_TEST = Entry("auto", make_test("auto", {}))
SPLIT_WORK = 10_000
"""The work of splitting one group, in normal draws."""


@dataclass(frozen=True, kw_only=True)
class Recovery(Scene, Counting):
    """``study: partition``: how often the two-stage procedure misses the true partition."""

    classes: tuple[AnyDistribution, ...]
    counts: tuple[Count, ...]
    test: AnyTest = DEFAULT_TEST
    alpha: Level = 0.05
    splits: Mapping[str, Splitting]

    parts = (TOTAL,)
    unrelated = ("test", "alpha", "splits")

    def experiments(self) -> Sequence[Experiment]:
        if len(self.counts) != len(self.classes) or sum(self.counts) < 2:
            raise InputError("give one for each class, and two objects or more in all.", "counts")
        if not self.splits:
            raise InputError("there is none. Add one, such as {means: {by: means}}.", "splits")
        _ = self.cost
        return [self]

    @property
    def measures(self) -> Mapping[str, object]:
        return {name: (how, self.test.item, self.alpha) for name, how in self.splits.items()}

    @property
    def cost(self) -> Cost:
        laws = {f"classes[{index}]": law for index, law in enumerate(self.classes)}
        objects = sum(self.counts)
        return Cost(objects * self.rounds * self.features(laws, objects), SPLIT_WORK)

    def mistakes(self, wanted: Sequence[str], trials: int, rng: Generator) -> Iterator[Array]:
        groups = self.draw(rng, trials, list(zip(self.classes, self.counts, strict=True)))
        verdict = examine(self.test.item, groups, self.alpha)
        firsts = starts_of(np.array(self.counts))
        for how in map(self.splits.__getitem__, wanted):
            clusters = how.split(
                how.levelled(verdict.values), verdict.p_value <= self.alpha
            ).clusters
            leaders = clusters[:, firsts]
            together = (clusters == leaders.repeat(self.counts, axis=-1)).all(axis=-1)
            yield ~(together & np.diff(np.sort(leaders)).all(axis=-1))[None]

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        for name in self.splits:
            yield from self.simulated(name, totals[name])


@dataclass(frozen=True, kw_only=True)
class Assignment(Counting):
    """``study: assignment``: placing a normal object ``distance`` deviations from a threshold."""

    distance: Positive
    rounds: Rounds

    parts = (TOTAL,)

    def experiments(self) -> Sequence[Experiment]:
        if self.rounds % 2 == 0:
            raise InputError("an even number can give no majority. Use an odd one.", "rounds")
        return [self]

    @property
    def measures(self) -> Mapping[str, object]:
        return dict.fromkeys(("majority", "deviation"))

    @property
    def cost(self) -> Cost:
        return Cost(self.rounds, 10 * self.rounds)

    def mistakes(self, wanted: Sequence[str], trials: int, rng: Generator) -> Iterator[Array]:
        readings, threshold = rng.standard_normal((trials, self.rounds)), np.array([self.distance])
        return (histogram.ASSIGNMENTS[name](readings, threshold)[None] for name in wanted)

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        errors = crossing_errors(self.distance, self.rounds)
        for name, error in zip(self.measures, errors, strict=True):
            yield from self.simulated(name, totals[name])
            yield Row(name, TOTAL, "exact", error)


@dataclass(frozen=True, kw_only=True)
class Selecting(Counting):
    """``study: selection``: picking ``low`` exponential objects from among ``high`` larger ones."""

    low: Count
    high: Count
    ratio: Positive
    rounds: Rounds

    parts = (TOTAL,)

    def experiments(self) -> Sequence[Experiment]:
        return [self]

    @property
    def measures(self) -> Mapping[str, object]:
        return {"lowest": None}

    @property
    def cost(self) -> Cost:
        return Cost(self.low + self.high, 5 * (self.low + self.high))

    def mistakes(self, wanted: Sequence[str], trials: int, rng: Generator) -> Iterator[Array]:
        means = np.repeat([1, self.ratio], [self.low, self.high])
        scores = rng.gamma(self.rounds, means, (trials, len(means)))
        yield np.asarray(~block(scores, self.low)[None, :, : self.low].all(axis=-1))

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        yield from self.simulated("lowest", totals["lowest"])
        right = exponential_selection(self.low, self.high, self.ratio, self.rounds)
        yield Row("lowest", TOTAL, "exact", max(0.0, 1 - right))
