"""The progress of one experiment: which chunks are still needed, and their sum so far."""

from dataclasses import dataclass
from typing import Annotated

from grpcls.core.limits import MAX_TRIALS
from grpcls.core.settings import Level, Range
from grpcls.runner.chunks import Chunk, Tallies, chunk_sizes
from grpcls.runner.keys import content_key, tally_key
from grpcls.runner.ledger import Ledger
from grpcls.studies.protocols import Experiment, Total


@dataclass(frozen=True)
class Budget:
    """The keys of a spec that say which trials to run."""

    seed: Annotated[int, Range(least=0)] = 1
    trials: Annotated[int, Range(1, MAX_TRIALS)] | None = None
    precision: Level | None = None

    @property
    def cap(self) -> int:
        return self.trials or (10**7 if self.precision else 10**4)


class Job:
    """Hands out an experiment's chunks and adds their tallies.

    Tallies are added in chunk order, and each measure stops on its own sum. So the totals do not
    depend on the order in which chunks finish, nor on the other measures.
    """

    def __init__(self, experiment: Experiment, budget: Budget, ledger: Ledger) -> None:
        self.experiment, self.budget, self.ledger = experiment, budget, ledger
        self.totals: dict[str, Total] = {}
        self.failures: dict[str, str] = {}
        self._draws, draws_and_code = content_key(experiment.draws)
        self._open = {
            name: tally_key(budget.seed, draws_and_code, measure)
            for name, measure in experiment.measures.items()
        }
        self._sizes = enumerate(chunk_sizes(experiment.cost, budget.cap))
        self._waiting: dict[int, tuple[int, Tallies]] = {}
        self._running: set[int] = set()
        self._added = 0
        self._trials = 0

    @property
    def work_left(self) -> int:
        """An upper bound, in normal draws."""
        return (self.budget.cap - self._trials) * sum(self.experiment.cost) if self._open else 0

    def next_chunk(self) -> Chunk | None:
        """Return the next chunk that the ledger lacks, or None if no more is needed."""
        while self._open and (coming := next(self._sizes, None)):
            number, trials = coming
            found = {
                name: self.ledger.find(key, number, trials) for name, key in self._open.items()
            }
            known: Tallies = {name: tally for name, tally in found.items() if tally is not None}
            self._waiting[number] = (trials, known)
            if wanted := tuple(name for name in found if name not in known):
                self._running.add(number)
                return Chunk(self.experiment, self.budget.seed, self._draws, number, trials, wanted)
            self._add_ready()
        return None

    def finish(self, chunk: Chunk, tallies: Tallies) -> None:
        """Store what a chunk found, and add it once those before it are in."""
        kept = {
            self._open[name]: tally
            for name, tally in tallies.items()
            if name in self._open and not isinstance(tally, str)
        }
        self.ledger.store(chunk.number, chunk.trials, kept)
        self._waiting[chunk.number][1].update(tallies)
        self._running.remove(chunk.number)
        self._add_ready()

    def _add_ready(self) -> None:
        while self._added in self._waiting and self._added not in self._running:
            trials, tallies = self._waiting.pop(self._added)
            self._added += 1
            self._trials += trials
            for name in list(self._open):
                self._add(name, tallies)

    def _add(self, name: str, tallies: Tallies) -> None:
        tally, before = tallies[name], self.totals.pop(name, None)
        if isinstance(tally, str):
            self.failures[name] = tally
            del self._open[name]
            return
        total = Total(tally if before is None else before.tally + tally, self._trials)
        precision = self.budget.precision
        if precision and self.experiment.is_precise(name, total, precision):
            del self._open[name]
        elif precision and self._trials == self.budget.cap:
            total = total._replace(capped=True)
        self.totals[name] = total
