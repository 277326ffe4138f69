"""The cost of everything around the trials: start-up, workers, small cells and chunks."""

import pickle
import sys
import time
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from pathlib import Path
from tempfile import TemporaryDirectory

import grpcls
from benchmarks.measure import GRPCLS, Comparison, cpu_time, process_usage

LONG_TRIALS = 1_400_000
CLUSTER_TRIALS = 10**10
CELLS, CELL_TRIALS = 5_000, 1_000


def comparisons(data: Path | None) -> Iterator[Comparison]:
    yield Comparison(
        "grpcls --help",
        'python -c "import numpy"',
        process_usage([*GRPCLS, "--help"], repeats=9).seconds,
        process_usage([sys.executable, "-c", "import numpy"], repeats=9).seconds,
        reach=0.5,
        aim=1,
    )
    two, one = map(min, zip(*[(_long_run(2), _long_run(1)) for _ in range(3)], strict=True))
    yield Comparison("Two workers on a 20 s run", "one worker", two, one, reach=1.7, aim=1.9)
    one_cell = cpu_time(lambda: _table(0.5, CELLS * CELL_TRIALS), repeats=1)
    span = {"from": 0.1, "to": 1, "steps": CELLS}
    yield Comparison(
        f"A grid of {CELLS:,} cells of {CELL_TRIALS:,} rank trials",
        "the same trials in one cell",
        cpu_time(lambda: _table(span, CELL_TRIALS), repeats=1),
        one_cell,
        reach=0.5,
    )
    yield Comparison(
        f"The parent's work for {CLUSTER_TRIALS:,} rank trials on 1,000 mock workers",
        "the workers' work, scaled up from one cell",
        _parent_seconds(),
        one_cell * CLUSTER_TRIALS / (CELLS * CELL_TRIALS),
    )


def _table(shift: object, trials: int, workers: int | Executor = 1, out: str | None = None) -> None:
    grpcls.simulate(
        trials=trials, overrides={"shift": shift}, workers=workers, out=out, figures=False
    )


def _long_run(workers: int) -> float:
    with TemporaryDirectory() as out:
        options = ["--trials", LONG_TRIALS, "--workers", workers, "--out", out]
        return process_usage([*GRPCLS, "simulate", *options], repeats=0).seconds


def _parent_seconds() -> float:
    """Return the CPU time that it takes to hand out, store and add up a long run's chunks."""
    crowd = _Crowd()
    with TemporaryDirectory() as out:
        start = time.process_time()
        _table(0.5, CLUSTER_TRIALS, crowd, out)
        return time.process_time() - start - crowd.seconds


class _Crowd(Executor):
    """Stands for a thousand workers: answers every chunk at once with the first one's tallies."""

    _max_workers = 1_000

    def __init__(self) -> None:
        self.seconds = 0.0
        self.tallies = None

    def submit(self, unpack, packed):
        start = time.process_time()
        self.tallies = self.tallies or unpack(packed)[0]
        chunks, _ = pickle.loads(packed).args
        future = Future()
        future.set_result([self.tallies] * len(chunks))
        self.seconds += time.process_time() - start
        return future
