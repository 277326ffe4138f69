"""Trials of classification: draw training data and groups, apply rules, mark the answers."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.decision import Scores, Trained, as_seen, winners
from grpcls.core.protocols import (
    Distribution,
    HasShortcuts,
    Rule,
    Shortcut,
    Statistic,
    Truth,
    traits_of,
)
from grpcls.studies.protocols import Cost, Streams, Total
from grpcls.studies.tallies import Difference, Mistakes, Outcome


class Source(NamedTuple):
    """Where some of a trial's groups come from."""

    law: Distribution
    size: int
    groups: int


@dataclass(frozen=True)
class Draws:
    """What a trial draws: rows or, if ``direct`` is a statistic, just its summaries."""

    truth: Truth
    dim: int
    test_groups: int
    direct: Statistic[Any] | None = None

    @cached_property
    def sources(self) -> dict[tuple[str, int], Source]:
        """The source for each role and class."""
        truth = self.truth
        train = {
            ("train", index): Source(truth.train[index], size, truth.train_groups)
            for index, size in enumerate(truth.train_sizes)
        }
        return train | {
            ("group", index): Source(law, truth.group_size, self.test_groups)
            for index, law in enumerate(truth.groups)
        }

    def samplers(self) -> dict[tuple[str, int], Shortcut] | None:
        """Return the way to draw from each source, or None if one lacks a shortcut."""
        found = {}
        for role, (law, size, _) in self.sources.items():
            if self.direct is None:
                found[role] = Shortcut(partial(_draw_rows, law, size), size * self.dim)
            elif isinstance(law, HasShortcuts) and (shortcut := law.shortcut(self.direct, size)):
                found[role] = shortcut
            else:
                return None
        return found

    @cached_property
    def cost(self) -> Cost:
        pairs = [(way, self.sources[role].groups) for role, way in (self.samplers() or {}).items()]
        scores = self.test_groups * len(self.truth.groups) ** 2
        width = sum(way.width * groups for way, groups in pairs)
        return Cost(width + scores, sum(way.steps * groups for way, groups in pairs))


@dataclass(frozen=True)
class Trials:
    """The experiment in which rules meet the same draws."""

    draws: Draws
    measures: Mapping[str, Mistakes | Difference]
    priors: tuple[float, ...]

    @property
    def cost(self) -> Cost:
        return self.draws.cost

    def is_precise(self, measure: str, total: Total, precision: float) -> bool:
        return self.measures[measure].is_precise(total, precision)

    def run(self, wanted: Sequence[str], trials: int, streams: Streams) -> dict[str, Array]:
        measures = {name: self.measures[name] for name in wanted}
        rules = {id(rule): rule for measure in measures.values() for rule in measure.rules}
        trains = any(traits_of(rule).trains for rule in rules.values())
        samplers = self.draws.samplers() or {}
        rngs = {role: streams(*role) for role in samplers if trains or role[0] == "group"}
        marks = {key: _Marks(self.priors, partial(streams, "ties")) for key in rules}
        for batch in self.cost.batches(trials, len(self.priors)):
            drawn = defaultdict(list)
            for role, rng in rngs.items():
                shape = (self.draws.sources[role].groups, batch)
                drawn[role[0]].append(samplers[role].draw(rng, shape))
            views: list[tuple[Statistic[Any], _View]] = []
            for key, rule in rules.items():
                marks[key].add(self._view(rule.statistic, drawn, views).scores(rule, self.priors))
        outcomes = {key: mark.outcome() for key, mark in marks.items()}
        return {
            name: measure.tally(*(outcomes[id(rule)] for rule in measure.rules))
            for name, measure in measures.items()
        }

    def _view(
        self,
        statistic: Statistic[Any],
        drawn: Mapping[str, list[Any]],
        views: "list[tuple[Statistic[Any], _View]]",
    ) -> "_View":
        """Return a batch as ``statistic`` sees it, reusing the view of an equal one."""
        for known, view in views:
            if known == statistic:
                return view
        summarise = statistic.reduce if self.draws.direct is None else _unchanged
        views.append((statistic, _View(statistic, summarise, drawn["train"], drawn["group"])))
        return views[-1][1]


@dataclass(frozen=True)
class _View:
    """A batch of draws through one statistic. Each summary is computed once, when first needed."""

    statistic: Statistic[Any]
    summarise: Callable[[Any], Any]
    drawn_train: list[Any]
    drawn_groups: list[Any]

    @cached_property
    def train(self) -> list[Any]:
        return [self.statistic.pool([self.summarise(stack)]) for stack in self.drawn_train]

    @cached_property
    def groups(self) -> list[Any]:
        return [as_seen(self.statistic, self.train, self.summarise(g)) for g in self.drawn_groups]

    def scores(self, rule: Rule, priors: tuple[float, ...]) -> list[Scores]:
        trained = Trained(rule, self.train if traits_of(rule).trains else [])
        return [trained.score(group, priors) for group in self.groups]


class _Marks:
    """Marks one rule's answers through a chunk. An answer that names no class is wrong."""

    def __init__(self, priors: tuple[float, ...], open_stream: Callable[[], Generator]) -> None:
        self.priors = priors
        self.open_stream = open_stream
        self.right: list[Array] = []
        self.leaders: list[Array] = []
        self.fallbacks = 0

    def add(self, by_class: Sequence[Scores]) -> None:
        """Take the scores ``(test_groups, trials, classes)`` of each true class's groups."""
        scores = np.array([part.values.transpose(2, 0, 1) for part in by_class])
        best = winners(scores.transpose(0, 2, 3, 1)).transpose(3, 0, 1, 2)
        self.right.append(np.einsum("ii...->i...", best))
        self.leaders.append(best.sum(axis=0, dtype=np.int16))
        self.fallbacks += sum(int(np.count_nonzero(part.fell_back)) for part in by_class)

    def outcome(self) -> Outcome:
        right, leaders = np.concatenate(self.right, axis=-1), np.concatenate(self.leaders, axis=-1)
        tied = leaders > 1
        if ties := int(np.count_nonzero(tied)):
            right[tied] &= self.open_stream().integers(leaders[tied]) == 0
        shares = (~right).mean(axis=1)
        total = np.einsum("i,ij->j", self.priors, shares)
        failures = leaders.size - int(np.count_nonzero(leaders))
        return Outcome(np.vstack([shares, total]), (ties, self.fallbacks, failures))


def _draw_rows(law: Distribution, size: int, rng: Generator, shape: tuple[int, ...]) -> Array:
    return law.sample(rng, int(np.prod(shape)), size).reshape(*shape, size, -1)


def _unchanged(summary: Any) -> Any:
    return summary
