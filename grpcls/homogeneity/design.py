"""One group's readings as a shuffle sees them."""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from grpcls.core.arrays import Array

SUM_OF_SQUARES, LARGEST_SQUARE, PEARSON, KOLMOGOROV, CRAMER_VON_MISES = range(5)
"""The statistics that a shuffle can compute."""


class Design(NamedTuple):
    """Readings whose owners are shuffled within blocks: within each round, or all in one."""

    kind: int
    owners: Array
    """The object that each reading belongs to."""
    values: Array
    """Each reading's rank score; or, of sorted readings, the size of the tie or bin it ends."""
    weights: Array
    """Each object's weight in the statistic."""
    places: Array
    """The readings' indices, block by block."""
    ends: Array
    """Where each block ends in ``places``."""

    @classmethod
    def of(cls, kind: int, owners: Array, values: Array, weights: Array, blocks: Array) -> "Design":
        """Build a design from the block of each reading."""
        places, ends = blocks.argsort(kind="stable"), np.cumsum(np.bincount(blocks))
        return cls(kind, np.array(owners), values.astype(float), weights.copy(), places, ends)

    @property
    def key(self) -> bytes:
        """Equal for equal designs."""
        return b"".join(part.tobytes() for part in self[1:])

    @property
    def arrangements(self) -> float:
        """The number of distinct shuffles, or a huge number if there are more."""
        sizes = np.diff(self.ends, prepend=0)
        blocks = np.repeat(np.arange(len(sizes)), sizes)
        repeats = np.bincount(blocks * len(self.weights) + self.owners[self.places])
        return float(
            np.rint(np.exp(min(100, gammaln(sizes + 1).sum() - gammaln(repeats + 1).sum())))
        )
