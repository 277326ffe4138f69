"""What a test of homogeneity is.

A test never sees a file or a trial loop. It maps readings ``(groups, objects, rounds)``, with NaN
where one is missing, to a p-value for each group that depends on that group alone.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from grpcls.core.arrays import Array


class Outcome(NamedTuple):
    """A test's result for each group. The p-value is NaN if the readings order nothing."""

    statistic: Array
    p_value: Array
    method: Array
    """How each p-value was obtained, in a word."""


class View(NamedTuple):
    """A transform of one feature's readings that is tested: their ``level`` or ``spread``."""

    on: str
    values: Array
    share: float = 1.0
    """Its weight in the division of the significance level among views."""


class Test(Protocol):
    """A test. The fields of the dataclass that implements it are its options."""

    def __hash__(self) -> int: ...

    def views(self, readings: Array, /) -> Sequence[View]: ...

    def run(self, readings: Array, /) -> Outcome: ...

    def oddness(self, readings: Array, /) -> Array:
        """Score ``(groups, objects)`` by how unlike the rest of its group each object is."""

    def describe(self, readings: Array, alpha: float, /) -> Mapping[str, Array]:
        """Name further figures, each ``(groups,)`` or ``(groups, objects)``."""
