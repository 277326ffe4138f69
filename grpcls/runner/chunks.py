"""Chunks of trials: how an experiment is cut into them, and what a worker does with one."""

import sys
import traceback
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.runner.keys import code_key, stream
from grpcls.studies.protocols import Cost, Experiment

FIRST_CHUNK = 2_000
LARGEST_CHUNK = 2**17
CHUNK_OVERHEAD = 100_000
"""The fixed cost of a chunk, in normal draws."""


class Chunk(NamedTuple):
    """Trials of one experiment, with all that a worker needs to run them."""

    experiment: Experiment
    seed: int
    draws: bytes
    number: int
    trials: int
    wanted: tuple[str, ...]

    @property
    def work(self) -> int:
        return self.trials * sum(self.experiment.cost) + CHUNK_OVERHEAD


Tallies = dict[str, Array | str]
"""Each measure's tally, or the error that it raised."""


def chunk_sizes(cost: Cost, trials: int) -> Iterator[int]:
    """Cut ``trials`` into chunks. Only the last depends on how many trials there are.

    Chunks start small and double, so that a run which stops at a precision overshoots little.
    """
    done = 0
    while done < trials:
        size = min(max(FIRST_CHUNK, done), cost.chunk_trials, LARGEST_CHUNK, trials - done)
        yield size
        done += size


def run_chunks(chunks: Sequence[Chunk], code: bytes) -> list[Tallies]:
    """Run chunks on one BLAS thread, provided that this process has the parent's code."""
    if code != code_key():
        raise InputError(
            "a worker has other versions of grpcls, NumPy, SciPy or Numba than this command, so "
            "its numbers could differ. Install the same versions everywhere."
        )
    _keep_freed_memory()
    with _thread_pools(len(sys.modules)).limit(limits=1):
        return [_run(chunk) for chunk in chunks]


def describe_failure(error: Exception) -> str:
    """Say what was raised and where."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """Find the libraries' pools. That takes milliseconds, and only an import can add one."""
    return ThreadpoolController()


@cache
def _keep_freed_memory() -> None:
    """Free one large block, which teaches glibc to keep freed memory.

    Otherwise it returns each batch's arrays to the system, and fetching them again takes a fifth
    of the time.
    """
    np.empty(30 * 2**20, dtype=np.uint8)


def _run(chunk: Chunk) -> Tallies:
    """Run a chunk. If it raises, run each measure alone, so that only the faulty ones are lost."""
    streams = partial(stream, chunk.seed, chunk.draws, chunk.number)
    try:
        tallies = chunk.experiment.run(chunk.wanted, chunk.trials, streams)
        return {name: np.asarray(tallies[name], dtype=float) for name in chunk.wanted}
    except Exception as error:
        if len(chunk.wanted) == 1:
            return {chunk.wanted[0]: describe_failure(error)}
    return {name: _run(chunk._replace(wanted=(name,)))[name] for name in chunk.wanted}
