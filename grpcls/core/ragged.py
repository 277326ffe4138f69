"""Groups of unequal sizes: as one array of rows, or by their means and scatters."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from grpcls.core.arrays import GAP, Array

STACK_NUMBERS = 2**18
"""Numbers in one dense stack: small enough to stay in the processor's cache."""
BLOCK_NUMBERS = 2**16
"""Numbers in a block of rows that several passes go over while it is in the cache."""
MATRIX_NUMBERS = 2**22
"""Numbers in a stack's covariance matrices, should a rule form them."""
FEW_FEATURES = 16
"""Features of a stack that must fit the cache together, where work goes feature by feature."""
MOST_PADDING = 2**14
"""Numbers that take about as long as one more step in Python."""


def padding_of(rows: Array) -> Array | None:
    """Mark the rows ``(..., size)`` that pad a stack of complete rows; None if there is none."""
    return np.isnan(rows[..., 0]) if np.isnan(rows[..., -1, 0]).any() else None


def starts_of(sizes: Array) -> Array:
    """Return where each of some runs begins, once they are laid end to end."""
    return np.asarray(np.cumsum(sizes) - sizes)


def spans(starts: Array | int, sizes: Array) -> Array:
    """Return ``start, start + 1, ..., start + size - 1`` for each run in turn."""
    indices = np.repeat(starts - starts_of(sizes), sizes)
    indices += np.arange(len(indices))
    return indices


def run_heads(values: Array) -> Array:
    """Mark the values that differ from the one before, along the last axis."""
    heads = np.ones(values.shape, dtype=bool)
    np.not_equal(values[..., 1:], values[..., :-1], out=heads[..., 1:])
    return heads


def by_appearance(values: Array) -> tuple[Array, Array]:
    """Number values as they first appear. Return the place of each first, and all the numbers."""
    runs = np.flatnonzero(run_heads(values))  # each is looked up once
    keys = values[runs]
    if keys.dtype == object:  # these are slow to sort, and may have no order
        seen: dict[object, int] = {}
        keys = np.array([seen.setdefault(key, len(seen)) for key in keys])
    _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
    numbers = np.argsort(np.argsort(firsts))[codes]
    return runs[np.sort(firsts)], np.repeat(numbers, np.diff(runs, append=len(values)))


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
        return starts_of(self.sizes)

    @property
    def owners(self) -> Array:
        """The group of each row."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @property
    def has_gaps(self) -> bool:
        """Whether any cell is missing."""
        return bool(np.isnan(self.rows.min(initial=0)))

    def take(self, chosen: Array) -> Self:
        """Select groups by their indices or by a mask, without a copy if that marks them all."""
        if chosen.dtype == bool and chosen.all():
            return self
        return self.runs(self.starts[chosen], self.sizes[chosen])

    def parted(self, codes: Array, count: int) -> list[Self]:
        """Part the groups by their codes ``0, 1, ..., count - 1``, copying the rows once."""
        whole = self.take(np.argsort(codes, kind="stable"))
        cuts = np.cumsum(np.bincount(codes, minlength=count))[:-1]
        rows = np.split(whole.rows, np.append(0, np.cumsum(whole.sizes))[cuts])
        return list(map(type(self), rows, np.split(whole.sizes, cuts)))

    def runs(self, starts: Array, sizes: Array) -> Self:
        """Make a group of each run of rows."""
        return type(self)(self.rows.take(spans(starts, sizes), axis=0), sizes)

    def keep_rows(self, mask: Array) -> Self:
        """Drop the rows outside ``mask``. A group may be left empty."""
        return type(self)(self.rows[mask], np.bincount(self.owners[mask], minlength=len(self)))

    def complete(self) -> Self:
        """Drop the rows that have a missing cell."""
        return self.keep_rows(np.asarray(~np.isnan(self.rows).any(axis=1)))

    def stacks(
        self, padded: bool = False, by_feature: bool = False
    ) -> Iterator[tuple[Array, Array]]:
        """Yield group indices with their rows ``(groups, size, dim)``, skipping empty groups.

        If ``padded``, groups of near sizes share a stack, and the shorter ones end in missing rows.
        A stack fits the processor's cache or, for work that goes ``by_feature``, a few of its
        features do. Each such stack is compared with all the training data, so fewer are quicker.
        """
        starts, dim = self.starts, self.rows.shape[-1]
        for members in _of_like_size(self.sizes, MOST_PADDING // dim if padded else 0):
            longest = int(self.sizes[members[-1]])
            if by_feature:
                step = max(1, STACK_NUMBERS // (longest * min(dim, FEW_FEATURES)))
            else:
                step = max(1, min(STACK_NUMBERS // (longest * dim), MATRIX_NUMBERS // dim**2))
            for first in range(0, len(members), step):
                chosen = members[first : first + step]
                yield chosen, self._stack(starts[chosen], self.sizes[chosen])

    def _stack(self, starts: Array, sizes: Array) -> Array:
        """Stack runs of rising sizes. Neighbours of one size need no copy."""
        size, end = sizes[-1], starts[-1] + sizes[-1]
        if sizes[0] == size and end - starts[0] == size * len(sizes):
            return self.rows[starts[0] : end].reshape(len(sizes), size, -1)
        times = np.arange(size)
        stack = self.rows.take(starts[:, None] + times, axis=0, mode="clip")
        if sizes[0] < size:
            stack[times >= sizes[:, None]] = np.nan if stack.dtype.kind == "f" else GAP
        return stack


@dataclass(frozen=True, eq=False)
class Summaries:
    """Groups known only by their sizes, means ``(groups, dim)`` and scatter matrices."""

    sizes: Array
    means: Array
    scatters: Array

    def __len__(self) -> int:
        return len(self.sizes)

    def take(self, chosen: Array) -> Self:
        """Select groups by their indices or by a mask."""
        return type(self)(self.sizes[chosen], self.means[chosen], self.scatters[chosen])

    def parted(self, codes: Array, count: int) -> list[Self]:
        """Part the groups by their codes ``0, 1, ..., count - 1``."""
        return [self.take(codes == code) for code in range(count)]


def _of_like_size(sizes: Array, padding: int) -> list[Array]:
    """Sort groups by size, and cut them into sets that at most ``padding`` rows make equal."""
    if len(sizes) and sizes.min() == sizes.max() > 0:
        return [np.arange(len(sizes))]
    order = np.argsort(sizes, kind="stable")[np.count_nonzero(sizes == 0) :]
    firsts = np.flatnonzero(np.diff(sizes[order], prepend=0))
    cuts, added, before = [0], 0, 0
    for first, size in zip(firsts.tolist(), sizes[order[firsts]].tolist(), strict=True):
        added, before = added + (first - cuts[-1]) * (size - before), size
        if added > padding:
            cuts.append(first)
            added = 0
    return np.split(order, cuts[1:]) if len(order) else []
