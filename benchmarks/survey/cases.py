"""One surveyed job, and how it is measured."""

import tracemalloc
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.measure import cpu_times, process_usage

COLUMNS = (
    "interface",
    "input",
    "item",
    "seconds",
    "MB",
    "over floor",
    "growth",
    "script over us",
    "script's growth",
    "seconds at a tenth",
    "script over us at a tenth",
)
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
        small, full = _measure(self.at_scale(SMALL)), _measure(self.at_scale(1))
        figures = (
            full.seconds,
            full.megabytes,
            full.seconds / full.floor,
            full.seconds / small.seconds,
            *(full.script and full.script / each for each in (full.seconds, small.script)),
            small.seconds,
            small.script and small.script / small.seconds,
        )
        return [*self[:3], *(x and float(f"{x:.3g}") for x in figures)]


class _Measured(NamedTuple):
    seconds: float
    megabytes: float
    floor: float
    script: float | None


def _measure(work: Work) -> _Measured:
    """Take a command's wall time and memory, or a function's CPU time and traced memory."""
    if isinstance(work.ours, list):
        return _Measured(*process_usage(work.ours, repeats=0), *cpu_times(work.floor), None)
    tracemalloc.start()
    work.ours()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    ours, floor, *script = cpu_times(*filter(None, work[:3]), patience=3)
    return _Measured(ours, peak / 2**20, floor, script[0] / work.script_share if script else None)
