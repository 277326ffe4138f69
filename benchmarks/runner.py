"""The cost of everything around the trials: start-up, workers, small cells and chunks."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import grpcls
from benchmarks.measure import GRPCLS, Comparison, cpu_time, process_usage

LONG_TRIALS = 1_400_000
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
    yield Comparison(
        "Two workers on a 20 s run", "one worker", _long_run(2), _long_run(1), reach=1.7, aim=1.9
    )
    span = {"from": 0.1, "to": 1, "steps": CELLS}
    yield Comparison(
        f"A grid of {CELLS:,} cells of {CELL_TRIALS:,} rank trials",
        "the same trials in one cell",
        cpu_time(lambda: _table(span, CELL_TRIALS), repeats=1),
        cpu_time(lambda: _table(0.5, CELLS * CELL_TRIALS), repeats=1),
        reach=0.5,
    )
    busy, waited = _parent_share()
    yield Comparison("The parent's work in a run on two workers", "the workers'", busy, waited)


def _table(shift: object, trials: int, workers: int = 1, out: str | None = None) -> None:
    grpcls.simulate(
        trials=trials, overrides={"shift": shift}, workers=workers, out=out, figures=False
    )


def _long_run(workers: int) -> float:
    with TemporaryDirectory() as out:
        options = ["--trials", LONG_TRIALS, "--workers", workers, "--out", out]
        return process_usage([*GRPCLS, "simulate", *options], repeats=0).seconds


def _parent_share() -> tuple[float, float]:
    """Return the parent's CPU time and the workers': their ratio is how many it can feed."""
    with TemporaryDirectory() as out:
        start, began = time.process_time(), time.perf_counter()
        _table(0.5, 5 * LONG_TRIALS, workers=2, out=out)
        return time.process_time() - start, 2 * (time.perf_counter() - began)
