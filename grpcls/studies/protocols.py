"""The contract between a study and the runner.

A study is a frozen dataclass whose fields are spec keys. It splits its random work into
experiments, and an experiment makes several measures on the same draws. The runner cuts each
experiment into chunks, stores one tally per chunk and measure, and adds them in chunk order.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.ragged import STACK_NUMBERS
from grpcls.core.results import Row

Streams = Callable[..., Generator]
"""Opens a chunk's random stream for a role, such as ``streams("train", 0)``, at its start."""

CHUNK_WORK = 2**23
"""Work in one chunk, in normal draws: about a tenth of a second."""


class Cost(NamedTuple):
    """The price of one trial, which alone decides the size of batches and chunks."""

    width: int
    """Numbers held in memory."""
    steps: int = 0
    """Further work, in normal draws."""

    @property
    def chunk_trials(self) -> int:
        return max(1, CHUNK_WORK // (self.width + self.steps))

    def batches(self, trials: int, parts: int = 1) -> Iterator[int]:
        """Split a chunk's trials into batches, each of whose ``parts`` fits the cache."""
        step = max(1, STACK_NUMBERS * min(parts, 16) // self.width)
        return (min(step, trials - done) for done in range(0, trials, step))


class Total(NamedTuple):
    """A measure's tallies, added over its chunks."""

    tally: Array
    trials: int
    capped: bool = False
    """The cap on trials came before the precision."""


class Experiment(Protocol):
    """Trials that share their draws. It travels to workers, so it must pickle."""

    @property
    def draws(self) -> object:
        """All that decides the random numbers, and nothing else: its content keys the streams."""

    @property
    def measures(self) -> Mapping[str, object]:
        """Each measure's name, unique in its study, and all else that decides its tally."""

    @property
    def cost(self) -> Cost: ...

    def run(self, wanted: Sequence[str], trials: int, streams: Streams, /) -> Mapping[str, Array]:
        """Return a flat tally that adds for each wanted measure, whichever others are wanted."""

    def is_precise(self, measure: str, total: Total, precision: float, /) -> bool:
        """Tell whether a measure's interval has reached this relative half-width."""


class Skipped(NamedTuple):
    """A rule or test that is undefined in one cell of the grid."""

    name: str
    reason: str


class Study(Protocol):
    """One cell of a grid. Building it, and calling ``experiments``, raises every ``InputError``."""

    def experiments(self) -> Sequence[Experiment | Skipped]:
        """Return the random work; a study of formulas has none."""

    def rows(self, totals: Mapping[str, Total], /) -> Iterable[Row]:
        """Turn each measure's total into results, and add those of the formulas."""
