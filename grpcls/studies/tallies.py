"""What the errors study counts: one rule's mistakes, and the difference between two rules'."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grpcls.core import intervals
from grpcls.core.arrays import Array
from grpcls.core.protocols import Problem, Rule
from grpcls.core.results import TOTAL, Quantity, Row
from grpcls.studies.protocols import Total

DIFFERENCES = Quantity("differences", "Difference in total error", series="rules")
EVENTS = Quantity("events", "Share of groups", part="event", plotted=False)
EVENT_NAMES = ("tie", "fallback", "failed")


class Outcome(NamedTuple):
    """How a rule fared on a batch of trials."""

    shares: Array
    """``(classes + 1, trials)``: each class's share of wrong answers, then the total error."""
    events: Sequence[int]
    """The number of groups with each of :data:`EVENT_NAMES`."""


@dataclass(frozen=True)
class Mistakes:
    """Tallies each row of a rule's error shares, their squares, and its events."""

    rule: Rule
    priors: tuple[float, ...]
    test_groups: int

    @property
    def rules(self) -> tuple[Rule, ...]:
        return (self.rule,)

    def tally(self, outcome: Outcome) -> Array:
        squares = np.einsum("ij,ij->i", outcome.shares, outcome.shares)
        return np.concatenate([outcome.shares.sum(axis=1), squares, outcome.events])

    def is_precise(self, total: Total, precision: float) -> bool:
        return self._errors(total)[-1].is_within(precision)

    def rows(self, name: str, total: Total, problem: Problem) -> Iterator[Row]:
        for part, error in zip((*problem.classes, TOTAL), self._errors(total), strict=True):
            yield Row(name, part, "simulated", *error, total.trials, capped=total.capped)
        groups = total.trials * len(self.priors) * self.test_groups
        for event, count in zip(
            EVENT_NAMES, total.tally[-len(EVENT_NAMES) :].tolist(), strict=True
        ):
            if count:
                rate = intervals.proportion(count / groups, total.trials)
                yield Row(name, event, "simulated", *rate, total.trials, EVENTS)

    def _errors(self, total: Total) -> list[intervals.Estimate]:
        sums, squares = total.tally[: -len(EVENT_NAMES)].reshape(2, -1).tolist()
        groups = [self.test_groups] * len(self.priors) + [self.test_groups * len(self.priors)]
        return [
            intervals.mean_share(errors, square, total.trials, count)
            for errors, square, count in zip(sums, squares, groups, strict=True)
        ]


@dataclass(frozen=True)
class Difference:
    """Tallies the per-trial difference in total error of two rules, and each one's own."""

    first: Mistakes
    second: Mistakes

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.first.rule, self.second.rule

    def tally(self, first: Outcome, second: Outcome) -> Array:
        shares = np.array(
            [first.shares[-1], second.shares[-1], first.shares[-1] - second.shares[-1]]
        )
        return np.concatenate([shares.sum(axis=1), np.einsum("ij,ij->i", shares, shares)])

    def is_precise(self, total: Total, precision: float) -> bool:
        """A difference may be 0, so it stops when either rule does."""
        groups = self.first.test_groups * len(self.first.priors)
        return any(
            intervals.mean_share(errors, squares, total.trials, groups).is_within(precision)
            for errors, squares in total.tally.reshape(2, 3).T[:2].tolist()
        )

    def rows(self, name: str, total: Total, problem: Problem) -> Iterator[Row]:
        gaps, squares = total.tally.reshape(2, 3)[:, 2].tolist()
        # One imagined disagreement keeps the interval from vanishing when none was seen.
        gap = intervals.mean(gaps, squares + 1 / self.first.test_groups, total.trials)
        yield Row(name, TOTAL, "simulated", *gap, total.trials, DIFFERENCES)
