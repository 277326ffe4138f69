"""Clocks, and the record in which a benchmark reports."""

import gc
import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from timeit import timeit
from typing import NamedTuple

GRPCLS = (sys.executable, "-m", "grpcls")
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
"""A process inherits the peak memory of the one that starts it, so that one must be small."""


class Comparison(NamedTuple):
    """One job done by grpcls and by a peer. Less is better, so the ratio is peer over ours."""

    work: str
    peer: str
    ours: float
    theirs: float
    reach: float | None = None
    """The least ratio that is acceptable."""
    aim: float | None = None
    unit: str = "s"


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def compare(name: str, data: Path | None) -> list[Comparison]:
    """Run the benchmark in the module ``name``, on one BLAS thread."""
    os.environ["OMP_NUM_THREADS"] = "1"
    return list(import_module(f"benchmarks.{name}").comparisons(data))


def cpu_times(
    *works: Callable[[], object], rounds: int = 5, patience: float = math.inf
) -> list[float]:
    """Return each work's least CPU time, in fewer ``rounds`` if they pass ``patience`` seconds.

    The works take turns, so that a busy moment of the machine slows them alike.
    """
    times: list[list[float]] = []
    while len(times) < rounds and sum(map(sum, times)) < patience:
        times.append([timeit(work, gc.enable, time.process_time, number=1) for work in works])
    return list(map(min, zip(*times, strict=True)))


def cpu_time(work: Callable[[], object], repeats: int = 5) -> float:
    """Return the least CPU time of ``work``, with one more call to import and compile."""
    return cpu_times(work, rounds=repeats + 1)[0]


def process_usage(command: Sequence[object], repeats: int = 3) -> Usage:
    """Return the least wall time and peak memory of a whole process with compiled bytecode.

    The first run is not counted, unless there are no ``repeats``.
    """
    environment = {key: os.environ[key] for key in os.environ.keys() - {"PYTHONDONTWRITEBYTECODE"}}
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    runs = []
    for _ in range(repeats + 1):
        seconds, memory = subprocess.check_output(launch, env=environment).split()
        runs.append(
            Usage(float(seconds), int(memory) / (2**20 if sys.platform == "darwin" else 2**10))
        )
    return Usage(*map(min, zip(*(runs[1:] or runs), strict=True)))
