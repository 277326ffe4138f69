"""Readings of objects after reading: the input of a homogeneity test."""

from dataclasses import dataclass

from grpcls.core.arrays import Array
from grpcls.core.ragged import Groups


@dataclass(frozen=True, eq=False)
class Readings:
    """Groups of objects, each object with its own readings, in order of first appearance."""

    source: str
    """What to call the table in a message."""
    names: tuple[str, ...]
    """The name of each group."""
    counts: Array
    """The number of objects in each group."""
    object_names: tuple[str, ...]
    """The objects of the first group, then those of the second, and so on."""
    features: tuple[str, ...]
    objects: Groups
    """Each object's readings ``(total, dim)`` in order of their rounds, NaN where missing."""
    rounds: Array
    """The round of each reading ``(total,)``, counted from 0 within its group.

    Without a round column, an object's readings take the rounds 0, 1, 2, ... An object has at
    most one reading in a round, and may have none.
    """
    notes: tuple[str, ...] = ()
    """What the reader assumed or left out, to be shown to the user."""
