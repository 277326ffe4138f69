"""One surveyed job, and how it is measured."""

import time
import tracemalloc
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.measure import process_usage

COLUMNS = ("interface", "input", "item", "seconds", "MB", "over floor", "growth", "script over us")
SMALL = 0.1

Task = Callable[[], object]


class Work(NamedTuple):
    """A job at one size, beside the least that it could cost and the obvious way to do it."""

    ours: Task | list[object]
    """A function, or the words of a command."""
    floor: Task
    """Just draws or reads the data."""
    script: Task | None = None
    script_share: float = 1
    """The share of the job that a slow script does."""


class Case(NamedTuple):
    interface: str
    input: str
    item: str
    at_scale: Callable[[float], Work]

    def row(self) -> list[object]:
        """Measure the job at a tenth of its size, which also warms it up, and then in full."""
        small, _ = _usage(self.at_scale(SMALL).ours, warm_up=True)
        ours, floor, script, share = self.at_scale(1)
        seconds, megabytes = _usage(ours)
        ratios = [
            seconds / _seconds(floor),
            seconds / small,
            script and _seconds(script) / share / seconds,
        ]
        return [*self[:3], *(x and float(f"{x:.3g}") for x in (seconds, megabytes, *ratios))]


def _usage(task: Task | list[object], warm_up: bool = False) -> tuple[float, float]:
    """Return a command's wall time and memory, or a function's CPU time and traced memory."""
    if isinstance(task, list):
        return process_usage(task, repeats=int(warm_up))
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return _seconds(task), peak / 2**20


def _seconds(task: Task) -> float:
    """Return the least CPU time of three calls, or of fewer if they take over a second."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        start = time.process_time()
        task()
        times.append(time.process_time() - start)
    return min(times)
