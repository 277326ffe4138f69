"""Groups of unequal sizes, held as one array of rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from grpcls.core.arrays import Array

STACK_NUMBERS = 2**18
"""Numbers in one dense stack: small enough to stay in the processor's cache."""
MATRIX_NUMBERS = 2**22
"""Numbers in a stack's covariance matrices, should a rule form them."""


@dataclass(frozen=True, eq=False)
class Groups:
    """Rows ``(total, dim)`` sorted by group, then time; group ``i`` has ``sizes[i]`` of them."""

    rows: Array
    sizes: Array

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def starts(self) -> Array:
        """The index of each group's first row."""
        return np.asarray(np.cumsum(self.sizes) - self.sizes)

    @property
    def owners(self) -> Array:
        """The group of each row."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def take(self, chosen: Array) -> Self:
        """Select groups by their indices or by a mask."""
        sizes = self.sizes[chosen]
        jumps = self.starts[chosen] - (np.cumsum(sizes) - sizes)
        index = np.repeat(jumps, sizes) + np.arange(sizes.sum())
        return type(self)(self.rows.take(index, axis=0), sizes)

    def keep_rows(self, mask: Array) -> Self:
        """Drop the rows outside ``mask``. A group may be left empty."""
        return type(self)(self.rows[mask], np.bincount(self.owners[mask], minlength=len(self)))

    def stacks(self) -> Iterator[tuple[Array, Array]]:
        """Yield group indices with their rows ``(groups, size, dim)``, skipping empty groups."""
        starts, dim = self.starts, self.rows.shape[-1]
        order = np.argsort(self.sizes, kind="stable")
        sizes, firsts = np.unique(self.sizes[order], return_index=True)
        for size, members in zip(sizes.tolist(), np.split(order, firsts[1:]), strict=False):
            if size == 0:
                continue
            step = max(1, min(STACK_NUMBERS // (size * dim), MATRIX_NUMBERS // dim**2))
            for first in range(0, len(members), step):
                chosen = members[first : first + step]
                yield chosen, self.rows.take(starts[chosen, None] + np.arange(size), axis=0)
