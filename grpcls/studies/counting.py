"""What the homogeneity studies share: trials that end in a mistake or not."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from grpcls.core import intervals
from grpcls.core.arrays import Array
from grpcls.core.results import TOTAL, Method, Row
from grpcls.studies.protocols import Cost, Streams, Total


class Counting(ABC):
    """An experiment whose measures count mistakes of a few kinds, its ``parts``.

    A dataclass that derives from it is a study and its own experiment.
    """

    parts: ClassVar[tuple[str, ...]] = ("pure", "mixed")
    """The total error is their mean."""
    unrelated: ClassVar[tuple[str, ...]] = ()
    """The fields that do not decide the draws."""

    @property
    @abstractmethod
    def cost(self) -> Cost: ...

    @abstractmethod
    def mistakes(self, wanted: Sequence[str], trials: int, rng: Generator) -> Iterator[Array]:
        """Yield ``(parts, trials)`` for each wanted measure, on the same draws."""

    @property
    def draws(self) -> object:
        this: Any = self
        own = (field.name for field in fields(this) if field.name not in self.unrelated)
        return {name: getattr(self, name) for name in own}

    def run(self, wanted: Sequence[str], trials: int, streams: Streams) -> dict[str, Array]:
        rng, tallies = streams("readings"), np.zeros((len(wanted), len(self.parts) + 1))
        for batch in self.cost.batches(trials):
            for tally, wrong in zip(tallies, self.mistakes(wanted, batch, rng), strict=True):
                tally += *wrong.sum(axis=-1), np.square(wrong.mean(axis=0)).sum()
        return dict(zip(wanted, tallies, strict=True))

    def is_precise(self, measure: str, total: Total, precision: float) -> bool:
        return self._estimates(total)[TOTAL].is_within(precision)

    def simulated(self, name: str, total: Total) -> Iterator[Row]:
        for part, error in self._estimates(total).items():
            yield Row(name, part, "simulated", *error, total.trials, capped=total.capped)

    def _estimates(self, total: Total) -> dict[str, intervals.Estimate]:
        *counts, squares = total.tally.tolist()
        rates = (intervals.proportion(count / total.trials, total.trials) for count in counts)
        mean = intervals.mean_share(sum(counts) / len(counts), squares, total.trials, len(counts))
        return dict(zip(self.parts, rates, strict=True)) | {TOTAL: mean}


def error_rows(name: str, method: Method, pure: float, mixed: float) -> list[Row]:
    """Return a formula's rows: the chances of a false alarm and of a miss, and their mean."""
    errors = {"pure": pure, "mixed": mixed, TOTAL: (pure + mixed) / 2}
    return [Row(name, part, method, float(error)) for part, error in errors.items()]
